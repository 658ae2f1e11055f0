package place

import (
	"slices"
	"sort"
	"strings"

	"github.com/patchkit/patchkit/internal/text"
)

// A locator finds the candidates of hunks: the places that their old lines,
// anchors and hunks of context allow.
type locator struct {
	doc     *text.Document
	anchors map[string][]text.Range // the lines that each anchor names
	// The blocks of anchors and of headings.
	anchored, headed blocks
}

// A stage is one step on the way to a hunk: an anchor, a hunk of context, or the
// hunk itself. It takes the first match at or after the stage before.
type stage struct {
	lines []text.Range // an anchor's lines
	hunk  *hunk        // nil for an anchor
	// The latest search started at from and found match, which is then the
	// answer for any later start up to it.
	from  int
	match text.Range
	found bool
}

// candidates returns up to limit of the places, in order, where a hunk can go
// within a range. Its hunks of context must lie in that range too, but not its anchors.
func (l *locator) candidates(h *hunk, within text.Range, limit int) []text.Range {
	switch {
	case h.pinned != nil:
		if len(h.pinned) == 0 || h.pinned[0].Start < within.Start || h.pinned[0].End > within.End {
			return nil
		}
		return h.pinned
	case !h.hasLandmarks():
		return l.doc.FindUpTo(nil, h.old, within, limit)
	}
	r := route{locator: l, within: within}
	for _, step := range append(slices.Clip(h.after), h) {
		for _, anchor := range step.Anchors {
			r.stages = append(r.stages, stage{lines: l.anchorLines(anchor)})
		}
		if step.old.Text != "" || step == h {
			r.stages = append(r.stages, stage{hunk: step})
		}
	}
	found := r.ends(limit)
	if len(found) > 0 || len(h.after) == 0 || within != l.doc.From(0) {
		return found
	}
	// Nothing comes after the context, so the hunk may repeat some of its lines.
	r.mayOverlap = true
	return r.ends(limit)
}

// A route is the stages that lead to one hunk.
type route struct {
	*locator
	stages     []stage
	within     text.Range
	mayOverlap bool // a hunk may start inside the one before it
}

// ends goes through the stages from each match of the first, and returns up to
// limit of the places where that ends.
func (r *route) ends(limit int) (found []text.Range) {
	take := func(first text.Range) bool {
		m, ok := r.from(first)
		isNew := len(found) == 0 || found[len(found)-1] != m
		if ok && isNew {
			found = append(found, m)
		}
		return ok && len(found) < limit
	}
	if first := r.stages[0].hunk; first != nil {
		r.eachMatch(first, r.within, take)
		return found
	}
	lines := r.anchorsLeadingIntoRange()
	for len(lines) > 0 && take(lines[0]) {
		// Skip the anchor lines that lead to the place just taken.
		lines = lines[gallop(len(lines), func(i int) bool {
			m, ok := r.from(lines[i])
			return !ok || m.Start > found[len(found)-1].Start
		}):]
	}
	return found
}

// anchorsLeadingIntoRange returns the first stage's lines in the range, and
// those above it that lead into it, of which there are few.
func (r *route) anchorsLeadingIntoRange() []text.Range {
	lines := r.stages[0].lines
	above := sort.Search(len(lines), func(i int) bool { return lines[i].Start >= r.within.Start })
	leading := gallop(above, func(i int) bool {
		m, ok := r.from(lines[above-1-i])
		return ok && m.Start < r.within.Start
	})
	return lines[above-leading:]
}

// from returns where the stages lead from a match of the first.
func (r *route) from(m text.Range) (_ text.Range, ok bool) {
	for i := 1; i < len(r.stages); i++ {
		s, start := &r.stages[i], m.End
		hasOldLines, afterAnchor := s.hunk != nil && !s.hunk.onlyAdds(), r.stages[i-1].hunk == nil
		if hasOldLines && (afterAnchor || r.mayOverlap) {
			start = m.Start // a hunk may start with its anchor line
		}
		m, ok = r.next(s, text.Range{Start: start, End: r.within.End})
		if !ok {
			return m, false
		}
	}
	return m, true
}

// gallop is sort.Search for an answer that is likely to be small.
func gallop(n int, is func(int) bool) int {
	lo, hi := 0, 1
	for hi <= n && !is(hi-1) {
		lo, hi = hi, 2*hi
	}
	return lo + sort.Search(min(hi-1, n)-lo, func(i int) bool { return is(lo + i) })
}

