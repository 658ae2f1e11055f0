package rope

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestRopeEqualsString(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	some := func(n int) string {
		text := make([]byte, r.IntN(n))
		for i := range text {
			text[i] = "abc\n"[r.IntN(4)]
		}
		return string(text)
	}
	for range 200 {
		base := some(3 * block)
		rope, text := New(base), base
		for range 40 {
			from := r.IntN(len(text) + 1)
			s := Splice{from, min(from+r.IntN(50), len(text)), some(30), Last}
			rope.Apply(s)
			text = text[:s.From] + s.Text + text[s.To:]

			pos := r.IntN(len(text) + 1)
			line := 1 + strings.Count(text[:pos], "\n")
			start, _ := rope.LineStart(line)
			if rope.Slice(pos, rope.Len()) != text[pos:] || rope.Line(pos) != line || start != strings.LastIndex(text[:pos], "\n")+1 {
				t.Fatalf("at %d: line %d, want %d, starting at %d", pos, rope.Line(pos), line, start)
			}
			if from, to := rope.Extent(rope.Origin(pos)); pos < from || pos > to {
				t.Fatalf("%d comes from a range that is now %d to %d", pos, from, to)
			}
		}
		var last Change
		for c := range rope.Changes() {
			if base[last.Hi:c.Lo] != text[last.To:c.From] {
				t.Fatalf("the text differs between %v and %v", last, c)
			}
			last = c
		}
		if base[last.Hi:] != text[last.To:] || rope.IsBase() != (text == base) {
			t.Fatalf("the text differs after %v", last)
		}
	}
}

// A rope whose splices go downward stays a draft, and must tell nothing else than a tree.
func TestDraftEqualsTree(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 2000 {
		base := strings.Repeat("ab\n", r.IntN(12))
		draft, tree := New(base), New(base)
		tree.leaveDraft()
		for from := 0; from <= draft.Len() && r.IntN(8) > 0; {
			from = min(from+r.IntN(4), draft.Len())
			s := Splice{from, min(from+r.IntN(4), draft.Len()), "x\ny"[:r.IntN(4)], Last}
			lo, hi := draft.Apply(s)
			if wantLo, wantHi := tree.Apply(s); lo != wantLo || hi != wantHi {
				t.Fatalf("%+v stands for %d to %d, want %d to %d", s, lo, hi, wantLo, wantHi)
			}
			from += len(s.Text)
		}
		pos := r.IntN(tree.Len() + 1)
		sameText := draft.Slice(pos, draft.Len()) == tree.Slice(pos, tree.Len()) && draft.Slice(0, draft.Len()) == tree.Slice(0, tree.Len())
		if got, want := slices.Collect(draft.Changes()), slices.Collect(tree.Changes()); !sameText || !slices.Equal(got, want) || !draft.draft.active {
			t.Fatalf("%q: the draft has %v, the tree %v", base, got, want)
		}
		got, _ := draft.BaseLine(pos)
		if want, _ := tree.BaseLine(pos); got != want {
			t.Fatalf("%q: %d comes from line %d, want %d", base, pos, got, want)
		}
	}
}
