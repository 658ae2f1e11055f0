// Package schema describes a tool's arguments, and decodes them. The published
// JSON Schema and the decoder come from one description, so they cannot drift apart.
package schema

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A Schema is the small part of JSON Schema that strict function calling needs.
type Schema struct {
	key, description string // key is the name of a property
	kind             kind
	optional         bool
	enum             []string
	items            *Schema
	properties       []*Schema
}

type kind string

const (
	stringKind  kind = "string"
	integerKind kind = "integer"
	booleanKind kind = "boolean"
	arrayKind   kind = "array"
	objectKind  kind = "object"
)

// Object describes an object that has these properties and no others.
func Object(properties ...*Schema) *Schema {
	return &Schema{kind: objectKind, properties: properties}
}

// String describes a string, which must be one of enum if that is given.
func String(key, description string, enum ...string) *Schema {
	return &Schema{key: key, description: description, kind: stringKind, enum: enum}
}

// Integer describes a whole number.
func Integer(key, description string) *Schema {
	return &Schema{key: key, description: description, kind: integerKind}
}

// Boolean describes true or false.
func Boolean(key, description string) *Schema {
	return &Schema{key: key, description: description, kind: booleanKind}
}

// Array describes a list of items.
func Array(key, description string, items *Schema) *Schema {
	return &Schema{key: key, description: description, kind: arrayKind, items: items}
}

// Optional lets a property be null or left out, and returns it.
func Optional(s *Schema) *Schema {
	s.optional = true
	return s
}

// Strict returns the schema as strict function calling wants it: every key is
// required, an optional one may be null, and no other is allowed.
func (s *Schema) Strict() []byte { return s.appendJSON(nil, true) }

// Plain returns the schema with one type for each value, only the keys that are
// not optional required, and nothing said of other keys.
func (s *Schema) Plain() []byte { return s.appendJSON(nil, false) }

func (s *Schema) keys(optionalToo bool) []string {
	keys := []string{}
	for _, p := range s.properties {
		if optionalToo || !p.optional {
			keys = append(keys, p.key)
		}
	}
	return keys
}

func (s *Schema) appendJSON(b []byte, strict bool) []byte {
	nullable := strict && s.optional
	b = append(b, `{"type":`...)
	if nullable {
		b = appendStrings(b, []string{string(s.kind), "null"})
	} else {
		b = appendString(b, string(s.kind))
	}
	if s.description != "" {
		b = appendString(append(b, `,"description":`...), s.description)
	}
	if s.enum != nil {
		b = appendStrings(append(b, `,"enum":`...), s.enum)
		if nullable {
			// An enum limits the value whatever the type allows.
			b = append(b[:len(b)-1], ",null]"...)
		}
	}
	if s.items != nil {
		b = s.items.appendJSON(append(b, `,"items":`...), strict)
	}
	if s.kind == objectKind {
		b = s.appendProperties(b, strict)
	}
	return append(b, '}')
}

// appendProperties keeps them in order, as a map would not: a model writes them
// in the schema's order, and should write the old text before the new.
func (s *Schema) appendProperties(b []byte, strict bool) []byte {
	b = append(b, `,"properties":{`...)
	for i, p := range s.properties {
		if i > 0 {
			b = append(b, ',')
		}
		b = append(appendString(b, p.key), ':')
		b = p.appendJSON(b, strict)
	}
	b = appendStrings(append(b, `},"required":`...), s.keys(strict))
	if strict {
		b = append(b, `,"additionalProperties":false`...)
	}
	return b
}

func appendString(b []byte, s string) []byte {
	b, _ = jsontext.AppendQuote(b, s) // The only fault is invalid UTF-8, which is replaced.
	return b
}

func appendStrings(b []byte, list []string) []byte {
	b = append(b, '[')
	for i, s := range list {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendString(b, s)
	}
	return append(b, ']')
}

// outline shows a model the shape of a value in one line.
func (s *Schema) outline() string {
	shape := string(s.kind)
	switch {
	case s.enum != nil:
		shape = `"` + strings.Join(s.enum, `" or "`) + `"`
	case s.kind == arrayKind:
		shape = "[" + s.items.outline() + ", ...]"
	case s.kind == objectKind:
		var parts []string
		for _, p := range s.properties {
			parts = append(parts, `"`+p.key+`": `+p.outline())
		}
		shape = "{" + strings.Join(parts, ", ") + "}"
	}
	if s.optional {
		return shape + " or null"
	}
	return shape
}

// wanted completes "it must be ...".
func (s *Schema) wanted() string {
	switch {
	case s.enum != nil:
		return "one of " + strings.Join(s.enum, ", ")
	case s.kind == stringKind:
		return "a string"
	case s.kind == booleanKind:
		return "true or false"
	}
	return "an " + string(s.kind)
}
