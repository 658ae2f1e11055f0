package schema

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch/internal/jsonread"
)

// MaxInteger is what any larger number is read as. It is past every line and
// count, and small enough to add to.
const MaxInteger = 1 << 30

// A Value is JSON that fits its schema. The zero Value is null, or a key that was left out.
type Value struct {
	schema *Schema
	text   string
	number int     // 1 for true
	parts  []Value // an array's items, or an object's members in the schema's order
}

func (v Value) member(key string) Value {
	for _, part := range v.parts {
		if part.schema != nil && part.schema.key == key {
			return part
		}
	}
	return Value{}
}

// Has reports whether an object has the key, with a value other than null.
func (v Value) Has(key string) bool { return v.member(key).schema != nil }

// Keys returns the keys that an object has, in the schema's order.
func (v Value) Keys() (keys []string) {
	for _, part := range v.parts {
		if part.schema != nil {
			keys = append(keys, part.schema.key)
		}
	}
	return keys
}

// Text returns an object's string, or "" if it has none by that key.
func (v Value) Text(key string) string { return v.member(key).text }

// Int returns an object's integer, or zero.
func (v Value) Int(key string) int { return v.member(key).number }

// Bool returns an object's boolean, or false.
func (v Value) Bool(key string) bool { return v.member(key).number != 0 }

// List returns the items of an object's array.
func (v Value) List(key string) []Value { return v.member(key).parts }

// Ints returns the items of an object's array of integers.
func (v Value) Ints(key string) (numbers []int) {
	for _, item := range v.List(key) {
		numbers = append(numbers, item.number)
	}
	return numbers
}

// A misfit is valid JSON that the schema does not allow. Its text is for the model.
type misfit string

func (m misfit) Error() string { return string(m) }

// Decode reads a tool's arguments, in one pass. The error is an [*edits.Refusal].
// A key that is unknown, repeated or in another case is refused, and so is a broken
// character, since each would write something that the model did not say.
func (s *Schema) Decode(arguments []byte) (Value, error) {
	d := decoder{Decoder: jsontext.NewDecoder(bytes.NewBuffer(arguments)), input: arguments}
	v, err := d.arguments(s)
	if err == nil {
		return v, nil
	}
	kind, problem := explain(err, arguments)
	return Value{}, &edits.Refusal{Kind: kind, Message: problem + "\nThis tool takes " + s.outline()}
}

type decoder struct {
	*jsontext.Decoder
	input []byte
}

func (d decoder) arguments(s *Schema) (Value, error) {
	if len(bytes.TrimSpace(d.input)) == 0 {
		return Value{}, misfit("The arguments are missing.")
	}
	if d.PeekKind() != '{' {
		if err := d.SkipValue(); err != nil {
			return Value{}, err
		}
		return Value{}, misfit("The arguments are not a JSON object.")
	}
	v, err := d.value(s)
	if err != nil {
		return Value{}, err
	}
	if rest := bytes.Trim(d.input[d.InputOffset():], " \t\r\n"); len(rest) > 0 {
		return Value{}, misfit("The arguments are not valid JSON: there is more after their end:\n    " + excerpt(rest))
	}
	return v, nil
}

func excerpt(json []byte) string { return quote.Line(string(json[:min(len(json), 200)]), 80) }

func (d decoder) value(s *Schema) (Value, error) {
	switch next := d.PeekKind(); {
	case s.kind == objectKind && next == '{':
		return d.object(s)
	case s.kind == arrayKind && next == '[':
		return d.array(s)
	case s.kind == stringKind && s.enum == nil && next == '"':
		token, err := d.ReadToken()
		if err != nil {
			return Value{}, err
		}
		return Value{schema: s, text: token.String()}, nil
	}
	raw, err := d.ReadValue()
	if err != nil {
		return Value{}, err
	}
	v, ok := s.literal(raw)
	if !ok {
		return Value{}, misfit(fmt.Sprintf(`"%s" must be %s, not %s`, d.name(), s.wanted(), excerpt(raw)))
	}
	return v, nil
}

