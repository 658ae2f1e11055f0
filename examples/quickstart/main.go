// Quickstart plays a model's calls against a file in memory. Its edit is refused,
// and the second try sends only the correction.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/tool"
)

const config = `[client]
timeout = 30

[server]
timeout = 30
`

func main() {
	if err := run(context.Background(), os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, out io.Writer) error {
	files := afero.NewMemMapFs()
	if err := afero.WriteFile(files, "/app.toml", []byte(config), 0o644); err != nil {
		return err
	}
	approve := func(_ context.Context, plan *edits.Plan) (*edits.Plan, error) {
		fmt.Fprintf(out, "== The user approves\n%s\n", diffgen.Unified(plan, nil)) // a host would ask here
		return plan, nil
	}
	kit, err := tool.New(files, "/", approve, nil) // on disk: tool.Open(dir, approve, nil)
	if err != nil {
		return err
	}
	defer kit.Close()
	tools := kit.Session("chat 1").Tools()

	// What a model might send for "give the server a minute", and then for the refusal.
	for _, call := range []struct{ name, arguments string }{
		{"edit", `{"edits": [{"path": "app.toml", "old_text": "timeout = 30", "new_text": "timeout = 60"}]}`},
		{"amend", `{"changes": [{"number": 1, "action": "accept", "line": 5}]}`},
	} {
		fmt.Fprintf(out, "== The model calls %s\n%s\n\n", call.name, call.arguments)
		result := tools.Call(ctx, call.name, []byte(call.arguments))
		fmt.Fprintf(out, "== The model is told\n%s\n\n", result.Message)
	}

	content, err := afero.ReadFile(files, "/app.toml")
	fmt.Fprintf(out, "== app.toml is now\n%s", content)
	return err
}
