package openai

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/openai/openai-go/v3/responses"

	"github.com/patchkit/patchkit/patch/tool"
)

// receive streams one response, and stops the model at a call that cannot succeed.
func (a *Agent) receive(ctx context.Context, request responses.ResponseNewParams, reply *tool.Reply) ([]responses.ResponseOutputItemUnion, error) {
	stream := a.Client.Responses.NewStreaming(ctx, request)
	defer stream.Close()
	var items []responses.ResponseOutputItemUnion
	// The built-in tool streams a bare diff, around which its arguments are rebuilt.
	diffStarted := map[int64]bool{}
	for stream.Next() {
		event := stream.Current()
		switch event.Type {
		case "response.output_item.added":
			items = append(items, event.Item)
		case "response.completed":
			return items, nil
		case "response.incomplete":
			reply.Cut()
			return items, nil
		case "response.failed", "error":
			return nil, fmt.Errorf("the response failed: %s%s", event.Message, event.Response.Error.Message)
		}
		if event.OutputIndex >= int64(len(items)) {
			continue
		}
		item, refused := &items[event.OutputIndex], false
		switch event.Type {
		case "response.output_item.added":
			if item.CallID != "" {
				reply.Add(ctx, item.CallID, cmp.Or(item.Name, builtIn), "")
			}
		case "response.function_call_arguments.delta":
			refused = reply.Add(ctx, item.CallID, item.Name, event.Delta)
		case "response.apply_patch_call_operation_diff.delta":
			if !diffStarted[event.OutputIndex] {
				diffStarted[event.OutputIndex] = true
				reply.Add(ctx, item.CallID, builtIn, `{"type":"`+item.Operation.Type+`","path":"`+escape(item.Operation.Path)+`","diff":"`)
			}
			refused = reply.Add(ctx, item.CallID, builtIn, escape(event.Delta))
		case "response.output_item.done":
			*item = event.Item
			if diffStarted[event.OutputIndex] {
				reply.Add(ctx, item.CallID, builtIn, `"}`)
			}
		}
		if refused {
			return items, nil
		}
	}
	if err := stream.Err(); err != nil {
		return nil, err
	}
	return nil, io.ErrUnexpectedEOF
}

// escape returns s as it stands between the quotes of a JSON string.
func escape(s string) string {
	quoted, _ := json.Marshal(s) // a string cannot fail
	return string(quoted[1 : len(quoted)-1])
}
