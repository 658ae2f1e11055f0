package threeway

import (
	"slices"

	"github.com/patchkit/patchkit/internal/align"
)

const unpaired = -1

// changedRuns returns where side differs from base, as ranges of lines.
//
// Where lines repeat, a change can be read in several ways, and the result of a
// merge would depend on the reading. So a run also covers the lines that only
// some readings leave in place.
func changedRuns(base, side []string) []align.Span {
	pairs := partners(base, side)
	backward := partners(reversed(base), reversed(side))
	for i, j := range pairs {
		if backward[len(base)-1-i] != len(side)-1-j {
			pairs[i] = unpaired
		}
	}
	// Those two readings are the usual extremes. Near a change, all are tried.
	for _, w := range windows(runsBetween(pairs, len(side)), len(base)) {
		certain := certainPartners(base[w.OldStart:w.OldEnd], side[w.NewStart:w.NewEnd])
		for n, j := range certain {
			if j == unpaired || pairs[w.OldStart+n] != w.NewStart+j {
				pairs[w.OldStart+n] = unpaired
			}
		}
	}
	return runsBetween(pairs, len(side))
}

// runsBetween returns the stretches of lines between those that are paired.
func runsBetween(pairs []int, sideLines int) (runs []align.Span) {
	var nextOld, nextNew int
	endRun := func(oldEnd, newEnd int) {
		if nextOld < oldEnd || nextNew < newEnd {
			runs = append(runs, align.Span{OldStart: nextOld, OldEnd: oldEnd, NewStart: nextNew, NewEnd: newEnd})
		}
		nextOld, nextNew = oldEnd+1, newEnd+1
	}
	for i, j := range pairs {
		if j != unpaired {
			endRun(i, j)
		}
	}
	endRun(len(pairs), sideLines)
	return runs
}

// Trying every reading takes the product of the two lengths, so it is done only
// in windows of bounded size.
const (
	windowContext = 16
	maxWindow     = 128
)

// windows returns the runs with their context, joined where they meet, except
// those that are too large.
func windows(runs []align.Span, baseLines int) (joined []align.Span) {
	for _, run := range runs {
		above, below := min(windowContext, run.OldStart), min(windowContext, baseLines-run.OldEnd)
		w := align.Span{OldStart: run.OldStart - above, OldEnd: run.OldEnd + below, NewStart: run.NewStart - above, NewEnd: run.NewEnd + below}
		if last := len(joined) - 1; last >= 0 && joined[last].OldEnd >= w.OldStart {
			joined[last].OldEnd, joined[last].NewEnd = w.OldEnd, w.NewEnd
		} else {
			joined = append(joined, w)
		}
	}
	return slices.DeleteFunc(joined, func(w align.Span) bool {
		return max(w.OldEnd-w.OldStart, w.NewEnd-w.NewStart) > maxWindow
	})
}

// certainPartners returns, for each line of a, the line of b that every shortest
// alignment pairs it with, or unpaired.
func certainPartners(a, b []string) []int {
	before, after := commonCounts(a, b), commonCounts(reversed(a), reversed(b))
	total := before(len(a), len(b))
	// Every shortest alignment has total pairs. The nth is certain if only one
	// pair can be the nth.
	type pair struct{ i, j, candidates int }
	nth := make([]pair, total)
	for i := range a {
		for j := range b {
			n := before(i, j)
			if n+1+after(len(a)-1-i, len(b)-1-j) == total && a[i] == b[j] {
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

// commonCounts returns a function that gives the length of the longest common
// subsequence of a[:i] and b[:j]. Neither is longer than maxWindow.
func commonCounts(a, b []string) func(i, j int) int {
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
	return func(i, j int) int { return int(table[i*width+j]) }
}

func reversed(lines []string) []string {
	lines = slices.Clone(lines)
	slices.Reverse(lines)
	return lines
}

// partners returns, for each line of base, its index in side. It is unpaired for
// a line that changed, and for one that a change next to it could slide over.
func partners(base, side []string) []int {
	pairs := slices.Repeat([]int{unpaired}, len(base))
	spans := align.Tokens(base, side)
	spans = append(spans, align.Span{OldStart: len(base), OldEnd: len(base), NewStart: len(side), NewEnd: len(side)})
	var above align.Span
	for _, below := range spans {
		gap := below.OldStart - above.OldEnd
		first := max(slideDown(base, above.OldStart, above.OldEnd, gap), slideDown(side, above.NewStart, above.NewEnd, gap))
		last := gap - max(slideUp(base, below.OldStart, below.OldEnd, gap), slideUp(side, below.NewStart, below.NewEnd, gap))
		for n := first; n < last; n++ {
			pairs[above.OldEnd+n] = above.NewEnd + n
		}
		above = below
	}
	return pairs
}

// slideDown returns how far, up to limit, lines[start:end] can move down and
// leave the same text around it.
func slideDown(lines []string, start, end, limit int) (n int) {
	for start < end && n < limit && lines[start+n] == lines[end+n] {
		n++
	}
	return n
}

// slideUp is slideDown in the other direction.
func slideUp(lines []string, start, end, limit int) (n int) {
	for start < end && n < limit && lines[start-1-n] == lines[end-1-n] {
		n++
	}
	return n
}
