package fsguard_test

import (
	"context"
	"fmt"
	"log"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
)

func ExampleCheckpoints() {
	check := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	ctx, disk := context.Background(), afero.NewMemMapFs()
	check(afero.WriteFile(disk, "/app.ini", []byte("host = a\nport = 80\n"), 0o644))
	root, err := fsguard.New(disk, "/", &fsguard.Options{History: &fsguard.History{Session: "agent"}})
	check(err)
	defer root.Close()
	checkpoints := root.Checkpoints()

	// The host marks each turn, the model edits, and then so does the user.
	turn, err := checkpoints.Mark(ctx, "Use TLS")
	check(err)
	_, err = root.Apply(ctx, []edits.Edit{edits.Replace{Path: "app.ini", Old: "80", New: "443"}}, nil)
	check(err)
	check(afero.WriteFile(disk, "/app.ini", []byte("host = b\nport = 443\n"), 0o644))

	plan, err := checkpoints.Since(turn.ID)
	check(err)
	fmt.Print(diffgen.Unified(plan, nil))

	rewound, err := checkpoints.Rewind(ctx, turn.ID)
	check(err)
	fmt.Printf("undone %s: %q\n", rewound.Undone, rewound.Written.Changes()[0].After.Data)

	redone, err := checkpoints.Redo(ctx)
	check(err)
	fmt.Printf("redone %s: %q\n", redone.Redone, redone.Written.Changes()[0].After.Data)
	// Output:
	// diff --git a/app.ini b/app.ini
	// --- a/app.ini
	// +++ b/app.ini
	// @@ -1,2 +1,2 @@
	//  host = b
	// -port = 80
	// +port = 443
	// undone [1]: "host = b\nport = 80\n"
	// redone [1]: "host = b\nport = 443\n"
}
