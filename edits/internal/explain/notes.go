package explain

import (
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/edits/internal/place"
	"github.com/patchkit/patchkit/internal/quote"
)

// Note words what was not plain about an edit that was placed.
func (e Edit) Note(n place.Note) string {
	var s string
	switch n.Kind {
	case place.TookFirst:
		s = fmt.Sprintf("fits several places; the first, at line %d, was taken", n.Line)
	case place.Appended:
		s = "has no old lines, and was put at the end"
	case place.Moved:
		s = fmt.Sprintf("named line %d, but its one match is at line %d", n.Named, n.Line)
		if n.Hunk > 0 {
			s = fmt.Sprintf("named line %d, but matches at line %d", n.Named, n.Line)
		}
	case place.Corrected:
		s = fmt.Sprintf("corrected to fit line %d, since %s", n.Line, describe(n.Causes))
	case place.BeyondAnchor:
		s = fmt.Sprintf("went to line %d, which is past the end of its anchor's block; check that this is the place", n.Line)
		if n.Within != "" {
			s = fmt.Sprintf("went to line %d, which is not in its anchor's block but in %s; check that this is the place", n.Line, code(strings.TrimSpace(n.Within), 100))
		}
	case place.FirstInBlock:
		s = fmt.Sprintf("went to line %d, the first match below its anchor; it also fits at line %d, in the same block", n.Line, n.Named)
	case place.Repeats:
		s = fmt.Sprintf("inserted lines at line %d that repeat those next to them; check that it was not made twice", n.Line)
	}
	return e.subject(n.Hunk) + ": " + s + "."
}

// Overwrote notes that a new file took the place of one with content.
func (e Edit) Overwrote() string { return e.say("what the file had was overwritten.") }

// MovedOver notes that a move destroyed a file.
func (e Edit) MovedOver(name string) string {
	return e.say("moving it overwrote %s.", quote.Path(name))
}

// CopiedOver notes that a copy destroyed a file.
func (e Edit) CopiedOver(name string) string {
	return e.say("copying it overwrote %s.", quote.Path(name))
}

// Swapped notes that two files changed places, which a plan shows as two edits.
func (e Edit) Swapped(name string) string {
	return e.say("it changed places with %s.", quote.Path(name))
}

// MoreNotes stands for the notes on a file that are past the limit.
func MoreNotes(name string) string { return "More notes on " + quote.Path(name) + " are not shown." }
