package fsguard_test

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
)

func ExampleCheckSyntax() {
	parseCSV := func(text string) error {
		_, err := csv.NewReader(strings.NewReader(text)).ReadAll()
		return err
	}
	root, err := fsguard.New(afero.NewMemMapFs(), "/", &fsguard.Options{
		Checks: []fsguard.Check{fsguard.CheckSyntax("*.csv", parseCSV)},
	})
	if err != nil {
		log.Fatal(err)
	}
	done, err := root.Apply(context.Background(), []edits.Edit{edits.Create{Path: "ports.csv", Text: "name,port\nweb\n"}}, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(done.Notes[0])
	// Output: ports.csv: the new file does not parse: record on line 2: wrong number of fields
}

func ExampleCheckGo() {
	file := func(data string) edits.File { return edits.File{Path: "a.go", Exists: true, Data: data} }
	whole, broken := file("package a\n\nfunc f() {}\n"), file("package a\n\nfunc f() {\n")
	fmt.Println("breaking it passes:", fsguard.CheckGo(edits.Change{Before: whole, After: broken}) == nil)
	fmt.Println("mending it passes:", fsguard.CheckGo(edits.Change{Before: broken, After: whole}) == nil)
	// Output:
	// breaking it passes: false
	// mending it passes: true
}

// A linter that sees only Go files, and whose findings are notes.
func ExampleOnlyFor() {
	lint := func(_ context.Context, _ string, touched []string) error {
		return errors.New(strings.Join(touched, ", ") + ": the package has no comment")
	}
	root, err := fsguard.New(afero.NewMemMapFs(), "/", &fsguard.Options{
		Advise: []fsguard.Step{fsguard.OnlyFor("*.go", lint)},
	})
	if err != nil {
		log.Fatal(err)
	}
	done, err := root.Apply(context.Background(), []edits.Edit{
		edits.Create{Path: "README.md", Text: "# Jobs\n"},
		edits.Create{Path: "job/job.go", Text: "package job\n"},
	}, nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(done.Notes[0])
	// Output:
	// The changes are written. A tool that looked at them reports:
	// job/job.go: the package has no comment
}
