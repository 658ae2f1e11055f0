package notebook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/tool/internal/page"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func compact(minor int, cells ...string) string {
	return fmt.Sprintf(`{"cells":[%s],"metadata":{"title":"é \u003c"},"nbformat":4,"nbformat_minor":%d}`, strings.Join(cells, ","), minor)
}

// layouts are the ways in which programs space a notebook.
var layouts = map[string]func(compact string) string{
	"Jupyter and VS Code": indented(" "),
	"Colab's download":    indented("  "),
	"tabs":                indented("\t"),
	"Colab on Drive":      func(s string) string { return s },
	"Python's default":    strings.NewReplacer(",", ", ", `":`, `": `).Replace,
}

func indented(unit string) func(string) string {
	return func(s string) string {
		var b bytes.Buffer
		if err := json.Indent(&b, []byte(s), "", unit); err != nil {
			panic(err)
		}
		return b.String() + "\n"
	}
}

const (
	ran   = `{"cell_type":"code","execution_count":7,"id":"a","metadata":{"tags":["t"]},"outputs":[{"name":"stdout","output_type":"stream","text":["1"]}],"source":["x"]}`
	prose = `{"cell_type":"markdown","id":"b","metadata":{},"source":["# Title\n","text"]}`
	colab = `{"cell_type":"code","source":"x","metadata":{"id":"Qw3"},"execution_count":1.0,"outputs":[]}`
)

func TestEditsKeepEveryOtherByte(t *testing.T) {
	replace := func(i int, cellType, source string) func(*Notebook) string {
		return func(n *Notebook) string { return must(n.Replace(i, cellType, source)) }
	}
	insert := func(i int, cellType, source string) func(*Notebook) string {
		return func(n *Notebook) string { return must(n.Insert(i, cellType, source)) }
	}
	remove := func(i int) func(*Notebook) string { return func(n *Notebook) string { return n.Delete(i) } }
	const (
		newCode  = `{"cell_type":"code","execution_count":null,"id":"NEW","metadata":{},"outputs":[],"source":["y"]}`
		newProse = `{"cell_type":"markdown","metadata":{},"source":[]}`
	)
	newID := regexp.MustCompile(`"[0-9a-f]{8}"`)
	for _, c := range []struct {
		name          string
		minor         int
		before, after []string
		edit          func(*Notebook) string
	}{
		{"replace", 5, []string{ran, prose},
			[]string{`{"cell_type":"code","execution_count":null,"id":"a","metadata":{"tags":["t"]},"outputs":[],"source":["y = \"<é>\"\n","\tz\n"]}`, prose},
			replace(0, "", "y = \"<é>\"\n\tz\n")},
		{"to markdown", 5, []string{ran}, []string{`{"cell_type":"markdown","id":"a","metadata":{"tags":["t"]},"source":["y"]}`}, replace(0, Markdown, "y")},
		{"to code", 5, []string{`{"attachments":{},` + prose[1:]}, []string{strings.Replace(newCode, "NEW", "b", 1)}, replace(0, Code, "y")},
		{"a source in one string", 0, []string{colab},
			[]string{`{"cell_type":"code","source":"y\nz","metadata":{"id":"Qw3"},"execution_count":null,"outputs":[]}`}, replace(0, "", "y\nz")},
		{"a source with CRLF", 4, []string{`{"cell_type":"raw","source":["a\r\n","b"]}`}, []string{`{"cell_type":"raw","source":["c\r\n","d"]}`}, replace(0, "", "c\nd")},
		{"insert at the top", 5, []string{ran}, []string{newCode, ran}, insert(0, Code, "y")},
		{"insert between", 5, []string{ran, prose}, []string{ran, newCode, prose}, insert(1, Code, "y")},
		{"no id before 4.5", 4, []string{colab}, []string{colab, newProse}, insert(1, Markdown, "")},
		{"the first cell", 5, nil, []string{newCode}, insert(0, Code, "y")},
		{"delete the first", 5, []string{ran, prose}, []string{prose}, remove(0)},
		{"delete the last", 5, []string{ran, prose}, []string{ran}, remove(1)},
		{"delete the only", 5, []string{ran}, nil, remove(0)},
	} {
		for program, save := range layouts {
			t.Run(c.name+"/"+program, func(t *testing.T) {
				got := c.edit(must(Parse(save(compact(c.minor, c.before...)))))
				equal(t, save(compact(c.minor, c.after...)), newID.ReplaceAllString(got, `"NEW"`))
			})
		}
	}
}

