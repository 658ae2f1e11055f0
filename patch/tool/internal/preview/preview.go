// Package preview reads a tool's arguments while they are still arriving. It gives
// the lines of their diff, and a refusal as soon as one is certain.
//
// It has no rules of its own for what is refused or where an edit goes. It closes
// the arguments so far, with a placeholder for text that has not come, and has the
// tool rehearse them. What it does know is which refusals the rest cannot lift.
package preview

import (
	"strings"

	"github.com/patchkit/patchkit/edits"
)

// A Tool is what a preview needs of one.
type Tool struct {
	// Name is the tool's original name, and Keys those of its schema at any depth.
	Name string
	Keys map[string]bool
	// Rehearse resolves whole arguments as a call would, and changes nothing.
	Rehearse func(arguments []byte) (*edits.Plan, error)
	// MaxBytes is the limit on arguments, if positive.
	MaxBytes     int64
	AcceptsFixes bool
}

// A Reader reads the arguments of one call.
type Reader struct{ call *call }

// A call is the state of a [Reader].
type call struct {
	tool      Tool
	layout    layout
	lexer     lexer
	rehearser rehearser
	output    output

	key  string // the last one read
	edit edit
	// earlier is the plan of the edits before this one, if earlierIsKnown.
	earlier        *edits.Plan
	earlierIsKnown bool
	deleted        map[string]bool // the files whose deletion was shown
}

// An edit is the object being read: the arguments, or an item of their list.
type edit struct {
	values values
	value  strings.Builder // the string being read

	reader  bodyReader // nil until the body starts
	bodyKey string
	inBody  bool
	// bodyStart and bodyEnd are the offsets after the body's two quotes.
	bodyStart, bodyEnd int
	hasLateValue       bool // one came after the body
}

// A bodyReader turns an edit's body into diff lines.
type bodyReader interface {
	line(token)
	end(token)
	// reread is called at the edit's end if values came after the body, which may
	// have changed its meaning.
	reread(b *body, whole string, editEnd int)
}

// New returns a Reader for a call of the tool.
func New(tool Tool) Reader {
	l := layoutOf(tool.Name)
	return Reader{&call{
		tool: tool, layout: l,
		lexer:          lexer{takesPlainText: l.takesPlainText},
		rehearser:      rehearser{tool: tool, unsettled: l.unsettled},
		edit:           edit{values: newValues()},
		earlierIsKnown: true, deleted: map[string]bool{},
	}}
}

// Refusal returns nil until the call is certain to be refused.
func (r Reader) Refusal() *edits.Error { return r.call.rehearser.refusal }

// Add takes the next piece of the arguments, and returns the lines that it completes.
func (r Reader) Add(piece string) []Line {
	c := r.call
	room := c.tool.MaxBytes - int64(len(c.lexer.input))
	hasLimit := c.tool.MaxBytes > 0
	if r.Refusal() != nil || hasLimit && room < 0 {
		return nil
	}
	tooLarge := hasLimit && int64(len(piece)) > room
	if tooLarge {
		piece = piece[:room+1]
	}
	c.lexer.input = append(c.lexer.input, piece...)
	for r.Refusal() == nil {
		t, ok := c.lexer.next()
		if !ok {
			break
		}
		c.take(t)
	}
	if tooLarge && r.Refusal() == nil {
		c.rehearser.judge(ofKind(edits.TooLarge), c.lexer.input)
	}
	lines := c.output.lines
	c.output.lines = nil
	return lines
}

func (c *call) take(t token) {
	switch t.kind {
	case malformed:
		c.rehearser.judge(ofKind(edits.Syntax), c.lexer.input[:t.end])
	case key:
		c.takeKey(t)
	default:
		if c.isInEdit(t) {
			c.takeValue(t)
		}
	}
}

// isInEdit reports whether a token is an edit's own, and not in or around it.
func (c *call) isInEdit(t token) bool {
	const inItem = 3 // the arguments, their list, and the item
	if c.layout.list != "" {
		return t.depth == inItem
	}
	return t.depth <= 1
}

// takeKey refuses a key that the tool lacks or that is given twice, as every tool does.
func (c *call) takeKey(t token) {
	c.key = t.text
	repeated := c.isInEdit(t) && c.edit.values.given[c.key]
	if (repeated || !c.tool.Keys[c.key]) && c.rehearser.due(t.end) {
		c.rehearser.judge(ofKind(edits.Syntax), c.lexer.input[:t.end], []byte(":null"), c.lexer.brackets())
	}
	if c.isInEdit(t) {
		c.edit.values.given[c.key] = true
	}
}

func (c *call) takeValue(t token) {
	e := &c.edit
	switch t.kind {
	case objectStart:
		c.edit = edit{values: newValues()}
	case objectEnd:
		c.endEdit(t)
	case literal:
		if t.text != "null" {
			e.set(c.key, t.text)
		}
	case stringStart:
		c.startString(t)
	case stringLine:
		e.value.WriteString(t.text)
		if e.inBody {
			e.reader.line(t)
		}
	case stringEnd:
		e.value.WriteString(t.text)
		e.set(c.key, e.value.String())
		if e.inBody {
			e.reader.end(t)
			e.inBody, e.bodyEnd = false, t.end
		}
	}
}

func (e *edit) set(key, value string) {
	e.values.text[key] = value
	if e.reader != nil && !e.inBody {
		e.hasLateValue = true
	}
}

func (c *call) startString(t token) {
	e := &c.edit
	e.value.Reset()
	b := c.layout.body(c.key, e.values)
	if b == nil || e.reader != nil {
		return
	}
	e.bodyKey, e.bodyStart, e.inBody = c.key, t.end, true
	switch b.form {
	case hunks, newFile, envelope:
		e.reader = c.readDiff(b)
	default:
		e.reader = c.readText(b)
	}
}

func (c *call) endEdit(t token) {
	e := &c.edit
	if b := c.layout.body(e.bodyKey, e.values); e.hasLateValue && b != nil {
		e.reader.reread(b, e.values.text[e.bodyKey], t.end)
	}
	arguments := c.lexer.input[:t.end]
	switch {
	case c.layout.list == "":
		// The call is whole, so refusing it is the tool's own job.
		c.rehearser.refusal = nil
		if e.values.text["type"] == "delete_file" {
			plan, _ := c.rehearser.try(arguments)
			c.showDeletions(plan)
		}
	case c.rehearser.refusal != nil:
	case c.rehearser.due(t.end):
		c.earlier = c.rehearser.judge(ofWholeEdits, arguments, c.lexer.brackets())
		c.earlierIsKnown = true
	default:
		c.earlierIsKnown = false
	}
}

// showDeletions shows the lines of the files that a plan deletes, since no
// argument has them.
func (c *call) showDeletions(plan *edits.Plan) {
	for _, change := range plan.Changes() {
		path := change.Before.Path
		if change.After.Exists || c.deleted[path] {
			continue
		}
		c.deleted[path] = true
		c.output.startHunk(path, 1)
		c.output.add(newAligner(site{old: shown(change, change.Before)}).end("")...)
	}
}
