package tool_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch/tool"
)

// exampleKit returns a kit in memory that has one file, app.ini.
func exampleKit(approve tool.Approver) (*tool.Kit, afero.Fs) {
	files := afero.NewMemMapFs()
	if err := afero.WriteFile(files, "/app.ini", []byte("[dev]\nport = 1\n[prod]\nport = 1\n"), 0o644); err != nil {
		log.Fatal(err)
	}
	kit, err := tool.New(files, "/", approve, nil)
	if err != nil {
		log.Fatal(err)
	}
	return kit, files
}

// The model reads, a person adds a line on top, and the model's line number still
// leads to the line that it meant.
func ExampleSession() {
	kit, files := exampleKit(tool.ApproveAll)
	tools, ctx := kit.Session("chat 1").Tools(), context.Background()

	fmt.Print(tools.Call(ctx, "read", []byte(`{"path": "app.ini"}`)).Message)
	if err := afero.WriteFile(files, "/app.ini", []byte("; mine\n[dev]\nport = 1\n[prod]\nport = 1\n"), 0o644); err != nil {
		log.Fatal(err)
	}
	fmt.Println(tools.Call(ctx, "edit", []byte(`{"edits": [{"path": "app.ini", "old_text": "1", "new_text": "80", "line": 4}]}`)).Message)
	// Output:
	// 1|[dev]
	// 2|port = 1
	// 3|[prod]
	// 4|port = 1
	// Edited app.ini at line 5 (+1 -1).
	// Note: app.ini has changed since you last saw it, outside your calls. Line numbers now count in the file as it is.
	// @@ line 1
	// +; mine
}

func ExampleSession_Amend() {
	kit, _ := exampleKit(tool.ApproveAll)
	chat, ctx := kit.Session("chat 1"), context.Background()
	edit, amend := chat.Edit(), chat.Amend()

	refused := edit.Call(ctx, []byte(`{"edits": [{"path": "app.ini", "old_text": "port = 1", "new_text": "port = 80"}]}`))
	fmt.Println(refused.Numbers, refused.Refusals[0].Kind, refused.Refusals[0].Candidates)
	fmt.Println(amend.Call(ctx, []byte(`{"changes": [{"number": 1, "action": "accept", "line": 4}]}`)).Message)
	// Output:
	// [1] ambiguous [2 4]
	// Edited app.ini at line 4 (+1 -1).
}

// Both insertions count in the file as it was read.
func ExampleTurn() {
	kit, files := exampleKit(tool.ApproveAll)
	editor := kit.Session("chat 1").TextEditor()
	editor.Call(context.Background(), []byte(`{"command": "view", "path": "app.ini"}`))

	ctx := tool.Set{editor}.NewTurn().Context(context.Background())
	editor.Call(ctx, []byte(`{"command": "insert", "path": "app.ini", "insert_line": 1, "insert_text": "debug = on"}`))
	editor.Call(ctx, []byte(`{"command": "insert", "path": "app.ini", "insert_line": 3, "insert_text": "debug = off"}`))
	text, _ := afero.ReadFile(files, "/app.ini")
	fmt.Printf("%q\n", text)
	// Output: "[dev]\ndebug = on\nport = 1\n[prod]\ndebug = off\nport = 1\n"
}

func ExampleSession_Correct() {
	kit, _ := exampleKit(tool.ApproveAll)
	chat, ctx := kit.Session("chat 1"), context.Background()
	chat.OfferAmend("fix_edit") // the host's own tool, which calls Correct

	refused := chat.Apply(ctx, []edits.Edit{
		edits.Create{Path: "notes.txt", Text: "Renamed a section.\n"},
		edits.Replace{Path: "app.ini", Old: "[development]", New: "[local]"},
	})
	fmt.Println(chat.Correct(ctx, tool.Correction{Number: refused.Numbers[0], Action: tool.Replace, Old: new("[dev]")}).Message)
	// Output:
	// Created notes.txt (+1 -0).
	// Edited app.ini at line 1 (+1 -1).
}

func ExampleSession_WriteFile() {
	kit, files := exampleKit(tool.ApproveAll)
	chat, ctx := kit.Session("chat 1"), context.Background()

	chat.ReadFile(ctx, "app.ini", tool.Page{})
	if err := afero.WriteFile(files, "/app.ini", []byte("[mine]\n"), 0o644); err != nil {
		log.Fatal(err)
	}
	fmt.Println(chat.WriteFile(ctx, "app.ini", "[dev]\n").Refusals[0].Kind) // It shows the change.
	chat.WriteFile(ctx, "app.ini", "[mine]\n[dev]\n")
	for _, c := range chat.AppendFile(ctx, "app.ini", "port = 1\n").Plan.Changes() {
		fmt.Printf("%q to %q\n", c.Before.Data, c.After.Data)
	}
	// Output:
	// stale
	// "[mine]\n[dev]\n" to "[mine]\n[dev]\nport = 1\n"
}

