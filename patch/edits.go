package patch

import (
	"errors"
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/align"
)

// This file gives meaning to the objects of the edits format. Every key is
// obeyed or refused, except those that are only remarks.

// form shows the model how an edit is written for its tool.
func (t tool) form() string {
	switch t {
	case plain:
		return Edits.form()
	case responses:
		return `Write each operation as JSON: {"type": "update_file", "path": "dir/file", "diff": "@@\n-old line\n+new line\n"}. ` +
			`The other types are "create_file", whose diff has only "+" lines, and "delete_file", with no diff.`
	case anthropic:
		return `Give "path" and a "command": "str_replace" with "old_str" and "new_str", "create" with "file_text", ` +
			`or "insert" with "insert_line" and "insert_text".`
	}
	d := t.jsonDialect()
	return fmt.Sprintf("Give the file's path, the exact text to replace as %q, and its replacement as %q.", d.Old, d.New)
}

// mustWait reports whether item, of o's "edits", depends on keys of o that may
// be yet to come: its path, or the dryRun of the tool that has one.
func (o *object) mustWait(item *object) bool {
	return len(o.waiting) > 0 || !item.has(pathKey) && !o.has(pathKey) || item.tool() == mcp && !o.has(dryRunKey)
}

func (p *parser) checkWaiting(o *object) error {
	if p.count+len(o.waiting) > p.options.MaxEdits {
		return p.tooManyEdits()
	}
	return nil
}

// checkListKeys judges the keys beside "edits", as far as they have been read.
func (p *parser) checkListKeys(o *object) error {
	p.file = o.path()
	c := call{object: o, p: p}
	c.only(pathKey, editsKey)
	if o.has(pathKey) {
		c.text(pathKey, "path")
	}
	return c.err
}

// emitObject yields the edits of o, which is an item of parent's "edits" or
// has no parent.
func (p *parser) emitObject(o, parent *object) error {
	if o.has(editsKey) {
		return p.emitList(o)
	}
	edit, err := p.objectEdit(o, parent)
	if err != nil {
		return err
	}
	return p.emit(edit)
}

// objectEdit returns the one edit that o stands for.
func (p *parser) objectEdit(o, parent *object) (edits.Edit, error) {
	c := call{object: o, p: p}
	switch {
	case o.has(pathKey):
		p.file = o.path()
	case parent != nil && parent.has(pathKey):
		p.file = parent.path()
	default:
		p.file = p.options.Path
	}
	if o.operation != nil {
		if c.only(typeKey, operationKey); o.has(typeKey) && c.text(typeKey, "type") != "apply_patch_call" {
			c.fail(o.get(typeKey), `has an "operation" in an object whose "type" is not "apply_patch_call"`)
		}
		if c.err != nil {
			return nil, c.err
		}
		return p.objectEdit(o.operation, parent)
	}
	edit := c.edit()
	if o.has(pathKey) || p.file == "" {
		c.text(pathKey, o.tool().pathKey())
	}
	return edit, c.err
}

func (t tool) pathKey() string {
	switch t {
	case claudeCode, gemini:
		return "file_path"
	case opencode:
		return "filePath"
	}
	return "path"
}

// emitList yields what is left of o's "edits", once all of o has been read.
func (p *parser) emitList(o *object) error {
	if err := p.checkListKeys(o); err != nil {
		return err
	}
	if f := o.get(editsKey); f.kind != listValue {
		if err := p.encodedList(o, f); err != nil {
			return err
		}
	}
	for _, item := range o.waiting {
		if err := p.emitObject(item, o); err != nil {
			return err
		}
	}
	return nil
}

// encodedList reads an "edits" that the model encoded once too often, as a string.
func (p *parser) encodedList(o *object, f field) error {
	f.text = strings.TrimSpace(f.text)
	if f.kind != stringValue || !strings.HasPrefix(f.text, "[") || p.within.key != "" {
		return p.syntax(line{number: f.line}, `has a value for "edits" that is not a list`, o.tool().form())
	}
	return p.embedded(f, func() error {
		r := jsonReader{lexer: lexer{in: p.in}, p: p, first: line{number: 1}, sure: true}
		err := r.list(o)
		if err == nil && p.in.text != "" {
			err = expected("nothing more")
		}
		if broken, ok := errors.AsType[*jsonError](err); ok {
			return r.refuse(broken, Edits)
		}
		return err
	})
}

