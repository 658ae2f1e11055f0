package syntax_test

import (
	"context"
	"fmt"
	"log"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/fsguard/syntax"
)

func ExampleChecks() {
	ctx := context.Background()
	root, err := fsguard.New(afero.NewMemMapFs(), "/", &fsguard.Options{Checks: append(fsguard.DefaultChecks(), syntax.Checks()...)})
	if err != nil {
		log.Fatal(err)
	}
	if err := root.WriteFile(ctx, "job.py", []byte("def run():\n    load()\n    save()\n"), 0o644); err != nil {
		log.Fatal(err)
	}
	done, err := root.Apply(ctx, []edits.Edit{edits.Replace{Path: "job.py", Old: "save()", New: "  store()"}}, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(done.Notes[0])
	// Output:
	// job.py: it parsed before this change, and does not with it: line 3: unexpected indent. The changed file reads:
	//      1 | def run():
	//      2 |     load()
	//      3 |       store()
}
