// Package anthropic runs a session's tools with Anthropic's Go SDK.
package anthropic

import (
	"context"
	"encoding/json"
	"io"
	"slices"

	sdk "github.com/anthropics/anthropic-sdk-go"

	"github.com/patchkit/patchkit/patch/tool"
)

// An Agent lets a model use Tools.
type Agent struct {
	Client sdk.Client
	Tools  tool.Set
	// Show, if set, gets each line of a call's diff as the model writes it.
	Show func(id string, line tool.PreviewLine)
}

// Run answers the model's calls until it makes no more, and returns the
// conversation. The context bounds how long that goes on.
func (a *Agent) Run(ctx context.Context, request sdk.MessageNewParams) ([]sdk.MessageParam, error) {
	request.Tools, request.Messages = slices.Clone(request.Tools), slices.Clone(request.Messages)
	for _, t := range a.Tools {
		properties, required := t.Parameters()
		request.Tools = append(request.Tools, sdk.ToolUnionParam{OfTool: &sdk.ToolParam{
			Name: t.Name, Description: sdk.String(t.Description),
			InputSchema: sdk.ToolInputSchemaParam{Properties: properties, Required: required},
			// Otherwise the server holds back each value until it is whole.
			EagerInputStreaming: sdk.Bool(true),
		}})
	}
	for {
		reply := a.Tools.NewReply(a.Show)
		message, err := a.receive(ctx, request, reply)
		if err != nil {
			return request.Messages, err
		}
		said, results := message.ToParam(), []sdk.ContentBlockParamUnion{}
		for i, block := range message.Content {
			if block.Type != "tool_use" {
				continue
			}
			if !json.Valid(block.Input) { // the server takes no unfinished call back
				said.Content[i] = sdk.NewToolUseBlock(block.ID, struct{}{}, block.Name)
			}
			result := reply.Call(ctx, block.ID, block.Name, block.Input)
			results = append(results, sdk.NewToolResultBlock(block.ID, result.Message, !result.OK))
		}
		request.Messages = append(request.Messages, said)
		if len(results) == 0 {
			return request.Messages, nil
		}
		request.Messages = append(request.Messages, sdk.NewUserMessage(results...))
	}
}

// receive streams one message, and stops the model at a call that cannot succeed.
func (a *Agent) receive(ctx context.Context, request sdk.MessageNewParams, reply *tool.Reply) (*sdk.Message, error) {
	stream := a.Client.Messages.NewStreaming(ctx, request)
	defer stream.Close()
	message := &sdk.Message{}
	for stream.Next() {
		event := stream.Current()
		if err := message.Accumulate(event); err != nil {
			return nil, err
		}
		if event.ContentBlock.Type == "tool_use" || event.Delta.Type == "input_json_delta" {
			call := message.Content[event.Index]
			if reply.Add(ctx, call.ID, call.Name, event.Delta.PartialJSON) {
				return message, nil
			}
		}
	}
	if err := stream.Err(); err != nil {
		return nil, err
	}
	switch message.StopReason {
	case "":
		return nil, io.ErrUnexpectedEOF
	case sdk.StopReasonMaxTokens, sdk.StopReasonModelContextWindowExceeded:
		reply.Cut()
	}
	return message, nil
}
