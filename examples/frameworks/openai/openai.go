// Package openai runs a session's tools with the Responses API of OpenAI's Go SDK.
package openai

import (
	"context"
	"encoding/json"
	"slices"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"

	"github.com/patchkit/patchkit/patch/tool"
)

// builtIn is the tool that answers the API's own apply_patch.
const builtIn = "patch_operation"

// An Agent lets a model use Tools. [tool.Session.PatchOperation] among them is
// offered as the built-in apply_patch, and the others as functions.
type Agent struct {
	Client sdk.Client
	Tools  tool.Set
	// Show, if set, gets each line of a call's diff as the model writes it.
	Show func(id string, line tool.PreviewLine)
}

// Run answers the model's calls until it makes no more, and returns input with
// the conversation added. The context bounds how long that goes on.
func (a *Agent) Run(ctx context.Context, request responses.ResponseNewParams, input responses.ResponseInputParam) (responses.ResponseInputParam, error) {
	request.Tools, input = slices.Clone(request.Tools), slices.Clone(input)
	for _, t := range a.Tools {
		request.Tools = append(request.Tools, declare(t))
	}
	for {
		request.Input = responses.ResponseNewParamsInputUnion{OfInputItemList: input}
		reply := a.Tools.NewReply(a.Show)
		items, err := a.receive(ctx, request, reply)
		if err != nil {
			return input, err
		}
		var outputs responses.ResponseInputParam
		for _, item := range items {
			input = append(input, param.Override[responses.ResponseInputItemUnionParam](json.RawMessage(item.RawJSON())))
			switch item.Type {
			case "function_call":
				result := reply.Call(ctx, item.CallID, item.Name, []byte(item.Arguments.OfString))
				outputs = append(outputs, responses.ResponseInputItemParamOfFunctionCallOutput(item.CallID, result.Message))
			case "apply_patch_call":
				result := reply.Call(ctx, item.CallID, builtIn, []byte(item.JSON.Operation.Raw()))
				outputs = append(outputs, patchOutput(item.CallID, result))
			}
		}
		if len(outputs) == 0 {
			return input, nil
		}
		input = append(input, outputs...)
	}
}

func declare(t tool.Tool) responses.ToolUnionParam {
	if t.Name == builtIn {
		return responses.ToolUnionParam{OfApplyPatch: &responses.ApplyPatchToolParam{}}
	}
	properties, required := t.Parameters()
	return responses.ToolUnionParam{OfFunction: &responses.FunctionToolParam{
		Name: t.Name, Description: sdk.String(t.Description), Strict: sdk.Bool(false),
		Parameters: map[string]any{"type": "object", "properties": properties, "required": required},
	}}
}

func patchOutput(id string, result *tool.Result) responses.ResponseInputItemUnionParam {
	status := "failed"
	if result.OK {
		status = "completed"
	}
	output := responses.ResponseInputItemParamOfApplyPatchCallOutput(id, status)
	output.OfApplyPatchCallOutput.Output = sdk.String(result.Message)
	return output
}
