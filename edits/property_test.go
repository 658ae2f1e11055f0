package edits_test

import (
	"crypto/sha1"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/patchkit/patchkit/edits"
)

// files is a Source of plain files.
type files map[string]string

func (f files) Load(name string) (edits.File, error) {
	data, ok := f[name]
	if !ok {
		return edits.File{Path: name}, nil
	}
	return edits.File{Path: name, Exists: true, Mode: 0o644, Data: data}, nil
}

// seeded runs a property with the seeds 0 to n, and stops at the first failure.
func seeded(t *testing.T, n int, property func(t *testing.T, r *rand.Rand)) {
	t.Helper()
	for seed := range n {
		if property(t, rand.New(rand.NewPCG(uint64(seed), 0))); t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func someLines(r *rand.Rand, n, variety int) []string {
	lines := make([]string, n)
	for i := range lines {
		k := r.IntN(variety)
		lines[i] = strings.Repeat([]string{"a", "b", "ab", "é c", "", "long enough to be sampled "}[k%6], 1+k%2)
		if k >= 6 {
			lines[i] += fmt.Sprint(k)
		}
	}
	return lines
}

func join(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}

// A form is a way to save text that a model cannot see.
type form struct {
	eol        string // empty for a mix
	mark, bare bool
	utf16      bool
}

func someForm(r *rand.Rand) form {
	return form{pick(r, "\n", "\n", "\r\n", "\r", ""), r.IntN(4) == 0, r.IntN(3) == 0, r.IntN(8) == 0}
}

func (f form) save(r *rand.Rand, text string) string {
	if f.bare {
		text = strings.TrimSuffix(text, "\n")
	}
	var b strings.Builder
	if f.mark || f.utf16 {
		b.WriteString("\ufeff")
	}
	for line := range strings.Lines(text) {
		line, ends := strings.CutSuffix(line, "\n")
		if b.WriteString(line); ends && f.eol == "" {
			b.WriteString(pick(r, "\n", "\r\n"))
		} else if ends {
			b.WriteString(f.eol)
		}
	}
	if !f.utf16 {
		return b.String()
	}
	data, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(b.String())
	return data
}

// check compares the result of edits with the text that a reference gives.
func (f form) check(t *testing.T, r *rand.Rand, before string, list []edits.Edit, want string, wantKind edits.Kind) {
	t.Helper()
	data := f.save(r, before)
	got, err := resolveOne(t, data, list)
	if wantKind == "" && f.eol == "" {
		f.eol, got, data = "\n", dropCRs(got, f.utf16), dropCRs(data, f.utf16)
	}
	if wantKind == "" && f.save(r, want) == data {
		wantKind = edits.NoChange
	}
	var first *edits.Refusal
	errors.As(err, &first)
	switch {
	case wantKind == edits.NoChange && err == nil && got == data: // mixed endings may have moved
	case wantKind == "" && err != nil:
		t.Errorf("%q with %+v: %v", data, list, err)
	case wantKind == "":
		if diff := cmp.Diff(f.save(r, want), got); diff != "" {
			t.Errorf("%.300q with %.600s (-want +got):\n%s", data, fmt.Sprintf("%#v", list), diff)
		}
	case first == nil || first.Kind != wantKind && (first.Kind != edits.AlreadyApplied || wantKind != edits.NotFound):
		t.Errorf("%.300q with %.600s: got %.300q, %v; want %s", data, fmt.Sprintf("%#v", list), got, err, wantKind)
	}
}

func dropCRs(s string, utf16 bool) string {
	if utf16 {
		return strings.ReplaceAll(s, "\r\x00", "")
	}
	return strings.ReplaceAll(s, "\r", "")
}

// resolveOne also checks that the plan's spans cover every changed byte.
func resolveOne(t *testing.T, data string, list []edits.Edit) (string, error) {
	t.Helper()
	plan, err := edits.Resolve(files{"f": data}, list, nil)
	if err != nil {
		return "", err
	}
	if _, err := edits.NewPlan(plan.Changes()...); err != nil {
		t.Errorf("%q with %+v: %v: %v", data, list, err, plan.Changes()[0].Spans)
	}
	return plan.Changes()[0].After.Data, nil
}

func occurrences(text, part string) (starts []int) {
	for i := 0; ; i++ {
		n := strings.Index(text[i:], part)
		if n < 0 {
			return starts
		}
		i += n
		starts = append(starts, i)
	}
}

func naiveReplace(text string, e edits.Replace) (string, edits.Kind) {
	starts := slices.DeleteFunc(occurrences(text, e.Old), func(i int) bool { return e.WholeLines && i > 0 && text[i-1] != '\n' })
	switch want := max(e.Count, 1); {
	case e.Old == e.New && !e.WholeLines:
		return "", edits.NoChange
	case len(starts) == 0 || len(starts) < want:
		return "", edits.NotFound
	case len(starts) > want && !e.All:
		return "", edits.Ambiguous
	}
	var b strings.Builder
	done := 0
	for _, start := range starts {
		if start < done {
			return "", edits.Overlap
		}
		b.WriteString(text[done:start] + e.New)
		done = start + len(e.Old)
	}
	return b.String() + text[done:], ""
}

// someReplace leaves the last two lines alone, unless it takes whole lines.
func someReplace(r *rand.Rand, text string, variety int) edits.Replace {
	lines := slices.Collect(strings.Lines(text))
	from := r.IntN(len(lines) - 2)
	to := min(from+1+r.IntN(4), len(lines)-2)
	e := edits.Replace{Path: "f", Old: strings.Join(lines[from:to], ""), WholeLines: r.IntN(4) == 0}
	if !e.WholeLines {
		runes := []rune(e.Old)
		cut := r.IntN(min(len(runes), 6))
		e.Old = string(runes[cut : len(runes)-r.IntN(min(len(runes)-cut, 3))])
	}
	for line := range strings.Lines(e.Old) {
		e.New += pick(r, line, line, "", join(someLines(r, 1, variety)), join(someLines(r, 2, variety))+line)
	}
	if n := len(occurrences(text, e.Old)); n > 1 && !e.WholeLines && len(e.Old) > 1 {
		e.Count, e.All = pick(r, n, n, n, n-1, n+1, 0), r.IntN(4) == 0
		if e.All {
			e.Count = 0
		}
	}
	return e
}

func TestReplaceEqualsNaive(t *testing.T) {
	// The long lists are on files large enough for the index to be used.
	for _, size := range []struct{ runs, lines, edits, variety int }{{4000, 12, 5, 8}, {500, 60, 12, 40}, {25, 1500, 150, 3000}, {4, 3000, 100, 6}} {
		seeded(t, size.runs, func(t *testing.T, r *rand.Rand) {
			before := join(append(someLines(r, 1+size.lines/2+r.IntN(size.lines/2), size.variety), "the", "end"))
			text, kind := before, edits.Kind("")
			var list []edits.Edit
			for n := 1 + size.edits/2 + r.IntN(size.edits/2); len(list) < n && kind == "" && strings.Count(text, "\n") > 2; {
				e := someReplace(r, text, size.variety)
				after, refused := naiveReplace(text, e)
				if refused != "" && len(list) < n-1 || refused == "" && (!strings.HasSuffix(after, "the\nend\n") || len(after) > 2*len(before)+200) {
					if r.IntN(8) == 0 {
						n-- // so that the loop ends
					}
					continue
				}
				list, text, kind = append(list, e), after, refused
			}
			if len(list) > 0 {
				someForm(r).check(t, r, before, list, text, kind)
			}
		})
	}
}

// A line number picks among equal lines in the first file, whatever came before it.
func TestLinesCountBeforeTheList(t *testing.T) {
	seeded(t, 500, func(t *testing.T, r *rand.Rand) {
		lines := slices.Repeat([]string{"same"}, 2+r.IntN(pick(r, 10, 2000)))
		want := slices.Clone(lines)
		var list []edits.Edit
		for _, i := range r.Perm(len(lines))[:1+r.IntN(min(len(lines), 50))] {
			want[i] = pick(r, "x", "same\nsame", "y\nsame", "same\nz")
			list = append(list, edits.Replace{Path: "f", Old: "same", New: want[i], Line: i + 1})
		}
		someForm(r).check(t, r, join(lines), list, join(want), "")
	})
}

func TestUntouchedLinesKeepTheirBytes(t *testing.T) {
	seeded(t, 3000, func(t *testing.T, r *rand.Rand) {
		n := 1 + r.IntN(10)
		from := r.IntN(n)
		to := from + 1 + r.IntN(n-from)
		var before, want, oldText, newText, eol string
		var hunk edits.Hunk
		for i := range n {
			line, ending := fmt.Sprint("line ", i), pick(r, "\n", "\r\n")
			if before += line + ending; i == from {
				eol = ending
			}
			if i < from || i >= to {
				want += line + ending
				continue
			}
			op := pick(r, edits.Keep, edits.Keep, edits.Remove)
			oldText, hunk.Lines = oldText+line+"\n", append(hunk.Lines, edits.Line{Op: op, Text: line})
			if op == edits.Keep {
				want, newText = want+line+ending, newText+line+"\n"
			}
			if added := fmt.Sprint("new ", i); r.IntN(3) == 0 || i == to-1 {
				want, newText, hunk.Lines = want+added+eol, newText+added+"\n", append(hunk.Lines, edits.Line{Op: edits.Add, Text: added})
			}
		}
		for _, e := range []edits.Edit{
			edits.Replace{Path: "f", Old: oldText, New: newText},
			edits.Update{Path: "f", Hunks: []edits.Hunk{hunk}},
			edits.Frame{Path: "f", Base: sha(before), Start: from + 1, Old: split(oldText), New: split(newText)},
		} {
			if got, err := resolveOne(t, before, []edits.Edit{e}); got != want {
				t.Errorf("%q with %#v: got %q, %v; want %q", before, e, got, err, want)
			}
		}
	})
}

func split(text string) []string { return strings.Split(strings.TrimSuffix(text, "\n"), "\n") }

func sha(data string) string { return fmt.Sprintf("%x", sha1.Sum([]byte(data))) }

func side(h edits.Hunk, without edits.Op) (lines []string) {
	for _, l := range h.Lines {
		if l.Op != without {
			lines = append(lines, l.Text)
		}
	}
	return lines
}

func naiveCandidates(lines []string, h edits.Hunk) (starts []int) {
	old := side(h, edits.Add)
	for i := 0; i+len(old) <= len(lines); i++ {
		if slices.Equal(lines[i:i+len(old)], old) && (!h.AtEOF || i+len(old) == len(lines)) {
			starts = append(starts, i)
		}
	}
	if slices.Contains(starts, h.Start-1) {
		return []int{h.Start - 1}
	}
	if len(h.Anchors) == 0 {
		return starts
	}
	var anchored []int
	for i, line := range lines {
		if k := slices.IndexFunc(starts, func(start int) bool { return start >= i }); line == h.Anchors[0] && k >= 0 {
			anchored = append(anchored, starts[k])
		}
	}
	return slices.Compact(anchored)
}

// naiveUpdate tries every choice of candidates. Its hunks change one line each.
func naiveUpdate(lines []string, hunks []edits.Hunk) (string, edits.Kind) {
	choices, only := [][]int{nil}, []int(nil)
	for i, h := range hunks {
		starts := naiveCandidates(lines, h)
		if len(starts) == 0 {
			return "", edits.NotFound
		} else if len(starts) == 1 {
			only = append(only, starts[0])
		}
		var longer [][]int
		for _, choice := range choices {
			for _, start := range starts {
				if i == 0 || start >= choice[i-1]+len(side(hunks[i-1], edits.Add)) {
					longer = append(longer, append(slices.Clip(choice), start))
				}
			}
		}
		choices = longer
	}
	if len(choices) == 0 && len(only) == len(hunks) {
		choices = [][]int{only}
	}
	if len(choices) != 1 {
		return "", edits.Ambiguous
	}
	result, changed := slices.Clone(lines), make(map[int]bool)
	for i, h := range hunks {
		k := slices.IndexFunc(h.Lines, func(l edits.Line) bool { return l.Op == edits.Remove })
		if changed[choices[0][i]+k] {
			return "", edits.Overlap
		}
		changed[choices[0][i]+k], result[choices[0][i]+k] = true, h.Lines[k+1].Text
	}
	return join(result), ""
}

// hasLooseTwin reports whether a hunk's old lines fit more places once blank lines are ignored.
func hasLooseTwin(lines []string, h edits.Hunk) bool {
	count := func(lines, old []string) int { return len(occurrences("\n"+join(lines), "\n"+join(old))) }
	text := func(lines []string) []string {
		return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return line == "" })
	}
	old := side(h, edits.Add)
	return count(text(lines), text(old)) > count(lines, old)
}

