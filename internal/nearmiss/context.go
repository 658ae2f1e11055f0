package nearmiss

import (
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/align"
)

// fixContext gives a report a fix if only the edit's context is wrong, in any
// way: reworded, left out or made up. Each change is made where its own lines
// are in the file, exactly, and all other lines stay the file's.
func (t *Text) fixContext(report *Report, r *reading, pairs []pair) {
	lines, spans := textLines(r.old, 0), align.Lines(r.old, r.new)
	omitted := 0
	for _, d := range report.Differences {
		if d.Kind == Omitted {
			omitted += d.Count
		}
	}
	if len(spans) == 0 || omitted > len(lines) || max(len(r.old), len(r.new)) > maxFixed {
		return
	}
	var fixed strings.Builder
	start, done := -1, 0
	for _, s := range spans {
		from, ok := t.placeOf(s, r.old, lines, pairs)
		if !ok || from < done || t.touchesOmitted(report.Differences, from, from+s.OldEnd-s.OldStart) {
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

// touchesOmitted reports whether no word lies between a change of the file and
// lines that the edit left out. The change could then belong on either side of those.
func (t *Text) touchesOmitted(differences []Difference, from, to int) bool {
	return slices.ContainsFunc(differences, func(d Difference) bool {
		end := d.At + sizeOfLines(t.text[max(d.At, 0):], d.Count)
		return d.Kind == Omitted && !saysSomething(t.text[min(to, end):max(from, d.At, min(to, end))])
	})
}

// placeOf returns where in the file a changed run of the old text starts. A run
// that removes nothing of note has no place of its own, so the lines on both
// sides of it, as far as one of note, must be exact too.
func (t *Text) placeOf(s align.Span, old string, lines []line, pairs []pair) (pos int, ok bool) {
	first, _ := slices.BinarySearchFunc(lines, s.OldStart, func(l line, at int) int { return l.at - at })
	from, to := s.OldStart, s.OldEnd
	if !saysSomething(old[from:to]) {
		next, _ := slices.BinarySearchFunc(lines, s.OldEnd, func(l line, at int) int { return l.at - at })
		to = len(old)
		for _, l := range lines[next:] {
			if saysSomething(l.text) {
				to = align.LineEnd(old, l.at)
				break
			}
		}
		from = 0
		for first > 0 {
			first--
			if saysSomething(lines[first].text) {
				from = lines[first].at
				break
			}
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
	// A blank line would otherwise match the end of any line.
	if strings.HasPrefix(old[from:], "\n") && !align.StartsLine(t.text, start) {
		return 0, false
	}
	return start + s.OldStart - from, true
}

func saysSomething(line string) bool { return strings.ContainsFunc(line, isWord) }
