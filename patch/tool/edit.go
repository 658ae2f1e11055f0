package tool

import (
	"context"

	"github.com/patchkit/patchkit/patch"
)

// Edit returns the tool "edit", which takes a list of exact replacements:
// {"edits": [{"path", "old_text", "new_text", "count", "line"}]}.
func (k *Kit) Edit() Tool {
	const description = `Change or create text files by exact replacement. Put all the edits of one change in one call: ` +
		`they apply in order, each to the result of those before it, and if any is refused, none is written. ` +
		`Copy old_text from the file as it is now, with its indentation and without line numbers, and include just enough lines to make it occur once. ` +
		`Write new_text in full, never a comment that stands for unchanged code. ` +
		`A refusal shows the file's real lines and says what to send: correct the call and send all of it again.`
	arguments := object(array("edits", "The replacements, in order.", object(
		text("path", "The file, relative to the project root."),
		text("old_text", "The exact text to replace. Empty creates the file."),
		text("new_text", "What takes its place. Empty removes old_text."),
		optional(integer("count", "How many times old_text occurs, to replace every one. Null means once.")),
		optional(integer("line", "Null, unless old_text occurs several times: then the line, from 1, where the one you mean starts, as the file was before this call.")),
	)))
	return newTool("edit", description, arguments, k.maxBytes, func(ctx context.Context, c call) *Result {
		return k.applyText(ctx, string(c.raw), patch.Edits, &k.edits)
	})
}
