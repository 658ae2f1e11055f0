package tool

import (
	"context"
	"slices"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch"
)

// TextEditor returns the tool "str_replace_based_edit_tool", which has the commands
// of Anthropic's text editor: view, create, str_replace and insert. Paths under
// the root may be absolute. Viewing asks nobody, and stays in the guard's scope.
func (k *Kit) TextEditor() Tool {
	existing := "It refuses a file that has content."
	if k.edits.Overwrite {
		existing = "It replaces a file that is there."
	}
	description := `Read and change text files, one command a call. Set the keys of other commands to null.
view shows a file with line numbers, which are not part of its text, or lists a folder two levels deep.
create writes file_text as a new file. ` + existing + `
str_replace puts new_str in place of old_str, which must match the file exactly, indentation included, and in one place only.
insert adds the lines of insert_text after line insert_line.
A refusal writes nothing, shows the file's real lines and says what to send.`
	arguments := object(
		text("command", "What to do.", "view", "create", "str_replace", "insert"),
		text("path", "The file or folder: relative to the project root, or absolute and under it."),
		optional(array("view_range", "For view: the first and the last line, from 1. A last line of -1 is the end. Null shows all.", integer("", ""))),
		optional(text("file_text", "For create: the whole content.")),
		optional(text("old_str", "For str_replace: the exact text to replace.")),
		optional(text("new_str", "For str_replace: what takes its place. Empty removes old_str.")),
		optional(integer("insert_line", "For insert: the line that the text goes after. 0 is the top of the file.")),
		optional(text("insert_text", "For insert: the lines to add.")),
	)
	return newTool("str_replace_based_edit_tool", description, arguments, k.maxBytes, func(ctx context.Context, c call) *Result {
		command := c.text("command")
		for _, p := range arguments.properties {
			if p.optional && c.members[p.key] != nil && !slices.Contains(keysOf(command), p.key) {
				return refuse(edits.Syntax, c.text("path"), `The command `+command+` does not take "`+p.key+`". Leave it out, or set it to null.`)
			}
		}
		switch {
		case command == "view":
			return k.view(ctx, c)
		// Elsewhere an empty old text creates a file, which is not this command's job.
		case string(c.members["old_str"]) == `""`:
			return refuse(edits.Syntax, c.text("path"), `"old_str" is empty. To add lines use the insert command, and for a new or empty file the create command.`)
		}
		return k.applyText(ctx, string(c.raw), patch.Edits, k.absolute())
	})
}

// keysOf returns the optional keys that a command reads.
func keysOf(command string) []string {
	switch command {
	case "view":
		return []string{"view_range"}
	case "create":
		return []string{"file_text"}
	case "insert":
		// Models trained on earlier versions of the tool call the text new_str.
		return []string{"insert_line", "insert_text", "new_str"}
	}
	return []string{"old_str", "new_str"}
}
