package tool_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/tool"
)

func Example() {
	dir, _ := os.MkdirTemp("", "project")
	defer os.RemoveAll(dir)
	ctx := context.Background()
	arguments := []byte(`{"edits": [{"path": "hello.txt", "old_text": "", "new_text": "Hello\n"}]}`)

	kit, err := tool.Open(dir, tool.ApproveAll, nil)
	if err != nil {
		panic(err)
	}
	defer kit.Close()
	tools := kit.Session("chat 1").Tools()       // give the model each one's Name, Description and Schema
	result := tools.Call(ctx, "edit", arguments) // when the model calls one
	fmt.Println(result.Message)                  // goes back to the model
	// Output: Created hello.txt (+1 -0).
}

// A host's own unit test needs no disk: the guard, the history and the refusals
// are the same in memory.
func ExampleNew() {
	files := afero.NewMemMapFs()
	if err := afero.WriteFile(files, "/app/config.json", []byte(`{"retries": 3}`), 0o644); err != nil {
		log.Fatal(err)
	}
	kit, err := tool.New(files, "/app", tool.ApproveAll, nil)
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()

	broken := kit.Edit().Call(ctx, []byte(`{"edits": [{"path": "config.json", "old_text": "3", "new_text": "5,"}]}`))
	fmt.Println("caught:", errors.Is(broken.Err, edits.CheckFailed))

	good := kit.Edit().Call(ctx, []byte(`{"edits": [{"path": "config.json", "old_text": "3", "new_text": "5"}]}`))
	content, _ := afero.ReadFile(files, "/app/config.json")
	fmt.Println(good.OK, string(content))
	// Output:
	// caught: true
	// true {"retries": 5}
}

func ExampleKit_ApplyReply() {
	kit, err := tool.New(afero.NewMemMapFs(), "/", tool.ApproveAll, nil)
	if err != nil {
		log.Fatal(err)
	}
	result := kit.ApplyReply(context.Background(), `I will add the list.

--- /dev/null
+++ b/todo.txt
@@ -0,0 +1 @@
+write tests
`)
	fmt.Println(result.Message)
	// Output: Created todo.txt (+1 -0).
}

func ExampleApprover() {
	approve := func(_ context.Context, plan *edits.Plan) (*edits.Plan, error) {
		return diffgen.Select(plan, func(part diffgen.Part) bool {
			fmt.Print(part.Preview())
			return part.Path != "extra.txt" // the user's answer
		}, nil)
	}
	kit, err := tool.New(afero.NewMemMapFs(), "/", approve, nil)
	if err != nil {
		log.Fatal(err)
	}
	result := kit.ApplyPatch().Call(context.Background(), []byte(`*** Begin Patch
*** Add File: wanted.txt
+yes
*** Add File: extra.txt
+no
*** End Patch`))
	fmt.Print(result.Message)
	// Output:
	// create wanted.txt  +1 -0
	// @@ -0,0 +1 @@
	// +yes
	// create extra.txt  +1 -0
	// @@ -0,0 +1 @@
	// +no
	// Success. Updated the following files:
	// A wanted.txt
	// Note: The user left out your change to extra.txt. Do not send it again unless asked.
}
