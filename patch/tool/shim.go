package tool

import (
	"encoding/json"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch"
)

func newnameCheck(edits.Edit) error { return nil }

func plainDialect() *edits.Dialect {
	return &edits.Dialect{Old: "old_text", New: "new_text", Line: "line", Count: "count", Create: "an empty old_text"}
}

func anthropicDialect() *edits.Dialect {
	return &edits.Dialect{Old: "old_str", New: "new_str", Create: "the create command"}
}

func viaParse(m map[string]any) (edits.Edit, error) {
	b, _ := json.Marshal(m)
	list, err := patch.Parse(string(b), &patch.Options{Format: patch.Edits, MaxBytes: -1})
	if err != nil {
		return nil, err
	}
	return list[0], nil
}

func jsoneditInsert(path string, after int, text string) (edits.Edit, error) {
	return viaParse(map[string]any{"command": "insert", "path": path, "insert_line": after, "insert_text": text})
}

func codexCreateFile(path, diff string) (edits.Edit, error) {
	return viaParse(map[string]any{"type": "create_file", "path": path, "diff": diff})
}

func codexUpdateFile(path, moveTo, diff string) (edits.Edit, error) {
	return viaParse(map[string]any{"type": "update_file", "path": path, "diff": diff, "move_to": moveTo})
}

func codexDeleteFile(path string) edits.Edit { return edits.Delete{Path: path} }
