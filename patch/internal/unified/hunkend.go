package unified

import (
	"regexp"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/internal/lines"
	"github.com/patchkit/patchkit/patch/internal/reply"
)

// This file refuses a hunk that may not be whole, or may have taken in prose.

// usualContext is how many lines of context diff programs put after a change.
const usualContext = 3

const countsAdvice = "It has fewer lines than its header counts. Send it whole, with the right counts."

// finishHunk judges h, which ends before next.
func (g *grammar) finishHunk(f *file, h *hunk, next lines.Line) error {
	if next.EOF() && g.writerCounts(f) {
		h.restoreTrimmed()
	}
	if err := g.checkNotCut(f, h, next); err != nil {
		return err
	}
	if !h.complete() {
		return g.checkMiscounted(f, h, next)
	}
	g.counted = true
	// Empty lines at the end are as likely a gap as context. The hunk can do
	// without them, unless they are all that it has to be placed by.
	if h.Old == 0 {
		h.KeepBlanks(h.blanksAfter())
	}
	return nil
}

// checkNotCut refuses h if the input seems to stop in it, or in next.
func (g *grammar) checkNotCut(f *file, h *hunk, next lines.Line) error {
	in := g.In
	switch {
	case next.Last() && !next.EOF() && h.Blanks == 0 && lines.IsStartOf(next.Text, "--- "):
		return in.Truncated(next, "a file header", "Send the diff whole.")
	case !next.EOF():
		return nil
	case h.Len == 0 && !h.complete():
		return in.Truncated(h.header, "a hunk", "Send it whole.")
	case h.short() && (h.LastOp != edits.Keep || g.mayLackChanges(f, h)):
		return in.Truncated(h.header, "a hunk", countsAdvice)
	case g.Prose.Fence.Open() && (!h.complete() || in.MidLine()):
		return in.Truncated(h.header, "a hunk", "Send it whole, and close the code fence after it.")
	case !h.complete() && !h.Changes():
		return in.Truncated(h.header, "a hunk", "It changes nothing. Send it whole.")
	}
	return nil
}

// mayLackChanges reports whether h, which is short of its counts and ends in
// context, more likely was cut before another change than miscounted.
func (g *grammar) mayLackChanges(f *file, h *hunk) bool {
	old, added := h.lacks()
	if old <= 0 || added <= 0 {
		return false // a cut would have taken context from both sides
	}
	return old != added || g.writerCounts(f)
}

// writerCounts reports whether there is a sign that the diff's counts are right.
func (g *grammar) writerCounts(f *file) bool { return g.counted || f.oldID != "" }

// restoreTrimmed puts back the last lines of context if they may have been empty,
// and so trimmed off the end of the input. If they were cut off, the file has
// other lines there, and the hunk does not match.
func (h *hunk) restoreTrimmed() {
	old, added := h.lacks()
	if !h.short() || old != added || h.context == 0 || h.context+old != usualContext {
		return
	}
	h.Blanks = old
	h.KeepBlanks(old)
}

// checkMiscounted judges a hunk that has no counts, or has not met them.
func (g *grammar) checkMiscounted(f *file, h *hunk, next lines.Line) error {
	in := g.In
	goesOn := lines.IsHunkHeader(next.Text) || g.opensFile(next)
	// In a fence or between hunks, only a list is likely to be prose.
	enclosed := g.Prose.Fence.Open() || g.closes(next) || goesOn
	endsInList := lines.IsListItem(h.mayBeProse.Text) && !h.oneSpace
	switch {
	case len(h.tabbed) > 0:
		return in.BadPrefix(h.tabbed[0], h.tabbed[1:], "")
	case h.Len == 0 && !goesOn && !g.closes(next):
		return in.BadPrefix(next, g.badLinesAfter(next), "")
	case h.Len == 0 && h.short():
		return in.Syntax(h.header, "starts a hunk with no lines", lines.PrefixAdvice)
	case h.mayBeProse.Number > 0 && (endsInList || !enclosed):
		return in.Syntax(h.mayBeProse, "could be a changed line or a remark after the diff",
			"Give the hunk a header with the right counts. Put the diff in a code fence, and any remarks outside it.")
	case emptyLinesFitCounts(f, h) && !g.isShortBeforeProse(h, next):
		return in.Syntax(h.header, `starts a hunk whose counts are only right if an empty line in it, or after it, lost its "+" or "-"`,
			lines.PrefixAdvice+" That holds for empty lines too. Check the counts as well.")
	}
	return nil
}

// isShortBeforeProse reports whether h lacks lines and next is no header or end of a
// diff. Then next is the likelier fault, and checkAfterHunk refuses it.
func (g *grammar) isShortBeforeProse(h *hunk, next lines.Line) bool {
	return h.short() && !lines.IsHunkHeader(next.Text) && !g.closes(next) && !g.endsDiff(next)
}

