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
