package threeway

import (
	"slices"

	"github.com/patchkit/patchkit/internal/align"
)

const unpaired = -1

// changedRuns returns where side differs from base, as ranges of lines, given one
// alignment of the two.
//
// Where lines repeat, a change can be read in several ways, and the result of a
// merge would depend on the reading. So a run also covers the lines that only
// some readings leave in place.
func changedRuns(base, side []string, aligned []align.Span) []align.Span {
	pairs := partners(base, side, aligned)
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

// alignLines returns an alignment of two texts, as ranges of lines. A long text is
// aligned in pieces, which keeps the work within the processor's cache.
func alignLines(base, side string) []align.Span {
	spans := align.Within(base, side, align.Narrow[align.Span](base, side))
	var bytes, lines align.Span // the span before, measured in each
	for i, s := range spans {
		gap := align.CountLines(base[bytes.OldEnd:s.OldStart])
		lines.OldStart, lines.NewStart = lines.OldEnd+gap, lines.NewEnd+gap
		lines.OldEnd = lines.OldStart + align.CountLines(base[s.OldStart:s.OldEnd])
		lines.NewEnd = lines.NewStart + align.CountLines(side[s.NewStart:s.NewEnd])
		bytes, spans[i] = s, lines
	}
	return spans
}

// partners returns, for each line of base, its index in side. It is unpaired for
// a line that changed, and for one that a change next to it could slide over.
func partners(base, side []string, aligned []align.Span) []int {
	pairs := slices.Repeat([]int{unpaired}, len(base))
	end := align.Span{OldStart: len(base), OldEnd: len(base), NewStart: len(side), NewEnd: len(side)}
	var above align.Span
	for _, below := range append(aligned, end) {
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
