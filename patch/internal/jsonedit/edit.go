package jsonedit

import (
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/internal/codex"
	"github.com/patchkit/patchkit/patch/internal/jsonread"
	"github.com/patchkit/patchkit/patch/internal/lines"
)

// This file gives meaning to the objects of the edits format. Every key is
// obeyed or refused, except those that are only remarks.

// emitObject yields the edits of o, which is an item of parent's "edits" or
// has no parent.
func (v *value) emitObject(o, parent *object) error {
	switch {
	case o.has(editsKey):
		return v.emitList(o)
	case o.has(envelopeKey):
		return v.emitEnvelope(o)
	}
	edit, err := v.editOf(o, parent)
	if err != nil {
		return v.Fault(err)
	}
	return v.Emit(edit)
}

// checkListKeys judges the keys beside "edits", as far as they have been read.
func (v *value) checkListKeys(o *object) error {
	v.in.File = o.path()
	c := checker{object: o, v: v}
	c.only(pathKey, editsKey)
	c.optionalText(pathKey)
	return c.err
}

// emitList yields what is left of o's "edits", once all of o has been read.
func (v *value) emitList(o *object) error {
	if err := v.checkListKeys(o); err != nil {
		return err
	}
	if f := o.get(editsKey); f.kind != listValue {
		if err := v.readEncodedList(o, f); err != nil {
			return err
		}
	}
	for _, item := range o.waiting {
		if err := v.emitObject(item, o); err != nil {
			return err
		}
	}
	return nil
}

// readEncodedList reads an "edits" that the model encoded once too often, as a string.
func (v *value) readEncodedList(o *object, f field) error {
	text := strings.TrimSpace(f.text)
	if f.kind != stringValue || !strings.HasPrefix(text, "[") || v.in.InJSON() {
		return v.in.Syntax(lines.Line{Number: f.line}, `has a value for "edits" that is not a list`, o.shape().form())
	}
	inner := value{grammar: v.grammar, in: lines.FromJSON(f.key, text, v.in.File), json: new(jsonread.Decoder), first: lines.Line{Number: 1}, sure: true}
	inner.json.Start(inner.in)
	err := inner.readList(o)
	if err == nil && inner.in.Window() != "" {
		err = inner.in.Syntax(inner.in.Head(), "has more text after the end of its JSON", editForm)
	}
	if fault := asFault(err); fault != nil {
		err = inner.refuse(fault, Edits)
	}
	return atField(f, err)
}

// emitEnvelope yields the edits of the arguments of apply_patch or SmartPatch.
func (v *value) emitEnvelope(o *object) error {
	c := checker{object: o, v: v}
	c.only(envelopeKey, smartPathKey)
	f, format, path := o.get(envelopeKey), codex.Format, v.Path
	text := c.text(envelopeKey, f.key)
	if o.has(smartPathKey) {
		format, path = codex.SmartPatch, c.text(smartPathKey, "relativePath")
	}
	if c.err != nil {
		return c.err
	}
	return atField(f, v.Within(lines.FromJSON(f.key, text, ""), format, path))
}

// atField points a refusal of the text in f at the line of f in the reply.
func atField(f field, err error) error {
	if refusal := lines.AsRefusal(err); refusal != nil && refusal.Kind != edits.TooLarge {
		refusal.Line = f.line
	}
	return err
}

// editOf returns the one edit that o stands for.
func (v *value) editOf(o, parent *object) (edits.Edit, error) {
	c := checker{object: o, v: v}
	switch {
	case o.has(pathKey):
		v.in.File = o.path()
	case parent != nil && parent.has(pathKey):
		v.in.File = parent.path()
	default:
		v.in.File = v.Path
	}
	if o.operation != nil {
		c.only(typeKey, operationKey)
		if o.has(typeKey) && c.text(typeKey, "type") != "apply_patch_call" {
			c.fail(o.get(typeKey), `has an "operation" in an object whose "type" is not "apply_patch_call"`)
		}
		if c.err != nil {
			return nil, c.err
		}
		return v.editOf(o.operation, parent)
	}
	edit := c.edit(v.in.File)
	if o.has(pathKey) || v.in.File == "" {
		c.text(pathKey, o.shape().pathKey())
	}
	return edit, c.err
}

