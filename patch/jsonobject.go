package patch

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// A role is what a key means. Tools have different names for the same few.
type role int

const (
	unknownKey role = iota
	remarkKey       // says nothing about the edit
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
	seqKey
	oldStartKey
	oldLinesKey
	newLinesKey
	baseKey
)

// roleOf returns what key means, and the tool that it gives away, if any.
func roleOf(key string) (role, tool) {
	switch key {
	case "path", "file_path", "filePath":
		return pathKey, plain
	case "old_text":
		return oldKey, plain
	case "new_text":
		return newKey, plain
	case "old_string":
		return oldKey, claudeCode
	case "new_string":
		return newKey, claudeCode
	case "old_str":
		return oldKey, anthropic
	case "new_str":
		return newKey, anthropic
	case "oldText":
		return oldKey, mcp
	case "newText":
		return newKey, mcp
	case "oldString":
		return oldKey, opencode
	case "newString":
		return newKey, opencode
	case "replace_all", "replaceAll":
		return allKey, plain
	case "allow_multiple":
		return allKey, gemini
	case "count":
		return countKey, plain
	case "expected_replacements":
		return countKey, gemini
	case "line":
		return lineKey, plain
	case "content":
		return contentKey, plain
	case "file_text":
		return contentKey, anthropic
	case "command":
		return commandKey, anthropic
	case "insert_line":
		return insertLineKey, anthropic
	case "insert_text":
		return insertTextKey, anthropic
	case "type":
		return typeKey, responses
	case "diff":
		return diffKey, responses
	case "move_to":
		return moveKey, responses
	case "operation":
		return operationKey, responses
	case "dryRun", "dry_run":
		return dryRunKey, plain
	case "edits":
		return editsKey, plain
	case "seq":
		return seqKey, plain
	case "oldStart":
		return oldStartKey, plain
	case "oldLines":
		return oldLinesKey, plain
	case "newLines":
		return newLinesKey, plain
	case "baseSha":
		return baseKey, plain
	case "instruction":
		return remarkKey, gemini
	case "description", "explanation", "reason", "reasoning", "rationale", "thought", "comment", "note", "notes",
		"summary", "title", "id", "call_id", "status":
		return remarkKey, plain
	}
	return unknownKey, plain
}

// ofFrame reports whether only a frame has a key with this role.
func (r role) ofFrame() bool { return r >= oldStartKey }

// ofEdit reports whether only a JSON edit has a key with this role.
func (r role) ofEdit() bool {
	return r == oldKey || r == newKey || r == insertLineKey || r == insertTextKey
}

// A valueKind is the type of a JSON value, as far as edits care.
type valueKind int

const (
	absent valueKind = iota // or null
	stringValue
	literalValue // a number, true or false
	stringsValue // a list of strings
	listValue    // the list of "edits"
	otherValue
)

// A field is a key of an object, with its value.
type field struct {
	key   string
	role  role
	kind  valueKind
	line  int
	text  string
	lines []string
}

// integer returns the field's value, if it is a whole number of sane size.
func (f field) integer() (int, bool) {
	n, err := strconv.ParseFloat(f.text, 64)
	return int(n), f.kind == literalValue && err == nil && n == math.Trunc(n) && math.Abs(n) < math.MaxInt32
}

// An object is what matters of a JSON object that may be an edit or a frame.
// Its size does not grow with the keys and values that no edit has.
type object struct {
	line     int
	fields   []field // one for each role met, null or not
	unknown  field   // the first key that no tool has, unless null
	repeated field   // the first key whose role was already taken
	// byTexts is the tool whose names the old and new text have, if hasTexts,
	// and byOthers the one that other keys point to.
	byTexts, byOthers tool
	hasTexts          bool
	// editLike is set by a key or value, at any depth, that only an edit has.
	editLike bool
	frame    bool
	// suggestive is set by a key that makes an edit of an object with a path.
	suggestive bool
	// namesFile and acts are set by keys or values that no tool has, but that a
	// model may make up for a file, and for what to do with it.
	namesFile, acts bool

	operation *object   // the value of "operation"
	waiting   []*object // items of "edits" that cannot be yielded yet
}

