package jsonedit

import "strings"

// A role is what a key means. Tools have different names for the same few.
type role int

const (
	unknownKey role = iota
	remarkKey       // says nothing about the edit
	statusKey       // of a call, which says whether it is whole
	pathKey
	oldKey
	newKey
	allKey
	countKey
	lineKey
	contentKey
	commandKey
	typeKey
	insertLineKey
	insertTextKey
	diffKey
	moveKey
	dryRunKey
	editsKey
	operationKey
	envelopeKey  // its value is a whole envelope
	smartPathKey // the path beside the envelope of SmartPatch
	seqKey
	oldStartKey
	oldLinesKey
	newLinesKey
	baseKey
)

// A meaning is the role of a key, and the shape that it gives away, if any.
type meaning struct {
	role  role
	shape Shape
}

// meanings has every key that is known.
var meanings = map[string]meaning{
	"path": {pathKey, Plain}, "file_path": {pathKey, Plain}, "filePath": {pathKey, Plain},

	"old_text": {oldKey, Plain}, "new_text": {newKey, Plain},
	"old_string": {oldKey, ClaudeCode}, "new_string": {newKey, ClaudeCode},
	"old_str": {oldKey, Anthropic}, "new_str": {newKey, Anthropic},
	"oldText": {oldKey, MCP}, "newText": {newKey, MCP},
	"oldString": {oldKey, Opencode}, "newString": {newKey, Opencode},

	"replace_all": {allKey, Plain}, "replaceAll": {allKey, Plain}, "allow_multiple": {allKey, Gemini},
	"count": {countKey, Plain}, "expected_replacements": {countKey, Gemini},
	"line":  {lineKey, Plain},
	"edits": {editsKey, Plain}, "dryRun": {dryRunKey, Plain}, "dry_run": {dryRunKey, Plain},

	"content": {contentKey, Plain}, "file_text": {contentKey, Anthropic}, "command": {commandKey, Anthropic},
	"insert_line": {insertLineKey, Anthropic}, "insert_text": {insertTextKey, Anthropic},

	"type": {typeKey, responses}, "diff": {diffKey, responses}, "move_to": {moveKey, responses},
	"operation": {operationKey, responses}, "status": {statusKey, Plain},

	"input": {envelopeKey, Plain}, "patchText": {envelopeKey, Plain}, "relativePath": {smartPathKey, Plain},

	"seq": {seqKey, Plain}, "oldStart": {oldStartKey, Plain}, "baseSha": {baseKey, Plain},
	"oldLines": {oldLinesKey, Plain}, "newLines": {newLinesKey, Plain},

	"instruction": {remarkKey, Gemini}, "description": remark, "explanation": remark, "reason": remark,
	"reasoning": remark, "rationale": remark, "thought": remark, "comment": remark, "note": remark, "notes": remark,
	"summary": remark, "title": remark, "id": remark, "call_id": remark, "created_by": remark, "caller": remark,
}

var remark = meaning{remarkKey, Plain}

// ofFrame reports whether only a frame has a key with this role.
func (r role) ofFrame() bool { return r >= oldStartKey }

// ofEdit reports whether only a JSON edit has a key with this role.
func (r role) ofEdit() bool {
	return r == oldKey || r == newKey || r == insertLineKey || r == insertTextKey
}

// isOperation reports whether name is a type or a command that only an edit has.
func isOperation(name string) bool {
	switch name {
	case "create_file", "update_file", "delete_file", "apply_patch_call", "str_replace", "undo_edit":
		return true
	}
	return false
}

// isAction reports whether word says what to do with a file.
func isAction(word string) bool {
	switch strings.TrimSuffix(word, "_file") {
	case "append", "create", "delete", "edit", "move", "remove", "rename", "update", "write":
		return true
	}
	return false
}

// suggestsEdit reports whether key could hold a text of an edit, in a shape
// that we know or in one that a model made up.
func suggestsEdit(key string) bool {
	if len(key) >= len("old") && (strings.EqualFold(key[:3], "old") || strings.EqualFold(key[:3], "new")) {
		switch strings.ToLower(strings.TrimLeft(key[3:], "_-")) {
		case "", "text", "str", "string", "content", "code", "lines":
			return true
		}
	}
	switch key {
	case "content", "file_text", "diff", "patch", "search", "replace", "replacement":
		return true
	}
	return false
}
