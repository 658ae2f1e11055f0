package lsp_test

import (
	"encoding/json"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/edits/lsp"
)

func ExampleFromPlan() {
	src := edits.FS(fstest.MapFS{"my notes.txt": {Data: []byte("🙂 hello\n")}})
	plan, err := edits.Resolve(src, []edits.Edit{edits.Replace{Path: "my notes.txt", Old: "hello", New: "hi"}}, nil)
	if err != nil {
		log.Fatal(err)
	}
	edit, err := lsp.FromPlan(plan, "/project", nil)
	if err != nil {
		log.Fatal(err)
	}
	change := edit.DocumentChanges[0]
	fmt.Printf("%s\n%+v\n", change.TextDocument.URI, change.Edits)
	// Output:
	// file:///project/my%20notes.txt
	// [{Range:{Start:{Line:0 Character:4} End:{Line:0 Character:8}} NewText:i}]
}

func ExampleResolve() {
	const reply = `{"changes": {"file:///project/main.go": [
		{"range": {"start": {"line": 0, "character": 4}, "end": {"line": 0, "character": 5}}, "newText": "count"}]}}`
	var rename lsp.WorkspaceEdit
	if err := json.Unmarshal([]byte(reply), &rename); err != nil {
		log.Fatal(err)
	}
	// With a guarded root, pass the root and its Paths, and then commit the plan.
	src := edits.FS(fstest.MapFS{"main.go": {Data: []byte("var n int\n"), Mode: 0o644}})
	plan, err := lsp.Resolve(src, &rename, []string{"/project"}, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(diffgen.Unified(plan, nil))
	// Output:
	// diff --git a/main.go b/main.go
	// --- a/main.go
	// +++ b/main.go
	// @@ -1 +1 @@
	// -var n int
	// +var count int
}