func ExampleSession_Seen() {
	kit, files := exampleKit(tool.ApproveAll)
	chat, ctx := kit.Session("chat 1"), context.Background()

	// The user attached the file to the prompt.
	attached, _ := afero.ReadFile(files, "/app.ini")
	if err := chat.Seen(ctx, "app.ini", string(attached)); err != nil {
		log.Fatal(err)
	}
	fmt.Println(chat.WriteFile(ctx, "app.ini", "[dev]\n").Message)
	// Output: Edited app.ini at line 2 (+0 -3).
}

func ExampleSession_ReadText() {
	kit, _ := exampleKit(tool.ApproveAll)
	text, err := kit.Session("chat 1").ReadText(context.Background(), "app.ini", tool.Range{Start: 3, Count: 2})
	fmt.Printf("%q %v\n", text, err)
	// Output: "[prod]\nport = 1\n" <nil>
}

func ExampleSession_ToolsNamed() {
	kit, _ := exampleKit(tool.ApproveAll)
	tools, err := kit.Session("chat 1").ToolsNamed("read", "apply_patch", "amend")
	if err != nil {
		log.Fatal(err)
	}
	for _, t := range tools {
		_, required := t.Parameters()
		fmt.Println(t.Name, required, t.ReadOnly)
	}
	// Output:
	// read [path] true
	// apply_patch [input] false
	// amend [changes] false
}

func ExampleSession_Checkpoints() {
	kit, _ := exampleKit(tool.ApproveAll)
	chat, ctx := kit.Session("chat 1"), context.Background()

	mark, err := chat.Checkpoints().Mark(ctx, "Add a test section")
	if err != nil {
		log.Fatal(err)
	}
	chat.AppendFile(ctx, "app.ini", "[test]\n")
	if _, err := chat.Checkpoints().Rewind(ctx, mark.ID); err != nil {
		log.Fatal(err)
	}
	fmt.Println(chat.ReadFile(ctx, "app.ini", tool.Page{}).Notes[0])
	// Output: The user went back to an earlier point, which took back your changes since, in app.ini. Read before you rely on those files.
}

func ExampleKit_Stream() {
	kit, _ := exampleKit(func(_ context.Context, plan *edits.Plan) (*edits.Plan, error) {
		fmt.Println("asked about", plan.Changes()[0].After.Path)
		return plan, nil
	})
	s, err := kit.Stream(context.Background(), nil)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := s.ReadFrom(strings.NewReader("*** Begin Patch\n*** Add File: todo.txt\n+tests\n*** End Patch\n")); err != nil {
		log.Fatal(err)
	}
	fmt.Println(kit.Report(s.Finish()).Message)
	// Output:
	// asked about todo.txt
	// Created todo.txt (+1 -0).
}

func ExampleFault() {
	kit, _ := exampleKit(func(context.Context, *edits.Plan) (*edits.Plan, error) {
		return nil, tool.Fault(io.ErrClosedPipe) // The user could not be reached.
	})
	result := kit.Session("chat 1").WriteFile(context.Background(), "new.txt", "text\n")
	fmt.Println(errors.Is(result.Err, io.ErrClosedPipe), errors.Is(result.Err, edits.Declined))
	// Output: true false
}

func ExampleTruncated() {
	// The reply's stop reason was the token limit, so its last call is not run.
	fmt.Println(tool.Truncated().Refusals[0].Kind)
	// Output: truncated
}

func ExampleTool_PlainSchema() {
	kit, _ := exampleKit(tool.ApproveAll)
	fmt.Println(string(kit.ApplyPatch().PlainSchema()))
	// Output: {"type":"object","properties":{"input":{"type":"string","description":"The patch, from \"*** Begin Patch\" to \"*** End Patch\"."}},"required":["input"]}
}

// The tools edit an editor's unsaved buffers, laid over the disk.
func ExampleOver() {
	dir, _ := os.MkdirTemp("", "project")
	defer os.RemoveAll(dir)
	disk, err := fsguard.OpenDisk(dir)
	if err != nil {
		panic(err)
	}
	defer disk.Close()
	buffers, err := fsguard.NewBuffers(disk, func(c edits.Change) { fmt.Printf("the editor shows %q\n", c.After.Data) })
	if err != nil {
		panic(err)
	}
	if err := buffers.Set("draft.txt", "unsaved\n"); err != nil {
		panic(err)
	}
	kit, err := tool.Over(buffers, tool.ApproveAll, nil)
	if err != nil {
		panic(err)
	}
	defer kit.Close()
	kit.Session("chat 1").AppendFile(context.Background(), "draft.txt", "more\n")
	// Output: the editor shows "unsaved\nmore\n"
}