func TestHunksEqualNaive(t *testing.T) {
	for _, size := range []struct{ runs, lines, hunks, variety int }{{12000, 12, 3, 6}, {3000, 30, 4, 20}, {30, 3000, 120, 1 << 30}} {
		seeded(t, size.runs, func(t *testing.T, r *rand.Rand) {
			lines := append(someLines(r, size.lines/2+r.IntN(size.lines/2), size.variety), "b")
			starts := r.Perm(len(lines))[:1+r.IntN(size.hunks)]
			if r.IntN(3) > 0 {
				slices.Sort(starts)
			}
			var hunks []edits.Hunk
			for i, start := range starts {
				var h edits.Hunk
				from, to := max(start-r.IntN(3), 0), min(start+1+r.IntN(3), len(lines))
				for k := from; k < to; k++ {
					if h.Lines = append(h.Lines, edits.Line{Op: edits.Keep, Text: lines[k]}); k == start {
						h.Lines[k-from].Op = edits.Remove
						h.Lines = append(h.Lines, edits.Line{Op: edits.Add, Text: fmt.Sprint("new ", i)})
					}
				}
				switch anchor := lines[r.IntN(from+1)]; r.IntN(6) {
				case 0:
					h.Start = from + r.IntN(3)
				case 1:
					h.AtEOF = to >= len(lines)-1
				case 2, 3:
					if anchor != "" && anchor == strings.TrimSpace(anchor) {
						h.Anchors = []string{anchor}
					}
				}
				hunks = append(hunks, h)
			}
			want, kind := naiveUpdate(lines, hunks)
			if !slices.IsSorted(starts) && slices.ContainsFunc(hunks, func(h edits.Hunk) bool { return hasLooseTwin(lines, h) }) {
				return // the cases in evidence.txtar cover these
			}
			someForm(r).check(t, r, join(lines), []edits.Edit{edits.Update{Path: "f", Hunks: hunks}}, want, kind)
		})
	}
}

