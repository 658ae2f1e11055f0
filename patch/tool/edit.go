package tool

import (
	"fmt"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/internal/jsonedit"
	"github.com/patchkit/patchkit/patch/tool/internal/call"
	"github.com/patchkit/patchkit/patch/tool/internal/schema"
)

// afterRefusal ends a description. It names no way to retry, since that depends on
// the model's other tools, and each refusal says it.
const afterRefusal = `A refusal writes nothing, shows the file's real lines and says what to send.`

// Edit returns the tool "edit", which takes a list of exact replacements:
// {"edits": [{"path", "old_text", "new_text", "count", "line"}]}.
func (k *Kit) Edit() Tool { return k.conversation.edit() }

func (conv *conversation) edit() Tool {
	const description = `Change or create text files by exact replacement. Put all the edits of one change in one call: ` +
		`they apply in order, each to the result of those before it, and if any is refused, none is written. ` +
		`Copy old_text from the file as it is now, with its indentation and without line numbers, and include just enough lines to make it occur once. ` +
		`Write new_text in full, never a comment that stands for unchanged code. ` + afterRefusal
	return conv.newTool(toolSpec{
		name: "edit", description: description,
		arguments: schema.Object(schema.Array("edits", "The replacements, in order.", schema.Object(
			schema.String("path", "The file, relative to the project root."),
			schema.String("old_text", "The exact text to replace. Empty creates the file."),
			schema.String("new_text", "What takes its place. Empty removes old_text."),
			schema.Optional(schema.Integer("count", "How many times old_text occurs, to replace every one. Null means once.")),
			schema.Optional(schema.Integer("line", "Null, unless old_text occurs several times: then the line, from 1, where the one you mean starts, as the file was before this call.")),
		))),
		changes: replacements,
	})
}

func replacements(v schema.Value) (*call.Call, error) {
	dialect := jsonedit.Plain.Dialect()
	var list []edits.Edit
	for i, item := range v.List("edits") {
		e := edits.Replace{
			Path: item.Text("path"), Old: item.Text("old_text"), New: item.Text("new_text"),
			Count: item.Int("count"), Line: item.Int("line"), Dialect: dialect,
		}
		if item.Has("count") && e.Count < 1 {
			return nil, refusal(edits.Syntax, e.Path, fmt.Sprintf(`"edits[%d].count" must be a whole number from 1 up, or null.`, i))
		}
		list = append(list, e)
	}
	return callOf(list...)
}
