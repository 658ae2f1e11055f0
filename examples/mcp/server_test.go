package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/tool"
)

// asServer makes the test binary act as the server, for a client to start.
const asServer = "PATCHKIT_TEST_AS_SERVER"

func TestMain(m *testing.M) {
	if os.Getenv(asServer) != "" {
		main()
		return
	}
	m.Run()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestAClientIsRefusedAndRetriesWithTheFix(t *testing.T) {
	const before, after = "def f():\n    a = 1\n    return a\n", "def f():\n    a = 2\n    return a\n"
	file := filepath.Join(t.TempDir(), "f.py")
	if err := os.WriteFile(file, []byte(before), 0o644); err != nil {
		t.Fatal(err)
	}
	server := exec.Command(must(os.Executable()), "-C", filepath.Dir(file), "-deny", "*.env")
	server.Env, server.Stderr = append(os.Environ(), asServer+"=1"), os.Stderr
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	session := must(client.Connect(t.Context(), &mcp.CommandTransport{Command: server}, nil))

	var names []string
	for _, listed := range must(session.ListTools(t.Context(), nil)).Tools {
		names = append(names, listed.Name)
	}
	if diff := cmp.Diff([]string{"apply_patch", "edit", "str_replace_based_edit_tool"}, names); diff != "" {
		t.Errorf("tools (-want +got):\n%s", diff)
	}

	send := func(edit *edits.Replace, want edits.Kind, content string) (result tool.Result) {
		t.Helper()
		arguments := map[string][]*edits.Replace{"edits": {edit}}
		reply := must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: "edit", Arguments: arguments}))
		if err := json.Unmarshal(must(json.Marshal(reply.StructuredContent)), &result); err != nil {
			t.Fatal(err)
		}
		var got edits.Kind
		if len(result.Refusals) > 0 {
			got = result.Refusals[0].Kind
		}
		if got != want || reply.IsError != (want != "") || reply.Content[0].(*mcp.TextContent).Text != result.Message {
			t.Fatalf("got %+v, want the refusal %q", reply, want)
		}
		if diff := cmp.Diff(content, string(must(os.ReadFile(file)))); diff != "" {
			t.Fatalf("file (-want +got):\n%s", diff)
		}
		return result
	}
	send(&edits.Replace{Path: "a.env", New: "x"}, edits.Denied, before)
	refused := send(&edits.Replace{Path: "f.py", Old: "\ta = 1\n\treturn a\n", New: "\ta = 2\n\treturn a\n"}, edits.NotFound, before)
	send(refused.Refusals[0].Fix, "", after)

	if err := session.Close(); err != nil {
		t.Errorf("the server did not end cleanly: %v", err)
	}
}

func TestWrongUsage(t *testing.T) {
	for args, want := range map[string]string{
		"-tools edit,shell": `unknown tool "shell"`,
		"go test":           "goes after --",
		"--":                "must follow",
		"-C no-such-folder": "no-such-folder",
	} {
		if err := run(strings.Fields(args)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", args, err, want)
		}
	}
}
