package edits

import (
	"fmt"
	"slices"
	"strings"
)

// A placer decides where the hunks of one Update go. Candidates are found on
// demand, so hunks that are in order cost two passes over the file in all.
type placer struct {
	*job
	d        *document
	anchors  map[string][]extent // the lines that each anchor names
	refusals []*Refusal
}

// place sets where each hunk goes, and returns those that are not guides.
func (j *job) place(d *document, hunks []hunk) ([]*hunk, error) {
	p := placer{job: j, d: d}
	placed := make([]*hunk, 0, len(hunks))
	var guides []*hunk
	pos, lost := 0, false
	for i := range hunks {
		h := &hunks[i]
		if h.guide {
			if pos = p.checkGuide(h, pos); !h.refused && (h.text != "" || len(h.Anchors) > 0) {
				guides = append(guides, h)
			}
			lost = lost || h.refused
			continue
		}
		h.guides, h.lostGuide, guides, lost = guides, lost, nil, false
		p.pin(h)
		placed = append(placed, h)
	}
	if len(p.refusals) > 0 || !p.inOrder(placed) {
		p.findMisses(placed)
		missed := len(sortedByHunk(p.refusals))
		rest := slices.DeleteFunc(slices.Clone(placed), func(h *hunk) bool { return h.refused || h.lostGuide })
		if !p.inOrder(rest) {
			p.outOfOrder(rest)
		}
		if missed > 0 {
			// The hunks that missed may settle where the others go.
			for _, r := range sortedByHunk(p.refusals[missed:]) {
				r.follow()
			}
			return nil, &Error{Refusals: p.refusals}
		}
	}
	if len(p.refusals) > 0 {
		return nil, &Error{Refusals: sortedByHunk(p.refusals)}
	}
	return placed, nil
}

func (p *placer) reject(h *hunk, r *Refusal) {
	h.refused, r.Hunk = true, h.number
	p.refusals = append(p.refusals, r)
}

// pin settles the candidates of a hunk that its line number, the end of the
// file or its lack of old lines leaves no search for.
func (p *placer) pin(h *hunk) {
	d := p.d
	if h.Start > 0 {
		if pos, ok := d.lineStart(h.Start); ok {
			m, ok := extent{pos, pos}, true
			if h.Start == 1 && strings.HasPrefix(h.text, bom) {
				pos = 0
			}
			if h.text != "" {
				m, ok = d.matchAt(h.pattern, pos)
			}
			if ok && (!h.atEnd() || m.end == p.end(h)) {
				h.fixed = []extent{m}
				return
			}
		}
	}
	if !p.checkAnchors(h) {
		return
	}
	if h.text != "" {
		if h.atEnd() {
			h.fixed = []extent{}
			d.find(h.pattern, extent{max(p.end(h)-2*len(h.text), 0), p.end(h)}, func(m extent) bool {
				if m.end == p.end(h) {
					h.fixed = append(h.fixed, m)
				}
				return true
			})
		}
		return
	}
	switch end := []extent{{d.Len(), d.Len()}}; {
	case h.atEnd() || d.empty():
		h.fixed = end
	case len(h.Anchors) > 0:
	case p.opts.FirstMatch:
		h.fixed = end
		p.note(h.number, "has no old lines, and was put at the end")
	default:
		p.reject(h, p.unplaceable(d, h))
	}
}

// end returns where a hunk that is at the end of the file must stop.
func (p *placer) end(h *hunk) int {
	if h.oldNoEOL {
		return p.d.size()
	}
	return p.d.Len()
}

// inOrder places each hunk as early as it can go after the one before. That is
// the only such placement unless some hunk can move later without pushing the
// next, which a second pass, from the end, finds out.
func (p *placer) inOrder(hunks []*hunk) bool {
	floors := make([]int, len(hunks)+1)
	for i, h := range hunks {
		found := p.candidates(h, p.d.from(floors[i]), 1)
		if len(found) == 0 {
			return false
		}
		h.at, floors[i+1] = found[0], found[0].end
	}
	ceiling := p.d.Len()
	for i := len(hunks) - 1; i >= 0; i-- {
		h := hunks[i]
		latest := h.at
		if len(h.fixed) != 1 {
			floor := h.at.start
			if len(h.guides) > 0 {
				floor = floors[i]
			}
			found := p.candidates(h, extent{floor, ceiling}, p.candidateLimit())
			if p.choose(h, found); len(found) > 1 && !p.opts.FirstMatch {
				latest = found[len(found)-1]
			}
		}
		ceiling = latest.start
		p.noteMoved(h)
	}
	return true
}

// candidateLimit keeps a patch in which every hunk fits everywhere linear.
func (p *placer) candidateLimit() int {
	if p.opts.FirstMatch || !p.explains(len(p.refusals)) {
		return 2
	}
	return maxCandidates + 1
}

