package align

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func numbered(word string, n int) (lines []string) {
	for i := range n {
		lines = append(lines, fmt.Sprintln(word, i))
	}
	return lines
}

// runCost checks that runs are whole lines and cover every difference, and counts their lines.
func runCost(t *testing.T, before, after string, runs []Span) (n int) {
	t.Helper()
	edge := func(s string, i int) bool { return i == len(s) || StartsLine(s, i) }
	for _, r := range runs {
		if !edge(before, r.OldStart) || !edge(before, r.OldEnd) || !edge(after, r.NewStart) || !edge(after, r.NewEnd) {
			t.Fatalf("%v cuts a line of %.80q or %.80q", r, before, after)
		}
		n += strings.Count(before[r.OldStart:r.OldEnd], "\n") + strings.Count(after[r.NewStart:r.NewEnd], "\n")
	}
	if !Covers(before, after, runs) {
		t.Fatalf("%v misses a difference of %.80q and %.80q", runs, before, after)
	}
	return n
}

func TestNarrowingCostsNoLines(t *testing.T) {
	old, fresh, same := numbered("line", 40_000), numbered("new", 2000), slices.Repeat([]string{"x\n"}, 40_000)
	for name, c := range map[string]struct {
		before, after []string
		spans         int
	}{
		"far apart":       {old, slices.Concat(fresh[:1], old[1:9000], old[9001:30000], fresh[:3], old[30000:], fresh[:1]), 4},
		"in and out":      {old, slices.Concat(fresh, old[:38000]), 2},
		"at the middle":   {old, slices.Concat(fresh[:1], old[:19000], fresh, old[21000:39999]), 3},
		"the middle move": {old, slices.Concat(fresh[:1], old[:16000], old[20400:20700], old[16000:20400], old[20700:39999]), 4},
		"rewritten":       {old, numbered("other", 40_000), 1},
		"repetitive":      {same, slices.Concat(fresh[:1], same, fresh[:1]), 1},
	} {
		t.Run(name, func(t *testing.T) {
			before, after := strings.Join(c.before, ""), strings.Join(c.after, "")
			if spans := Narrow[Span](before, after); len(spans) != c.spans || !Covers(before, after, spans) {
				t.Errorf("got the spans %v, want %d", spans, c.spans)
			}
			if got, want := runCost(t, before, after, Within(before, after, Narrow[Span](before, after))), runCost(t, before, after, Lines(before, after)); got > want {
				t.Errorf("%d lines change, and %d would do", got, want)
			}
		})
	}
}

func TestWithinAnySpans(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func() (s string) {
		for range random.IntN(5) {
			s += string("ab\n"[random.IntN(3)])
		}
		return s
	}
	for range 20_000 {
		before := text()
		after := before
		var spans []Span
		for range random.IntN(4) {
			removed, added, kept := text(), text(), text()
			spans = append(spans, Span{OldStart: len(before), OldEnd: len(before + removed), NewStart: len(after), NewEnd: len(after + added)})
			before, after = before+removed+kept, after+added+kept
		}
		if len(spans) > 0 && random.IntN(4) == 0 {
			spans[0].NewEnd += random.IntN(21) - 10
		}
		runCost(t, before, after, Within(before, after, spans))
	}
}

func TestWideSpansAreNarrowed(t *testing.T) {
	lines := numbered("line", 200_000)
	before := strings.Join(lines, "")
	after := "x" + strings.Join(slices.Delete(lines, 90_000, 90_002), "") + "y"
	var start, end runtime.MemStats
	runtime.ReadMemStats(&start)
	runs := Within[Span](before, after, nil)
	runtime.ReadMemStats(&end)
	if got := runCost(t, before, after, runs); got != 4 {
		t.Errorf("%d whole lines change, want 4", got)
	}
	if used := end.TotalAlloc - start.TotalAlloc; used > uint64(len(before)/4) {
		t.Errorf("%d bytes allocated for a text of %d", used, len(before))
	}
}

// LineStart reads eight bytes at once, so the bytes that are one bit from LF must not pass for it.
func TestLineStartFollowsTheLastNewline(t *testing.T) {
	const alphabet = "\n\x0b\x8a\x08\x00\xffaaaaaa"
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		text := make([]byte, random.IntN(40))
		for i := range text {
			text[i] = alphabet[random.IntN(len(alphabet))]
		}
		s := string(text)
		for i := range len(s) + 1 {
			if got, want := LineStart(s, i), strings.LastIndexByte(s[:i], '\n')+1; got != want {
				t.Fatalf("LineStart(%q, %d) = %d, want %d", s, i, got, want)
			}
		}
	}
}
