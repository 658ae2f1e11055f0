// Package fantasy gives a session's tools to an agent of charm.land/fantasy.
package fantasy

import (
	"context"
	"sync/atomic"

	sdk "charm.land/fantasy"

	"github.com/patchkit/patchkit/patch/tool"
)

// Adapt returns the model and the tools for one conversation's agent. Use both:
// fantasy repairs the JSON of a call that was cut short and runs it, and only the
// returned model sees the cut. Show, which may be nil, gets each line of a call's
// diff as the model writes it.
func Adapt(model sdk.LanguageModel, tools tool.Set, show func(id string, line tool.PreviewLine)) (sdk.LanguageModel, []sdk.AgentTool) {
	m := &watchedModel{LanguageModel: model, tools: tools, show: show}
	m.reply.Store(tools.NewReply(show))
	var adapted []sdk.AgentTool
	for _, t := range tools {
		adapted = append(adapted, &agentTool{tool: t, reply: &m.reply})
	}
	return m, adapted
}

type agentTool struct {
	tool tool.Tool
	// reply is the model's latest, whose calls are the ones that run.
	reply   *atomic.Pointer[tool.Reply]
	options sdk.ProviderOptions
}

func (t *agentTool) Info() sdk.ToolInfo {
	properties, required := t.tool.Parameters()
	return sdk.ToolInfo{Name: t.tool.Name, Description: t.tool.Description, Parameters: properties, Required: required}
}

// Run returns no error, since that would end the agent. A refusal is for the model.
func (t *agentTool) Run(ctx context.Context, call sdk.ToolCall) (sdk.ToolResponse, error) {
	result := t.reply.Load().Call(ctx, call.ID, call.Name, []byte(call.Input))
	if !result.OK {
		return sdk.NewTextErrorResponse(result.Message), nil
	}
	return sdk.NewTextResponse(result.Message), nil
}

func (t *agentTool) ProviderOptions() sdk.ProviderOptions     { return t.options }
func (t *agentTool) SetProviderOptions(o sdk.ProviderOptions) { t.options = o }
