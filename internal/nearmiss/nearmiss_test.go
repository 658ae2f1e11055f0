package nearmiss

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const cart = "class Cart:\n    def total(self):\n        # sum of the lines\n        net = sum(self.lines)\n\n        return net * self.rate\n"

func TestFixes(t *testing.T) {
	for _, c := range []struct {
		name, file, old, new string
		causes               Causes
		fixed                string // the file afterwards, or "" for no fix
	}{
		{"indentation", "{\n\ta()\n\tb()\n}\n", "a()\nb()\n", "a()\nc()\n", Indentation, "{\n\ta()\n\tc()\n}\n"},
		{"tabs", "{\n\ta()\n}\n", "    a()\n", "    a()\n    b()\n", Tabs, "{\n\ta()\n\tb()\n}\n"},
		{"trailing space stays", "one  \ntwo\n", "one\ntwo\n", "one\n2\n", TrailingSpace, "one  \n2\n"},
		{"quotes stay", "It’s May.\n", "It's May.\n", "It's June.\n", Typography, "It’s June.\n"},
		{"accents stay", "cafe\u0301\nsoup\n", "caf\u00e9\nsoup\n", "caf\u00e9\nrice\n", Normalization, "cafe\u0301\nrice\n"},
		{"line numbers", "a\nb\n", "1|a\n2|b\n", "1|a\n2|c\n", LineNumbers, "a\nc\n"},
		{"escaping", "a\nb\n", `a\nb`, `a\nc`, Escaping, "a\nc\n"},
		{"misremembered context", cart, strings.Replace(cart, "of the", "of all", 1), strings.NewReplacer("of the", "of all", "rate", "tax").Replace(cart), Misremembered, strings.Replace(cart, "rate", "tax", 1)},
		{"beside a blank line that was left out", "a\n\nb\n", "a\nb\n", "a\nx\nb\n", BlankLines, ""},
		{"two regions", " a\n b\n-\n  a\n  b\n", "a\nb\n", "a\nc\n", Indentation, ""},
		{"a new string of several lines", "{\n\tx := 1\n}\n", "    x := 1\n", "    x := `\n    a\n`\n", Tabs, ""},
		{"a new line that may be right", "{\n\ta()\n\tb()\n}\n", "a()\nb()\n", "a()\n\tz()\nb()\n", Indentation, ""},
	} {
		report := NewText(c.file).Explain(Edit{Old: c.old, New: c.new})
		fixed := ""
		if report.Fix != nil {
			fixed = c.file[:report.Start] + *report.Fix + c.file[report.End:]
		}
		if report.Causes != c.causes || fixed != c.fixed {
			t.Errorf("%s: causes %b and %q, want %b and %q", c.name, report.Causes, fixed, c.causes, c.fixed)
		}
	}
}

func TestOnlyWhatIsCloseIsClose(t *testing.T) {
	for old, want := range map[string]bool{
		"        return net * self.tax\n":                         true,
		"    def total(self):\n        net = sum(self.lines)\n":   true,
		"def archive(items, when):\n    raise Empty(when)\n":      false,
		"    def total(self):\n        open(ledger).write(row)\n": false,
	} {
		if got := NewText(cart).Explain(Edit{Old: old}).Close; got != want {
			t.Errorf("%q: close is %v", old, got)
		}
	}
}

// Each seeded change to the old text must be reported, at its line, and nothing else.
func TestEveryDifferenceIsFound(t *testing.T) {
	for seed := range 300 {
		r := rand.New(rand.NewPCG(uint64(seed), 0))
		var lines []string
		for i := range 80 {
			lines = append(lines, fmt.Sprintf("value_%x = load(%d)", r.Uint32(), i))
		}
		file := strings.Join(lines, "\n") + "\n"
		var sent, want []string
		for i := 10; i < 70; i++ {
			switch damage := r.IntN(30); {
			case i%3 != 0 || i > 66 || damage > 2:
				sent = append(sent, lines[i])
			case damage == 0:
				sent, want = append(sent, strings.Replace(lines[i], "load", "read", 1)), append(want, fmt.Sprint(Changed, i))
			case damage == 1:
				want = append(want, fmt.Sprint(Omitted, i))
			default:
				sent, want = append(sent, lines[i], "# quite another thing"), append(want, fmt.Sprint(Extra, i))
			}
		}
		if want == nil {
			continue
		}
		var got []string
		for _, d := range NewText(file).Explain(Edit{Old: strings.Join(sent, "\n") + "\n", WholeLines: true}).Differences {
			got = append(got, fmt.Sprint(d.Kind, strings.Count(file[:d.At], "\n")))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("seed %d, kinds and lines (-want +got):\n%s", seed, diff)
		}
	}
}

func TestAShiftIsOneRule(t *testing.T) {
	report := NewText("\t\ta {\n\t\t\tb\n\t\t}\n").Explain(Edit{Old: "\ta {\n\t\tb\n\t}\n", WholeLines: true})
	if report.Reindent != (Reindent{Add: "\t"}) || len(report.Differences) != 0 {
		t.Errorf("got %+v and %+v", report.Reindent, report.Differences)
	}
}

func TestRareWords(t *testing.T) {
	got := NewText("rotate_logs()\nrotate_logs_all()\n" + strings.Repeat("common\n", 9)).RareWords("common absent rotate_logs")
	want := []Word{{Text: "absent"}, {Text: "rotate_logs", At: []int{0}}}
	if !slices.EqualFunc(got, want, func(a, b Word) bool { return a.Text == b.Text && slices.Equal(a.At, b.At) }) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzExplain(f *testing.F) {
	f.Add(cart, "net = sum(self.lines)\n\nreturn net", "net = 0\n", 0)
	f.Add("a\n\n\nb\n", "\na\nb\n\n", "1|a", 3)
	f.Fuzz(func(t *testing.T, file, old, updated string, n int) {
		if old == "" || !strings.HasSuffix(file, "\n") {
			return
		}
		report := NewText(file).Explain(Edit{Old: old, New: updated, WholeLines: n%2 == 1})
		for _, d := range report.Differences {
			if d.At < -1 || d.At > len(file) {
				t.Errorf("%+v is outside the file", d)
			}
		}
		if report.Start > report.End || report.End > len(file) {
			t.Errorf("the region is %d to %d", report.Start, report.End)
		}
	})
}