// literal reads an integer, a boolean or a word of an enum.
func (s *Schema) literal(raw jsontext.Value) (v Value, ok bool) {
	v.schema = s
	switch kind := raw.Kind(); {
	case s.kind == integerKind && kind == '0':
		// JSON Schema takes 3.0 for an integer.
		n, err := strconv.ParseFloat(string(raw), 64)
		v.number = int(max(-MaxInteger, min(n, MaxInteger)))
		return v, err == nil && n == math.Trunc(n)
	case s.kind == booleanKind && kind == 't':
		v.number = 1
		return v, true
	case s.kind == booleanKind && kind == 'f':
		return v, true
	case s.kind == stringKind && kind == '"':
		word, err := jsontext.AppendUnquote(nil, raw)
		v.text = string(word)
		return v, err == nil && slices.Contains(s.enum, v.text)
	}
	return v, false
}

func (d decoder) array(s *Schema) (Value, error) {
	v := Value{schema: s}
	if _, err := d.ReadToken(); err != nil {
		return v, err
	}
	for d.PeekKind() != ']' {
		item, err := d.value(s.items)
		if err != nil {
			return v, err
		}
		v.parts = append(v.parts, item)
	}
	_, err := d.ReadToken()
	return v, err
}

func (d decoder) object(s *Schema) (Value, error) {
	v := Value{schema: s, parts: make([]Value, len(s.properties))}
	if _, err := d.ReadToken(); err != nil {
		return v, err
	}
	for d.PeekKind() != '}' {
		if err := d.member(s, v.parts); err != nil {
			return v, err
		}
	}
	if _, err := d.ReadToken(); err != nil {
		return v, err
	}
	for i, p := range s.properties {
		if v.parts[i].schema == nil && !p.optional {
			return v, misfit(`"` + nameOf(d.StackPointer().AppendToken(p.key)) + `" is missing or null.`)
		}
	}
	return v, nil
}

// member reads one key and its value into its place among members.
func (d decoder) member(s *Schema, members []Value) error {
	token, err := d.ReadToken()
	if err != nil {
		return err
	}
	key := token.String()
	i := slices.IndexFunc(s.properties, func(p *Schema) bool { return p.key == key })
	if i < 0 {
		return misfit(`The key "` + d.name() + `" is not one of this tool's.`)
	}
	if d.PeekKind() == 'n' {
		return d.SkipValue()
	}
	members[i], err = d.value(s.properties[i])
	return err
}

// name returns the place of what was read last.
func (d decoder) name() string { return nameOf(d.StackPointer()) }

// nameOf turns /edits/0/path into edits[0].path.
func nameOf(p jsontext.Pointer) string {
	var name string
	for token := range p.Tokens() {
		_, err := strconv.Atoi(token)
		switch {
		case name == "":
			name = token
		case err == nil:
			name += "[" + token + "]"
		default:
			name += "." + token
		}
	}
	return quote.Line(name, 120)
}

// explain words a fault for the model. If the arguments are also cut off or are
// not JSON, that comes first: it is the likely cause of a misfit.
func explain(err error, arguments []byte) (edits.Kind, string) {
	lenient := jsontext.NewDecoder(bytes.NewBuffer(arguments), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	_, grammar := lenient.ReadValue()
	// Blank arguments are missing, which is not the same as cut off.
	if fault := jsonread.Explain(grammar); fault != nil && !errors.Is(grammar, io.EOF) {
		if fault.Cut {
			return edits.Truncated, "The arguments are cut off. If they were too long, send fewer changes at a time."
		}
		end := min(int(fault.Offset)+1, len(arguments))
		near := quote.Visible(string(arguments[max(end-40, 0):end]))
		return edits.Syntax, fmt.Sprintf("The text of the arguments %s. The place is at the end of:\n    %s", fault.Problem, near)
	}
	broken, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case !ok:
		return edits.Syntax, err.Error()
	case errors.Is(err, jsontext.ErrDuplicateName):
		return edits.Syntax, `The key "` + nameOf(broken.JSONPointer) + `" is given twice.`
	}
	// Only the two options set the lenient reading apart from the strict one.
	return edits.Syntax, `The arguments hold a broken character: a byte that is not UTF-8, or half of a \u pair. Write the character itself.`
}