// next returns a stage's first match within a range.
func (l *locator) next(s *stage, within text.Range) (m text.Range, ok bool) {
	switch {
	case s.hunk == nil:
		i := sort.Search(len(s.lines), func(i int) bool { return s.lines[i].Start >= within.Start })
		if i == len(s.lines) {
			return m, false
		}
		return s.lines[i], true
	case s.hunk.onlyAdds():
		return text.Range{Start: within.Start, End: within.Start}, within.Start <= within.End
	case s.found && s.from <= within.Start && within.Start <= s.match.Start:
		return s.match, true
	}
	s.match, s.found = l.firstMatch(s.hunk, within)
	s.from = within.Start
	return s.match, s.found
}

func (l *locator) firstMatch(h *hunk, within text.Range) (match text.Range, ok bool) {
	l.eachMatch(h, within, func(m text.Range) bool {
		match, ok = m, true
		return false
	})
	return match, ok
}

// eachMatch finds a hunk's old lines, whatever its anchors say.
func (l *locator) eachMatch(h *hunk, within text.Range, found func(text.Range) bool) {
	switch {
	case h.pinned != nil:
		for _, m := range l.candidates(h, within, 1) {
			found(m)
		}
	case h.trimmed:
		findTrimmed(l.doc, h.old.Text, within, found)
	default:
		l.doc.Find(h.old, within, found)
	}
}

// findTrimmed finds the runs of lines that equal wanted once each line is trimmed.
func findTrimmed(d *text.Document, wanted string, within text.Range, found func(text.Range) bool) {
	lines, longest := trimmedLines(wanted)
	if lines[longest] == "" {
		return
	}
	d.EachLineWith(lines[longest], within, func(line text.Range) bool {
		first := d.Line(line.Start) - longest
		start, ok := d.TextStart(first)
		end := start
		for i := 0; ok && i < len(lines); i++ {
			from := end
			end, ok = d.TextStart(first + i + 1)
			ok = ok && strings.TrimSpace(d.Slice(from, end)) == lines[i]
		}
		if !ok || start < within.Start {
			return true
		}
		return found(text.Range{Start: start, End: end})
	})
}

func trimmedLines(s string) (lines []string, longest int) {
	for line := range strings.Lines(s) {
		lines = append(lines, strings.TrimSpace(line))
		if len(lines[len(lines)-1]) > len(lines[longest]) {
			longest = len(lines) - 1
		}
	}
	return lines, longest
}

// anchorLines returns the lines that equal an anchor once both are trimmed, or
// if there are none, those that contain it.
func (l *locator) anchorLines(anchor string) []text.Range {
	anchor = strings.TrimSpace(anchor)
	lines, known := l.anchors[anchor]
	if known || anchor == "" {
		return lines
	}
	var containing []text.Range
	l.doc.EachLineWith(anchor, l.doc.From(0), func(line text.Range) bool {
		if strings.TrimSpace(l.doc.Slice(line.Start, line.End)) == anchor {
			lines = append(lines, line)
		} else if len(lines) == 0 {
			containing = append(containing, line)
		}
		return true
	})
	if len(lines) == 0 {
		lines = containing
	}
	if l.anchors == nil {
		l.anchors = make(map[string][]text.Range)
	}
	l.anchors[anchor] = lines
	return lines
}

// allows reports whether a hunk's anchors, context and marks would let it go to
// a place, if its old lines were the text there.
func (l *locator) allows(h *hunk, at text.Range) bool {
	if h.atEnd() && at.End != l.doc.Len() {
		return false
	}
	there := hunk{Hunk: h.Hunk, after: h.after}
	there.old = text.Pattern{Text: l.doc.Shown(at.Start, at.End), WholeLines: l.doc.StartsLine(at.Start)}
	return !h.hasLandmarks() || slices.Contains(l.candidates(&there, l.doc.From(0), MaxCandidates), at)
}

// floor returns the first present line at which a hunk's anchors and context
// let it start, or zero.
func (l *locator) floor(h *hunk) int {
	// An insertion goes just below the last of them.
	first := l.candidates(&hunk{Hunk: h.Hunk, after: h.after}, l.doc.From(0), 1)
	if len(first) == 0 {
		return 0
	}
	line := l.doc.Line(first[0].Start)
	if len(h.Anchors) > 0 {
		line-- // a hunk may start with its anchor line
	}
	return max(line, 1)
}
