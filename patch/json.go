package patch

import (
	"errors"
	"io"
	"math"
	"strings"

	"github.com/patchkit/patchkit/edits"
)

// Whether JSON in a reply is an edit, a frame or part of the prose shows only
// as it is read. It is never read twice: where JSON that is no edit breaks
// off, the prose goes on from there.

const (
	maxDepth  = 64
	jsonSpace = " \t\r\n"
)

// A jsonReader reads one JSON value of the reply.
type jsonReader struct {
	lexer
	p     *parser
	first line    // where the value starts
	top   *object // the outermost object being read
	depth int
	// sure is set once the value is known to be meant as edits.
	sure bool
}

// opensJSON reports whether the bracket at offset i starts an object with a
// key, or a list of such. First on its line, it may also be empty or cut off.
func (p *parser) opensJSON(i int, leads bool) bool {
	in := p.in
	if in.text[i] == '[' {
		if i = in.span(i+1, jsonSpace); in.has(i, "]") {
			return leads
		}
	}
	if in.has(i, "{") {
		if i = in.span(i+1, jsonSpace); in.has(i, `"`) {
			return true
		}
	}
	_, more := in.at(i)
	return !more && leads
}

// strayKey doubts the quote at offset i if it starts a key of an edit: that is
// what is left of one whose JSON broke early, or that has single quotes.
func (p *parser) strayKey(i int) error {
	in := p.in
	if c, _ := in.at(i + 1); c != 'o' && c != 'n' && c != 'b' {
		return nil
	}
	end := in.span(i+1, "abcdefghijklmnopqrstuvwxyzLST_")
	key := in.text[i+1 : end]
	r, _ := roleOf(key)
	if !r.ofEdit() && !r.ofFrame() || !in.has(end, in.text[i:i+1]+":") {
		return nil
	}
	format := Edits
	if r.ofFrame() {
		format = Frames
	}
	return p.doubt(format, func() error {
		return p.syntax(in.head(), "has the key "+quoted(key)+" outside any valid JSON object", format.form())
	})
}

// json reads the JSON value that the input starts with, and yields its edits.
// leads says that nothing is before it on its line.
func (p *parser) json(leads bool) error {
	in := p.in
	r := jsonReader{lexer: lexer{in: in}, p: p, first: line{number: in.number}}
	start := in.offset
	// A tool's arguments are an edit whatever they hold.
	r.sure = leads && !p.begun && p.options.Format == Edits
	p.passed()
	var err error
	if in.text[0] == '[' {
		if err = r.list(nil); p.format == Frames && r.top != nil && r.top.frame && asRefusal(err) != nil {
			p.in.skipLine(in.head())
			return p.refuseFrame(asRefusal(err))
		}
	} else {
		r.top = &object{frame: leads && p.format == Frames && !p.fence.holdsCode()}
		r.oneLine = r.top.frame
		if err = r.object(r.top); r.top.frame {
			return p.frame(&r, start, err)
		}
		if err == nil {
			err = r.outermost(r.top)
		}
	}
	if broken, ok := errors.AsType[*jsonError](err); ok {
		return r.brokeOff(broken, leads)
	}
	switch {
	case err != nil:
	case r.top == nil:
		p.emptyList = p.emptyList || in.head().trimmed() == ""
	case r.sure && in.has(0, ","):
		if c, more := in.at(in.span(1, jsonSpace)); !more {
			return r.refuse(&jsonError{cut: true}, Edits)
		} else if c == '"' {
			return p.syntax(in.head(), "has a key after the bracket that ends the edit", r.top.tool().form())
		}
	}
	return err
}

// brokeOff refuses malformed JSON if it was meant as an edit, or may have been.
func (r *jsonReader) brokeOff(broken *jsonError, leads bool) error {
	p, in := r.p, r.in
	if r.top != nil {
		p.file = r.top.path()
	}
	switch {
	case r.sure || r.top != nil && r.top.isEdit():
		if err := p.claim(Edits, r.first); err != nil {
			return err
		}
		return r.refuse(broken, Edits)
	case broken.cut && (p.format == "" || p.format == Edits || p.format == Frames):
		return r.refuse(broken, p.format)
	case !leads || p.fence.holdsCode() && p.file == "":
		return nil
	case p.file != "":
		if err := p.doubt(Edits, func() error { return r.refuse(broken, Edits) }); err != nil {
			return err
		}
	}
	return p.doubt(Frames, func() error {
		if in.number > r.first.number {
			return p.syntax(r.first, unfinishedFrame, Frames.form())
		}
		return r.refuse(broken, Frames)
	})
}

// refuse words the place where the JSON broke off.
func (r *jsonReader) refuse(broken *jsonError, format Format) error {
	if broken.cut {
		return r.p.truncated(r.first, "JSON", "Send it whole, with its closing brackets.")
	}
	advice := format.form()
	if format == Edits && r.top != nil {
		advice = r.top.tool().form()
	}
	return r.p.syntax(r.in.lineAt(0, r.in.number, 2*maxQuote), broken.problem, advice)
}

// confirm records that the value is meant as edits.
func (r *jsonReader) confirm() error {
	r.sure = true
	return r.p.claim(Edits, r.first)
}

// outermost yields the edits of an object that is in no list.
func (r *jsonReader) outermost(o *object) error {
	p := r.p
	if !r.sure && !o.isEdit() {
		return p.doubtObject(o)
	}
	if err := r.confirm(); err != nil {
		return err
	}
	return p.emitObject(o, nil)
}

// doubtObject doubts an object that is no edit, if it names a file.
func (p *parser) doubtObject(o *object) error {
	var format Format
	switch {
	case o.has(pathKey) && o.has(seqKey):
		return p.doubt(Frames, func() error {
			_, err := p.checkFrame(o)
			return err
		})
	case o.acts && (o.namesFile || o.has(pathKey)):
		format = Edits
	case !o.has(pathKey):
		return nil
	}
	return p.doubt(format, func() error {
		_, err := p.objectEdit(o, nil)
		return err
	})
}