func TestDisjointFramesCommute(t *testing.T) {
	seeded(t, 4000, func(t *testing.T, r *rand.Rand) {
		lines := append(someLines(r, 1+r.IntN(8), 6), "end")
		f := someForm(r)
		data := f.save(r, join(lines))
		var list []edits.Edit
		var want []string
		for i := 0; i <= len(lines); {
			if r.IntN(3) == 0 {
				added := []string{fmt.Sprint("inserted ", i)}
				list, want = append(list, edits.Frame{Path: "f", Base: sha(data), Seq: len(list), Start: i + 1, New: added}), append(want, added...)
			}
			old := lines[i:min(i+1+r.IntN(2), len(lines))]
			added := old
			if len(old) > 0 && r.IntN(2) == 0 {
				added = pick(r, nil, []string{fmt.Sprint("new ", i)}, []string{fmt.Sprint("new ", i), ""})
				list = append(list, edits.Frame{Path: "f", Base: sha(data), Seq: len(list), Start: i + 1, Old: old, New: added})
			}
			want, i = append(want, added...), i+max(len(old), 1)
		}
		first, _ := resolveOne(t, data, list)
		r.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
		if second, err := resolveOne(t, data, list); first != second {
			t.Errorf("%q: in order %q, but with %+v %q, %v", data, first, list, second, err)
		}
		if f.eol != "" {
			f.check(t, r, join(lines), list, join(want), "")
		}
	})
}

