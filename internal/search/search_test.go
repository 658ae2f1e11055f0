package search

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// repetitive returns a short period many times, with a few flaws.
func repetitive(r *rand.Rand, n int) string {
	period := make([]byte, 1+r.IntN(40))
	for i := range period {
		period[i] = "ab\n"[r.IntN(3)]
	}
	text := slices.Repeat(period, n/len(period)+1)
	for range r.IntN(6) {
		text[r.IntN(len(text))] = 'x'
	}
	return string(text)
}

func TestEachFindsEveryOccurrence(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 1500 {
		text := repetitive(r, 1+r.IntN(3000))
		from := r.IntN(len(text))
		pattern := text[from:min(from+1+r.IntN(400), len(text))] + strings.Repeat("a", r.IntN(2))
		var want, got, gotBytes, gotLinear []int
		for i := range text {
			if strings.HasPrefix(text[i:], pattern) {
				want = append(want, i)
			}
		}
		var f Finder
		f.Init(pattern, r.IntN(1<<17))
		Each(&f, text, func(at int) bool { got = append(got, at); return true })
		Each(&f, []byte(text), func(at int) bool { gotBytes = append(gotBytes, at); return true })
		eachLinear(&f, text, 0, func(at int) bool { gotLinear = append(gotLinear, at); return true })
		if !slices.Equal(want, got) || !slices.Equal(want, gotBytes) || !slices.Equal(want, gotLinear) {
			t.Fatalf("%q in %q:\n%s%s%s", pattern, text, cmp.Diff(want, got), cmp.Diff(want, gotBytes), cmp.Diff(want, gotLinear))
		}
	}
}

func TestKeysOccurWhereThePatternDoes(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 500 {
		pattern := repetitive(r, r.IntN(200))
		keys := NewKeys([]string{repetitive(r, 10), pattern})
		hits, own := make(map[int]bool), 0
		keys.Scan([]byte(strings.ReplaceAll("yy"+pattern+"yy", "\n", "\r\n")), func(id, _ int) { hits[id] = true })
		keys.Of(pattern, func(id int) {
			if own++; !hits[id] {
				t.Fatalf("key %d of %q is not found in it", id, pattern)
			}
		})
		if own == 0 {
			t.Fatalf("%q has no key", pattern)
		}
	}
}
