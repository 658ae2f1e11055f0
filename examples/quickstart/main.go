// Quickstart takes a model's edit to a file in memory: the first try is refused,
// and the corrected one is shown as a diff and written.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch"
)

const config = `[client]
timeout = 30

[server]
timeout = 30
`

// What a model might reply to "give the server a minute", and then to the refusal.
const (
	firstReply  = `{"path": "app.toml", "old_text": "timeout = 30", "new_text": "timeout = 60"}`
	secondReply = `{"path": "app.toml", "old_text": "timeout = 30", "new_text": "timeout = 60", "line": 5}`
)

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
	root, err := fsguard.New(files, "/", nil) // on disk: fsguard.Open(dir, nil)
	if err != nil {
		return err
	}
	defer root.Close()

	for _, reply := range []string{firstReply, secondReply} {
		fmt.Fprintf(out, "== The model sends\n%s\n\n", reply)
		err := apply(ctx, root, reply, out)
		if refused, ok := errors.AsType[*edits.Error](err); ok {
			fmt.Fprintf(out, "== It is refused, and told\n%v\n\n", refused)
		} else if err != nil {
			return err
		}
	}

	result, err := afero.ReadFile(files, "/app.toml")
	fmt.Fprintf(out, "== app.toml is now\n%s", result)
	return err
}

func apply(ctx context.Context, root *fsguard.Root, reply string, out io.Writer) error {
	list, err := patch.Parse(reply, nil) // any format, detected
	if err != nil {
		return err
	}
	plan, err := edits.Resolve(root, list, nil) // writes nothing
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "== It fits\n%s\n", diffgen.Unified(plan, nil)) // a host would ask its user here
	_, err = root.Commit(ctx, plan)                                  // all files or none
	return err
}
