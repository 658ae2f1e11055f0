package jsonedit

import (
	"github.com/patchkit/patchkit/patch/internal/jsonread"
	"github.com/patchkit/patchkit/patch/internal/lines"
	"github.com/patchkit/patchkit/patch/internal/reply"
)

// This file decides whether a JSON value is meant as edits.

// A value is an outermost JSON value, as it is being read.
type value struct {
	*grammar
	in    *lines.Reader // the reply, or a string in it that holds JSON
	json  *jsonread.Decoder
	first lines.Line // where the value starts
	top   *object    // the outermost object being read
	// sure is set once the value is known to be meant as edits.
	sure bool
}

// read reads the value and yields its edits. If nothing is before it on its line,
// leads is set.
func (v *value) read(leads bool) error {
	in := v.in
	var err error
	if in.Window()[0] == '[' {
		err = v.readList(nil)
		if refusal := lines.AsRefusal(err); refusal != nil && v.Format == Frames && v.top != nil && v.top.frame {
			in.SkipLine(in.Head())
			return v.refuseFrame(refusal)
		}
	} else {
		start := in.Offset()
		v.top = &object{frame: leads && v.expectsFrame()}
		v.json.OneLine = v.top.frame
		err = v.readObject(v.top)
		if v.top.frame {
			return v.finishFrame(start, err)
		}
		if err == nil {
			err = v.finishObject(v.top)
		}
	}
	if fault := asFault(err); fault != nil {
		return v.brokeOff(fault, leads)
	}
	if err != nil {
		return err
	}
	return v.checkAfter()
}

// checkAfter judges what follows a value that is whole.
func (v *value) checkAfter() error {
	in := v.in
	if v.top == nil {
		v.emptyList = v.emptyList || in.Head().Trimmed() == ""
		return nil
	}
	if !v.sure || !in.Has(0, ",") {
		return nil
	}
	switch c, more := in.At(in.Span(1, jsonSpace)); {
	case !more:
		return v.refuse(&jsonread.Fault{Cut: true}, Edits)
	case c == '"':
		return in.Syntax(in.Head(), "has a key after the bracket that ends the edit", v.top.shape().form())
	}
	return nil
}

// brokeOff refuses malformed JSON if it was meant as an edit, or may have been.
func (v *value) brokeOff(fault *jsonread.Fault, leads bool) error {
	in := v.in
	if v.top != nil {
		in.File = v.top.path()
	}
	switch {
	case v.sure || v.top != nil && v.top.isEdit():
		if err := v.confirm(); err != nil {
			return err
		}
		return v.refuse(fault, Edits)
	case fault.Cut && (v.Allows(Edits) || v.Allows(Frames)):
		return v.refuse(fault, v.Format)
	case !leads || holdsCode(v.Prose.Fence) && in.File == "":
		return nil
	case in.File != "":
		if err := v.doubtEdit(func() error { return v.refuse(fault, Edits) }); err != nil {
			return err
		}
	}
	return v.doubtFrame(func() error {
		if v.json.At(fault).Number > v.first.Number {
			return in.Syntax(v.first, jsonread.LineEnded, frameForm)
		}
		return v.refuse(fault, Frames)
	})
}

// refuse words the place where the JSON broke off.
func (v *value) refuse(fault *jsonread.Fault, format *reply.Format) error {
	if fault.Cut {
		return v.in.Truncated(v.first, "JSON", "Send it whole, with its closing brackets.")
	}
	advice := format.Form
	if format == Edits && v.top != nil {
		advice = v.top.shape().form()
	}
	return v.in.Syntax(v.json.At(fault), fault.Problem, advice)
}

// confirm records that the value is meant as edits.
func (v *value) confirm() error {
	v.sure = true
	return v.Claim(Edits, v.first)
}

// finishObject yields the edits of an object that is in no list.
func (v *value) finishObject(o *object) error {
	if !v.sure && !o.isEdit() {
		return v.doubtObject(o)
	}
	if err := v.confirm(); err != nil {
		return err
	}
	return v.emitObject(o, nil)
}

// doubtObject doubts an object that is no edit, if it names a file.
func (v *value) doubtObject(o *object) error {
	asEdit := func() error {
		_, err := v.editOf(o, nil)
		return err
	}
	switch {
	case o.has(pathKey) && o.has(seqKey):
		return v.doubtFrame(func() error {
			_, err := v.frameOf(o)
			return err
		})
	case o.acts && (o.namesFile || o.has(pathKey)):
		return v.doubtEdit(asEdit)
	case o.has(pathKey):
		return v.Doubt(reply.Scope{Format: Edits, Alone: true}, asEdit)
	}
	return nil
}

// readList reads a list of edits: the outermost value, or the "edits" of parent.
// If one item is an edit, all must be.
func (v *value) readList(parent *object) error {
	notEdit := 0 // the line of the first item that is no edit
	return v.json.Each(func() error {
		v.limitTokens(parent)
		c, err := v.json.Peek()
		if err != nil {
			return err
		}
		o := &object{}
		if parent == nil {
			v.top = o
		}
		if c == '{' {
			err = v.readObject(o)
		} else {
			o.line = v.json.NextLine()
			_, err = v.skip(o)
		}
		isEdit := v.sure || o.isEdit()
		switch {
		case err != nil:
			return err
		case o.frame:
			return v.in.Syntax(lines.Line{Number: o.line}, "has a frame inside a list", frameForm)
		case notEdit == 0 && (c != '{' || !isEdit):
			notEdit = o.line
		}
		switch {
		case isEdit:
			return v.takeItem(o, parent, notEdit)
		case o.acts:
			return v.doubtObject(o)
		}
		return nil
	})
}

// takeItem yields an edit of a list, or makes it wait for the rest of parent.
func (v *value) takeItem(o, parent *object, notEdit int) error {
	if err := v.confirm(); err != nil {
		return err
	}
	if notEdit != 0 {
		v.in.File = ""
		return v.in.Syntax(lines.Line{Number: notEdit}, "has an item that is not an edit, in a list of edits", o.shape().form())
	}
	if parent != nil && parent.mustWait(o) {
		parent.waiting = append(parent.waiting, o)
		return v.CheckRoom(len(parent.waiting))
	}
	return v.emitObject(o, parent)
}
