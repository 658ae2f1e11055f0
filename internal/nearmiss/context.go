package nearmiss

import (
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/outline"
)

// fixContext gives a report a fix if only the edit's context is wrong, in any
// way: reworded, left out or made up. Each change is made where its own lines
// are in the file, exactly, and all other lines stay the file's.
func (t *Text) fixContext(report *Report, r *reading, pairs []pair) {
	lines, spans := textLines(r.old, 0), align.Lines(r.old, r.new)
	if len(spans) == 0 || max(len(r.old), len(r.new)) > maxFixed {
		return
	}
	var fixed strings.Builder
	start, done := -1, 0
	for _, s := range spans {
		from, ok := t.placeOf(s, r.old, lines, pairs)
		if !ok || from < done {
			return
		}
		if start < 0 {
			start = min(report.Start, from)
			done = start
		}
		fixed.WriteString(t.text[done:from] + r.new[s.NewStart:s.NewEnd])
		done = from + s.OldEnd - s.OldStart
	}
	end := max(report.End, done)
	fixed.WriteString(t.text[done:end])
	report.Start, report.End, report.Causes, report.Fix = start, end, Misremembered, new(fixed.String())
}

// placeOf returns where in the file a changed run of the old text starts. A run
// that removes nothing of note has no place of its own, so the lines on both
// sides of it must be exact too.
func (t *Text) placeOf(s align.Span, old string, lines []line, pairs []pair) (pos int, ok bool) {
	first, _ := slices.BinarySearchFunc(lines, s.OldStart, func(l line, at int) int { return l.at - at })
	from, to := s.OldStart, s.OldEnd
	if outline.IsFiller(old[from:to]) {
		next, _ := slices.BinarySearchFunc(lines, s.OldEnd, func(l line, at int) int { return l.at - at })
		if next < len(lines) {
			to = align.LineEnd(old, lines[next].at)
		}
		if first > 0 {
			first--
			from = lines[first].at
		}
	}
	i, paired := slices.BinarySearchFunc(pairs, first, func(p pair, sent int) int { return p.sent - sent })
	if !paired {
		return 0, false
	}
	start := pairs[i].has.at - (lines[first].at - from)
	if start < 0 || !strings.HasPrefix(t.text[start:], old[from:to]) {
		return 0, false
	}
	return start + s.OldStart - from, true
}
