package place

import (
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/outline"
	"github.com/patchkit/patchkit/internal/text"
)

// This file weighs a hunk's line number against the other evidence that a diff has.

// pinByNumber settles a hunk whose old lines are at the line that it names, or
// refuses it. It reports false if the hunk must be looked for.
func (p *hunkPlacer) pinByNumber(h *hunk) bool {
	at, there := p.atNumber(h)
	result, applied := p.appliedAtNumber(h, there)
	switch {
	case applied && !p.base.matches():
		p.miss(h, Miss{Cause: AppliedAtNumber{At: result, OldIsThere: there}, Line: p.doc.Number(result.Start)})
		return true
	case !there:
		return false
	}
	hasEvidence := h.Heading != "" || p.base.given()
	if hasEvidence && !p.numbersHold && p.contestNumber(h, at) {
		return h.missed
	}
	h.pinned = []text.Range{at}
	return true
}

// lastBearsOutNumbers reports whether the last hunk of a diff from git has its one
// match at its own number. The file has then not shifted above it, whatever version
// it is, so one search stands for a search of each hunk.
func (p *hunkPlacer) lastBearsOutNumbers(hunks []hunk) bool {
	if !p.base.given() || len(hunks) < 2 {
		return false
	}
	last := &hunks[len(hunks)-1]
	_, there := p.atNumber(last)
	return there && !last.onlyAdds() && len(p.doc.FindUpTo(nil, last.old, p.doc.From(0), 2)) == 1
}

// appliedAtNumber returns where the hunk's new lines are, if that is at its line.
// The hunks before it may have been applied too, and have moved that line.
func (p *hunkPlacer) appliedAtNumber(h *hunk, oldIsThere bool) (text.Range, bool) {
	// If the old lines are there too, the hunk adds lines that are next to it
	// already. That may be meant, so it counts as a slip.
	if oldIsThere && (!p.check.On || !h.addsText()) {
		return text.Range{}, false
	}
	if h.NewNoEOL != h.OldNoEOL || align.IsBlank(h.new) {
		return text.Range{}, false
	}
	result := text.Pattern{Text: h.new, Literal: h.old.Literal}
	for _, line := range []int{h.Start, h.Start + h.linesAddedBefore} {
		if pos, ok := p.doc.TextStart(line); ok && (line == h.Start || !oldIsThere) {
			if at, ok := p.doc.MatchAt(result, pos); ok && showsApplied(p.doc, &h.reading, at) {
				return at, true
			}
		}
	}
	return text.Range{}, false
}

// showsApplied reports whether new text at a range shows that the edit was made.
// If it is only a part of the old text, it would be there before too, so it shows
// that only when the old text is somewhere else entirely.
func showsApplied(d *text.Document, r *reading, at text.Range) bool {
	if !strings.Contains(r.old.Text, r.new) {
		return true
	}
	reach := 2 * len(r.old.Text)
	near, isNear := d.First(r.old, text.Range{Start: max(at.Start-reach, 0), End: at.End + reach})
	return (!isNear || !near.Overlaps(at)) && d.Contains(r.old)
}

// addsText reports whether the hunk adds more than blank lines and brackets below its old lines.
func (h *hunk) addsText() bool {
	return len(h.new) > len(h.old.Text) && !outline.IsFiller(h.new[len(h.old.Text):])
}

// contestNumber reports whether the heading or the blob id speaks against a place
// that only the number chooses. It refuses the hunk unless the order of the hunks
// may yet choose.
func (p *hunkPlacer) contestNumber(h *hunk, at text.Range) bool {
	if p.doc.Empty() || h.atEnd() {
		return false
	}
	onlyNumberPlaces := h.onlyAdds() || len(p.doc.FindUpTo(nil, h.old, p.doc.From(0), 2)) > 1
	if p.base.given() {
		h.numberIsStale = onlyNumberPlaces && !p.base.matches()
		if h.numberIsStale && h.onlyAdds() {
			p.miss(h, Miss{Cause: StaleNumber{Start: h.Start}})
		}
		return h.numberIsStale
	}
	headings := p.anchorLines(h.Heading)
	if len(headings) == 0 || p.isUnder(headings, at) {
		return false
	}
	// Git names the last function above a hunk even if that has ended, so a heading
	// above contradicts the number only if the hunk fits there too.
	others := p.underHeading(h)
	if len(others) == 0 && headings[0].Start < at.Start {
		return false
	}
	p.missHeading(h, HeadingDisagrees{HeadingAt: headings[0], Place: at, Under: others})
	return true
}