// edit picks the kind of edit by the command, or else by the keys.
func (c *checker) edit(path string) edits.Edit {
	if c.has(typeKey) {
		return c.operate(path)
	}
	command := "str_replace"
	switch {
	case c.has(commandKey):
		command = c.text(commandKey, "command")
	case c.has(oldKey):
	case c.has(insertLineKey):
		command = "insert"
	case c.has(contentKey):
		command = "create"
	}
	switch command {
	case "str_replace":
		return c.replace(path)
	case "insert":
		return c.insert(path)
	case "create":
		return c.create(path)
	}
	c.fail(c.get(commandKey), "has the command "+lines.Quoted(command)+", which is not an edit")
	return nil
}

func (c *checker) create(path string) edits.Edit {
	c.only(pathKey, commandKey, contentKey)
	// A bare path and content show their tool only by the key of the path.
	shape := c.shape()
	for _, other := range [...]Shape{ClaudeCode, Opencode} {
		if shape == Plain && c.get(pathKey).key == other.pathKey() {
			shape = other
		}
	}
	return edits.Create{Path: path, Text: c.text(contentKey, "file_text"), Dialect: c.v.dialect(shape)}
}

func (c *checker) replace(path string) edits.Edit {
	c.only(pathKey, commandKey, oldKey, newKey, allKey, countKey, lineKey)
	d := c.v.dialect(c.shape())
	edit := edits.Replace{
		Path: path, Old: c.text(oldKey, d.Old), New: c.text(newKey, d.New),
		Count: c.number(countKey, 1), Line: c.number(lineKey, 0), All: c.flag(allKey), Dialect: d,
	}
	if edit.All && (edit.Count != 0 || edit.Line != 0) {
		c.fail(c.get(allKey), "sets "+lines.Quoted(c.get(allKey).key)+" beside a count or a line: give only one of them")
	}
	return edit
}

func (c *checker) insert(path string) edits.Edit {
	// Earlier versions of the tool call the text new_str.
	textKey := insertTextKey
	if !c.has(textKey) && c.has(newKey) {
		textKey = newKey
	}
	c.only(pathKey, commandKey, insertLineKey, textKey)
	c.required(insertLineKey, "insert_line")
	edit, err := Insert(path, c.number(insertLineKey, 0), c.text(textKey, "insert_text"), c.v.JoinLines)
	if c.err == nil && err != nil {
		c.err = c.v.in.Refuse(edits.NoChange, lines.Line{Number: c.line}, "inserts no text", emptyInsertAdvice)
	}
	return edit
}

// operate returns the edit of an operation of the Responses API.
func (c *checker) operate(path string) edits.Edit {
	var edit edits.Edit
	var err error
	c.dropEmpty(moveKey)
	switch name := c.text(typeKey, "type"); name {
	case "delete_file":
		c.dropEmpty(diffKey)
		c.only(pathKey, typeKey)
		edit = codex.DeleteFile(path)
	case "create_file":
		c.only(pathKey, typeKey, diffKey)
		edit, err = codex.CreateFile(path, c.text(diffKey, "diff"))
	case "update_file":
		c.only(pathKey, typeKey, diffKey, moveKey)
		if !c.has(moveKey) {
			c.required(diffKey, "diff")
		}
		edit, err = codex.UpdateFile(path, c.optionalText(moveKey), c.optionalText(diffKey), c.v.JoinLines)
	default:
		c.fail(c.get(typeKey), "has the unknown type "+lines.Quoted(name))
	}
	if c.err == nil {
		c.err = atField(c.get(diffKey), err)
	}
	return edit
}