// edit picks the kind of edit by the command, or else by the keys.
func (c *call) edit() edits.Edit {
	if c.has(typeKey) {
		return c.operate()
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
		return c.replace()
	case "insert":
		return c.insert()
	case "create":
		c.only(pathKey, commandKey, contentKey)
		return edits.Create{Path: c.p.file, Text: c.text(contentKey, "file_text"), Dialect: c.createDialect()}
	}
	c.fail(c.get(commandKey), "has the command "+quoted(command)+", which is not an edit")
	return nil
}

// createDialect tells the tool of a bare path and content by its key for the path.
func (c *call) createDialect() *edits.Dialect {
	t := c.tool()
	for _, other := range [...]tool{claudeCode, opencode} {
		if t == plain && c.get(pathKey).key == other.pathKey() {
			t = other
		}
	}
	return c.p.dialect(wording{Edits, t})
}

func (c *call) replace() edits.Edit {
	c.only(pathKey, commandKey, oldKey, newKey, allKey, countKey, lineKey)
	d := c.p.dialect(wording{Edits, c.tool()})
	edit := edits.Replace{
		Path: c.p.file, Old: c.text(oldKey, d.Old), New: c.text(newKey, d.New),
		Count: c.number(countKey, 1), Line: c.number(lineKey, 0), All: c.flag(allKey), Dialect: d,
	}
	if edit.All && (edit.Count != 0 || edit.Line != 0) {
		c.fail(c.get(allKey), "sets "+quoted(c.get(allKey).key)+" beside a count or a line: give only one of them")
	}
	return edit
}

func (c *call) insert() edits.Edit {
	// Earlier versions of the tool call the text new_str.
	textKey := insertTextKey
	if !c.has(textKey) && c.has(newKey) {
		textKey = newKey
	}
	c.only(pathKey, commandKey, insertLineKey, textKey)
	c.required(insertLineKey, "insert_line")
	hunk := edits.Hunk{Start: c.number(insertLineKey, 0) + 1}
	for _, text := range align.SplitLines(c.text(textKey, "insert_text")) {
		hunk.Lines = append(hunk.Lines, edits.Line{Op: edits.Add, Text: text})
	}
	if c.err == nil && hunk.Lines == nil {
		c.err = c.p.refusal(edits.NoChange, line{number: c.line}, "inserts no text", `To insert an empty line, send "\n".`)
	}
	return edits.Update{Path: c.p.file, Hunks: []edits.Hunk{hunk}, Dialect: c.p.dialect(wording{Edits, anthropicInsert})}
}

// operate returns the edit of an operation of the Responses API.
func (c *call) operate() edits.Edit {
	p := c.p
	dialect := p.dialect(wording{Codex, responses})
	c.dropEmpty(moveKey)
	switch name := c.text(typeKey, "type"); name {
	case "delete_file":
		c.dropEmpty(diffKey)
		c.only(pathKey, typeKey)
		return edits.Delete{Path: p.file, Dialect: dialect}
	case "create_file":
		c.only(pathKey, typeKey, diffKey)
		edit := edits.Create{Path: p.file, Dialect: dialect}
		c.readDiff(func() (err error) {
			edit.Text, err = p.addedText()
			return err
		})
		return edit
	case "update_file":
		c.only(pathKey, typeKey, diffKey, moveKey)
		edit := edits.Update{Path: p.file, Dialect: dialect}
		if c.has(moveKey) {
			edit.MoveTo = c.text(moveKey, "move_to")
		}
		if c.has(diffKey) || edit.MoveTo == "" {
			c.readDiff(func() (err error) {
				edit.Hunks, err = p.chunks()
				return err
			})
		}
		switch {
		case len(edit.Hunks) > 0:
		case edit.MoveTo != "":
			return edits.Rename{From: edit.Path, To: edit.MoveTo, Dialect: dialect}
		default:
			c.fail(c.get(diffKey), `has a "diff" with no hunks`)
		}
		return edit
	default:
		c.fail(c.get(typeKey), "has the unknown type "+quoted(name))
		return nil
	}
}

// readDiff runs read on an operation's diff, which is the body of a section
// of an envelope, and must consume it all.
func (c *call) readDiff(read func() error) {
	p := c.p
	first, _, _ := strings.Cut(c.text(diffKey, "diff"), "\n")
	if c.err != nil {
		return
	}
	c.err = p.embedded(c.get(diffKey), func() error {
		p.in.crlf = strings.HasSuffix(first, "\r")
		if err := read(); err != nil {
			return err
		}
		l := p.in.skipBlank()
		if l.trimmed() == endPatch {
			p.in.skip(l.size)
			l = p.in.skipBlank()
		}
		if !l.eof() {
			return p.badPrefix(l, " A diff has no file header, and a new file has only added lines.")
		}
		return nil
	})
}
