package diffgen

import (
	"iter"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/align"
)

// A diff is two texts and the runs of whole lines in which they differ.
type diff struct {
	before, after string
	runs          []align.Span
}

// compare aligns the lines that spans touch, or all lines if the spans do not
// account for every difference.
func compare(before, after string, spans []edits.Span) diff {
	if !covers(before, after, spans) {
		return diff{before, after, align.Lines(before, after)}
	}
	runs := make([]align.Span, 0, len(spans)+len(spans)/2)
	for s := range widen(before, after, spans) {
		first := len(runs)
		runs = align.AppendLines(runs, before[s.OldStart:s.OldEnd], after[s.NewStart:s.NewEnd])
		for i := first; i < len(runs); i++ {
			runs[i] = runs[i].Shift(s.OldStart, s.NewStart)
		}
	}
	return diff{before, after, runs}
}

func covers(before, after string, spans []edits.Span) bool {
	var last edits.Span
	for _, s := range spans {
		if s.OldStart < last.OldEnd || s.OldEnd < s.OldStart || s.OldEnd > len(before) ||
			s.NewStart < last.NewEnd || s.NewEnd < s.NewStart || s.NewEnd > len(after) ||
			before[last.OldEnd:s.OldStart] != after[last.NewEnd:s.NewStart] {
			return false
		}
		last = s
	}
	return before[last.OldEnd:] == after[last.NewEnd:]
}

// widen grows spans to whole lines, and joins those with no whole line between
// them. It reads each gap at most once, however many spans share a line.
func widen(before, after string, spans []edits.Span) iter.Seq[edits.Span] {
	return func(yield func(edits.Span) bool) {
		for i := 0; i < len(spans); i++ {
			s := spans[i]
			head := s.OldStart - lineStart(before, s.OldStart)
			s.OldStart, s.NewStart = s.OldStart-head, s.NewStart-head
			for ; ; i++ {
				s.OldEnd, s.NewEnd = spans[i].OldEnd, spans[i].NewEnd
				last := i == len(spans)-1
				gap := before[s.OldEnd:]
				if !last {
					gap = before[s.OldEnd:spans[i+1].OldStart]
				}
				tail := 0
				if !align.StartsLine(before, s.OldEnd) || !align.StartsLine(after, s.NewEnd) {
					tail = lineEnd(gap, 0)
				}
				if last || strings.IndexByte(gap[tail:], '\n') >= 0 {
					s.OldEnd, s.NewEnd = s.OldEnd+tail, s.NewEnd+tail
					break
				}
			}
			if !yield(s) {
				return
			}
		}
	}
}

// lineStart returns the offset after the last LF before i.
func lineStart(s string, i int) int { return strings.LastIndexByte(s[:i], '\n') + 1 }

// lineEnd returns the offset after the first LF from i on, or the end of s.
func lineEnd(s string, i int) int {
	if n := strings.IndexByte(s[i:], '\n'); n >= 0 {
		return i + n + 1
	}
	return len(s)
}

func countLines(s string) int {
	n := strings.Count(s, "\n")
	if !align.StartsLine(s, len(s)) {
		n++
	}
	return n
}

// sides returns the lines that a run removes, and those that it adds.
func (d diff) sides(r align.Span) (removed, added string) {
	return d.before[r.OldStart:r.OldEnd], d.after[r.NewStart:r.NewEnd]
}

// stat counts the lines that runs add and remove.
func (d diff) stat(runs []align.Span) (added, removed int) {
	for _, r := range runs {
		minus, plus := d.sides(r)
		added, removed = added+countLines(plus), removed+countLines(minus)
	}
	return added, removed
}