// list reads a list of edits: the outermost value, or the "edits" of parent.
// If one item is an edit, all must be.
func (r *jsonReader) list(parent *object) error {
	p := r.p
	odd := 0 // the line of the first item that is no edit
	return r.each(']', func() error {
		c, err := r.next()
		if err != nil {
			return err
		}
		o := &object{line: r.in.number}
		if parent == nil {
			r.top = o
		}
		if c == '{' {
			err = r.object(o)
		} else {
			_, err = r.skip(o)
		}
		switch {
		case err != nil:
			return err
		case o.frame:
			return p.syntax(line{number: o.line}, "has a frame inside a list", Frames.form())
		case odd == 0 && (c != '{' || !r.sure && !o.isEdit()):
			odd = o.line
		}
		if !r.sure && !o.isEdit() {
			if o.acts {
				return p.doubtObject(o)
			}
			return nil
		}
		if err := r.confirm(); err != nil {
			return err
		}
		if odd != 0 {
			p.file = ""
			return p.syntax(line{number: odd}, "has an item that is not an edit, in a list of edits", o.tool().form())
		}
		if parent != nil && parent.mustWait(o) {
			parent.waiting = append(parent.waiting, o)
			return p.checkWaiting(parent)
		}
		return p.emitObject(o, parent)
	})
}

// object reads an object into o. The items of its "edits" are yielded on the way.
func (r *jsonReader) object(o *object) error {
	o.line = r.in.number
	return r.nested('}', func() error {
		key, err := r.key()
		if err != nil {
			return err
		}
		f := field{key: key, role: o.noteKey(key), line: r.in.number}
		if f.role.ofFrame() && o == r.top && !o.editLike && !r.sure {
			o.frame, r.oneLine = true, r.in.number == r.first.number
		}
		if err := r.value(o, &f); err != nil {
			return err
		}
		o.add(f)
		return nil
	})
}

func (r *jsonReader) nested(closer byte, item func() error) error {
	if r.depth == maxDepth {
		return &jsonError{problem: "has JSON that is nested too deeply"}
	}
	r.depth++
	err := r.each(closer, item)
	r.depth--
	return err
}

// value reads the value of o's field f.
func (r *jsonReader) value(o *object, f *field) error {
	c, err := r.next()
	if err != nil {
		return err
	}
	f.kind = otherValue
	switch {
	case f.role == unknownKey || f.role == remarkKey:
		f.kind, err = r.skip(o)
	case c == '"':
		f.kind = stringValue
		f.text, err = r.text(math.MaxInt)
		o.editLike = o.editLike || f.role == editsKey && strings.HasPrefix(strings.TrimSpace(f.text), "[")
	case c == '{' && r.in.number > f.line && (f.role == pathKey || f.role == seqKey):
		err = expected("a value") // a frame that broke off, and the next
	case c == '{' && f.role == operationKey:
		o.operation = &object{}
		err = r.object(o.operation)
		o.editLike = o.editLike || o.operation.isEdit()
	case c == '[' && f.role == editsKey && !o.frame:
		f.kind = listValue
		if err = r.confirm(); err == nil {
			err = r.p.checkListKeys(o)
		}
		if err == nil {
			err = r.list(o)
		}
	case c == '[' && f.role.ofFrame():
		err = r.strings(o, f)
	case c == '[' || c == '{':
		_, err = r.skip(o)
	default:
		f.kind = literalValue
		if f.text, err = r.literal(); f.text == "null" {
			f.kind = absent
		}
	}
	return err
}

// strings reads a list into f.lines, if it holds only strings.
func (r *jsonReader) strings(o *object, f *field) error {
	f.kind = stringsValue
	return r.each(']', func() error {
		if c, err := r.next(); err != nil || c != '"' {
			f.kind = otherValue
			if err == nil {
				_, err = r.skip(o)
			}
			return err
		}
		text, err := r.text(math.MaxInt)
		f.lines = append(f.lines, text)
		return err
	})
}

// skip consumes a value without keeping it, but tells o of any edit inside:
// one in a wrapper that we do not know must be refused, not passed over.
func (r *jsonReader) skip(o *object) (valueKind, error) {
	c, err := r.next()
	var text string
	switch {
	case err != nil:
	case c == '"':
		text, err = r.text(2 * maxQuote)
		o.noteText(text)
	case c == '[':
		err = r.nested(']', func() error {
			_, err := r.skip(o)
			return err
		})
	case c == '{':
		var hasPath, suggestive bool
		err = r.nested('}', func() error {
			key, err := r.key()
			if err != nil {
				return err
			}
			role, _ := roleOf(key)
			c, _ := r.next()
			if c == '"' { // and not, say, a schema's description of the key
				hasPath, suggestive = hasPath || role == pathKey, suggestive || suggestsEdit(key)
				o.editLike = o.editLike || role.ofEdit() || role == baseKey || hasPath && suggestive
			}
			_, err = r.skip(o)
			return err
		})
	default:
		if text, err = r.literal(); text == "null" {
			return absent, err
		}
	}
	return otherValue, err
}

// embedded runs read on the string in f as an input of its own, and points a
// refusal at the place in the reply.
func (p *parser) embedded(f field, read func() error) error {
	outer := p.in
	p.in = &input{number: 1, text: f.text, err: io.EOF}
	p.within = f
	err := read()
	p.in, p.within = outer, field{}
	if refusal := asRefusal(err); refusal != nil && refusal.Kind != edits.TooLarge {
		refusal.Line = f.line
	}
	return err
}
