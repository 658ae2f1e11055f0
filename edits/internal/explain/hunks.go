package explain

import (
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/edits/internal/place"
	"github.com/patchkit/patchkit/internal/quote"
)

func (r report) noAnchor(cause place.NoAnchor) string {
	s := fmt.Sprintf("no line of the file has its anchor, `%s`. ", quote.Line(cause.Anchor, 200))
	if cause.Closest != nil {
		first, last := r.linesOf(*cause.Closest)
		s += "The closest is:\n" + r.lines(first, last, 800) + "\n"
	}
	s += "An anchor is text copied from one line above the change."
	switch lines := place.Numbers(r.doc, cause.Matches); {
	case len(lines) == 1:
		s += fmt.Sprintf(" The old lines occur only at line %d; if that is the place, leave the anchor out.", lines[0])
	case len(lines) > 1:
		s += " The old lines occur at " + lineList(lines) + "."
	}
	return s
}

func (r report) unplaceable(cause place.Unplaceable) string {
	s := "it only adds lines, and nothing says where. Put in the same hunk, as context, the unchanged line that they go after."
	if cause.Start > 0 {
		s = fmt.Sprintf("it only adds lines, after line %d, but the file has %s. Give a line that the file has.", cause.Start-1, quote.Count(r.doc.LineCount(), "line"))
	} else if r.edit.Terms.AtEOF != "" {
		s += " To append, give the hunk " + r.edit.Terms.AtEOF + "."
	}
	return s + " The file ends:\n" + r.lastLines(3, 600)
}

func (r report) misplaced(lead string, cause place.Misplaced) string {
	where, cure := "below its anchor", "Correct the anchor, or leave it out."
	switch {
	case cause.NoNewline && !r.doc.LacksFinalNewline():
		where, cure = "before a missing final newline: the file has one", `Leave out "\ No newline at end of file" after the old lines.`
	case cause.AtEnd:
		where, cure = "at the end of the file, as it is marked", "Leave the mark out, or use the file's last lines:\n"+r.lastLines(4, 800)
	case cause.After > 0:
		where = fmt.Sprintf("below hunk %d, which has only context and so says where to start looking", cause.After)
		cure = "Leave that hunk out, or give it lines from above this one."
	}
	s := lead + fmt.Sprintf("its old lines are at %s, but not %s.", lineList(place.Numbers(r.doc, cause.Matches)), where)
	if cause.Closest == nil {
		return s + " " + cure
	}
	return r.closest(s+" If you meant that place, "+strings.ToLower(cure)+" If not, look below.", cause.Closest, copyLines)
}

func (r report) collision(cause place.Collision) string {
	return fmt.Sprintf("it changes the same lines as hunk %d, at line %d:\n%s\nHunks all match the file as it was, not each other's results. Merge the two into one.",
		cause.With, r.doc.NumberOfLine(cause.First), r.lines(cause.First, cause.Last, 800))
}
