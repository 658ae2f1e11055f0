package tool

import (
	"encoding/json"
	"strings"
)

// A schema is the little of JSON Schema that every vendor's strict mode takes.
// Both the published schema and the check of arguments come from it, so the two
// cannot drift apart.
type schema struct {
	// key is the name of a property.
	key, description string
	kind             jsonType
	optional         bool
	enum             []string
	items            *schema
	properties       []*schema
}

type jsonType string

const (
	stringType  jsonType = "string"
	integerType jsonType = "integer"
	arrayType   jsonType = "array"
	objectType  jsonType = "object"
)

func object(properties ...*schema) *schema { return &schema{kind: objectType, properties: properties} }

func text(key, description string, enum ...string) *schema {
	return &schema{key: key, description: description, kind: stringType, enum: enum}
}

func integer(key, description string) *schema {
	return &schema{key: key, description: description, kind: integerType}
}

func array(key, description string, items *schema) *schema {
	return &schema{key: key, description: description, kind: arrayType, items: items}
}

func optional(s *schema) *schema {
	s.optional = true
	return s
}

// appendJSON keeps the properties in order, as a map would not: a model writes
// them in the schema's order, and should write the old text before the new.
func (s *schema) appendJSON(b []byte) []byte {
	if b = append(b, `{"type":`...); s.optional {
		b = appendValue(b, []string{string(s.kind), "null"})
	} else {
		b = appendValue(b, string(s.kind))
	}
	if s.description != "" {
		b = appendValue(append(b, `,"description":`...), s.description)
	}
	if s.enum != nil {
		b = appendValue(append(b, `,"enum":`...), s.enum)
	}
	if s.items != nil {
		b = s.items.appendJSON(append(b, `,"items":`...))
	}
	if s.kind == objectType {
		keys := make([]string, len(s.properties))
		separator := `,"properties":{`
		for i, p := range s.properties {
			b = p.appendJSON(append(appendValue(append(b, separator...), p.key), ':'))
			keys[i], separator = p.key, ","
		}
		b = append(appendValue(append(b, `},"required":`...), keys), `,"additionalProperties":false`...)
	}
	return append(b, '}')
}

func appendValue[T string | []string](b []byte, v T) []byte {
	encoded, _ := json.Marshal(v) // strings always encode
	return append(b, encoded...)
}

// outline shows a model the shape of a value in one line.
func (s *schema) outline() string {
	var parts []string
	shape := string(s.kind)
	switch {
	case s.enum != nil:
		shape = `"` + strings.Join(s.enum, `" or "`) + `"`
	case s.kind == arrayType:
		shape = "[" + s.items.outline() + ", ...]"
	case s.kind == objectType:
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
