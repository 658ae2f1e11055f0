// Crush shows a host that keeps its own tools and schemas, here the edit, multiedit,
// write and view of the crush agent, and puts a session behind them. All that it
// has to write is in glue.go. The project is in memory, so it touches no file.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/patch/tool"
)

func main() {
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	// A real host uses tool.Open, and passes a function that asks its user.
	kit, err := tool.New(afero.NewMemMapFs(), "/", tool.ApproveAll, nil)
	if err != nil {
		return err
	}
	defer kit.Close()
	tools := fileTools(kit.Session("chat-1"))
	for _, call := range []struct{ tool, arguments string }{
		{"write", `{"file_path": "app.ini", "content": "[dev]\nport = 1\n[prod]\nport = 1\n"}`},
		{"edit", `{"file_path": "app.ini", "old_string": "port = 1", "new_string": "port = 2"}`},
		{"multiedit", `{"file_path": "app.ini", "edits": [{"old_string": "port = 1", "new_string": "port = 2", "replace_all": true}]}`},
		{"view", `{"file_path": "app.ini"}`},
	} {
		answer := tools[call.tool](ctx, call.arguments)
		if answer.Fault != nil {
			return answer.Fault
		}
		fmt.Printf("== %s %s\n%s\n\n", call.tool, call.arguments, answer.Text)
	}
	return nil
}
