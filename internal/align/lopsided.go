package align

import (
	"slices"
	"sort"
	"strings"
)

// manyLines is the number of lines from which a side is not split, if the other
// has only a few. A slice of very short lines takes many times their size.
const manyLines = 4096

func isLopsided(short, long string) bool {
	return len(long) > manyLines && strings.Count(short, "\n") < tiny && strings.Count(long, "\n") > manyLines
}

// A match is a line that both texts have, and the match before it in a series.
type match struct {
	short, long, size int // offsets, and the line's length
	previous          *match
}

// alignLopsided is [Lines] for a short text and a long one, in one pass over the
// long one and with no memory for its lines. It keeps, for each length, the series
// of matches that ends earliest in the short text (Hunt and Szymanski).
func alignLopsided(short, long string) (spans []Span) {
	var ends []*match // ends[n] ends a series of n+1 matches
	lines, at := split(nil, short), 0
	for line := range strings.Lines(long) {
		start := len(short)
		for _, other := range slices.Backward(lines) {
			start -= len(other)
			if other == line {
				ends = extend(ends, match{short: start, long: at, size: len(line)})
			}
		}
		at += len(line)
	}
	last := Span{OldEnd: len(short), NewEnd: len(long)}
	var m *match
	if len(ends) > 0 {
		m = ends[len(ends)-1]
	}
	for ; m != nil; m = m.previous {
		last.OldStart, last.NewStart = m.short+m.size, m.long+m.size
		spans, last = appendChanged(spans, last), Span{OldEnd: m.short, NewEnd: m.long}
	}
	spans = appendChanged(spans, last)
	slices.Reverse(spans)
	return spans
}

// extend adds m to the longest series that it can follow, if that makes one end earlier.
func extend(ends []*match, m match) []*match {
	n := sort.Search(len(ends), func(i int) bool { return ends[i].short >= m.short })
	if n < len(ends) && ends[n].short == m.short {
		return ends
	}
	if n == len(ends) {
		ends = append(ends, nil)
	}
	if n > 0 {
		m.previous = ends[n-1]
	}
	ends[n] = new(m)
	return ends
}
