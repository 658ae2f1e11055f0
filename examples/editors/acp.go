package editors

import (
	"context"
	"encoding/json"
	"errors"

	sdk "github.com/coder/acp-go-sdk"

	"github.com/patchkit/patchkit/diffgen/acp"
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/tool"
)

type toolCallKey struct{}

// WithToolCall returns the context in which to run the tool call id, so that
// [AskEditor] can name it.
func WithToolCall(ctx context.Context, id sdk.ToolCallId) context.Context {
	return context.WithValue(ctx, toolCallKey{}, id)
}

// AskEditor returns an approver that has the editor show each plan as a diff, and
// ask its user. Dir is the absolute path of the project.
func AskEditor(editor *sdk.AgentSideConnection, session sdk.SessionId, dir string) tool.Approver {
	return func(ctx context.Context, plan *edits.Plan) (*edits.Plan, error) {
		content, err := Content(plan, dir)
		if err != nil {
			return nil, tool.Fault(err)
		}
		id, _ := ctx.Value(toolCallKey{}).(sdk.ToolCallId)
		answer, err := editor.RequestPermission(ctx, sdk.RequestPermissionRequest{
			SessionId: session,
			ToolCall:  sdk.ToolCallUpdate{ToolCallId: id, Kind: sdk.PatchSet(sdk.ToolKindEdit), Content: sdk.PatchSet(content)},
			Options: []sdk.PermissionOption{
				{OptionId: "allow", Name: "Apply", Kind: sdk.PermissionOptionKindAllowOnce},
				{OptionId: "reject", Name: "Reject", Kind: sdk.PermissionOptionKindRejectOnce},
			},
		})
		if err != nil {
			return nil, tool.Fault(err) // a lost editor is not the user saying no
		}
		if chosen := answer.Outcome.Selected; chosen == nil || chosen.OptionId != "allow" {
			return nil, errors.New("the user rejected the change")
		}
		return plan, nil
	}
}

// Content returns plan as the content of a tool call.
func Content(plan *edits.Plan, dir string) ([]sdk.ToolCallContent, error) {
	items, err := acp.FromPlan(plan, dir)
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(items)
	if err != nil {
		return nil, err
	}
	var content []sdk.ToolCallContent
	err = json.Unmarshal(data, &content)
	return content, err
}
