package merge_test

import (
	"errors"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/edits/merge"
)

func ExampleText() {
	base := "host = a\nport = 80\n"
	merged, _ := merge.Text(base, "host = b\nport = 80\n", "host = a\nport = 443\n")
	fmt.Print(merged)

	_, err := merge.Text(base, "host = b\nport = 80\n", "host = c\nport = 80\n")
	if failure, ok := errors.AsType[*merge.ConflictError](err); ok {
		c := failure.Conflicts[0]
		fmt.Printf("line %d: %q or %q\n", c.Base.Start, c.Ours.Text, c.Theirs.Text)
	}
	// Output:
	// host = b
	// port = 443
	// line 1: "host = b\n" or "host = c\n"
}

func ExamplePlan() {
	files := fstest.MapFS{"app.ini": {Data: []byte("host = a\nport = 80\n")}}
	held, err := edits.Resolve(edits.FS(files), []edits.Edit{edits.Replace{Path: "app.ini", Old: "80", New: "443"}}, nil)
	if err != nil {
		log.Fatal(err)
	}

	// The user edits the file while the host asks for approval.
	files["app.ini"].Data = []byte("host = b\nport = 80\n")

	plan, err := merge.Plan(held, edits.FS(files))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(plan.Changes()[0].After.Data)
	// Output:
	// host = b
	// port = 443
}
