package diffgen_test

import (
	"fmt"
	"log"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
)

// settings plans two changes to one file. Plans usually come from edits.Resolve.
func settings() *edits.Plan {
	plan, err := edits.NewPlan(edits.Change{
		Before: edits.File{Path: "app.ini", Exists: true, Data: "port = 80\nhost = a\ndebug = no\n"},
		After:  edits.File{Path: "app.ini", Exists: true, Data: "port = 8080\nhost = a\ndebug = yes\n"},
	})
	if err != nil {
		log.Fatal(err)
	}
	return plan
}

func ExampleUnified() {
	fmt.Print(diffgen.Unified(settings(), nil))
	// Output:
	// diff --git a/app.ini b/app.ini
	// --- a/app.ini
	// +++ b/app.ini
	// @@ -1,3 +1,3 @@
	// -port = 80
	// +port = 8080
	//  host = a
	// -debug = no
	// +debug = yes
}

func ExampleStrings() {
	fmt.Print(diffgen.Strings("list.txt", "eggs\n", "eggs\nmilk", nil))
	// Output:
	// diff --git a/list.txt b/list.txt
	// --- a/list.txt
	// +++ b/list.txt
	// @@ -1 +1,2 @@
	//  eggs
	// +milk
	// \ No newline at end of file
}

func ExamplePreview() {
	plan, err := edits.NewPlan(edits.Change{
		Before: edits.File{Path: "run.sh"},
		After:  edits.File{Path: "run.sh", Exists: true, Mode: 0o755, Data: "echo \x1b[8mhidden\n"},
	}, edits.Change{
		Before: edits.File{Path: "logo.png", Exists: true, Data: "\x89PNG\x00"},
		After:  edits.File{Path: "logo.png"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(diffgen.Preview(plan, nil))
	// Output:
	// create run.sh (executable)  +1 -0
	// @@ -0,0 +1 @@
	// +echo <U+001B>[8mhidden
	//
	// delete logo.png (binary, 5 bytes)
	//
	// 2 files  +1 -0
}

func ExampleHunks() {
	for _, c := range settings().Changes() {
		for _, h := range diffgen.Hunks(c, &diffgen.Options{Context: -1}) {
			fmt.Printf("%s: %d changed at line %d\n", c.After.Path, h.NewCount, h.NewStart)
		}
	}
	// Output:
	// app.ini: 1 changed at line 1
	// app.ini: 1 changed at line 3
}

func ExampleSelect() {
	approved, err := diffgen.Select(settings(), func(part diffgen.Part) bool {
		fmt.Printf("%sKeep %d of %d?\n", part.Preview(), part.Number, part.Total)
		return part.Number == 1 // a host asks its user here
	}, &diffgen.Options{Context: -1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%q\n", approved.Changes()[0].After.Data)
	// Output:
	// edit app.ini  +1 -1
	// @@ -1 +1 @@
	// -port = 80
	// +port = 8080
	// Keep 1 of 2?
	// edit app.ini  +1 -1
	// @@ -3 +3 @@
	// -debug = no
	// +debug = yes
	// Keep 2 of 2?
	// "port = 8080\nhost = a\ndebug = no\n"
}
