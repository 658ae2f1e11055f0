package place

import (
	"cmp"
	"slices"

	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/text"
)

// A claim is the present lines, from up to to, that a hunk changes. An insertion has none.
type claim struct {
	from, to int
	hunk     *hunk
}

// collision finds hunks that share more than context. It goes by the lines that
// they mark as changed, even if some of those come back the same.
func (p *hunkPlacer) collision() (Miss, bool) {
	d, hunks := p.doc, p.changing
	if !p.out.ExactEnd && inOrderAndApart(hunks) {
		return Miss{}, false
	}
	var claims []claim
	for _, h := range hunks {
		claims = appendClaims(claims, d, h)
	}
	slices.SortStableFunc(claims, func(a, b claim) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	for i := 1; i < len(claims); i++ {
		a, b := claims[i-1], claims[i]
		if !a.collidesWith(b, d) {
			continue
		}
		earlier, later := a.hunk, b.hunk
		if earlier.number > later.number {
			earlier, later = later, earlier
		}
		first := min(b.from, d.LineCount())
		cause := Collision{With: earlier.number, First: first, Last: max(min(a.to, b.to)-1, first), Earlier: earlier.at, Later: later.at}
		cause.Elsewhere = p.closeElsewhere(later)
		return Miss{Hunk: later.number, Cause: cause}, true
	}
	return Miss{}, false
}

// closeElsewhere returns text other than a hunk's match that is close to its old lines, or nil.
func (p *hunkPlacer) closeElsewhere(h *hunk) *Closest {
	v := p.matcher.Budget.view(p.doc, 0)
	if v == nil || h.onlyAdds() {
		return nil
	}
	closest := v.closest(v.Explain(v.edit(absent{reading: h.reading, skip: h.at, after: h.at.End})))
	if closest == nil || !closest.Close || closest.Region.Overlaps(h.at) {
		return nil
	}
	return closest
}

func inOrderAndApart(hunks []*hunk) bool {
	for i := 1; i < len(hunks); i++ {
		if hunks[i-1].at.End > hunks[i].at.Start {
			return false
		}
	}
	return true
}

func appendClaims(claims []claim, d *text.Document, h *hunk) []claim {
	line := d.Line(h.at.Start)
	if h.corrected {
		return append(claims, claim{line, d.Line(h.at.End), h})
	}
	done := 0
	for _, run := range h.Changed {
		from := line + align.CountLines(h.Old[done:run.OldStart])
		line, done = from+align.CountLines(h.Old[run.OldStart:run.OldEnd]), run.OldEnd
		claims = append(claims, claim{from, line, h})
	}
	return claims
}

// collidesWith judges a claim and the next one in order.
func (a claim) collidesWith(b claim, d *text.Document) bool {
	shareLines := b.from < a.to
	insertAtOnePlace := a.from == b.to && a.hunk.at.End > b.hunk.at.Start
	addsBelowTheEnd := a.hunk.NewNoEOL && b.to > d.LineCount()
	return a.hunk != b.hunk && (shareLines || insertAtOnePlace || addsBelowTheEnd)
}