// Each frame names a version at random, and changes a line that is still there.
func TestFramesNameAnyVersion(t *testing.T) {
	seeded(t, 1000, func(t *testing.T, r *rand.Rand) {
		var lines []string
		for i := range 3 + r.IntN(8) {
			lines = append(lines, fmt.Sprint("line ", i))
		}
		f := someForm(r)
		f.eol = pick(r, "\n", "\r\n", "\r")
		versions := [][]string{lines}
		resolver := edits.NewResolver(files{"f": f.save(r, join(lines))}, nil)
		for seq := range 12 {
			named := pick(r, versions...)
			data, i := f.save(r, join(named)), r.IntN(len(named))
			added := []string{fmt.Sprint("new ", seq), fmt.Sprint("more ", seq)}[:1+r.IntN(2)]
			base := pick(r, sha(data), sha(fmt.Sprintf("blob %d\x00%s", len(data), data)))
			_, err := resolver.Add(edits.Frame{Path: "f", Base: base, Seq: seq, Start: i + 1, Old: named[i : i+1], New: added})
			at := slices.Index(lines, named[i])
			if at < 0 != errors.Is(err, edits.Overlap) || at >= 0 && err != nil {
				t.Fatalf("frame %d for %q in %q: %v", seq, named[i], lines, err)
			}
			if at >= 0 {
				lines = slices.Concat(lines[:at], added, lines[at+1:])
				versions = append(versions, lines)
			}
		}
		plan, err := resolver.Flush()
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(f.save(r, join(lines)), plan.Changes()[0].After.Data); diff != "" {
			t.Error(diff)
		}
	})
}