func (o *object) get(r role) field {
	if i := slices.IndexFunc(o.fields, func(f field) bool { return f.role == r }); i >= 0 {
		return o.fields[i]
	}
	return field{role: r, line: o.line}
}

func (o *object) has(r role) bool { return o.get(r).kind != absent }

// dropEmpty takes an empty string for r as null: under a schema that requires
// every key, models send either.
func (o *object) dropEmpty(r role) {
	o.fields = slices.DeleteFunc(o.fields, func(f field) bool { return f.role == r && f.kind == stringValue && f.text == "" })
}

// path returns the object's path, or "" if it has none that is a string.
func (o *object) path() string {
	if f := o.get(pathKey); f.kind == stringValue {
		return f.text
	}
	return ""
}

// isEdit reports whether the object was meant as an edit, well-formed or not.
func (o *object) isEdit() bool { return o.editLike || o.suggestive && o.has(pathKey) }

// tool returns the tool whose arguments the object is.
func (o *object) tool() tool {
	if !o.hasTexts || o.byTexts == claudeCode && o.byOthers == gemini {
		return o.byOthers
	}
	return o.byTexts
}

// noteKey takes in a key, before its value is read.
func (o *object) noteKey(key string) role {
	r, t := roleOf(key)
	switch {
	case r == oldKey || r == newKey:
		o.byTexts, o.hasTexts = t, true
	case o.byOthers == plain:
		o.byOthers = t
	}
	o.editLike = o.editLike || r.ofEdit()
	o.suggestive = o.suggestive || suggestsEdit(key)
	if r == unknownKey || r == moveKey {
		o.namesFile = o.namesFile || isAmong(key, "file filename fileName file_name filepath relativePath target_file")
		o.acts = o.acts || suggestsEdit(key) || isAction(key) || isAmong(key, "after before code contents find move_to new_path text")
	}
	o.acts = o.acts || r == contentKey || r == diffKey
	return r
}

// noteText takes in the start of a string that is not kept, which may be an edit
// that was encoded as one.
func (o *object) noteText(text string) {
	o.acts = o.acts || isAction(text)
	o.editLike = o.editLike || strings.HasPrefix(text, beginPatch+"\n") || strings.Contains(text, "\n"+beginPatch+"\n") ||
		strings.HasPrefix(text, "{") && hasLooseOldText(text)
}

// isAction reports whether word says what to do with a file.
func isAction(word string) bool {
	return len(word) < 12 && isAmong(strings.TrimSuffix(word, "_file"), "append create delete edit move remove rename update write")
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

// add takes in a field that has been read.
func (o *object) add(f field) {
	i := slices.IndexFunc(o.fields, func(g field) bool { return g.role == f.role })
	switch {
	case f.role == remarkKey:
	case f.role == unknownKey:
		if o.unknown.kind == absent {
			o.unknown = f
		}
	case i < 0:
		o.fields = append(o.fields, f)
	case o.fields[i].key == f.key || o.fields[i].kind != absent && f.kind != absent:
		if o.repeated.key == "" {
			o.repeated = f
		}
	case f.kind != absent:
		o.fields[i] = f
	}
	if f.role == typeKey || f.role == commandKey || f.role == operationKey {
		o.editLike, o.acts = o.editLike || isOperation(f.text), o.acts || isAction(f.text)
		o.suggestive = o.suggestive || f.role == commandKey && (f.text == "create" || f.text == "insert")
	}
}

func isOperation(name string) bool {
	switch name {
	case "create_file", "update_file", "delete_file", "apply_patch_call", "str_replace", "undo_edit":
		return true
	}
	return false
}
