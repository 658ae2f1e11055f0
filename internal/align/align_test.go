package align

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// shortest is the least number of tokens to remove and add, by the full table.
func shortest(a, b []string) int {
	above, row := make([]int, len(b)+1), make([]int, len(b)+1)
	for i := range a {
		for j := range b {
			if a[i] == b[j] {
				row[j+1] = above[j] + 1
			} else {
				row[j+1] = max(row[j], above[j+1])
			}
		}
		above, row = row, above
	}
	return len(a) + len(b) - 2*above[len(b)]
}

// cost checks that spans turn a into b, and returns how many tokens they change.
func cost(t *testing.T, a, b []string, spans []Span) int {
	t.Helper()
	var got []string
	done, changed := 0, 0
	for i, s := range spans {
		if i > 0 && s.OldStart <= done || s.OldStart == s.OldEnd && s.NewStart == s.NewEnd {
			t.Fatalf("span %d, %v, is empty or touches the one before", i, s)
		}
		got = append(got, a[done:s.OldStart]...)
		if len(got) != s.NewStart {
			t.Fatalf("span %d, %v, should start at %d", i, s, len(got))
		}
		got = append(got, b[s.NewStart:s.NewEnd]...)
		done = s.OldEnd
		changed += s.OldEnd - s.OldStart + s.NewEnd - s.NewStart
	}
	if got = append(got, a[done:]...); !slices.Equal(b, got) {
		t.Fatalf("the spans give another text (-want +got):\n%s", cmp.Diff(b, got))
	}
	return changed
}

func randomTokens(r *rand.Rand, n, kinds int) []string {
	tokens := make([]string, n)
	for i := range tokens {
		tokens[i] = fmt.Sprintln(r.IntN(kinds))
	}
	return tokens
}

func mutate(r *rand.Rand, a []string, times, kinds int) []string {
	b := slices.Clone(a)
	for range times {
		i := r.IntN(len(b) + 1)
		b = slices.Replace(b, i, min(i+r.IntN(3), len(b)), randomTokens(r, r.IntN(3), kinds)...)
	}
	return b
}

func TestTokensIsShortest(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		size, kinds := 1<<r.IntN(9), 1+r.IntN(1<<r.IntN(9))
		a, b := randomTokens(r, r.IntN(size), kinds), randomTokens(r, r.IntN(size), kinds)
		if r.IntN(2) == 0 {
			b = mutate(r, a, r.IntN(10), kinds)
		}
		if got, want := cost(t, a, b, Tokens(a, b)), shortest(a, b); got != want {
			t.Fatalf("Tokens(%q, %q) changes %d, want %d", a, b, got, want)
		}
	}
}

func TestLinesIsShortest(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	pieces := []string{"\n", "\n", "a", "b", "a\n", "\r\n"}
	text := func() (s string) {
		for range r.IntN(1 << r.IntN(7)) {
			s += pieces[r.IntN(len(pieces))]
		}
		return s
	}
	index := func(lines []string, offset int) (i int) {
		for ; offset > 0; i++ {
			offset -= len(lines[i])
		}
		if offset != 0 {
			t.Fatalf("a span ends inside line %d of %q", i, lines)
		}
		return i
	}
	for range 20000 {
		head, tail := text(), text()
		before, after := head+text()+tail, head+text()+tail
		a, b := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
		spans := Lines(before, after)
		for i, s := range spans {
			spans[i] = Span{index(a, s.OldStart), index(a, s.OldEnd), index(b, s.NewStart), index(b, s.NewEnd)}
		}
		if got, want := cost(t, a, b, spans), shortest(a, b); got != want {
			t.Fatalf("Lines(%q, %q) changes %d, want %d", before, after, got, want)
		}
	}
}

func TestPastTheCostBound(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	varied, dull := randomTokens(r, 6000, 6000), randomTokens(r, 6000, 3)
	block := randomTokens(r, 40, 1<<30)
	periodic := slices.Repeat([]string{"a", "b", "c"}, 2000)
	for _, c := range []struct {
		name    string
		a, b    []string
		percent int // allowed above the shortest
	}{
		{"many edits", varied, mutate(r, varied, 1500, 6000), 1},
		{"many edits to repetitive text", dull, mutate(r, dull, 1500, 3), 1},
		{"a large move", varied, mutate(r, slices.Concat(varied[1500:], varied[:1500]), 50, 6000), 1},
		{"a large cut from repetitive text", dull, mutate(r, slices.Concat(dull[:1000], dull[3000:]), 50, 3), 2},
		{"a small block moved far", slices.Concat(block, periodic), slices.Concat(mutate(r, periodic, 1200, 3), block), 3},
		{"unrelated", varied, randomTokens(r, 6000, 6000), 2},
		{"unrelated and repetitive", dull, randomTokens(r, 6000, 3), 5},
		{"lopsided", dull, randomTokens(r, 300, 3), 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			least := shortest(c.a, c.b)
			if least <= exactCost {
				t.Fatalf("a cost of %d is within the bound", least)
			}
			for _, got := range []int{cost(t, c.a, c.b, Tokens(c.a, c.b)), cost(t, c.b, c.a, Tokens(c.b, c.a))} {
				if got*100 > least*(100+c.percent) {
					t.Errorf("changes %d tokens, over %d%% more than the shortest, %d", got, c.percent, least)
				}
			}
		})
	}
}

func TestAppendLinesOfFewLinesDoesNotAllocate(t *testing.T) {
	var got []Span
	room := make([]Span, 0, 2)
	if n := testing.AllocsPerRun(10, func() { got = AppendLines(room, "a\nb\nc\nd", "a\nB\nc\nd\n") }); n != 0 {
		t.Errorf("%v allocations", n)
	}
	if diff := cmp.Diff([]Span{{2, 4, 2, 4}, {6, 7, 6, 8}}, got); diff != "" {
		t.Error(diff)
	}
}
