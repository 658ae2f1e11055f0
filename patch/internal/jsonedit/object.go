package jsonedit

import (
	"slices"
	"strings"

	"github.com/patchkit/patchkit/patch/internal/codex"
	"github.com/patchkit/patchkit/patch/internal/jsonread"
)

// A valueKind is the type of a JSON value, as far as edits care.
type valueKind int

const (
	absent valueKind = iota // or null
	stringValue
	literalValue // a number, true or false
	linesValue   // a list of strings
	brokenLines  // a list of strings of which one has a line feed
	listValue    // the list of "edits"
	otherValue
)

// A field is a key of an object, with its value.
type field struct {
	key  string
	role role
	kind valueKind
	line int
	// text is the value. For a list of strings, each has a line feed after it.
	text string
}

// integer returns the field's value, if it is a whole number of sane size.
func (f field) integer() (int, bool) {
	n, ok := jsonread.Whole(f.text)
	return n, ok && f.kind == literalValue
}

// An object is what matters of a JSON object that may be an edit or a frame.
// Its size does not grow with the keys and values that no edit has.
type object struct {
	line       int
	fields     []field // one for each role met, null or not
	unknown    *field  // the first key that no tool has, unless null
	repeated   *field  // the first key whose role was already taken
	unfinished *field  // a status which says that the call is not whole
	// byTexts is the shape whose names the old and new text have, if hasTexts,
	// and byOthers the one that other keys point to.
	byTexts, byOthers Shape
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

func (o *object) index(r role) int {
	for i := range o.fields {
		if o.fields[i].role == r {
			return i
		}
	}
	return -1
}

func (o *object) get(r role) field {
	if i := o.index(r); i >= 0 {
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

// shape returns the shape that the object's keys have.
func (o *object) shape() Shape {
	if !o.hasTexts || o.byTexts == ClaudeCode && o.byOthers == Gemini {
		return o.byOthers
	}
	return o.byTexts
}

// mustWait reports whether item, of o's "edits", depends on keys of o that may
// be yet to come: its path, or the dryRun of the tool that has one.
func (o *object) mustWait(item *object) bool {
	lacksPath := !item.has(pathKey) && !o.has(pathKey)
	mayBeDryRun := item.shape() == MCP && !o.has(dryRunKey)
	return len(o.waiting) > 0 || lacksPath || mayBeDryRun
}

// noteKey takes in a key, before its value is read.
func (o *object) noteKey(key string) role {
	m := meanings[key]
	switch {
	case m.role == oldKey || m.role == newKey:
		o.byTexts, o.hasTexts = m.shape, true
	case o.byOthers == Plain:
		o.byOthers = m.shape
	}
	o.editLike = o.editLike || m.role.ofEdit()
	o.suggestive = o.suggestive || suggestsEdit(key)
	switch m.role {
	case contentKey, diffKey, moveKey:
		o.acts = true
	case smartPathKey:
		o.namesFile = true
	case unknownKey:
		o.noteMadeUpKey(key)
	}
	return m.role
}

// noteMadeUpKey takes in a key that no tool has.
func (o *object) noteMadeUpKey(key string) {
	switch key {
	case "file", "filename", "fileName", "file_name", "filepath", "target_file":
		o.namesFile = true
	case "after", "before", "code", "contents", "find", "new_path", "text":
		o.acts = true
	default:
		o.acts = o.acts || suggestsEdit(key) || isAction(key)
	}
}

// noteSkipped takes in a string that is not kept, as it was written from its first
// quote on. It may be an edit that was encoded as a string.
func (o *object) noteSkipped(raw string) {
	text := strings.TrimPrefix(raw, `"`)
	const begin = codex.BeginPatch + `\n`
	o.acts = o.acts || isAction(strings.TrimSuffix(text, `"`))
	holdsEnvelope := strings.HasPrefix(text, begin) || strings.Contains(text, `\n`+begin)
	o.editLike = o.editLike || holdsEnvelope || strings.HasPrefix(text, "{") && hasLooseOldText(text)
}

// add takes in a field that has been read.
func (o *object) add(f field) {
	switch i := o.index(f.role); {
	case f.role == remarkKey:
	case f.role == statusKey:
		if f.text == "in_progress" || f.text == "incomplete" {
			o.unfinished = new(f)
		}
	case f.role == unknownKey:
		if o.unknown == nil && f.kind != absent {
			o.unknown = new(f)
		}
	case i < 0:
		if o.fields == nil {
			o.fields = make([]field, 0, 4)
		}
		o.fields = append(o.fields, f)
	case o.fields[i].key == f.key || o.fields[i].kind != absent && f.kind != absent:
		if o.repeated == nil {
			o.repeated = new(f)
		}
	case f.kind != absent:
		o.fields[i] = f
	}
	if f.role == typeKey || f.role == commandKey || f.role == operationKey {
		o.editLike, o.acts = o.editLike || isOperation(f.text), o.acts || isAction(f.text)
		o.suggestive = o.suggestive || f.role == commandKey && (f.text == "create" || f.text == "insert")
	}
}