// choose refuses a hunk that has several candidates, unless the host takes the first.
func (p *placer) choose(h *hunk, found []extent) {
	switch {
	case len(found) < 2:
	case p.opts.FirstMatch:
		p.note(h.number, "fits several places; the first, at line %d, was taken", p.d.number(h.at.start))
	default:
		p.reject(h, p.ambiguousHunk(p.d, h, found, len(p.refusals)))
	}
}

func (p *placer) noteMoved(h *hunk) {
	if h.Start > 0 && h.fixed == nil {
		if line := p.d.Line(h.at.start); line != h.Start {
			p.note(h.number, "named line %d, but matches at line %d", h.Start, line)
		}
	}
}

// findMisses refuses each hunk that has no candidate at all, or takes its fix.
func (p *placer) findMisses(hunks []*hunk) {
	for _, h := range hunks {
		if h.refused || len(p.candidates(h, p.d.from(0), 1)) > 0 {
			continue
		}
		if h.text == "" {
			p.reject(h, p.refuseHunk(h, NotFound, "its anchors are in the file, but not in that order. Give them outermost first, each below the one before."))
			continue
		}
		if elsewhere := p.d.findUpTo(nil, h.pattern, p.d.from(0), 10); len(elsewhere) > 0 {
			p.reject(h, p.misplaced(p.d, p.miss(h), elsewhere))
			continue
		}
		refusal, fix := p.notFound(p.d, p.miss(h))
		if fix == nil {
			p.reject(h, refusal)
			continue
		}
		h.reading, h.fixed, h.corrected = fix.reading, []extent{fix.at}, true
	}
}

// miss gathers what a hunk that has no candidate says of its place.
func (p *placer) miss(h *hunk) miss {
	m := miss{reading: h.reading, hunk: h, refused: len(p.refusals), noFix: h.oldNoEOL || h.newNoEOL, line: h.Start}
	m.allows = func(at extent) bool {
		guided := hunk{Hunk: h.Hunk, guides: h.guides, reading: reading{pattern: pattern{text: p.d.Slice(at.start, at.end), literal: true}}}
		return (!h.atEnd() || at.end == p.d.Len()) && len(p.candidates(&guided, p.d.from(0), 1)) > 0
	}
	if h.atEnd() {
		m.line = p.d.lineCount() + 1 - strings.Count(terminated(h.text), "\n")
	}
	if len(h.Anchors)+len(h.guides) > 0 && p.explains(m.refused) {
		// An insertion goes just below the last anchor or guide.
		if first := p.candidates(&hunk{Hunk: h.Hunk, guides: h.guides}, p.d.from(0), 1); len(first) > 0 {
			m.floor = max(p.d.Line(first[0].start)-min(len(h.Anchors), 1), 1)
		}
	}
	return m
}

// outOfOrder places hunks that each fit one place. Whether their changes
// collide is judged later.
func (p *placer) outOfOrder(hunks []*hunk) {
	floor := 0
	for _, h := range hunks {
		found := p.candidates(h, p.d.from(0), p.candidateLimit())
		if h.at = found[0]; p.opts.FirstMatch {
			if next := p.candidates(h, p.d.from(floor), 1); len(next) > 0 {
				h.at = next[0]
			}
		}
		floor = h.at.end
		p.choose(h, found)
		p.noteMoved(h)
	}
}

// checkGuide refuses a hunk of context alone that matches nowhere. It looks from
// pos first, where the next one usually is, and returns where to look next.
func (p *placer) checkGuide(h *hunk, pos int) int {
	if !p.checkAnchors(h) || h.text == "" {
		return pos
	}
	if start, ok := p.d.lineStart(h.Start); ok {
		if m, ok := p.d.matchAt(h.pattern, start); ok {
			h.fixed = []extent{m}
			return m.end
		}
	}
	for _, h.loose = range []bool{false, true} {
		for _, from := range []int{pos, 0} {
			if m, ok := p.firstOf(h, p.d.from(from)); ok {
				return m.end
			}
		}
	}
	refusal, _ := p.notFound(p.d, miss{reading: h.reading, hunk: h, refused: len(p.refusals), noFix: true})
	p.reject(h, refusal)
	return pos
}

// checkAnchors refuses a hunk with an anchor that names no line.
func (p *placer) checkAnchors(h *hunk) bool {
	for _, anchor := range h.Anchors {
		if len(p.anchorLines(anchor)) == 0 {
			p.reject(h, p.noAnchor(p.d, h, anchor, len(p.refusals)))
			return false
		}
	}
	return true
}

func (j *job) refuseHunk(h *hunk, kind Kind, text string) *Refusal {
	r := j.refusal(kind)
	r.Hunk, r.Message = h.number, fmt.Sprintf("%s: %s", j.subject(h.number), text)
	return r
}
