package jsonedit

import (
	"strings"

	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch/internal/codex"
	"github.com/patchkit/patchkit/patch/internal/jsonread"
	"github.com/patchkit/patchkit/patch/internal/lines"
)

// This file reads the members of an object, and keeps those that an edit may have.

const (
	// maxProseToken bounds a token that no edit can need, so that prose is not held.
	maxProseToken = 128 << 10
	// maxNoted is how much of a string that is not kept is looked at.
	maxNoted = 2 * lines.MaxQuote
)

// limitTokens bounds the tokens to come, unless they are in o and that is an edit.
func (v *value) limitTokens(o *object) {
	v.json.MaxToken = maxProseToken
	if v.sure || o != nil && (o.frame || o.editLike) {
		v.json.MaxToken = 0
	}
}

// readObject reads an object into o. The items of its "edits" are yielded on the way.
func (v *value) readObject(o *object) error {
	o.line = v.json.NextLine()
	return v.json.Each(func() error {
		v.limitTokens(o)
		key, err := v.json.Key()
		if err != nil {
			return err
		}
		f := field{key: quote.Clip(key, lines.MaxQuote), role: o.noteKey(key), line: v.in.Number()}
		if f.role.ofFrame() && o == v.top && !o.editLike && !v.sure {
			o.frame, v.json.OneLine = true, f.line == v.first.Number
		}
		if f.role != unknownKey {
			v.json.MaxToken = 0
		}
		if err := v.readField(o, &f); err != nil {
			return err
		}
		o.add(f)
		return nil
	})
}

// readField reads the value of o's field f.
func (v *value) readField(o *object, f *field) error {
	c, err := v.json.Peek()
	if err != nil {
		return err
	}
	f.kind = otherValue
	switch {
	case f.role == unknownKey || f.role == remarkKey:
		f.kind, err = v.skip(o)
	case c == '"':
		f.kind = stringValue
		f.text, err = v.json.Text()
		holdsList := f.role == editsKey && strings.HasPrefix(strings.TrimSpace(f.text), "[")
		holdsEnvelope := f.role == envelopeKey && strings.Contains(f.text, codex.BeginPatch)
		o.editLike = o.editLike || holdsList || holdsEnvelope
	case c == '{' && (f.role == pathKey || f.role == seqKey) && v.json.NextLine() > f.line:
		// This is a frame that broke off, and the next.
		err = v.json.FaultAtNext(jsonread.ValueExpected)
	case c == '{' && f.role == operationKey:
		o.operation = &object{}
		err = v.readObject(o.operation)
		o.editLike = o.editLike || o.operation.isEdit()
	case c == '{' && f.role == editsKey && !o.frame:
		err = v.readOnlyItem(o, f)
	case c == '[' && f.role == editsKey && !o.frame:
		f.kind = listValue
		err = v.readItems(o)
	case c == '[' && f.role.ofFrame():
		err = v.readLines(o, f)
	case c == '[' || c == '{':
		_, err = v.skip(o)
	case c == 'n':
		f.kind, err = v.skip(o)
	default:
		f.kind = literalValue
		f.text, err = v.json.Text()
	}
	if f.role == envelopeKey && !o.editLike {
		f.role = unknownKey // "input" is a common word
	}
	return err
}

// readItems reads the list of o's "edits".
func (v *value) readItems(o *object) error {
	if err := v.confirm(); err != nil {
		return err
	}
	if err := v.checkListKeys(o); err != nil {
		return err
	}
	return v.readList(o)
}

// readOnlyItem reads an "edits" that is one edit in place of a list.
func (v *value) readOnlyItem(o *object, f *field) error {
	item := &object{}
	err := v.readObject(item)
	if item.isEdit() {
		f.kind, o.editLike, o.waiting = listValue, true, append(o.waiting, item)
	}
	return err
}

// readLines reads a list into f, if it holds only strings.
func (v *value) readLines(o *object, f *field) error {
	f.kind = linesValue
	all := &v.frames.text
	all.Reset()
	err := v.json.Each(func() error {
		c, err := v.json.Peek()
		if err != nil {
			return err
		}
		if c != '"' {
			f.kind = otherValue
			_, err = v.skip(o)
			return err
		}
		text, err := v.json.Text()
		if f.kind == linesValue && strings.Contains(text, "\n") {
			f.kind = brokenLines
		}
		all.Add("", text)
		return err
	})
	f.text = all.String()
	return err
}

// skip consumes a value without keeping it, but tells o of any edit inside:
// one in a wrapper that we do not know must be refused, not passed over.
func (v *value) skip(o *object) (valueKind, error) {
	c, err := v.json.Peek()
	switch {
	case err != nil:
		return otherValue, err
	case c == '[':
		return otherValue, v.json.Each(func() error {
			_, err := v.skip(o)
			return err
		})
	case c == '{':
		return otherValue, v.skipObject(o)
	}
	raw, err := v.json.Raw()
	switch fault := asFault(err); {
	case c == 'n':
		return absent, err
	case c == '"' && err == nil:
		o.noteSkipped(string(raw[:min(len(raw), maxNoted)]))
	case c == '"' && fault != nil && fault.Problem == jsonread.TooLong:
		o.noteSkipped(strings.TrimLeft(v.in.Window()[:maxNoted], jsonSpace+",:"))
	}
	return otherValue, err
}

func (v *value) skipObject(o *object) error {
	var hasPath, suggestive bool
	return v.json.Each(func() error {
		key, err := v.json.Key()
		if err != nil {
			return err
		}
		c, err := v.json.Peek()
		if err != nil {
			return err
		}
		if c == '"' { // and not, say, a schema's description of the key
			r := meanings[key].role
			hasPath, suggestive = hasPath || r == pathKey, suggestive || suggestsEdit(key)
			o.editLike = o.editLike || r.ofEdit() || r == baseKey || hasPath && suggestive
		}
		_, err = v.skip(o)
		return err
	})
}
