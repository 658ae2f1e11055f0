package explain

import "fmt"

// Messages for a list as a whole.
const (
	NoEdits     = "There are no edits. If a change is needed, send at least one."
	NoNetChange = "There is nothing to do: taken together, the edits leave every file as it is. " +
		"If a change is still needed, send new text that differs from the old."
)

// TooManyEdits refuses a list that is longer than the limit.
func TooManyEdits(limit int) string {
	return fmt.Sprintf("There are more than %d edits, which is the limit. Send them in several parts.", limit)
}

// NegativeNumber refuses a replacement with a negative count or line.
func (e Edit) NegativeNumber() string {
	return e.say("a count or a line number is negative. Leave it out, or count from 1.")
}

// SameTexts refuses a replacement whose texts are equal.
func (e Edit) SameTexts() string {
	return e.say("%s and %s are the same, so it does nothing. Put the changed text in %[2]s, or leave this %s out.", e.oldText(), e.newText(), e.noun())
}

// NoHunks refuses an update that says nothing.
func (e Edit) NoHunks() string {
	return e.say("there are no hunks, so there is nothing to do. Send the lines to change.")
}

// MalformedHunk refuses a hunk with a line that is not one.
func (e Edit) MalformedHunk(hunk int) string {
	return e.subject(hunk) + ": one of its lines has a line break inside, or is neither context, a removal nor an addition."
}

// MalformedFrame refuses a frame with a line that is not one.
func (e Edit) MalformedFrame() string {
	return e.say("one of its lines has a newline in it. Send each line as a string of its own, without the newline.")
}
