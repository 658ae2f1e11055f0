package text

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/internal/rope"
)

func TestStreamedSearchAgreesWithAPlainOne(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	letters := func(n int) string {
		text := make([]byte, n)
		for i := range text {
			text[i] = "abcdefghijklmnopqrstuvwxyz  \n"[rng.IntN(29)]
		}
		return string(text)
	}
	for _, dress := range []func(string) string{strings.Clone, ToCRLF} {
		plain := letters(8000) + "\n"
		d := New(dress(plain), Codec{})
		d.Expect(nil, true)
		for range 3000 {
			at, removed, added := 20+rng.IntN(len(plain)-60), rng.IntN(4), letters(rng.IntN(4))
			from, to := len(dress(plain[:at])), len(dress(plain[:at+removed]))
			d.Perform(Action{Splices: []rope.Splice{{From: from, To: to, Text: dress(added)}}})
			plain = plain[:at] + added + plain[at+removed:]

			acrossTheEdit := plain[at-rng.IntN(12) : at+1+rng.IntN(12)]
			for _, pattern := range []string{acrossTheEdit, letters(1 + rng.IntN(20))} {
				if got, want := d.Contains(Pattern{Text: pattern}), strings.Contains(plain, pattern); got != want {
					t.Fatalf("Contains(%q) = %v, want %v", pattern, got, want)
				}
			}
		}
		if d.indexes.grams == nil || !d.indexes.grams.rulesOut("THIS IS NOWHERE IN THE TEXT") {
			t.Error("absent text is still searched for")
		}
	}
}
