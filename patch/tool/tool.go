package tool

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch"
)

// A Tool is a function for a model to call. The host may change its Name and Description.
type Tool struct {
	Name, Description string
	// Schema is the JSON Schema of the arguments. As strict function calling
	// demands, it requires every key, and the optional ones may be null.
	Schema json.RawMessage
	// Call runs the tool on the arguments as the model sent them. Optional keys
	// may also be left out. The result is never nil.
	Call func(ctx context.Context, arguments []byte) *Result
}

// A call is arguments that fit their schema.
type call struct {
	raw []byte
	members
}

// newTool makes a tool whose handler sees only arguments that fit s.
func newTool(name, description string, s *schema, maxBytes int64, handle func(context.Context, call) *Result) Tool {
	return Tool{
		Name: name, Description: description, Schema: s.appendJSON(nil),
		Call: func(ctx context.Context, arguments []byte) *Result {
			if exceeds(arguments, maxBytes) {
				return refuse(edits.TooLarge, "", fmt.Sprintf("The arguments have more than %d bytes, which is the limit. Send the changes in smaller parts.", maxBytes))
			}
			m, err := s.decode(arguments)
			if err != nil {
				return Report(nil, err)
			}
			return handle(ctx, call{arguments, m})
		},
	}
}

func exceeds(arguments []byte, limit int64) bool { return limit > 0 && int64(len(arguments)) > limit }

// parse reads text that has passed the limit on arguments.
func (k *Kit) parse(text string, format patch.Format, path string) ([]edits.Edit, error) {
	return patch.Parse(text, &patch.Options{Format: format, Path: path, MaxBytes: -1, MaxEdits: k.edits.MaxEdits})
}

func (k *Kit) applyText(ctx context.Context, text string, format patch.Format, o *edits.Options) *Result {
	list, err := k.parse(text, format, "")
	if err != nil {
		return Report(nil, err)
	}
	return k.apply(ctx, list, o)
}

func refuse(kind edits.Kind, path, message string) *Result {
	return Report(nil, refusal(kind, path, message))
}
