// Package editors joins patchkit to go.lsp.dev/protocol and to coder/acp-go-sdk.
// Each file is meant to be copied into a host.
package editors

import (
	"context"
	"encoding/json"

	"go.lsp.dev/protocol"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/edits/lsp"
	"github.com/patchkit/patchkit/fsguard"
)

// Commit writes a language server's edit, such as a rename or a quick fix, under
// the guard of root. The unit is the server's positionEncoding.
func Commit(ctx context.Context, root *fsguard.Root, from *protocol.WorkspaceEdit, unit protocol.PositionEncodingKind) (*fsguard.Result, error) {
	data, err := protocol.Marshal(from)
	if err != nil {
		return nil, err
	}
	var edit lsp.WorkspaceEdit
	if err := json.Unmarshal(data, &edit); err != nil {
		return nil, err
	}
	plan, err := lsp.Resolve(root, &edit, root.Paths(), &lsp.Options{Columns: lsp.Columns(unit)})
	if err != nil {
		return nil, err
	}
	return root.Commit(ctx, plan)
}

// ApplyEditParams returns the workspace/applyEdit request with which an editor
// carries out plan, once the guard of root has passed it.
func ApplyEditParams(root *fsguard.Root, plan *edits.Plan, unit protocol.PositionEncodingKind) (*protocol.ApplyWorkspaceEditParams, error) {
	if err := root.DryRun(plan); err != nil {
		return nil, err
	}
	edit, err := lsp.FromPlan(plan, root.Paths()[0], &lsp.Options{Columns: lsp.Columns(unit)})
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(edit)
	if err != nil {
		return nil, err
	}
	var params protocol.ApplyWorkspaceEditParams
	if err := protocol.Unmarshal(data, &params.Edit); err != nil {
		return nil, err
	}
	return &params, nil
}
