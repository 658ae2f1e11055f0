package place

import (
	"strings"

	"github.com/patchkit/patchkit/internal/text"
)

// pin settles the candidates of a hunk that its line number, the end of the
// file or its lack of old lines leaves no search for.
func (p *hunkPlacer) pin(h *hunk) {
	if h.Start > 0 && p.pinByNumber(h) || !p.checkAnchors(h) {
		return
	}
	end := p.doc.From(p.doc.Len())
	switch {
	case !h.onlyAdds() && h.atEnd():
		h.pinned = p.matchesAtEnd(h)
	case !h.onlyAdds():
		p.pinByHeading(h)
	case h.atEnd() || p.doc.Empty():
		h.pinned = []text.Range{end}
	case len(h.Anchors) > 0:
	case p.matcher.FirstMatch:
		h.pinned = []text.Range{end}
		p.out.note(Note{Kind: Appended, Hunk: h.number})
	default:
		p.miss(h, Miss{Cause: Unplaceable{Start: h.Start, Context: p.contextEnd(h)}})
	}
}

// contextEnd returns the first place of the hunk of context just before h, if any.
func (l *locator) contextEnd(h *hunk) []text.Range {
	if len(h.after) == 0 {
		return nil
	}
	last := *h.after[len(h.after)-1]
	last.after = h.after[:len(h.after)-1]
	if m, ok := l.firstMatch(&last, l.doc.From(0)); ok && !last.hasLandmarks() {
		return []text.Range{m}
	}
	return l.candidates(&last, l.doc.From(0), 1)
}

// atNumber returns the hunk's old lines, if they are at the line that it names.
func (l *locator) atNumber(h *hunk) (m text.Range, ok bool) {
	pos, ok := l.doc.TextStart(h.Start)
	if !ok {
		return m, false
	}
	m = text.Range{Start: pos, End: pos}
	if h.Start == 1 && strings.HasPrefix(h.old.Text, text.BOM) {
		pos = 0
	}
	if !h.onlyAdds() {
		m, ok = l.doc.MatchAt(h.old, pos)
	}
	return m, ok && (!h.atEnd() || m.End == l.end(h))
}

// matchesAtEnd returns the match that ends the file, if any. It is never nil.
func (l *locator) matchesAtEnd(h *hunk) []text.Range {
	matches, end := []text.Range{}, l.end(h)
	// With CRLF endings a match is at most twice as long as the old lines.
	l.doc.Find(h.old, text.Range{Start: max(end-2*len(h.old.Text), 0), End: end}, func(m text.Range) bool {
		if m.End == end {
			matches = append(matches, m)
		}
		return true
	})
	return matches
}

// end returns where a hunk that is at the end of the file must stop.
func (l *locator) end(h *hunk) int {
	if h.OldNoEOL {
		return l.doc.Size()
	}
	return l.doc.Len()
}
