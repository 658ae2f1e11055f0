package rope

import (
	"math/rand/v2"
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
