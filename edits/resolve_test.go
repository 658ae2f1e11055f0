package edits_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
)

// Edits added one at a time give what the list does, and their excerpts add up to the file.
func TestResolverEqualsResolve(t *testing.T) {
	seeded(t, 3000, func(t *testing.T, r *rand.Rand) {
		before := join(append(someLines(r, 10+r.IntN(30), 60), "the", "end"))
		var list []edits.Edit
		for range 1 + r.IntN(4) {
			e := someReplace(r, before, 60)
			e.Count, e.All = 0, false
			list = append(list, e)
		}
		slices.SortFunc(list, func(a, b edits.Edit) int {
			return strings.Index(before, a.(edits.Replace).Old) - strings.Index(before, b.(edits.Replace).Old)
		})
		want, wantErr := resolveOne(t, before, list)
		resolver, text := edits.NewResolver(files{"f": before}, nil), before
		var err error
		for i := 0; i < len(list) && err == nil; i++ {
			var step *edits.Excerpt
			if step, err = resolver.Add(list[i]); err == nil {
				above := strings.Join(slices.Collect(strings.Lines(text))[:step.LinesAbove], "")
				below, ok := strings.CutPrefix(text[len(above):], step.Change.Before.Data)
				if text = above + step.Change.After.Data + below; !ok {
					t.Errorf("the excerpt %+v is not at its line", step)
				}
			}
		}
		if err == nil {
			_, err = resolver.Flush()
		}
		if kindOf(err) != kindOf(wantErr) || err == nil && text != want {
			t.Errorf("%q with %#v: one at a time %q, %v; as a list %q, %v", before, list, text, err, want, wantErr)
		}
	})
}

// Enough edits for the index of lines to be built, and then used.
func TestLongStreamEqualsNaive(t *testing.T) {
	seeded(t, 12, func(t *testing.T, r *rand.Rand) {
		lines := someLines(r, 1500, 2000)
		for i := 0; i < len(lines); i += 7 {
			lines[i] = strings.Repeat(fmt.Sprint(i, "-"), 10+r.IntN(12)) // around the length of a key
		}
		text, f := join(append(lines, "the", "end")), someForm(r)
		f.utf16 = false
		tree := files{"f": f.save(r, text)}
		resolver := edits.NewResolver(tree, nil)
		flush := func() {
			plan, err := resolver.Flush()
			if err != nil {
				t.Fatal(err)
			}
			tree["f"] = plan.Changes()[0].After.Data
		}
		for i := range 500 {
			e := someReplace(r, text, 2000)
			if i%50 == 49 {
				first, _, _ := strings.Cut(text, "\n")
				e = edits.Replace{Path: "f", Old: first + "\n", New: fmt.Sprint("first ", i, "\n"), WholeLines: true}
			}
			after, want := naiveReplace(text, e)
			if want == "" && !strings.HasSuffix(after, "\nthe\nend\n") || len(after) > len(text)+1000 {
				continue
			}
			if _, err := resolver.Add(e); kindOf(err) != want && (want != edits.NotFound || kindOf(err) != edits.AlreadyApplied) {
				t.Fatalf("edit %d, %#v: got %v, want %q", i, e, err, want)
			}
			if want == "" {
				text = after
			}
			if i == 400 {
				flush()
			}
		}
		if flush(); f.eol == "" {
			f.eol, tree["f"] = "\n", dropCRs(tree["f"], false)
		}
		if diff := cmp.Diff(f.save(r, text), tree["f"]); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	})
}

func kindOf(err error) edits.Kind {
	if r, ok := errors.AsType[*edits.Refusal](err); ok {
		return r.Kind
	}
	return ""
}

// Each frame names the latest version of a file that spans many blocks of the hash.
func TestFramesInAChain(t *testing.T) {
	seeded(t, 20, func(t *testing.T, r *rand.Rand) {
		lines := append(someLines(r, 2000, 6), "end")
		f := form{eol: "\n", bare: r.IntN(2) == 0}
		resolver := edits.NewResolver(files{"f": f.save(r, join(lines))}, nil)
		for seq := range 30 {
			i, added := r.IntN(len(lines)), []string{fmt.Sprint(seq), "more"}
			old := lines[i:min(i+r.IntN(100), len(lines))]
			if _, err := resolver.Add(edits.Frame{Path: "f", Base: sha(f.save(r, join(lines))), Seq: seq, Start: i + 1, Old: old, New: added}); err != nil {
				t.Fatal(err)
			}
			lines = slices.Concat(lines[:i], added, lines[i+len(old):])
		}
	})
}

