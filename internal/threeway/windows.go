package threeway

import (
	"slices"

	"github.com/patchkit/patchkit/internal/align"
)

// Trying every reading of a change takes the product of the two lengths, so it is
// done only in windows of this many lines, with this much context.
const (
	maxWindow     = 128
	windowContext = 16
)

// windows returns the runs with the unchanged lines around them, joined where they
// meet. It leaves out a run that is too large for a window.
func windows(runs []align.Span, baseLines int) (joined []align.Span) {
	fits := func(w align.Span) bool { return max(w.OldEnd-w.OldStart, w.NewEnd-w.NewStart) <= maxWindow }
	previousEnd := 0
	for i, run := range runs {
		nextStart := baseLines
		if i+1 < len(runs) {
			nextStart = runs[i+1].OldStart
		}
		above, below := min(windowContext, run.OldStart-previousEnd), min(windowContext, nextStart-run.OldEnd)
		w := align.Span{OldStart: run.OldStart - above, OldEnd: run.OldEnd + below, NewStart: run.NewStart - above, NewEnd: run.NewEnd + below}
		previousEnd = run.OldEnd
		if last := len(joined) - 1; last >= 0 && joined[last].OldEnd >= w.OldStart {
			both := w
			both.OldStart, both.NewStart = joined[last].OldStart, joined[last].NewStart
			if fits(both) {
				joined[last] = both
				continue
			}
		}
		if fits(w) {
			joined = append(joined, w)
		}
	}
	return joined
}

// certainPartners returns, for each line of base, the line of side that every
// shortest alignment pairs it with, or unpaired.
func certainPartners(base, side []string) []int {
	a, b := numbered(base, side)
	before, after := countCommon(a, b), countCommon(reversed(a), reversed(b))
	total := before.at(len(a), len(b))
	// Every shortest alignment has total pairs. The nth is certain if only one
	// pair can be the nth.
	type pair struct{ i, j, candidates int }
	nth := make([]pair, total)
	for i := range a {
		for j := range b {
			if a[i] != b[j] {
				continue
			}
			n := before.at(i, j)
			if n+1+after.at(len(a)-1-i, len(b)-1-j) == total {
				nth[n] = pair{i, j, nth[n].candidates + 1}
			}
		}
	}
	pairs := slices.Repeat([]int{unpaired}, len(a))
	for _, p := range nth {
		if p.candidates == 1 {
			pairs[p.i] = p.j
		}
	}
	return pairs
}

// numbered gives equal lines equal numbers. A line that only side has gets zero.
func numbered(base, side []string) (a, b []uint8) {
	numbers := make(map[string]uint8, len(base))
	for i, line := range base {
		numbers[line] = uint8(i + 1)
	}
	lookUp := func(lines []string) []uint8 {
		all := make([]uint8, len(lines))
		for i, line := range lines {
			all[i] = numbers[line]
		}
		return all
	}
	return lookUp(base), lookUp(side)
}

func reversed(numbers []uint8) []uint8 {
	numbers = slices.Clone(numbers)
	slices.Reverse(numbers)
	return numbers
}

// commonCounts are the lengths of the longest common subsequence of a[:i] and b[:j].
type commonCounts struct {
	table []uint8
	width int
}

func (c commonCounts) at(i, j int) int { return int(c.table[i*c.width+j]) }

func countCommon(a, b []uint8) commonCounts {
	width := len(b) + 1
	table := make([]uint8, (len(a)+1)*width)
	for i := range a {
		above, row := table[i*width:], table[(i+1)*width:]
		for j := range b {
			if a[i] == b[j] {
				row[j+1] = above[j] + 1
			} else {
				row[j+1] = max(above[j+1], row[j])
			}
		}
	}
	return commonCounts{table, width}
}
