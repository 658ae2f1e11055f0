package fantasy

import (
	"context"
	"encoding/json"
	"slices"
	"sync/atomic"

	sdk "charm.land/fantasy"

	"github.com/patchkit/patchkit/patch/tool"
)

// A watchedModel shows each reply to a [tool.Reply] before the agent gets it.
type watchedModel struct {
	sdk.LanguageModel
	tools tool.Set
	show  func(id string, line tool.PreviewLine)
	reply atomic.Pointer[tool.Reply]
}

func (m *watchedModel) Generate(ctx context.Context, call sdk.Call) (*sdk.Response, error) {
	response, err := m.LanguageModel.Generate(ctx, call)
	if err != nil {
		return nil, err
	}
	reply := m.tools.NewReply(m.show)
	m.reply.Store(reply)
	for i, content := range response.Content {
		if c, ok := content.(sdk.ToolCallContent); ok {
			reply.Add(ctx, c.ToolCallID, c.ToolName, c.Input)
			c.Input = m.passable(c.ToolName, c.Input)
			response.Content[i] = c
		}
	}
	if response.FinishReason == sdk.FinishReasonLength && len(response.Content.ToolCalls()) > 0 {
		reply.Cut()
		response.FinishReason = sdk.FinishReasonToolCalls // or the agent would stop, and the model not be told
	}
	return response, nil
}

// Stream stops the model at a call that cannot succeed.
func (m *watchedModel) Stream(ctx context.Context, call sdk.Call) (sdk.StreamResponse, error) {
	ctx, hangUp := context.WithCancel(ctx)
	parts, err := m.LanguageModel.Stream(ctx, call)
	if err != nil {
		hangUp()
		return nil, err
	}
	reply := m.tools.NewReply(m.show)
	m.reply.Store(reply)
	return func(yield func(sdk.StreamPart) bool) {
		defer hangUp()
		var name string // of the latest call
		for part := range parts {
			refused := false
			switch part.Type {
			case sdk.StreamPartTypeToolInputStart:
				name = part.ToolCallName
				reply.Add(ctx, part.ID, name, "")
			case sdk.StreamPartTypeToolInputDelta: // providers differ in which field they fill
				refused = reply.Add(ctx, part.ID, "", part.Delta+part.ToolCallInput)
			case sdk.StreamPartTypeToolCall:
				name, part.ToolCallInput = part.ToolCallName, m.passable(part.ToolCallName, part.ToolCallInput)
			case sdk.StreamPartTypeFinish:
				if name != "" && part.FinishReason == sdk.FinishReasonLength {
					reply.Cut()
					part.FinishReason = sdk.FinishReasonToolCalls
				}
			}
			if !yield(part) {
				return
			}
			if refused { // end the reply in the model's place, so that the agent answers the call
				if yield(sdk.StreamPart{Type: sdk.StreamPartTypeToolCall, ID: part.ID, ToolCallName: name, ToolCallInput: m.passable(name, "")}) {
					yield(sdk.StreamPart{Type: sdk.StreamPartTypeFinish, FinishReason: sdk.FinishReasonToolCalls})
				}
				return
			}
		}
	}, nil
}

// passable returns arguments that get past fantasy's validation to the tool. In
// place of broken JSON, which the reply has and will refuse, they hold only nulls.
func (m *watchedModel) passable(name, arguments string) string {
	i := slices.IndexFunc(m.tools, func(t tool.Tool) bool { return t.Name == name })
	if i < 0 || json.Valid([]byte(arguments)) {
		return arguments
	}
	_, required := m.tools[i].Parameters()
	nulls := map[string]*string{}
	for _, key := range required {
		nulls[key] = nil
	}
	encoded, _ := json.Marshal(nulls) // such a map cannot fail
	return string(encoded)
}
