package jsonedit

import (
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch/internal/codex"
	"github.com/patchkit/patchkit/patch/internal/lines"
)

// A Shape is the names that one tool has for the arguments of an edit.
type Shape int

// The shapes.
const (
	Plain Shape = iota
	Anthropic
	ClaudeCode
	Gemini
	MCP
	Opencode
	responses
	shapeCount
)

// Dialect returns the words in which a refusal speaks of the shape.
func (s Shape) Dialect() *edits.Dialect {
	var d edits.Dialect
	switch s {
	case Anthropic:
		return &edits.Dialect{Old: "old_str", New: "new_str", Create: "the create command"}
	case ClaudeCode:
		d = edits.Dialect{Old: "old_string", New: "new_string", All: "replace_all"}
	case Gemini:
		d = edits.Dialect{Old: "old_string", New: "new_string", All: "allow_multiple"}
	case MCP:
		d = edits.Dialect{Old: "oldText", New: "newText"}
	case Opencode:
		d = edits.Dialect{Old: "oldString", New: "newString", All: "replaceAll"}
	default:
		d = edits.Dialect{Old: "old_text", New: "new_text", Line: "line", Count: "count"}
	}
	d.Create = "an empty " + d.Old
	return &d
}

// form shows the model how an edit is written in the shape.
func (s Shape) form() string {
	switch s {
	case Plain:
		return editForm
	case responses:
		return codex.OperationForm
	case Anthropic:
		return `Give "path" and a "command": "str_replace" with "old_str" and "new_str", "create" with "file_text", ` +
			`or "insert" with "insert_line" and "insert_text".`
	}
	d := s.Dialect()
	return fmt.Sprintf("Give the file's path, the exact text to replace as %q, and its replacement as %q.", d.Old, d.New)
}

func (s Shape) pathKey() string {
	switch s {
	case ClaudeCode, Gemini:
		return "file_path"
	case Opencode:
		return "filePath"
	}
	return "path"
}

const emptyInsertAdvice = `To insert an empty line, send "\n".`

// Insert returns the edit of the text editor's insert command, which puts text
// after the given line. Empty text is refused. For joinLines, see patch.Options.
func Insert(path string, after int, text string, joinLines bool) (edits.Edit, error) {
	if text == "" {
		return nil, &edits.Refusal{Kind: edits.NoChange, Path: path, Message: quote.Path(path) + ": the call inserts no text.\n" + emptyInsertAdvice}
	}
	body := lines.Body{Join: joinLines}
	for line := range strings.Lines(text) {
		body.Add(edits.Add, strings.TrimSuffix(line, "\n"))
	}
	return edits.Update{
		Path: path, Hunks: []edits.Hunk{{Start: after + 1, Lines: body.Lines()}},
		Dialect: &edits.Dialect{Noun: "insertion", New: "insert_text", Create: "the create command"},
	}, nil
}
