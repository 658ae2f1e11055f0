package explain

import (
	"fmt"

	"github.com/patchkit/patchkit/edits/internal/newtext"
	"github.com/patchkit/patchkit/edits/internal/place"
)

// slip words an edit that matches but would damage the file: what is wrong, the
// cure, and how to do the same on purpose.
func (r *report) slip(cause place.Slip) string {
	newText, sample := r.edit.newText(), code(cause.Sample, 120)
	if cause.At == nil {
		newText = "the new content"
	}
	const byStandIn = "write it with a stand-in for its first character, and replace the stand-in in a second edit."
	var wrong, cure, onPurpose string
	switch cause.Kind {
	case newtext.NUL:
		wrong = fmt.Sprintf("there is a NUL character in %s, at %s. That would make the file binary, and it could not be edited again.", newText, sample)
		cure, onPurpose = `write an escape sequence in its place, such as \0 or \u0000, and in JSON double the backslash.`, "use a program other than this editor."
	case newtext.CallTags:
		wrong = fmt.Sprintf("at the end of %s is %s, which closes a tool call and nothing in the file.", newText, sample)
		cure, onPurpose = "leave the tags out.", byStandIn
	case newtext.LineNumbers:
		wrong = fmt.Sprintf("there are line numbers in %s, as in %s. They are a viewer's, and would be written to the file.", newText, sample)
		cure, onPurpose = "leave the numbers out.", byStandIn
	case newtext.DiffSigns:
		wrong = fmt.Sprintf("the signs of a diff are in %s, as in %s. They would be written to the file.", newText, sample)
		cure, onPurpose = "send the lines as they should be in the file, with no sign and without those that go.", byStandIn
	case newtext.JoinsLines:
		wrong = fmt.Sprintf("%s has a newline at its edge that %s lacks, so the line %s would be joined to another.", r.edit.oldText(), newText, sample)
		cure, onPurpose = "let both texts start and end alike, with a newline or without.", "put both lines in "+r.edit.oldText()+"."
	case newtext.Repeated:
		wrong = "the line has the result already, so this change seems to have been made. Making it again would add the same text twice."
		cure, onPurpose = "leave it out.", "put the whole line in "+r.edit.oldText()+"."
		if cause.OneOfSeveral {
			wrong = "one of its matches is a part of text that is the result already, to which it would add the same again."
			cure = "make " + r.edit.oldText() + " longer, so that it matches only where you mean."
		}
	case newtext.Doubled:
		wrong = fmt.Sprintf("%s matches inside the line's indentation, which stays, and %s has that indentation again. The line would be indented twice.", r.edit.oldText(), sample)
		cure, onPurpose = "start both texts with the line's whole indentation.", "start "+r.edit.oldText()+" with the line's whole indentation, and "+newText+" with more."
	case newtext.Shallow:
		wrong = fmt.Sprintf("%s matches inside the line's indentation, and the added lines, such as %s, lack that indentation too. They would leave the block.", r.edit.oldText(), sample)
		cure, onPurpose = "give every line the indentation that it has in the file.", "start "+r.edit.oldText()+" with the line's whole indentation."
	}
	if cause.At != nil {
		first, last := r.linesOf(*cause.At)
		wrong += " The place is:\n" + r.lines(first, last+1, 400)
	}
	s := wrong + "\nIf you mean it, " + onPurpose + " Otherwise "
	if r.edit.Amend != "" {
		s = wrong + "\nUnless you mean it, " // the amend tool has a simpler way, and says so
	}
	if offer := r.offerFix(MaxMessage - reserved - len(s) - 100); offer != "" {
		return s + offer
	}
	return s + cure
}
