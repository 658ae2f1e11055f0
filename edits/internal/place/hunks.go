package place

import (
	"cmp"
	"slices"

	"github.com/patchkit/patchkit/internal/rope"
	"github.com/patchkit/patchkit/internal/text"
)

// A hunkPlacer decides where the hunks of one file's section go. Candidates are
// found on demand, so hunks that are in order cost two passes over the file in all.
type hunkPlacer struct {
	locator
	matcher *Matcher
	base    baseID
	check   Check
	out     Outcome

	numbersHold bool    // the hunks' numbers count in this version
	changing    []*hunk // all but the hunks of context alone
	taken       []int   // where they start, in order, once that has mattered
}

// A Section is the hunks of one file, which all match the document as it is.
type Section struct {
	Hunks []Hunk
	// Base is the blob id of the version that they were made for, if it is known.
	Base  string
	Check Check
}

// Hunks places a section.
func (m *Matcher) Hunks(d *text.Document, s Section) Outcome {
	p := hunkPlacer{locator: locator{doc: d}, matcher: m, base: baseID{id: s.Base, doc: d}, check: s.Check}
	hunks := make([]hunk, len(s.Hunks))
	growth := 0
	for i := range hunks {
		h := &hunks[i]
		*h = newHunk(d, &s.Hunks[i], i+1)
		p.out.Literal = p.out.Literal || h.old.Literal
		h.linesAddedBefore, growth = growth, growth+h.Growth
	}
	p.numbersHold = p.lastBearsOutNumbers(hunks)
	p.place(hunks)
	p.checkNewText()
	if len(p.out.Misses) > 0 {
		slices.SortStableFunc(p.out.Misses, causesFirst)
		return Outcome{Misses: p.out.Misses}
	}
	p.splice(p.changing)
	if miss, collides := p.collision(); collides {
		return missed(miss)
	}
	for _, h := range p.changing {
		p.noteAnchor(h)
	}
	p.out.noteRepeats(d)
	return p.out
}

// checkNewText refuses each placed hunk whose new lines have a slip.
func (p *hunkPlacer) checkNewText() {
	for _, h := range p.changing {
		if h.missed || h.afterMissed {
			continue
		}
		// Git made a diff whose blob id is right, so its lines are no model's slip.
		if miss, slipped := p.check.slip(p.doc, &h.reading, h.at); slipped && !p.base.matches() {
			p.miss(h, miss)
		}
	}
}

// causesFirst orders misses by hunk, with those that may only follow from others last.
func causesFirst(a, b Miss) int {
	switch {
	case a.Follows == b.Follows:
		return a.Hunk - b.Hunk
	case a.Follows:
		return 1
	}
	return -1
}

// place sets where each hunk goes.
func (p *hunkPlacer) place(hunks []hunk) {
	p.changing = p.prepare(hunks)
	if len(p.out.Misses) == 0 && p.inOrder(p.changing) {
		return
	}
	p.findAbsent(p.changing)
	absent := len(p.out.Misses)
	rest := slices.DeleteFunc(slices.Clone(p.changing), func(h *hunk) bool { return h.missed || h.afterMissed })
	if !p.inOrder(rest) {
		p.outOfOrder(rest)
		p.checkOrder(rest)
	}
	// The hunks that are absent might have settled where the others go.
	for i := absent; absent > 0 && i < len(p.out.Misses); i++ {
		p.out.Misses[i].Follows = true
	}
	for i := range min(absent, maxDetailed) {
		p.out.Misses[i].Neighbours = p.neighbours(p.out.Misses[i].Hunk)
	}
}

// neighbours returns the nearest hunk on either side of one that has a place.
func (p *hunkPlacer) neighbours(number int) (found []Neighbour) {
	for _, h := range p.changing {
		if h.missed || h.afterMissed {
			continue
		}
		placed := Neighbour{h.number, p.doc.Number(h.at.Start)}
		if h.number > number {
			return append(found, placed)
		}
		found = append(found[:0], placed)
	}
	return found
}

