package eino

import (
	"context"
	"encoding/json"
	"io"
	"strings"
	"sync/atomic"

	"github.com/cloudwego/eino/adk"
	"github.com/cloudwego/eino/components/model"
	einotool "github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/schema"

	"github.com/patchkit/patchkit/patch/tool"
)

// A Middleware previews one conversation's calls, keeps those that were cut short
// from running, and takes what a [Backend] has to say to the model.
type Middleware struct {
	adk.BaseChatModelAgentMiddleware
	// Tools are those to preview, and Show, if set, gets the lines of their diffs.
	Tools tool.Set
	Show  func(id string, line tool.PreviewLine)

	reply atomic.Pointer[tool.Reply]
}

// WrapModel starts a reply. Eino calls it before each request.
func (m *Middleware) WrapModel(_ context.Context, inner model.BaseChatModel, _ *adk.ModelContext) (model.BaseChatModel, error) {
	m.reply.Store(m.Tools.NewReply(m.Show))
	return watchedModel{inner, m.reply.Load()}, nil
}

type watchedModel struct {
	model.BaseChatModel
	reply *tool.Reply
}

// Stream stops the model at a call that cannot succeed.
func (w watchedModel) Stream(ctx context.Context, input []*schema.Message, options ...model.Option) (*schema.StreamReader[*schema.Message], error) {
	chunks, err := w.BaseChatModel.Stream(ctx, input, options...)
	if err != nil {
		return nil, err
	}
	ids, refused := map[int]string{}, false // only a call's first chunk has its id
	return schema.StreamReaderWithConvert(chunks, func(chunk *schema.Message) (*schema.Message, error) {
		if refused {
			return nil, io.EOF
		}
		for _, call := range chunk.ToolCalls {
			if call.Index != nil && call.ID != "" {
				ids[*call.Index] = call.ID
			} else if call.Index != nil {
				call.ID = ids[*call.Index]
			}
			refused = w.reply.Add(ctx, call.ID, call.Function.Name, call.Function.Arguments) || refused
		}
		return chunk, nil
	}), nil
}

// AfterModelRewriteState notes a reply that ended at the token limit.
func (m *Middleware) AfterModelRewriteState(ctx context.Context, state *adk.ChatModelAgentState, _ *adk.ModelContext) (context.Context, *adk.ChatModelAgentState, error) {
	last, reply := state.Messages[len(state.Messages)-1], m.reply.Load()
	if meta := last.ResponseMeta; meta != nil && (meta.FinishReason == "length" || strings.EqualFold(meta.FinishReason, "max_tokens")) {
		reply.Cut()
	}
	for i, call := range last.ToolCalls {
		if reply.Refusal(call.ID) != nil && !json.Valid([]byte(call.Function.Arguments)) {
			last.ToolCalls[i].Function.Arguments = "{}" // some servers take no unfinished call back
		}
	}
	return ctx, state, nil
}

// WrapInvokableToolCall answers in a tool's place where it must.
func (m *Middleware) WrapInvokableToolCall(_ context.Context, run adk.InvokableToolCallEndpoint, call *adk.ToolContext) (adk.InvokableToolCallEndpoint, error) {
	return func(ctx context.Context, arguments string, options ...einotool.Option) (string, error) {
		if reply := m.reply.Load(); reply != nil && reply.Refusal(call.CallID) != nil {
			return reply.Refusal(call.CallID).Message, nil
		}
		var answer string
		output, err := run(context.WithValue(ctx, answerKey{}, &answer), arguments, options...)
		if answer != "" {
			return answer, nil
		}
		return output, err
	}, nil
}