func TestNewIDsDiffer(t *testing.T) {
	n := must(Parse(compact(5)))
	ids := map[string]bool{}
	for range 5 {
		n = must(Parse(must(n.Insert(0, Code, ""))))
		ids[n.Cells[0].ID] = true
	}
	equal(t, 5, len(ids))
}

func TestBrokenNotebooks(t *testing.T) {
	for text, says := range map[string]string{
		"{\"cells\n":                          "line 1: unexpected EOF",
		"{\n\"cells\": [\n<<<<<<< HEAD\n":     "line 3",
		compact(5, ran)[:60]:                  "unexpected EOF",
		compact(5) + "{}":                     "more text",
		"[]":                                  "not a JSON object",
		"{}":                                  `"nbformat" is missing`,
		`{"nbformat":3,"worksheets":[]}`:      `"nbformat" is 3`,
		`{"nbformat":4,"cells":{}}`:           `"cells"`,
		`{"nbformat":4,"cells":[],"cells":1}`: "twice",
		compact(5, ran, "1"):                  "cell 2 is not a JSON object",
		compact(5, "{}"):                      `cell 1 has no "cell_type"`,
		compact(5, `{"cell_type":"code","source":[1]}`): `cell 1 has no "source"`,
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%q: got %v, want %q", text, err, says)
		}
	}
}

func TestWhatCannotBeReplaced(t *testing.T) {
	n := must(Parse(compact(6, `{"attachments":{"a.png":{}},`+prose[1:], `{"cell_type":"sql"}`)))
	for i, says := range []string{"attachments", "unknown type"} {
		if _, err := n.Replace(i, Code, "x"); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("cell %d: got %v, want %q", i+1, err, says)
		}
	}
}

func TestShow(t *testing.T) {
	outputs := `{"cell_type":"code","source":"plot()","outputs":[
		{"output_type":"stream","text":["1%\r100%\r\n","\u001b[1;31mred\u001b[0m \ud83d!"]},
		{"output_type":"display_data","data":{"image/png":"AAAA","text/plain":["<Figure>"]}},
		{"output_type":"error","ename":"KeyError","evalue":"'k'","traceback":["long"]}]}`
	n := must(Parse(compact(5, prose, outputs, ran)))
	equal(t, &page.Page{Total: 3, Whole: []page.Range{{First: 1, Last: 2}}, Text: `--- cell 1 (markdown) ---
# Title
text
--- cell 2 (code) ---
plot()
--- output ---
100%
red ` + "\ufffd" + `!
<Figure>
[not shown: image/png]
KeyError: 'k'
(The notebook has 3 cells. For more, read with offset 3.)
`}, must(n.Show("n", page.Request{Limit: 2})))
	for _, req := range []page.Request{{Offset: 4}, {Offset: 3, Column: 2}} {
		if _, err := n.Show("n", req); !errors.Is(err, edits.Syntax) || !strings.Contains(err.Error(), "past the end") {
			t.Errorf("%+v: got %v", req, err)
		}
	}
}

