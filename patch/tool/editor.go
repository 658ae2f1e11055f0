package tool

import (
	"context"
	"slices"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/internal/jsonedit"
	"github.com/patchkit/patchkit/patch/tool/internal/call"
	"github.com/patchkit/patchkit/patch/tool/internal/schema"
)

// TextEditor returns the tool "str_replace_based_edit_tool", which has the commands
// of Anthropic's text editor: view, create, str_replace and insert. Paths under
// the root may be absolute. Viewing asks nobody, and stays in the scope for reading.
// Line numbers count in what was last viewed or made, and follow other people's changes.
func (k *Kit) TextEditor() Tool { return k.conversation.textEditor() }

func (conv *conversation) textEditor() Tool {
	existing := "It refuses a file that has content."
	if conv.Edits.Overwrite {
		existing = "It replaces a file that is there."
	}
	description := `Read and change text files, one command a call. Set the keys of other commands to null.
view shows a file with line numbers, which are not part of its text, or lists a folder two levels deep.
create writes file_text as a new file. ` + existing + `
str_replace puts new_str in place of old_str, which must match the file exactly, indentation included, and in one place only.
insert adds the lines of insert_text after line insert_line, which counts in the file as you last saw or changed it.
` + afterRefusal
	return conv.newTool(toolSpec{
		name: "str_replace_based_edit_tool", description: description,
		arguments: schema.Object(
			schema.String("command", "What to do.", "view", "create", "str_replace", "insert"),
			schema.String("path", "The file or folder: relative to the project root, or absolute and under it."),
			schema.Optional(schema.Array("view_range", "For view: the first and the last line, from 1. A last line of -1 is the end. Null shows all.", schema.Integer("", ""))),
			schema.Optional(schema.String("file_text", "For create: the whole content.")),
			schema.Optional(schema.String("old_str", "For str_replace: the exact text to replace.")),
			schema.Optional(schema.String("new_str", "For str_replace: what takes its place. Empty removes old_str.")),
			schema.Optional(schema.Integer("insert_line", "For insert: the line that the text goes after. 0 is the top of the file.")),
			schema.Optional(schema.String("insert_text", "For insert: the lines to add.")),
		),
		changes: editorCall,
		answers: func(ctx context.Context, v schema.Value) *Result {
			span := []int{1, -1}
			if v.Has("view_range") {
				span = v.Ints("view_range")
			}
			return conv.answerRead(ctx, v.Text("path"), func(f *shownFile) (string, error) { return f.view(span) })
		},
	})
}

// editorCall returns the call for any command but view.
func editorCall(v schema.Value) (*call.Call, error) {
	command, path := v.Text("command"), v.Text("path")
	needed := keysOf(v)
	for _, key := range v.Keys() {
		if key != "command" && key != "path" && !slices.Contains(needed, key) {
			return nil, strayKey(path, command, key)
		}
	}
	if command == "view" {
		return nil, nil
	}
	for _, key := range needed {
		if !v.Has(key) {
			return nil, missingKey(path, command, key)
		}
	}
	e, err := editorEdit(v)
	if err != nil {
		return nil, err
	}
	c, err := callOf(e)
	if err != nil {
		return nil, err
	}
	c.Absolute = true
	return c, nil
}

func editorEdit(v schema.Value) (edits.Edit, error) {
	switch command, path := v.Text("command"), v.Text("path"); {
	case command == "create":
		return edits.Create{Path: path, Text: v.Text("file_text"), Dialect: jsonedit.Anthropic.Dialect()}, nil
	case command == "insert" && v.Int("insert_line") < 0:
		return nil, refusal(edits.Syntax, path, `"insert_line" must be a whole number from 0 up.`)
	case command == "insert":
		return jsonedit.Insert(path, v.Int("insert_line"), v.Text(insertTextKey(v)), true)
	case v.Text("old_str") == "":
		// Elsewhere an empty old text creates a file, which is not this command's job.
		return nil, refusal(edits.Syntax, path, `"old_str" is empty. To add lines use the insert command, and for a new or empty file the create command.`)
	default:
		return edits.Replace{Path: path, Old: v.Text("old_str"), New: v.Text("new_str"), Dialect: jsonedit.Anthropic.Dialect()}, nil
	}
}

// keysOf returns the optional keys that the arguments' command reads.
func keysOf(v schema.Value) []string {
	switch v.Text("command") {
	case "view":
		return []string{"view_range"}
	case "create":
		return []string{"file_text"}
	case "insert":
		return []string{"insert_line", insertTextKey(v)}
	}
	return []string{"old_str", "new_str"}
}

// insertTextKey allows for models trained on earlier versions of the tool, which
// call the text new_str.
func insertTextKey(v schema.Value) string {
	if v.Has("new_str") && !v.Has("insert_text") {
		return "new_str"
	}
	return "insert_text"
}
