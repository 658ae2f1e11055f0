package align

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestLopsidedIsAsShortAsTheTable(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	some := func() (text string) {
		for range 1 + r.IntN(tiny) {
			text += string(rune('a'+r.IntN(5))) + "\n"
		}
		return text[:len(text)-r.IntN(2)]
	}
	changed := func(before string, spans []Span) (n int) {
		for _, s := range spans {
			n += CountLines(before[s.OldStart:s.OldEnd])
		}
		return n
	}
	for range 3000 {
		a, b := some(), some()
		if got := alignLopsided(a, b); !Covers(a, b, got) || changed(a, got) != changed(a, Lines(a, b)) {
			t.Fatalf("%q and %q: %v, beside %v", a, b, got, Lines(a, b))
		}
	}
	short, long := "a\nkept\nb\n", strings.Repeat("x\n", manyLines)+"kept\n"+strings.Repeat("y\n", manyLines)
	for _, texts := range [][2]string{{short, long}, {long, short}} {
		if got := Lines(texts[0], texts[1]); len(got) != 2 || !Covers(texts[0], texts[1], got) {
			t.Errorf("got %v", got)
		}
	}
}
