package place

import (
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/outline"
	"github.com/patchkit/patchkit/internal/text"
)

// This file looks for evidence against the places that hunks were given.

// checkOrder refuses a hunk that is out of order with its neighbour, if it would
// be in order but for a slip. A model writes hunks from top to bottom far more
// often than it copies every space.
func (p *hunkPlacer) checkOrder(hunks []*hunk) {
	floor := 0 // where the hunk before the pair ends
	for i := 1; i < len(hunks); i++ {
		upper, lower := hunks[i-1], hunks[i]
		if lower.at.End <= upper.at.Start && !upper.missed && !lower.missed {
			if !p.refuseIfLoose(lower, upper.number, p.doc.From(upper.at.Start)) {
				p.refuseIfLoose(upper, lower.number, text.Range{Start: floor, End: lower.at.End})
			}
		}
		floor = upper.at.End
	}
}

// refuseIfLoose refuses h if it fits loosely within a range, where it would be in
// order with the other hunk, or for zero, at its own number.
func (p *hunkPlacer) refuseIfLoose(h *hunk, other int, within text.Range) bool {
	if h.pinned != nil || h.onlyAdds() || within.Start >= within.End {
		return false
	}
	a := p.absent(h)
	a.floor, a.skip = p.doc.Line(within.Start), h.at
	a.line = a.floor
	miss := Miss{Candidates: []int{p.doc.Number(h.at.Start)}}
	cause := OutOfOrder{Exact: h.at, Other: other}
	if v := p.matcher.Budget.view(p.doc, a.misses); v != nil {
		report := v.Loose(v.edit(a))
		cause.Loose = v.closest(report)
		if report.Fix != nil && a.mayBeFixed(NotFound{Closest: cause.Loose}) {
			miss.Fix = v.correction(report).standalone(p.doc)
		}
	} else {
		findTrimmed(p.doc, h.old.Text, within, func(m text.Range) bool {
			if m != h.at {
				cause.Loose = &Closest{Region: m}
			}
			return cause.Loose == nil
		})
	}
	if cause.Loose == nil || cause.Loose.Region.End > within.End || !p.allows(h, cause.Loose.Region) {
		return false
	}
	miss.Cause, miss.Line = cause, p.doc.Number(cause.Loose.Region.Start)
	p.miss(h, miss)
	return true
}

// checkBlanksAfter refuses a hunk that would go to a later place, before ceiling,
// if the empty lines after it were its context. Only a hunk that takes the first
// match after an anchor can: any other has one match, with them or without.
func (p *hunkPlacer) checkBlanksAfter(h *hunk, ceiling int) {
	if h.BlanksAfter <= 0 || h.pinned != nil || !h.hasLandmarks() || h.onlyAdds() {
		return
	}
	d := p.doc
	here := emptyLinesAt(d, h.at.End, h.BlanksAfter)
	if here == h.BlanksAfter {
		return
	}
	block, tried := p.anchorBlockAt(h, h.at.Start), 0
	d.Find(h.old, text.Range{Start: h.at.End, End: ceiling}, func(m text.Range) bool {
		// A place past the anchor's block is no rival of one in it.
		if block != nil && block.Reaches(h.at.Start) && !block.Reaches(m.Start) {
			return false
		}
		if emptyLinesAt(d, m.End, here+1) > here {
			matches := []text.Range{h.at, m}
			p.miss(h, Miss{Cause: Ambiguous{Matches: matches, ByBlankLine: true}, Candidates: Numbers(d, matches)})
		}
		tried++
		return !h.missed && tried < MaxCandidates
	})
}

// emptyLinesAt counts the empty lines that start at pos, up to limit.
func emptyLinesAt(d *text.Document, pos, limit int) int {
	s := d.Shown(pos, min(pos+2*limit, d.Len()))
	return min(len(s)-len(strings.TrimLeft(s, "\n")), limit)
}

// anchorBlockAt returns the block of the anchor line that leads a hunk to pos, or nil.
func (l *locator) anchorBlockAt(h *hunk, pos int) *outline.Block {
	if len(h.Anchors) == 0 {
		return nil
	}
	anchor, ok := lastStartingBefore(l.anchorLines(h.Anchors[len(h.Anchors)-1]), pos+1)
	if !ok {
		return nil
	}
	return l.anchored.of(l.doc, anchor, outline.BlockOf)
}

// suitsLandmarks reports whether a place is in the block of the hunk's anchor, and
// under its heading. An exact match need not be, but one that is only near must.
func (l *locator) suitsLandmarks(h *hunk, at text.Range) bool {
	if block := l.anchorBlockAt(h, at.Start); block != nil && !block.Reaches(at.Start-1) {
		return false
	}
	headings := l.anchorLines(h.Heading)
	return len(headings) == 0 || l.isUnder(headings, at)
}

// noteAnchor notes a hunk that is beyond its anchor's block, or that fits twice in it.
func (p *hunkPlacer) noteAnchor(h *hunk) {
	if len(h.Anchors) == 0 || h.pinned != nil || h.onlyAdds() || len(p.out.Notes) > MaxNotes {
		return
	}
	d, block := p.doc, p.anchorBlockAt(h, h.at.Start)
	if block == nil {
		return
	}
	// A hunk that starts on or just below its anchor line has said where it goes.
	if !block.Adjoins(h.at.Start) && !block.Reaches(h.firstChange(d)) {
		note := Note{Kind: BeyondAnchor, Hunk: h.number, Line: d.Number(h.at.Start)}
		if enclosing := outline.Enclosing(p.check.Path, d, h.firstChange(d)); len(enclosing) > 0 {
			note.Within = d.LineText(enclosing[len(enclosing)-1], 200)
		}
		p.out.note(note)
		return
	}
	next, found := d.First(h.old, d.From(h.at.End))
	if found && block.Reaches(next.Start) && !p.isTaken(next) {
		p.out.note(Note{Kind: FirstInBlock, Hunk: h.number, Line: d.Number(h.at.Start), Named: d.Number(next.Start)})
	}
}

// firstChange returns where the first line that the hunk changes starts, or for
// an insertion, the line before.
func (h *hunk) firstChange(d *text.Document) int {
	run := h.Changed[0]
	lines := strings.Count(h.Old[:run.OldStart], "\n")
	if run.OldStart == run.OldEnd {
		lines = max(lines-1, 0)
	}
	pos, _ := d.LineStart(d.Line(h.at.Start) + lines)
	return pos
}

// isTaken reports whether a hunk has been placed at m.
func (p *hunkPlacer) isTaken(m text.Range) bool {
	if p.taken == nil {
		for _, h := range p.changing {
			p.taken = append(p.taken, h.at.Start)
		}
		slices.Sort(p.taken)
	}
	_, taken := slices.BinarySearch(p.taken, m.Start)
	return taken
}
