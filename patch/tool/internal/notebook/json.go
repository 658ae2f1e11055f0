package notebook

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A node is the text of a JSON value, and where in the file it starts. The zero
// node stands for a value that is not there.
type node struct {
	text  string
	start int
}

func (n node) end() int { return n.start + len(n.text) }

// children returns the items of an array, or the keys and values of an object in turn.
func (n node) children(kind jsontext.Kind) ([]node, error) {
	// Outputs hold whatever a program printed, and Jupyter opens them all the same.
	d := jsontext.NewDecoder(strings.NewReader(n.text), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	open, err := d.ReadToken()
	if err != nil {
		return nil, err
	}
	if open.Kind() != kind {
		return nil, errors.New("is not a JSON object")
	}
	var children []node
	for d.PeekKind() != '}' && d.PeekKind() != ']' {
		value, err := d.ReadValue()
		if err != nil {
			return nil, err
		}
		end := int(d.InputOffset())
		start := end - len(value)
		children = append(children, node{n.text[start:end], n.start + start})
	}
	if _, err := d.ReadToken(); err != nil {
		return nil, err
	}
	if _, err := d.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, errors.New("has more text after its last brace")
	}
	return children, nil
}

func (n node) array() ([]node, error) { return n.children('[') }

// An object is the members of a JSON object, in order.
type object []member

type member struct {
	name       string
	key, value node
}

func (n node) object() (object, error) {
	children, err := n.children('{')
	if err != nil {
		return nil, err
	}
	var o object
	seen := map[string]bool{}
	for pair := range slices.Chunk(children, 2) {
		name, _ := pair[0].string()
		if seen[name] {
			return nil, fmt.Errorf("has the key %.40q twice", name)
		}
		seen[name] = true
		o = append(o, member{name, pair[0], pair[1]})
	}
	return o, nil
}

func (o object) index(name string) int {
	return slices.IndexFunc(o, func(m member) bool { return m.name == name })
}

func (o object) get(name string) node {
	if i := o.index(name); i >= 0 {
		return o[i].value
	}
	return node{}
}

// text returns a member that is a string or a list of strings, or else "".
func (o object) text(name string) string {
	s, _ := o.get(name).multiline()
	return s
}

func (n node) string() (string, bool) {
	if !strings.HasPrefix(n.text, `"`) {
		return "", false
	}
	// The string is well formed. What is no character in it becomes U+FFFD.
	s, _ := jsontext.AppendUnquote(nil, n.text)
	return string(s), true
}

// multiline returns a text that is stored as one string or as a list of its lines.
func (n node) multiline() (string, bool) {
	if s, ok := n.string(); ok {
		return s, true
	}
	lines, err := n.array()
	if err != nil {
		return "", false
	}
	var b strings.Builder
	for _, line := range lines {
		s, ok := line.string()
		if !ok {
			return "", false
		}
		b.WriteString(s)
	}
	return b.String(), true
}

// quoted returns s as a JSON string. Like Jupyter, it escapes only what it must.
func quoted(s string) string {
	b, _ := jsontext.AppendQuote(nil, s) // What is no character becomes U+FFFD.
	return string(b)
}
