package tool

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
)

// Decoding into a struct would not do here. It ignores the case of keys, takes
// the last of a repeated one, and turns broken characters into U+FFFD, and each
// of those would write something that the model did not say.

// members are the values of an object's keys, without those that are null.
type members map[string]json.RawMessage

// text returns a string, or "" if there is none.
func (m members) text(key string) (s string) {
	_ = json.Unmarshal(m[key], &s) // the schema has vouched for it
	return s
}

// decode returns the members of arguments that fit s, or a refusal.
func (s *schema) decode(arguments []byte) (members, error) {
	var value json.RawMessage
	var m members
	kind, problem := edits.Syntax, ""
	broken, _ := errors.AsType[*json.SyntaxError](json.Unmarshal(arguments, &value))
	switch {
	case len(bytes.TrimSpace(arguments)) == 0:
		problem = "The arguments are missing."
	case broken != nil && stopsEarly(arguments):
		kind, problem = edits.Truncated, "The arguments are cut off. If they were too long, send fewer changes at a time."
	case broken != nil:
		near := arguments[max(broken.Offset-40, 0):broken.Offset]
		problem = fmt.Sprintf("The arguments are not valid JSON: %v, at the end of:\n    %s", broken, quote.Visible(string(near)))
	case !utf8.Valid(arguments) || hasLoneSurrogate(arguments):
		problem = "The arguments hold a broken character: a byte that is not UTF-8, or half of a \\u pair. Write the character itself."
	case value[0] != '{':
		problem = "The arguments are not a JSON object."
	default:
		if m, problem = s.checkObject(value, ""); problem == "" {
			return m, nil
		}
	}
	return nil, refusal(kind, "", problem+"\nThis tool takes "+s.outline())
}

// checkObject returns the members of a valid JSON object, or its first problem.
// The prefix leads from the arguments to its keys.
func (s *schema) checkObject(value json.RawMessage, prefix string) (members, string) {
	m := members{}
	var seen []string
	d := json.NewDecoder(bytes.NewReader(value))
	_, _ = d.Token() // the brace; no read of valid JSON fails
	for d.More() {
		var member json.RawMessage
		token, _ := d.Token()
		_ = d.Decode(&member)
		key, _ := token.(string)
		name := prefix + quote.Line(key, 80)
		i := slices.IndexFunc(s.properties, func(p *schema) bool { return p.key == key })
		switch {
		case i < 0:
			return nil, `The key "` + name + `" is not one of this tool's.`
		case slices.Contains(seen, key):
			return nil, `The key "` + name + `" is given twice.`
		case string(member) != "null":
			if problem := s.properties[i].check(member, name); problem != "" {
				return nil, problem
			}
			m[key] = member
		}
		seen = append(seen, key)
	}
	for _, p := range s.properties {
		if m[p.key] == nil && !p.optional {
			return nil, `"` + prefix + p.key + `" is missing or null.`
		}
	}
	return m, ""
}

// check returns the first problem of a valid JSON value, or "".
func (s *schema) check(value json.RawMessage, name string) (problem string) {
	var word string
	var items []json.RawMessage
	switch {
	case s.kind == objectType && value[0] == '{':
		_, problem = s.checkObject(value, name+".")
	case s.kind == arrayType && value[0] == '[' && json.Unmarshal(value, &items) == nil:
		for i := 0; i < len(items) && problem == ""; i++ {
			problem = s.items.check(items[i], fmt.Sprintf("%s[%d]", name, i))
		}
	case s.kind == integerType && isInteger(value):
	case s.kind == stringType && value[0] == '"' && s.enum == nil:
	case s.kind == stringType && json.Unmarshal(value, &word) == nil && slices.Contains(s.enum, word):
	default:
		problem = fmt.Sprintf(`"%s" must be %s, not %s`, name, s.wanted(), quote.Line(string(value), 80))
	}
	return problem
}

func (s *schema) wanted() string {
	switch {
	case s.enum != nil:
		return "one of " + strings.Join(s.enum, ", ")
	case s.kind == stringType:
		return "a string"
	}
	return "an " + string(s.kind)
}

// isInteger takes 3.0, as JSON Schema does.
func isInteger(value json.RawMessage) bool {
	n, err := strconv.ParseFloat(string(value), 64)
	return err == nil && n == math.Trunc(n)
}

// stopsEarly reports whether text is valid JSON as far as it goes.
func stopsEarly(text []byte) bool {
	err := json.NewDecoder(bytes.NewReader(text)).Decode(new(json.RawMessage))
	_, broken := errors.AsType[*json.SyntaxError](err)
	return err != nil && !broken
}

// hasLoneSurrogate reports whether valid JSON has a \u escape that is no character.
func hasLoneSurrogate(text []byte) bool {
	// unit returns the value of the \u escape that text starts with, or 0.
	unit := func() rune {
		if !bytes.HasPrefix(text, []byte(`\u`)) {
			return 0
		}
		n, _ := strconv.ParseUint(string(text[2:6]), 16, 16)
		return rune(n)
	}
	for {
		i := bytes.IndexByte(text, '\\')
		if i < 0 {
			return false
		}
		text = text[i:]
		if first := unit(); utf16.IsSurrogate(first) {
			if text = text[6:]; utf16.DecodeRune(first, unit()) == utf8.RuneError {
				return true
			}
		}
		text = text[2:]
	}
}
