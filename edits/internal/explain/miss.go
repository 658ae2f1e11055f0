package explain

import (
	"cmp"
	"fmt"

	"github.com/patchkit/patchkit/edits/internal/place"
	"github.com/patchkit/patchkit/internal/listing"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/internal/text"
)

// A report is one miss of an edit in a document.
type report struct {
	edit Edit
	doc  *text.Document
	place.Miss
}

// Miss words why an edit, or one of its hunks, has no place in d.
func (e Edit) Miss(d *text.Document, m place.Miss) string {
	r := report{e, d, m}
	lead := e.subject(m.Hunk) + ": "
	switch cause := m.Cause.(type) {
	case place.NotFound:
		return r.notFound(lead, cause)
	case place.Misplaced:
		return r.misplaced(lead, cause)
	case place.Ambiguous:
		return lead + r.ambiguous(cause)
	case place.NoAnchor:
		return lead + r.noAnchor(cause)
	case place.Unplaceable:
		return lead + r.unplaceable(cause)
	case place.Collision:
		return lead + r.collision(cause)
	case place.FrameMiss:
		return lead + frameReason(cause) + "\n" + listing.ForFrame(d, cause.Near, cause.Count, cause.Hash)
	case place.AnchorsOutOfOrder:
		return lead + "its anchors are in the file, but not in that order. Give them outermost first, each below the one before."
	case place.TooFew:
		return lead + fmt.Sprintf("%s occurs %s, at %s, not %d times. If those are all that you meant, set %s to %d. Any other place differs from it, and needs its own %s.",
			e.oldText(), quote.Count(cause.Found, "time"), lineList(m.Candidates), cause.Wanted, cmp.Or(e.Terms.Count, "the count"), cause.Found, e.noun())
	case place.SelfOverlap:
		return lead + fmt.Sprintf("two occurrences of %s overlap, at line %d, so not all can be replaced. Send one edit for each place, with enough text around it to be unique.",
			e.oldText(), d.Number(cause.At.Start))
	case place.TooMuchGrowth:
		return lead + fmt.Sprintf("replacing every occurrence would add more than %d bytes, which is the limit. Make %s longer, so that it matches only where you mean.",
			cause.Limit, e.oldText())
	}
	return lead + "it has no place in the file."
}

// lines quotes the present lines first to last in about size bytes.
func (r report) lines(first, last, size int) string {
	return listing.Listing{First: first, Last: last, Size: size}.Of(r.doc)
}

// lastLines quotes the end of the file.
func (r report) lastLines(count, size int) string {
	last := r.doc.LineCount()
	return listing.Listing{First: last - count + 1, Last: last, Focus: last, Size: size}.Of(r.doc)
}

// linesOf returns the first and the last present line that a range touches.
func (r report) linesOf(at text.Range) (first, last int) {
	first = min(r.doc.Line(at.Start), r.doc.LineCount())
	return first, max(r.doc.Line(max(at.End-1, 0)), first)
}

func frameReason(m place.FrameMiss) string {
	switch {
	case m.Reason == place.UnknownVersion:
		return "its hash is not that of any version of the file that is known here; the file may have changed."
	case m.Reason == place.NoSuchLine:
		return fmt.Sprintf("it starts at line %d, but lines count from 1 and that version has %d.", m.Start, m.Lines)
	case m.Reason == place.ChangedSince:
		return fmt.Sprintf("an earlier frame changed some of the same lines, from line %d of that version.", m.Start)
	case m.Differs == 0:
		return fmt.Sprintf("its old lines do not fit at line %d of that version, which has %s.", m.Start, quote.Count(m.Lines, "line"))
	}
	return fmt.Sprintf("its old lines are not at line %d of that version. Line %d differs:\n%s", m.Start, m.Differs, contrast(m.Sent, m.Has))
}
