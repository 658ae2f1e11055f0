package tool

import (
	"github.com/patchkit/patchkit/patch/tool/internal/call"
	"github.com/patchkit/patchkit/patch/tool/internal/schema"
)

// ReplaceLines returns the tool "replace_lines", which replaces whole lines without
// the model reciting them: {"edits": [{"path", "start", "end", "first_line",
// "last_line", "new_text"}]}. The numbers may count in any version of the file that
// the session remembers. A change that breaks a file's syntax is always refused.
func (s *Session) ReplaceLines() Tool {
	const description = `Replace ranges of whole lines that you have read, without repeating them. ` +
		`Give each range's first and last line number, and the text of those two lines as a check, with their indentation and without the numbers. ` +
		`Use the numbers as you read them: they still hold after your earlier edits, and for all the ranges of one call, which must not overlap. ` +
		`To insert, replace a neighbouring line and repeat it in new_text. If any range is refused, none is written. ` + afterRefusal
	return s.conversation.newTool(toolSpec{
		name: "replace_lines", description: description,
		arguments: schema.Object(schema.Array("edits", "The ranges to replace.", schema.Object(
			schema.String("path", "The file, relative to the project root."),
			schema.Integer("start", "The number of the first line to replace, from 1."),
			schema.Integer("end", "The number of the last line to replace. For one line it is start."),
			schema.String("first_line", "The text of line start, exactly."),
			schema.String("last_line", "The text of line end, exactly."),
			schema.String("new_text", "The lines that take the place of the whole range, its first and last included. Empty removes it."),
		))),
		changes: func(v schema.Value) (*call.Call, error) {
			// An off-by-one that the echoes miss shows as broken syntax.
			c := &call.Call{StrictSyntax: true}
			for _, item := range v.List("edits") {
				c.Items = append(c.Items, call.Item{Lines: &call.Lines{
					Path: item.Text("path"), Start: item.Int("start"), End: item.Int("end"),
					First: item.Text("first_line"), Last: item.Text("last_line"), New: item.Text("new_text"),
				}})
			}
			return c, nil
		},
	})
}
