// Package jsonread reads JSON from the middle of a reply, and words its faults
// for a model. The tokens are those of jsontext, which refuses broken characters
// where encoding/json would put U+FFFD in the user's file.
package jsonread

import (
	"errors"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A Fault is a place where text is not JSON.
type Fault struct {
	Problem string // completes "line 6 of your input ..."
	Cut     bool   // the text ended first
	Offset  int64
}

func (f *Fault) Error() string { return f.Problem }

// ValueExpected is the problem of text that starts no JSON value.
const ValueExpected = "is not valid JSON: a value should come here"

// problems gives our words for jsontext's errors, which have no types to tell
// them apart. The first phrase that an error holds counts.
var problems = [...]struct{ phrase, problem string }{
	{`'\n' in string`, lineBreakInString},
	{`'\r' in string`, lineBreakInString},
	{"surrogate pair", "has half of a surrogate pair in a JSON string; write the character itself"},
	{"escape sequence", `has an invalid escape in a JSON string; write a backslash as \\`},
	{"invalid UTF-8", "has a JSON string that is not UTF-8"},
	{"in string", `has a raw tab or control character in a JSON string; write it as \t or \u00XX`},
	{"expecting ':'", `is not valid JSON: ":" should come here`},
	{"expecting ',' or '}'", `is not valid JSON: "," or "}" should come here`},
	{"expecting ',' or ']'", `is not valid JSON: "," or "]" should come here`},
	{"',' at start of value", "is not valid JSON: it has a comma too many"},
	{"after top-level value", "has more text after the end of its JSON"},
	{"duplicate object member", "gives a key twice"},
	{"must be a string", keyExpected},
	{"max depth", tooDeep},
}

const (
	lineBreakInString = `ends inside a JSON string; in a string, write a line break as \n and a quote as \"`
	keyExpected       = "is not valid JSON: a key in double quotes should come here"
	tooDeep           = "has JSON that is nested too deeply"
)

// Explain words an error by which jsontext says that its input is not JSON. It
// returns nil for any other error.
func Explain(err error) *Fault {
	fault := &Fault{Problem: ValueExpected}
	syntax, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	if isSyntax {
		fault.Offset = syntax.ByteOffset
	}
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		fault.Problem, fault.Cut = "is cut off", true
		return fault
	case !isSyntax:
		return nil
	}
	text := syntax.Err.Error()
	for _, known := range problems {
		if strings.Contains(text, known.phrase) {
			fault.Problem = known.problem
			break
		}
	}
	return fault
}

// Whole returns the value of a JSON number that is whole and under 2^31 in
// size. It takes 3.0, as JSON Schema does.
func Whole(number string) (n int, ok bool) {
	value, err := strconv.ParseFloat(number, 64)
	if err != nil || value != math.Trunc(value) || math.Abs(value) >= math.MaxInt32 {
		return 0, false
	}
	return int(value), true
}