// prepare hands each hunk of context alone to the next one that changes
// something, and returns those.
func (p *hunkPlacer) prepare(hunks []hunk) []*hunk {
	changing := make([]*hunk, 0, len(hunks))
	var after []*hunk
	pos, afterMissed := 0, false
	for i := range hunks {
		h := &hunks[i]
		if h.contextOnly() {
			pos = p.checkContext(h, pos)
			saysSomething := h.old.Text != "" || len(h.Anchors) > 0
			if !h.missed && saysSomething {
				after = append(after, h)
			}
			afterMissed = afterMissed || h.missed
			continue
		}
		h.after, h.afterMissed = after, afterMissed
		after, afterMissed = nil, false
		p.pin(h)
		changing = append(changing, h)
	}
	return changing
}

func (p *hunkPlacer) miss(h *hunk, m Miss) {
	h.missed, m.Hunk = true, h.number
	p.out.Misses = append(p.out.Misses, m)
}

// detailed reports whether one more miss is worth describing.
func (p *hunkPlacer) detailed() bool { return p.matcher.Budget.Allows(len(p.out.Misses)) }

// inOrder places each hunk as early as it can go after the one before. That is
// the only such placement unless some hunk can move later without pushing the
// next, which a second pass, from the end, finds out.
func (p *hunkPlacer) inOrder(hunks []*hunk) bool {
	floors := make([]int, len(hunks)+1)
	for i, h := range hunks {
		found := p.candidates(h, p.doc.From(floors[i]), 1)
		if len(found) == 0 {
			return false
		}
		h.at, floors[i+1] = found[0], found[0].End
	}
	ceiling := p.doc.Len()
	for i, h := range slices.Backward(hunks) {
		latest := h.at
		if len(h.pinned) != 1 {
			floor := h.at.Start
			if len(h.after) > 0 {
				floor = floors[i] // its hunks of context must be in the range too
			}
			found := p.candidates(h, text.Range{Start: floor, End: ceiling}, p.candidateLimit())
			p.choose(h, found)
			switch {
			case h.missed:
				latest = found[len(found)-1]
			case len(found) == 1:
				p.checkBlanksAfter(h, ceiling)
			}
		}
		ceiling = latest.Start
		p.checkMoved(h)
	}
	return true
}

// outOfOrder places hunks that each fit one place. Whether their changes
// collide is judged later.
func (p *hunkPlacer) outOfOrder(hunks []*hunk) {
	floor := 0
	for _, h := range hunks {
		found := p.candidates(h, p.doc.From(0), p.candidateLimit())
		h.at = found[0]
		if p.matcher.FirstMatch {
			if next := p.candidates(h, p.doc.From(floor), 1); len(next) > 0 {
				h.at = next[0]
			}
		}
		floor = h.at.End
		p.choose(h, found)
		if len(found) == 1 {
			p.checkBlanksAfter(h, p.doc.Len())
		}
		p.checkMoved(h)
	}
}

// candidateLimit keeps a patch in which every hunk fits everywhere linear.
func (p *hunkPlacer) candidateLimit() int {
	if p.matcher.FirstMatch || !p.detailed() {
		return 2
	}
	return MaxCandidates + 1
}

// choose refuses a hunk that has several candidates, unless the host takes the first.
func (p *hunkPlacer) choose(h *hunk, found []text.Range) {
	switch {
	case len(found) < 2:
	case p.matcher.FirstMatch:
		p.out.note(Note{Kind: TookFirst, Hunk: h.number, Line: p.doc.Number(h.at.Start)})
	default:
		p.miss(h, Miss{Cause: Ambiguous{Matches: found, StaleNumber: h.numberIsStale}, Candidates: Numbers(p.doc, found), Brief: !p.detailed()})
	}
}

// splice turns the placed hunks into the outcome's action.
func (p *hunkPlacer) splice(hunks []*hunk) {
	d, splices := p.doc, p.matcher.splices[:0]
	for _, h := range hunks {
		// A diff that spells out CRs means the LFs of its insertions too.
		if p.out.Literal && h.onlyAdds() && !d.Codec.CROnly {
			h.old.Literal = true
		}
		splices = h.appendSplices(splices, d, h.at)
		if h.OldNoEOL && d.Size() < d.Len() {
			splices = append(splices, rope.Splice{From: d.Size(), To: d.Len(), Tie: rope.Last})
		}
		p.out.ExactEnd = p.out.ExactEnd || h.OldNoEOL || h.NewNoEOL
	}
	slices.SortStableFunc(splices, func(a, b rope.Splice) int { return cmp.Or(a.From-b.From, a.To-b.To) })
	p.matcher.splices, p.out.Splices = splices, splices
}
