package explain

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/edits/internal/place"
	"github.com/patchkit/patchkit/internal/listing"
	"github.com/patchkit/patchkit/internal/outline"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/internal/text"
)

// A report is one miss of an edit in a document.
type report struct {
	edit Edit
	doc  *text.Document
	place.Miss
	quoted bool // whether the message shows lines of the document
}

// Miss words why an edit, or one of its hunks, has no place in d.
func (e Edit) Miss(d *text.Document, m place.Miss) string {
	r := &report{edit: e, doc: d, Miss: m}
	message := r.message()
	if r.quoted {
		return e.aboutQuoted(message)
	}
	return message
}

func (r *report) message() string {
	e, d := r.edit, r.doc
	lead := e.subject(r.Hunk) + ": "
	switch cause := r.Cause.(type) {
	case place.OutOfOrder:
		return r.outOfOrder(lead, cause)
	case place.Slip:
		return lead + r.slip(cause)
	case place.AppliedAtNumber:
		return lead + r.appliedAtNumber(cause)
	case place.StaleNumber:
		return lead + r.staleNumber(cause)
	case place.HeadingDisagrees:
		return lead + r.headingDisagrees(cause)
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
			e.oldText(), quote.Count(cause.Found, "time"), lineList(r.Candidates), cause.Wanted, cmp.Or(e.Terms.Count, "the count"), cause.Found, e.noun())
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
func (r *report) lines(first, last, size int) string {
	r.quoted = true
	return listing.Listing{First: first, Last: last, Size: size}.Of(r.doc)
}

// lastLines quotes the end of the file.
func (r *report) lastLines(count, size int) string {
	last := r.doc.LineCount()
	r.quoted = true
	return listing.Listing{First: last - count + 1, Last: last, Focus: last, Size: size}.Of(r.doc)
}

// selection quotes some lines with their neighbours in about size bytes.
func (r *report) selection(focuses []listing.Focus, size int) *listing.Selection {
	r.quoted = true
	return listing.Select(r.doc, focuses, size)
}

// at reads "at line 7", with the function, type or heading that the line is in.
func (r *report) at(m text.Range) string {
	s := fmt.Sprintf("at line %d", r.doc.Number(m.Start))
	if name := r.enclosing(m.Start); name != "" {
		return s + " (" + name + ")"
	}
	return s
}

// enclosing reads "in `class A:` > `def f():`", or is "" if pos is in nothing that has a name.
func (r *report) enclosing(pos int) string {
	const width = 70
	var names []string
	for _, line := range outline.Enclosing(r.edit.Path, r.doc, pos) {
		names = append(names, code(strings.TrimSpace(r.doc.LineText(line, 4*width)), width))
	}
	if len(names) == 0 {
		return ""
	}
	return "in " + strings.Join(names, " > ")
}

func (r *report) lineRange(line int) text.Range {
	pos, _ := r.doc.LineStart(line)
	return r.doc.LineAround(pos)
}

// linesOf returns the first and the last present line that a range touches.
func (r *report) linesOf(at text.Range) (first, last int) {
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
