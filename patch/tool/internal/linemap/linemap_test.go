package linemap

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func between(before, after string) *Map { return New(strings.Fields(before), strings.Fields(after)) }

func TestLines(t *testing.T) {
	const lost = 0
	for _, c := range []struct {
		name, before, after string
		lines               Range
		want                int
	}{
		{"above a change", "a b c", "a b X", Line(2), 2},
		{"below one", "a b c", "X Y a b c", Range{2, 4}, 4},
		{"changed", "a b c", "a X c", Line(2), lost},
		{"split", "a b c", "a X b c", Range{1, 3}, lost},
		{"past the end", "a b", "a b c", Range{2, 4}, lost},
		{"repeated, below a change", "f x } g x }", "f x } g N x }", Line(5), 6},
		{"with no anchor at all", "x x x", "N x x x", Line(2), 3},
		{"one more of the same", "x x x", "x x x x", Line(2), lost},
		{"a like block at the end", "f x } g x }", "N f x } g x } h x }", Line(5), 6},
		{"a like block in between", "f x } g y }", "f x } h z } g y }", Line(3), lost},
		{"a whole block above a like one", "f x } g y }", "f x } h z } g y }", Range{1, 4}, 1},
		{"a like start in between", "@ f @ g", "@ f @ h @ g", Line(3), lost},
		{"its block is gone", "f x g x h", "f x h", Line(4), lost},
		{"its block is gone from the end", "f x g x", "f x", Line(4), lost},
		{"its start is gone", "@ f @ g", "@ g", Line(1), lost},
		{"moved", "f x g x h x i", "g x h x f x i", Line(2), lost},
		{"passed by a move", "f x g 1 2 3 h", "g 1 2 3 f x h", Line(4), 2},
		{"removed, and in a new block", "f c } g c", "f } h c } g c", Line(2), lost},
	} {
		got, ok := between(c.before, c.after).Lines(c.lines)
		if ok != (c.want != lost) || ok && got != c.lines.Shift(c.want-c.lines.Start) {
			t.Errorf("%s: got %v, %v; want line %d", c.name, got, ok, c.want)
		}
	}
}

func TestGap(t *testing.T) {
	const lost = 0
	for _, c := range []struct {
		before, after string
		line, want    int
	}{
		{"a b", "X a b", 2, 3}, {"a b", "a X b", 2, 2}, {"a b", "X Y b", 2, 3}, {"a b c", "a X Y", 3, lost},
		{"a b", "X a b", 1, 1}, {"a b", "X b", 1, lost}, {"a b", "a b X", 3, 3}, {"a b", "a X", 3, lost},
		{"", "", 1, 1}, {"", "X", 1, lost}, {"a", "a b", 9, lost}, {"f } g }", "f } h } g }", 3, lost},
	} {
		got, ok := between(c.before, c.after).Gap(c.line)
		if ok != (c.want != lost) || ok && got != c.want {
			t.Errorf("%+v: got %d, %v", c, got, ok)
		}
	}
}

func randomLines(r *rand.Rand) (lines []string) {
	for range r.IntN(12) {
		lines = append(lines, fmt.Sprint(r.IntN(7)))
	}
	return lines
}

func TestCarriedLinesKeepTheirTextAndStayApart(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 20_000 {
		before, after := randomLines(r), randomLines(r)
		m, taken := New(before, after), map[int]bool{}
		for line := 1; line <= len(before); line++ {
			now, ok := m.Lines(Line(line))
			if ok && (after[now.Start-1] != before[line-1] || taken[now.Start]) {
				t.Fatalf("line %d of %v went to %d of %v", line, before, now.Start, after)
			}
			taken[now.Start] = ok
		}
	}
}

func members(s Set) (lines []int) {
	for line := range 40 {
		if s.Overlaps(Line(line)) {
			lines = append(lines, line)
		}
	}
	return lines
}

func TestSetsAgreeWithListsOfLines(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	ranges := func() (all []Range) {
		for range r.IntN(4) {
			start := 1 + r.IntN(12)
			all = append(all, Range{start, start + r.IntN(5)})
		}
		return all
	}
	for range 5000 {
		added, removed, hunks := ranges(), ranges(), diff(randomLines(r), randomLines(r))
		var rest, moved []int
		for line := range 20 {
			holds := func(each Range) bool { return each.Contains(Line(line)) }
			if !slices.ContainsFunc(added, holds) || slices.ContainsFunc(removed, holds) {
				continue
			}
			rest = append(rest, line)
			if !slices.ContainsFunc(hunks, func(h Hunk) bool { return holds(h.Old) }) {
				moved = append(moved, Near(hunks, Line(line)).Start)
			}
		}
		set := Set{}.With(added...).Without(removed...)
		if !slices.Equal(members(set), rest) || !slices.Equal(members(set.Through(hunks)), moved) {
			t.Fatalf("%v without %v is %v, and through %v it is %v", added, removed, set, hunks, set.Through(hunks))
		}
	}
}
