package place

import (
	"strings"

	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/nearmiss"
	"github.com/patchkit/patchkit/internal/text"
)

// findAbsent refuses each hunk that has no candidate at all, or takes its fix.
func (p *hunkPlacer) findAbsent(hunks []*hunk) {
	d := p.doc
	previous := 0 // where the last hunk that has a candidate is likely to end
	for _, h := range hunks {
		if h.missed {
			continue
		}
		found := p.candidates(h, d.From(previous), 1)
		if len(found) == 0 && previous > 0 {
			found = p.candidates(h, d.From(0), 1)
		}
		if len(found) > 0 {
			previous = found[0].End
			continue
		}
		if h.onlyAdds() {
			p.miss(h, Miss{Cause: AnchorsOutOfOrder{}})
			continue
		}
		if elsewhere := d.FindUpTo(nil, h.old, d.From(0), 10); len(elsewhere) > 0 {
			p.miss(h, p.misplaced(h, elsewhere))
			continue
		}
		a := p.absent(h)
		a.after = previous
		miss, accepted := p.matcher.notFound(d, a)
		if accepted == nil {
			p.miss(h, miss)
			continue
		}
		p.out.note(accepted.note(d, h.number))
		h.reading, h.pinned, h.corrected = accepted.reading, []text.Range{accepted.at}, true
	}
}

// absent gathers what a hunk that has no candidate says of its place.
func (p *hunkPlacer) absent(h *hunk) absent {
	a := absent{reading: h.reading, misses: len(p.out.Misses), noFix: h.OldNoEOL || h.NewNoEOL, line: h.Start}
	a.allows = func(at text.Range) bool { return p.allows(h, at) && p.suitsLandmarks(h, at) }
	if h.atEnd() {
		a.line = p.doc.LineCount() + 1 - align.CountLines(h.old.Text)
	}
	if h.hasLandmarks() && p.detailed() {
		a.floor = p.floor(h)
	}
	return a
}

func (p *hunkPlacer) misplaced(h *hunk, matches []text.Range) Miss {
	cause := Misplaced{Matches: matches, AtEnd: h.atEnd(), NoNewline: h.OldNoEOL}
	if len(h.after) > 0 {
		cause.After = h.after[len(h.after)-1].number
	}
	shown := matches[0]
	a := p.absent(h)
	if v := p.matcher.Budget.view(p.doc, a.misses); v != nil && a.floor > 0 && !h.atEnd() {
		closest := v.closest(v.Explain(v.edit(a)))
		if closest != nil && closest.Close && p.doc.Line(closest.Region.Start) >= a.floor {
			cause.Closest, shown = closest, closest.Region
		}
	}
	return Miss{Cause: cause, Line: p.doc.Number(shown.Start)}
}

// checkContext refuses a hunk of context alone that matches nowhere. It looks from
// pos first, where the next one usually is, and returns where to look next.
func (p *hunkPlacer) checkContext(h *hunk, pos int) int {
	if !p.checkAnchors(h) || h.old.Text == "" {
		return pos
	}
	if start, ok := p.doc.TextStart(h.Start); ok {
		if m, ok := p.doc.MatchAt(h.old, start); ok {
			h.pinned = []text.Range{m}
			return m.End
		}
	}
	for _, trimmed := range []bool{false, true} {
		h.trimmed = trimmed
		for _, from := range []int{pos, 0} {
			if m, ok := p.firstMatch(h, p.doc.From(from)); ok {
				return m.End
			}
		}
	}
	miss, _ := p.matcher.notFound(p.doc, absent{reading: h.reading, misses: len(p.out.Misses), noFix: true, contextOnly: true})
	p.miss(h, miss)
	return pos
}

// checkAnchors refuses a hunk with an anchor that names no line.
func (p *hunkPlacer) checkAnchors(h *hunk) bool {
	for _, anchor := range h.Anchors {
		if len(p.anchorLines(anchor)) == 0 {
			p.miss(h, p.noAnchor(h, anchor))
			return false
		}
	}
	return true
}

func (p *hunkPlacer) noAnchor(h *hunk, anchor string) Miss {
	d, cause, line := p.doc, NoAnchor{Anchor: anchor}, 0
	if v := p.matcher.Budget.view(d, len(p.out.Misses)); v != nil {
		if closest := v.closest(v.Explain(nearmiss.Edit{Old: strings.TrimSpace(anchor)})); closest != nil && closest.Close {
			cause.Closest, line = &closest.Region, d.Number(closest.Region.Start)
		}
	}
	if !h.onlyAdds() {
		cause.Matches = d.FindUpTo(nil, h.old, d.From(0), 13)
	}
	return Miss{Cause: cause, Line: line}
}