func TestRefreshForgetsOnlyWhatChanged(t *testing.T) {
	src := files{"f": "1\n", "g": "1\n"}
	resolver := edits.NewResolver(src, nil)
	frames := []edits.Frame{{Path: "f", Base: sha("1\n"), Start: 1, New: []string{"0"}}, {Path: "g", Base: sha("1\n"), Start: 1, New: []string{"0"}}}
	for _, f := range frames {
		if _, err := resolver.Add(f); err != nil {
			t.Fatal(err)
		}
	}
	src["f"] = "by hand\n"
	if got := slices.Concat(resolver.Refresh("./f"), resolver.Refresh("g")); !slices.Equal(got, []string{"f"}) {
		t.Errorf("forgot %q", got)
	}
	if _, err := resolver.Add(frames[0]); !errors.Is(err, edits.Stale) {
		t.Errorf("the forgotten frame: %v", err)
	}
	if step, err := resolver.Add(frames[1]); step != nil || err != nil {
		t.Errorf("the repeated frame: %v, %v", step, err)
	}
	plan, _ := resolver.Flush()
	if got, _ := outcome(t, plan); !cmp.Equal(got, map[string]string{"g": "0\n1\n"}) {
		t.Errorf("flushed %q", got)
	}
}

func TestModes(t *testing.T) {
	tree := fstest.MapFS{"plain": {Data: []byte("a\n"), Mode: 0o640}, "script": {Data: []byte("a\n"), Mode: 0o750}}
	for want, list := range map[fs.FileMode][]edits.Edit{
		0o644: {edits.Create{Path: "new", Text: "a"}},
		0o755: {edits.Create{Path: "new", Text: "a", Mode: fs.ModeSetuid | 0o777}},
		0o750: {edits.Update{Path: "plain", Mode: 0o755}, edits.Delete{Path: "plain"}, edits.Rename{From: "script", To: "plain"}},
		0o640: {edits.Update{Path: "script", Mode: 0o644}},
	} {
		plan, err := edits.Resolve(edits.FS(tree), list, nil)
		if err != nil || plan.Changes()[0].After.Mode != want {
			t.Errorf("%v: %+v, %v; want %v", list, plan, err, want)
		}
	}
}

// caseless is a disk that ignores letter case, and has the file "name".
type caseless struct{}

func (caseless) Load(name string) (edits.File, error) {
	return files{"name": "a\n"}.Load(strings.ToLower(name))
}