// emptyLinesFitCounts reports whether h would meet its counts if its empty lines
// were added or removed ones. Counts say that much only if the two line numbers
// beside them agree, as they do not where a model makes all four up.
func emptyLinesFitCounts(f *file, h *hunk) bool {
	r := h.ranges
	shift := r.NewStart - r.Start
	// An empty range names the line before it.
	if r.Old == 0 {
		shift--
	}
	if r.New == 0 {
		shift++
	}
	old, added := h.lacks()
	if !r.Known || shift != f.shift || old != 0 && added != 0 {
		return false
	}
	lacking := old + added
	wholeFile := f.created || f.deleted // where such a line is read as changed anyway
	return lacking > 0 && lacking <= h.Blanks || lacking == -h.bare && !wholeFile
}

// closes reports whether l ends the fence, heredoc or tag that the diff is in. The
// line that opens a fence may have been lost.
func (g *grammar) closes(l lines.Line) bool {
	if g.Prose.Fence.Open() {
		return g.Prose.Fence.ClosedBy(l.Text)
	}
	fence, isFence := reply.ParseFence(l.Text)
	return isFence && fence.Info == "" || g.terminator != "" && strings.HasPrefix(l.Text, g.terminator)
}

// endsDiff reports whether l is what programs write after a file's last hunk.
func (g *grammar) endsDiff(l lines.Line) bool {
	return l.EOF() || g.isSignature(l) || g.log.isBoundary(l.Text) || g.startsNextFile(l)
}

// checkAfterHunk refuses next, the line that ended the file's last hunk h, if it
// could be a line of h that lost its prefix.
func (g *grammar) checkAfterHunk(f *file, h *hunk, next lines.Line) error {
	in := g.In
	if g.endsDiff(next) {
		return nil
	}
	closes := g.closes(next)
	inFence := g.Prose.Fence.Open() && !closes
	adjoins := h.Blanks == 0
	switch {
	case inFence && !h.complete(), f.created && h.short() && adjoins && !closes, g.changesFollow(h, next):
		return in.BadPrefix(next, g.badLinesAfter(next), "")
	case closes || h.complete():
		return nil
	case h.short():
		return in.Syntax(next, "has no prefix, and follows a hunk that has fewer lines than its header counts",
			lines.PrefixAdvice+" If the hunk is whole, correct its counts, or put the diff in a code fence.")
	case adjoins:
		return in.BadPrefix(next, nil, " If this line is no part of the diff, put the diff in a code fence.")
	}
	return nil
}

// changesFollow reports whether there are changed lines after first, which ended
// h, that could belong to h.
func (g *grammar) changesFollow(h *hunk, first lines.Line) bool {
	closes := g.closes(first)
	inFence := g.Prose.Fence.Open() && !closes
	// Outside a fence, prose may follow. After a hunk that seems whole, only
	// the adjoining lines can be told from it.
	adjoiningOnly := closes || h.complete() && !inFence
	if adjoiningOnly && h.Blanks > 0 && !h.short() {
		return false
	}
	for l := range g.In.Ahead(first) {
		_, isFence := reply.ParseFence(l.Text)
		switch {
		case isFence && l.Start > 0, g.startsNextFile(l), adjoiningOnly && lines.IsEmpty(l.Text):
			return false
		case isSureChange(l.Text), inFence && lines.HasSign(l.Text):
			return true
		}
	}
	return false
}

// badLinesAfter returns the other lines with no prefix in the rest of the file's
// hunks. Outside a fence, those after the last changed line may be prose.
func (g *grammar) badLinesAfter(first lines.Line) []lines.Line {
	var bad []lines.Line
	sure := 0
	for l := range g.In.Ahead(g.In.After(first)) {
		switch {
		case g.Prose.Fence.ClosedBy(l.Text) && l.Text[0] != ' ':
			return bad
		case g.endsDiff(l):
			return bad[:sure]
		case lines.IsHunkHeader(l.Text), isSureChange(l.Text):
			sure = len(bad)
		case !lines.IsBody(l.Text):
			bad = append(bad, l)
		}
	}
	return bad[:sure]
}

// gitVersion is the signature that git puts under a mail.
var gitVersion = regexp.MustCompile(`^\d+\.\d+\.\d`)

// isSignature reports whether l ends a mail's body, and is not the removal of "- ".
func (g *grammar) isSignature(l lines.Line) bool {
	if l.Text != "-- " && l.Text != "--" {
		return false
	}
	next := g.In.After(l).Text
	return lines.IsEmpty(next) || !lines.IsBody(next) && !lines.IsHunkHeader(next)
}