func TestLongCellsAndOutputsAreCut(t *testing.T) {
	source := strings.Repeat("é\n", 30_000)
	long := fmt.Sprintf(`{"cell_type":"code","source":%s,"outputs":[{"output_type":"stream","text":%s}]}`, quoted(source), quoted(source+"done"))
	n := must(Parse(compact(4, long, long)))
	first := must(n.Show("n", page.Request{}))
	if len(first.Text) > page.MaxBytes || !strings.Contains(first.Text, "done\n(The notebook has 2 cells") {
		t.Errorf("the page has %d bytes, and ends in %q", len(first.Text), first.Text[len(first.Text)-100:])
	}
	cut := first.Parts[0].To
	rest := must(n.Show("n", page.Request{Column: cut + 1}))
	equal(t, []page.Part{{Line: 1, From: cut + 1, To: len(source), Length: len(source)}}, rest.Parts)
}

func TestAnImageInASourceIsHiddenAndKept(t *testing.T) {
	source := "![a](data:image/png;base64," + strings.Repeat("iVBO+/", 500) + "==) old"
	n := must(Parse(compact(4, `{"cell_type":"markdown","source":`+quoted(source)+`}`)))
	shown := strings.Split(must(n.Show("n", page.Request{})).Text, "\n")[1]
	if strings.Contains(shown, "iVBO") {
		t.Fatal("the image is shown")
	}
	after := must(Parse(must(n.Replace(0, "", shown+"er"))))
	equal(t, source+"er", after.Cells[0].Source)
	if _, err := must(Parse(compact(4))).Insert(0, Markdown, shown); err == nil {
		t.Error("a token with no data behind it is written")
	}
}

// prints makes a cell of each word: a letter for its content, then its id if any.
func prints(cells string) []Fingerprint {
	n := &Notebook{}
	for word := range strings.FieldsSeq(cells) {
		n.Cells = append(n.Cells, Cell{Source: word[:1], ID: word[1:]})
	}
	return n.Fingerprints()
}

func TestMatch(t *testing.T) {
	const x = Lost
	for _, c := range []struct {
		before, after string
		cells         Matching
		gaps          []int
	}{
		{"a a a", "a a a", Matching{0, 1, 2}, []int{0, 1, 2, 3}},
		{"a b", "n a b", Matching{1, 2}, []int{0, 2, 3}},
		{"a b c", "a B c", Matching{0, x, 2}, []int{0, 1, 2, 3}},
		{"a b c", "A B c", Matching{x, x, 2}, []int{0, x, 2, 3}},
		{"a b c", "b c a", Matching{2, 0, 1}, []int{0, x, 1, x}},
		{"a t b t", "n a t b t", Matching{1, 2, 3, 4}, []int{0, 2, 3, 4, 5}},
		{"a t t", "a t", Matching{0, x, x}, []int{0, 1, x, x}},
		{"t1 t2", "t2", Matching{x, 0}, []int{0, 0, 1}},
		{"a1", "a2 A1", Matching{x}, []int{0, x}},
		{"a b", "a1 b2", Matching{0, 1}, []int{0, 1, 2}},
	} {
		t.Run(c.before+" to "+c.after, func(t *testing.T) {
			m := Match(prints(c.before), prints(c.after))
			equal(t, c.cells, m)
			for i, want := range c.gaps {
				equal(t, want, m.Gap(i))
			}
		})
	}
}

// With ids, a cell is found where it went, whatever else was done, or not at all
// if it was changed.
func TestMatchFollowsIDs(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 2000 {
		var before []string
		for id := range 6 {
			before = append(before, fmt.Sprintf("%c%d", 'a'+random.IntN(3), id))
		}
		after := slices.Clone(before)
		random.Shuffle(len(after), func(i, j int) { after[i], after[j] = after[j], after[i] })
		after[0] = "z" + after[0][1:]
		after = slices.Insert(after[:5], random.IntN(5), "n9")
		for i, j := range Match(prints(strings.Join(before, " ")), prints(strings.Join(after, " "))) {
			if want := slices.Index(after, before[i]); j != want {
				t.Fatalf("%v to %v: cell %d is at %d, not %d", before, after, i, want, j)
			}
		}
	}
}