func (p *hunkPlacer) missHeading(h *hunk, cause HeadingDisagrees) {
	cause.Heading = h.Heading
	candidates := Numbers(p.doc, append([]text.Range{cause.Place}, cause.Under...))
	slices.Sort(candidates)
	p.miss(h, Miss{Cause: cause, Candidates: candidates})
}

// checkMoved refuses a hunk that matches away from its number, if the file bears
// out the number: nearly the same lines are there, or its heading is. Otherwise
// it notes the move.
func (p *hunkPlacer) checkMoved(h *hunk) {
	d := p.doc
	if h.Start <= 0 || h.missed || h.pinned != nil && !h.byHeading {
		return
	}
	line := d.Line(h.at.Start)
	if line == h.Start {
		return
	}
	start, exists := d.TextStart(h.Start)
	end, _ := d.LineStart(h.Start + align.CountLines(h.old.Text))
	named := text.Range{Start: start, End: end}
	if exists && !h.numberIsStale && !h.onlyAdds() && !named.Overlaps(h.at) {
		if equalOnceTrimmed(d.Slice(start, max(start, end)), h.old.Text) && p.refuseIfLoose(h, 0, named) {
			return
		}
		if headings := p.anchorLines(h.Heading); p.isUnder(headings, named) && !p.isUnder(headings, h.at) {
			p.missHeading(h, HeadingDisagrees{HeadingAt: headings[0], Place: h.at, Named: &named})
			return
		}
	}
	p.out.note(Note{Kind: Moved, Hunk: h.number, Named: h.Start, Line: line})
}

func equalOnceTrimmed(a, b string) bool {
	x, _ := trimmedLines(a)
	y, _ := trimmedLines(b)
	return slices.Equal(x, y)
}

// pinByHeading settles a hunk whose number misses, if just one of its matches is
// under its heading, and that one is also the nearest to the number.
func (p *hunkPlacer) pinByHeading(h *hunk) {
	if h.Heading == "" || h.hasLandmarks() {
		return
	}
	matches := p.doc.FindUpTo(nil, h.old, p.doc.From(0), MaxCandidates)
	if len(matches) < 2 || len(matches) == MaxCandidates {
		return
	}
	under := p.underHeading(h)
	if len(under) != 1 {
		return
	}
	distance := func(m text.Range) int { return max(p.doc.Line(m.Start)-h.Start, h.Start-p.doc.Line(m.Start)) }
	for _, m := range matches {
		if m != under[0] && distance(m) <= distance(under[0]) {
			return
		}
	}
	h.pinned, h.byHeading = under, true
}

// underHeading returns the first few matches of a hunk that are under its heading.
func (l *locator) underHeading(h *hunk) (matches []text.Range) {
	const most = 10
	headings := l.anchorLines(h.Heading)
	if len(headings) == 0 || h.onlyAdds() {
		return nil
	}
	last := headings[len(headings)-1]
	l.doc.Find(h.old, l.doc.From(max(headings[0].Start-2*len(h.old.Text), 0)), func(m text.Range) bool {
		if l.isUnder(headings, m) {
			matches = append(matches, m)
			return len(matches) < most
		}
		return m.Start < last.Start
	})
	return matches
}

// isUnder reports whether a match has one of the lines in it, starts in the block
// of one, or starts just where that ends.
func (l *locator) isUnder(lines []text.Range, m text.Range) bool {
	line, ok := lastStartingBefore(lines, max(m.End, m.Start+1))
	return ok && (line.End >= m.Start || l.headed.of(l.doc, line, outline.HeadedBy).Reaches(m.Start-1))
}

func lastStartingBefore(lines []text.Range, pos int) (text.Range, bool) {
	i, _ := slices.BinarySearchFunc(lines, pos, func(line text.Range, pos int) int { return line.Start - pos })
	if i == 0 {
		return text.Range{}, false
	}
	return lines[i-1], true
}

// blocks keeps what has been read of each block, by where its first line starts.
type blocks map[int]*outline.Block

func (b *blocks) of(d *text.Document, line text.Range, read func(*text.Document, text.Range) *outline.Block) *outline.Block {
	if *b == nil {
		*b = make(blocks)
	}
	if (*b)[line.Start] == nil {
		(*b)[line.Start] = read(d, line)
	}
	return (*b)[line.Start]
}

// A baseID is the git blob id that a diff gives for its old file, or its first digits.
type baseID struct {
	id    string
	doc   *text.Document
	equal *bool // nil until it has mattered, since it costs a hash of the file
}

func (b *baseID) given() bool { return strings.Trim(b.id, "0") != "" }

// matches reports whether the id is given, and is the document's.
func (b *baseID) matches() bool {
	if b.equal == nil {
		b.equal = new(b.given() && b.doc.HasBlobID(b.id))
	}
	return *b.equal
}
