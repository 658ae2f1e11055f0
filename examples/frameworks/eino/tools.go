// Package eino connects a session to cloudwego/eino: as tools, or as the backend of
// eino's own filesystem tools. Either way, the agent also needs a [Middleware].
package eino

import (
	"context"
	"encoding/json"

	einotool "github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/schema"
	"github.com/eino-contrib/jsonschema"

	"github.com/patchkit/patchkit/patch/tool"
)

// Tools returns tools in eino's form.
func Tools(tools tool.Set) []einotool.BaseTool {
	var adapted []einotool.BaseTool
	for _, t := range tools {
		adapted = append(adapted, invokable{t})
	}
	return adapted
}

type invokable struct{ tool tool.Tool }

func (t invokable) Info(context.Context) (*schema.ToolInfo, error) {
	var parameters jsonschema.Schema
	if err := json.Unmarshal(t.tool.PlainSchema(), &parameters); err != nil {
		return nil, err
	}
	return &schema.ToolInfo{Name: t.tool.Name, Desc: t.tool.Description, ParamsOneOf: schema.NewParamsOneOfByJSONSchema(&parameters)}, nil
}

// InvokableRun returns no error, since that would end the agent. A refusal is for the model.
func (t invokable) InvokableRun(ctx context.Context, arguments string, _ ...einotool.Option) (string, error) {
	return t.tool.Call(ctx, []byte(arguments)).Message, nil
}
