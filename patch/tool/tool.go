package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch/internal/newname"
	"github.com/patchkit/patchkit/patch/tool/internal/call"
	"github.com/patchkit/patchkit/patch/tool/internal/schema"
)

// A Tool is a function for a model to call. The host may change its Name and Description.
type Tool struct {
	Name, Description string
	// Schema is the JSON Schema of the arguments. As strict function calling
	// demands, it requires every key, and the optional ones may be null. For an API
	// that takes no such schema, see [Tool.PlainSchema].
	Schema json.RawMessage
	// Call runs the tool on the arguments as the model sent them. Optional keys
	// may also be left out. The result is never nil.
	Call func(ctx context.Context, arguments []byte) *Result
	// ReadOnly says that the tool changes nothing, so that a host need not ask about it.
	ReadOnly bool

	// The rest is not set in a tool that the host made.
	kind         string // the original Name
	conversation *conversation
	arguments    *schema.Schema
	// rehearse resolves whole arguments as Call would, and stops there. The plan is
	// nil if the call changes no file, or if only the real call can judge it.
	rehearse func(ctx context.Context, arguments []byte) (*edits.Plan, error)
}

// PlainSchema returns the schema with no lists of types and no
// "additionalProperties", as Gemini's "parameters" wants it. Optional keys are
// then not required. For a tool that this package did not make, it is Schema.
func (t Tool) PlainSchema() json.RawMessage {
	if t.arguments == nil {
		return t.Schema
	}
	return t.arguments.Plain()
}

// Parameters returns the two parts of [Tool.PlainSchema], for an SDK that takes them apart.
func (t Tool) Parameters() (properties map[string]any, required []string) {
	parts := struct {
		Properties map[string]any
		Required   []string
	}{map[string]any{}, []string{}}
	_ = json.Unmarshal(t.PlainSchema(), &parts) // What is no object's schema has no parameters.
	return parts.Properties, parts.Required
}

// A Set is the tools that one model has.
type Set []Tool

// Call runs the tool with that name. If there is none, the result is a refusal
// that lists the names.
func (s Set) Call(ctx context.Context, name string, arguments []byte) *Result {
	if i := s.index(name); i >= 0 {
		return s[i].Call(ctx, arguments)
	}
	return Report(nil, refusal(edits.Syntax, "", fmt.Sprintf("There is no tool %q. The tools are: %s.", quote.Line(name, 80), s.names())))
}

func (s Set) index(name string) int {
	return slices.IndexFunc(s, func(t Tool) bool { return t.Name == name })
}

func (s Set) names() string {
	names := make([]string, len(s))
	for i, t := range s {
		names[i] = t.Name
	}
	return quote.List(names, 100)
}

// A toolSpec is what sets one tool apart from the others.
type toolSpec struct {
	name, description string
	arguments         *schema.Schema
	readOnly          bool
	// bare, if set, reads arguments that are not JSON. It returns nil for those that are.
	bare func(arguments []byte) (*call.Call, error)
	// changes turns arguments into a call that changes files.
	changes func(schema.Value) (*call.Call, error)
	// answers handles the arguments for which changes is nil, or returns nil.
	answers func(context.Context, schema.Value) *Result
}

func (conv *conversation) newTool(spec toolSpec) Tool {
	return Tool{
		Name: spec.name, Description: spec.description, Schema: spec.arguments.Strict(), ReadOnly: spec.readOnly,
		kind: spec.name, conversation: conv, arguments: spec.arguments,
		Call: func(ctx context.Context, arguments []byte) *Result {
			v, c, err := conv.decode(spec, arguments)
			switch {
			case err != nil && spec.readOnly:
				return refusedPlainly(err, conv.takeNotices())
			case err != nil:
				return conv.fail(err)
			case c != nil:
				return conv.run(ctx, c)
			}
			return spec.answers(ctx, v)
		},
		rehearse: func(ctx context.Context, arguments []byte) (*edits.Plan, error) {
			_, c, err := conv.decode(spec, arguments)
			if c == nil {
				return nil, err
			}
			return conv.rehearse(ctx, c)
		},
	}
}

// decode reads a tool's arguments. The call is nil if they change no file.
func (conv *conversation) decode(spec toolSpec, arguments []byte) (v schema.Value, c *call.Call, err error) {
	if conv.MaxBytes > 0 && int64(len(arguments)) > conv.MaxBytes {
		return v, nil, refusal(edits.TooLarge, "", fmt.Sprintf("The arguments have more than %d bytes, which is the limit. Send the changes in smaller parts.", conv.MaxBytes))
	}
	if spec.bare != nil {
		c, err = spec.bare(arguments)
	}
	if c == nil && err == nil {
		v, err = spec.arguments.Decode(arguments)
		if err == nil && spec.changes != nil {
			c, err = spec.changes(v)
		}
	}
	if refused := asRefusals(err); refused != nil {
		return v, nil, refused
	}
	if c != nil {
		c.Input = len(arguments)
	}
	return v, c, err
}

// callOf returns a call of edits that a tool built, once the names of the files
// that they make have passed as a parser's would.
func callOf(list ...edits.Edit) (*call.Call, error) {
	for _, e := range list {
		if err := newname.Check(e); err != nil {
			return nil, asRefusals(err)
		}
	}
	return call.Of(list...), nil
}