func TestRenameOfCaseAlone(t *testing.T) {
	plan, err := edits.Resolve(caseless{}, []edits.Edit{edits.Rename{From: "name", To: "Name"}}, nil)
	if got, _ := outcome(t, plan); err != nil || !cmp.Equal(got, map[string]string{"name": gone, "Name": "a\n"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

// guarded refuses the file "secret.txt", and fails on "broken".
type guarded struct{ tree fs.FS }

var errDisk = errors.New("the disk is gone")

func (g guarded) FS() fs.FS { return g.tree }

func (g guarded) Load(name string) (edits.File, error) {
	switch name {
	case "secret.txt":
		return edits.File{}, &edits.Refusal{Kind: edits.Denied, Message: "It is denied."}
	case "broken":
		return edits.File{}, errDisk
	}
	return edits.FS(g.tree).Load(name)
}

func TestSourceErrors(t *testing.T) {
	src := guarded{fstest.MapFS{"secret.txt": {}, "d/secret.txt": {}}}
	resolve := func(path string) error {
		_, err := edits.Resolve(src, []edits.Edit{&edits.Replace{Path: path, Old: "a", New: "b"}}, nil)
		return err
	}
	got, _ := json.Marshal(resolve("secret.txt"))
	if want := `{"refusals":[{"kind":"denied","path":"secret.txt","message":"It is denied.","edit":1}]}`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if err := resolve("broken"); !errors.Is(err, errDisk) || kindOf(err) != "" {
		t.Errorf("a fault of the host became %v", err)
	}
	if text := resolve("e/secret.txt").Error(); !strings.Contains(text, "mean d/secret.txt?") {
		t.Errorf("want only the allowed file suggested: %s", text)
	}
}

func TestNewPlanRejects(t *testing.T) {
	file := func(path, data string) edits.File { return edits.File{Path: path, Exists: true, Data: data} }
	edit := edits.Change{Before: file("f", "abc"), After: file("f", "aXc")}
	with := func(spans ...edits.Span) []edits.Change {
		c := edit
		c.Spans = spans
		return []edits.Change{c}
	}
	for name, changes := range map[string][]edits.Change{
		"nothing":             nil,
		"no difference":       {{Before: file("f", "a"), After: file("f", "a")}},
		"a path twice":        {edit, edit},
		"an escaping path":    {{Before: file("f", "a"), After: file("../f", "a")}},
		"a rename of nothing": {{Before: edits.File{Path: "f"}, After: file("g", "a")}},
		"a span too long":     with(edits.Span{OldEnd: 9, NewEnd: 9}),
		"a span that misses":  with(edits.Span{OldEnd: 1, NewEnd: 1}),
	} {
		if _, err := edits.NewPlan(changes...); err == nil {
			t.Errorf("%s is accepted", name)
		}
	}
}

func TestRefusalsAreBoundedAndSafe(t *testing.T) {
	wide := strings.Repeat("é\x1b\u202e", 5000)
	src := files{"f": strings.Repeat(wide+" x\n", 50)}
	var list []edits.Edit
	for i := range 200 {
		list = append(list, edits.Replace{Path: "f", Old: []string{" x\n", wide + " y", wide + "  x\n" + wide}[i%3], New: "z"}, edits.Delete{Path: wide[:3000]})
	}
	_, err := edits.Resolve(src, list, nil)
	refused, ok := errors.AsType[*edits.Error](err)
	if !ok || len(refused.Refusals) != len(list) || len(err.Error()) > 16000 {
		t.Fatalf("%d bytes: %.300v", len(err.Error()), err)
	}
	for _, r := range refused.Refusals {
		if flat := strings.ReplaceAll(r.Message, "\n", ""); len(flat) > 2000 || quote.Visible(flat) != flat {
			t.Errorf("%d bytes: %q", len(r.Message), r.Message)
		}
	}
}

// FuzzResolve holds any edit to three things: no panic, spans that cover the
// change, and a fix that applies.
func FuzzResolve(f *testing.F) {
	f.Add("a\n\tb\n\nc", "a\n  b\nc\n", "a\n  B\nc\n", 0)
	f.Add("\ufeffIt’s\r\nhere\r\n", "1: It's\\nhere", "1: It was\\nhere", 1)
	f.Add("x\ry\r", "x\r", "\ufeff", 2)
	f.Fuzz(func(t *testing.T, data, before, after string, n int) {
		hunk := edits.Hunk{Start: n % 3, AtEOF: n%5 == 4, Anchors: strings.Fields(after)[:min(n&1, len(strings.Fields(after)))]}
		for i, line := range append(split(before), split(after)...) {
			hunk.Lines = append(hunk.Lines, edits.Line{Op: []edits.Op{edits.Keep, edits.Remove, edits.Add}[uint(i+n)%3], Text: line, NoEOL: n%7 == 6})
		}
		guide := edits.Hunk{Lines: []edits.Line{{Op: edits.Keep, Text: split(before)[0]}}}
		for _, e := range []edits.Edit{
			edits.Replace{Path: "f", Old: before, New: after, Line: n % 3, All: n%4 == 3, WholeLines: n%2 == 1},
			edits.Update{Path: "f", Hunks: []edits.Hunk{hunk}},
			edits.Update{Path: "f", Hunks: []edits.Hunk{guide, hunk, hunk}},
			edits.Frame{Path: "f", Base: sha(data), Start: n, Old: split(before)[n&1:], New: split(after)},
			edits.Delete{Path: "f", Expect: &before},
		} {
			_, err := resolveOne(t, data, []edits.Edit{e})
			if r, ok := errors.AsType[*edits.Refusal](err); ok && r.Fix != nil {
				if _, err := resolveOne(t, data, []edits.Edit{*r.Fix}); err != nil && utf8.ValidString(data) && kindOf(err) != edits.NoChange {
					t.Errorf("the fix %+v: %v", r.Fix, err)
				}
			}
			_, _ = resolveOne(t, data, []edits.Edit{e, edits.Replace{Path: "f", Old: after, New: before}, e})
			resolver := edits.NewResolver(files{"f": data}, &edits.Options{AcceptFixes: true, FirstMatch: true, Overwrite: true})
			for range 2 {
				_, _ = resolver.Add(e)
			}
		}
	})
}

// Text that an edit added has no place in the base for the index to go by.
func TestManyEditsOfAddedText(t *testing.T) {
	seeded(t, 6, func(t *testing.T, r *rand.Rand) {
		lines := make([]string, 4000)
		for i := range lines {
			lines[i] = fmt.Sprint("line ", i, ";")
		}
		rest := strings.Repeat("other\n", r.IntN(2)*10000)
		list := []edits.Edit{edits.Replace{Path: "f", Old: "top\n", New: join(lines)}}
		for n := range 400 {
			i := r.IntN(len(lines))
			list = append(list, edits.Replace{Path: "f", Old: lines[i], New: fmt.Sprint("edit ", n, ";")})
			lines[i] = fmt.Sprint("edit ", n, ";")
		}
		someForm(r).check(t, r, "top\n"+rest+"end\n", list, join(lines)+rest+"end\n", "")
	})
}

func TestReplaceAllOfVeryMany(t *testing.T) {
	const n = 60_000
	for _, replacement := range []string{"x", "x\ny"} {
		all := edits.Replace{Old: "a", New: replacement, All: true}
		if got, err := edits.Apply(strings.Repeat("a\nb\n", n), all); got != strings.Repeat(replacement+"\nb\n", n) {
			t.Errorf("%q: %.50q, %v", replacement, got, err)
		}
		// A line number then picks the right line, or none.
		got, err := edits.Apply(strings.Repeat("a\nb\n", n), all, edits.Replace{Old: "b", New: "B", Line: 2*n - 2})
		if want := "B\n" + replacement + "\nb\n"; !strings.HasSuffix(got, want) && (replacement == "x" || !errors.Is(err, edits.Ambiguous)) {
			t.Errorf("%q: the text ends in %q, %v", replacement, got[max(len(got)-20, 0):], err)
		}
	}
}

func TestGrowthIsLimited(t *testing.T) {
	double := edits.Replace{Path: "f", Old: "a", New: "aa", All: true}
	src := files{"f": "a\n"}
	// Five doublings add 31 bytes.
	list := slices.Repeat([]edits.Edit{double}, 5)
	for limit, want := range map[int64]error{31: nil, 30: edits.TooLarge, -1: nil} {
		if _, err := edits.Resolve(src, list, &edits.Options{MaxGrowth: limit}); !errors.Is(err, want) {
			t.Errorf("limit %d: got %v, want %v", limit, err, want)
		}
	}
	huge := edits.Replace{Old: "a", New: strings.Repeat("x", 1<<20), All: true}
	if _, err := edits.Apply(strings.Repeat("a\n", 100_000), huge); !errors.Is(err, edits.TooLarge) {
		t.Errorf("100 GB: got %v", err)
	}
}

func TestAnEditCanMakeTheNextAmbiguous(t *testing.T) {
	_, err := edits.Apply("X, right\nleft, right\n", edits.Replace{Old: "X", New: "left"}, edits.Replace{Old: "left, right", New: "y"})
	if !errors.Is(err, edits.Ambiguous) {
		t.Errorf("got %v", err)
	}
}

func TestNewListRestartsTheLimits(t *testing.T) {
	resolver := edits.NewResolver(files{"f": "a b\n"}, &edits.Options{MaxGrowth: 3, MaxEdits: 1})
	for _, old := range []string{"a", "b"} {
		if _, err := resolver.Add(edits.Replace{Path: "f", Old: old, New: "long", All: true}); err != nil {
			t.Errorf("%s: %v", old, err)
		}
		resolver.NewList()
	}
}

func TestConfirmedEditsAreLiteral(t *testing.T) {
	src, opts := files{"f": "a\nb\n"}, &edits.Options{CheckNewText: true}
	for _, confirmed := range []bool{false, true} {
		for _, e := range []edits.Edit{
			edits.Replace{Path: "f", Old: "a\n", New: "c", Confirmed: confirmed},
			edits.Create{Path: "g", Text: "a\x00", Confirmed: confirmed},
			edits.Update{Path: "f", Hunks: []edits.Hunk{{Start: 1, Lines: []edits.Line{{Op: edits.Add, Text: "\x00"}}}}, Confirmed: confirmed},
		} {
			_, err := edits.Resolve(src, []edits.Edit{e}, opts)
			refusal, refused := errors.AsType[*edits.Refusal](err)
			if refused == confirmed || refused && !refusal.Confirmable {
				t.Errorf("%+v: %v", e, err)
			}
		}
	}
}

func TestJoinedLinesAreLines(t *testing.T) {
	hunk := edits.Hunk{Lines: []edits.Line{{Op: edits.Remove, Text: "a\nb", Joined: true}, {Op: edits.Add, Text: "c\n\nd", Joined: true}}}
	if got, err := edits.Apply("a\r\nb\r\nz\r\n", edits.Update{Hunks: []edits.Hunk{hunk}}); got != "c\r\n\r\nd\r\nz\r\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestFilesAsWholes(t *testing.T) {
	link := func(target string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
	}
	tree := fstest.MapFS{
		"a": {Data: []byte("1\n"), Mode: 0o600}, "b": {Data: []byte("2\n"), Mode: 0o644}, "empty": {Mode: 0o644},
		"wide": {Data: []byte("\xff\xfea\x00\r\x00\n\x00"), Mode: 0o644}, "l": link("a"), "far": link("l"), "void": link("empty"),
	}
	for name, c := range map[string]struct {
		list []edits.Edit
		want map[string]string
		kind edits.Kind
	}{
		"a copy, then edited":     {list: []edits.Edit{edits.Copy{From: "a", To: "c"}, edits.Replace{Path: "c", Old: "1", New: "3"}}, want: map[string]string{"c": "3\n"}},
		"a copy of an edit":       {list: []edits.Edit{edits.Replace{Path: "a", Old: "1", New: "3"}, edits.Copy{From: "a", To: "c"}}, want: map[string]string{"a": "3\n", "c": "3\n"}},
		"a swap":                  {list: []edits.Edit{edits.Swap{A: "a", B: "b"}}, want: map[string]string{"a": "2\n", "b": "1\n"}},
		"UTF-16 deleted and made": {list: []edits.Edit{edits.Delete{Path: "wide"}, edits.Create{Path: "wide", Text: "b\n"}}, want: map[string]string{"wide": "\xff\xfeb\x00\r\x00\n\x00"}},
		"a copy of nothing":       {list: []edits.Edit{edits.Copy{From: "c", To: "d"}}, kind: edits.Missing},
		"a swap with nothing":     {list: []edits.Edit{edits.Swap{A: "a", B: "c"}}, kind: edits.Missing},
		"a link onto its target":  {list: []edits.Edit{edits.Rename{From: "l", To: "a"}}, kind: edits.BadPath},
		"by way of another":       {list: []edits.Edit{edits.Rename{From: "far", To: "a"}}, kind: edits.BadPath},
		"onto an empty target":    {list: []edits.Edit{edits.Rename{From: "void", To: "empty"}}, kind: edits.BadPath},
		"swapped with its target": {list: []edits.Edit{edits.Swap{A: "a", B: "l"}}, kind: edits.BadPath},
	} {
		plan, err := edits.Resolve(edits.FS(tree), c.list, &edits.Options{Overwrite: true})
		if got, _ := outcome(t, plan); kindOf(err) != c.kind || c.kind == "" && !cmp.Equal(got, c.want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	if _, err := edits.Resolve(edits.FS(tree), []edits.Edit{edits.Copy{From: "a", To: "b"}}, nil); !errors.Is(err, edits.Exists) {
		t.Errorf("a copy onto a file: %v", err)
	}
	plan, err := edits.Resolve(edits.FS(tree), []edits.Edit{edits.Copy{From: "a", To: "c"}}, nil)
	if err != nil || plan.Changes()[0].After.Mode != 0o600 {
		t.Errorf("a copy of a private file: %+v, %v", plan, err)
	}
}
