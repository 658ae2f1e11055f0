package fsguard_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
	"time"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// project returns a root in memory with one file.
func project(o *fsguard.Options) *fsguard.Root {
	fsys := afero.NewMemMapFs()
	check(afero.WriteFile(fsys, "/config.json", []byte(`{"port": 80}`), 0o644))
	root, err := fsguard.New(fsys, "/", o)
	check(err)
	return root
}

func show(root *fsguard.Root) {
	file, err := root.Load("config.json")
	check(err)
	fmt.Println(file.Data)
}

func replace(from, to string) []edits.Edit {
	return []edits.Edit{edits.Replace{Path: "config.json", Old: from, New: to}}
}

func Example() {
	ctx := context.Background()
	root := project(&fsguard.Options{Checks: fsguard.DefaultChecks()})
	defer root.Close()

	plan, err := edits.Resolve(root, replace("80", "8080"), nil)
	check(err)
	check(root.DryRun(plan))
	// A host shows the plan to its user here, holding no lock.
	_, err = root.Commit(ctx, plan)
	check(err)
	show(root)

	_, err = root.Commit(ctx, plan)
	fmt.Println("stale:", errors.Is(err, edits.Stale))
	// Output:
	// {"port": 8080}
	// stale: true
}

func ExampleRoot_Undo() {
	ctx := context.Background()
	root := project(&fsguard.Options{History: &fsguard.History{Session: "agent"}})
	defer root.Close()

	done, err := root.Apply(ctx, replace("80", "8080"), nil)
	check(err)
	fmt.Println(done.Backups["config.json"])
	_, err = root.Undo(ctx, done.ID)
	check(err)
	show(root)
	// Output:
	// .patchkit/history/1/0.orig
	// {"port": 80}
}

func ExampleTx() {
	ctx := context.Background()
	root := project(&fsguard.Options{Checks: fsguard.DefaultChecks()})
	defer root.Close()

	tx, err := root.Begin(ctx)
	check(err)
	for _, list := range [][]edits.Edit{replace("80", "[80"), replace("}", ", 443]}")} {
		plan, err := edits.Resolve(root, list, nil)
		check(err)
		check(tx.Write(ctx, plan))
		show(root)
	}
	_, err = tx.Commit(ctx) // only the end result has to parse
	check(err)
	// Output:
	// {"port": [80}
	// {"port": [80, 443]}
}

func ExampleRoot_Snapshot() {
	ctx := context.Background()
	root := project(nil)
	defer root.Close()

	before, err := root.Snapshot(ctx)
	check(err)
	check(root.WriteFile(ctx, "docs/notes.txt", []byte("hello\n"), 0o644))
	after, err := root.Snapshot(ctx)
	check(err)
	fmt.Println(before.Changed(after))
	// Output: [docs/notes.txt]
}

// A step is a function, so another can choose the files that it gets.
func ExampleCommandOnFiles() {
	gofmt := fsguard.CommandOnFiles(time.Minute, "gofmt", "-w")
	onGoFiles := func(ctx context.Context, dir string, touched []string) error {
		return gofmt(ctx, dir, slices.DeleteFunc(touched, func(name string) bool { return !strings.HasSuffix(name, ".go") }))
	}
	root, err := fsguard.Open(".", &fsguard.Options{
		Format:   []fsguard.Step{onGoFiles},
		Verify:   []fsguard.Step{fsguard.Command(5*time.Minute, "go", "vet", "./...")},
		Snapshot: true,
	})
	check(err)
	defer root.Close()
}

func ExampleRoot_With() {
	root := project(nil)
	docsOnly, err := root.With(&fsguard.Options{Allow: []string{"docs"}})
	check(err)
	err = docsOnly.WriteFile(context.Background(), "config.json", []byte("{}"), 0o644)
	fmt.Println(errors.Is(err, edits.Denied))
	// Output: true
}

func ExampleRoot_RealPath() {
	root := project(nil)
	name, err := root.RealPath(`.\docs\..\config.json`)
	check(err)
	fmt.Println(name)
	// Output: config.json
}

func ExampleRoot_DryRunNotes() {
	needsPort := fsguard.CheckSyntax("*.json", func(text string) error {
		if !strings.Contains(text, `"port"`) {
			return errors.New("no port")
		}
		return nil
	})
	root := project(&fsguard.Options{Checks: []fsguard.Check{needsPort}})
	plan, err := edits.Resolve(root, []edits.Edit{edits.Replace{Path: "config.json", Old: "port", New: "host"}}, nil)
	check(err)
	notes, err := root.DryRunNotes(plan)
	fmt.Println(len(notes), err)
	// Output: 1 <nil>
}
