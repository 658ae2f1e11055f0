package editors

import (
	"context"
	"log/slog"
	"net"
	"path/filepath"
	"testing"

	sdk "github.com/coder/acp-go-sdk"
	"github.com/google/go-cmp/cmp"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/tool"
)

// An editor answers requests for permission, and is asked nothing else.
type editor struct {
	sdk.Client
	asked   chan sdk.ToolCallUpdate
	answers chan sdk.PermissionOptionId
}

func (e editor) RequestPermission(_ context.Context, r sdk.RequestPermissionRequest) (sdk.RequestPermissionResponse, error) {
	e.asked <- r.ToolCall
	return sdk.RequestPermissionResponse{Outcome: sdk.NewRequestPermissionOutcomeSelected(<-e.answers)}, nil
}

func TestTheEditorApproves(t *testing.T) {
	start := files{"a": "hello\n", "gone": "x\n"}
	dir := project(t, start)
	agentEnd, editorEnd := net.Pipe()
	defer agentEnd.Close()
	user := editor{asked: make(chan sdk.ToolCallUpdate, 1), answers: make(chan sdk.PermissionOptionId, 1)}
	quiet := slog.New(slog.DiscardHandler)
	sdk.NewClientSideConnection(user, editorEnd, editorEnd).SetLogger(quiet)
	connection := sdk.NewAgentSideConnection(nil, agentEnd, agentEnd)
	connection.SetLogger(quiet)
	kit, err := tool.Open(dir, AskEditor(connection, "session", dir), nil)
	must(t, err)
	defer kit.Close()
	chat, ctx := kit.Session("session"), WithToolCall(t.Context(), "call-1")
	list := []edits.Edit{edits.Replace{Path: "a", Old: "hello", New: "hi"}, edits.Create{Path: "new"}, edits.Delete{Path: "gone"}}

	user.answers <- "reject"
	if res := chat.Apply(ctx, list); len(res.Refusals) != 1 || res.Refusals[0].Kind != edits.Declined {
		t.Fatalf("after a rejection: %+v", res)
	}
	expectFiles(t, dir, start)
	call := <-user.asked
	got, _ := call.Content.Value()
	want := []sdk.ToolCallContent{
		sdk.ToolDiffContent(filepath.Join(dir, "a"), "hi\n", "hello\n"),
		sdk.ToolDiffContent(filepath.Join(dir, "new"), ""),
		sdk.ToolContent(sdk.TextBlock("`gone` is deleted.")),
		sdk.ToolDiffContent(filepath.Join(dir, "gone"), "", "x\n"),
	}
	if diff := cmp.Diff(want, got); diff != "" || call.ToolCallId != "call-1" {
		t.Errorf("the editor is shown call %q (-want +got)\n%s", call.ToolCallId, diff)
	}

	user.answers <- "allow"
	must(t, chat.Apply(ctx, list).Err)
	expectFiles(t, dir, files{"a": "hi\n", "new": ""})

	must(t, editorEnd.Close())
	if res := chat.WriteFile(ctx, "other", "text"); res.Err == nil || len(res.Refusals) > 0 {
		t.Errorf("with the editor gone: %+v", res)
	}
}
