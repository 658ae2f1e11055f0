package delta

import (
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/align"
)

// Lines returns the changed runs of whole lines, as byte ranges, in order. It
// aligns only what known touches, unless that misses a difference.
func Lines(before, after string, known []edits.Span) []align.Span {
	t := texts{before, after}
	if !t.coveredBy(known) {
		known = []edits.Span{{OldEnd: len(before), NewEnd: len(after)}}
	}
	var spans []edits.Span
	for _, s := range known {
		spans = t.narrow(spans, s)
	}
	var runs []align.Span
	for len(spans) > 0 {
		var s edits.Span
		s, spans = t.wholeLines(spans)
		first := len(runs)
		removed, added := t.sides(s)
		runs = align.AppendLines(runs, removed, added)
		for i := first; i < len(runs); i++ {
			runs[i] = runs[i].Shift(s.OldStart, s.NewStart)
		}
	}
	return runs
}

func (t texts) coveredBy(spans []edits.Span) bool {
	var last edits.Span
	for _, s := range spans {
		if s.OldStart < last.OldEnd || s.OldEnd < s.OldStart || s.OldEnd > len(t.before) ||
			s.NewStart < last.NewEnd || s.NewEnd < s.NewStart || s.NewEnd > len(t.after) ||
			t.before[last.OldEnd:s.OldStart] != t.after[last.NewEnd:s.NewStart] {
			return false
		}
		last = s
	}
	return t.before[last.OldEnd:] == t.after[last.NewEnd:]
}

// wholeLines grows the first span to whole lines, taking in those that share one with it.
func (t texts) wholeLines(spans []edits.Span) (s edits.Span, rest []edits.Span) {
	s, rest = spans[0], spans[1:]
	head := s.OldStart - strings.LastIndexByte(t.before[:s.OldStart], '\n') - 1
	s.OldStart, s.NewStart = s.OldStart-head, s.NewStart-head
	for len(rest) > 0 && !strings.Contains(t.before[s.OldEnd:rest[0].OldStart], "\n") {
		s.OldEnd, s.NewEnd, rest = rest[0].OldEnd, rest[0].NewEnd, rest[1:]
	}
	tail := strings.IndexByte(t.before[s.OldEnd:], '\n') + 1
	if tail == 0 {
		tail = len(t.before) - s.OldEnd
	}
	s.OldEnd, s.NewEnd = s.OldEnd+tail, s.NewEnd+tail
	return s, rest
}
