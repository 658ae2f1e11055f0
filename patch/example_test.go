package patch_test

import (
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch"
)

func ExampleParse() {
	reply := `The port was wrong:

config.toml
<<<<<<< SEARCH
port = 80
=======
port = 8080
>>>>>>> REPLACE
`
	list, err := patch.Parse(reply, nil)
	if err != nil {
		log.Fatal(err)
	}
	text, err := edits.Apply("[server]\nport = 80\n", list...)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(text)
	// Output:
	// [server]
	// port = 8080
}

func ExampleParse_refusal() {
	reply := `*** Begin Patch
*** Update File: config.toml
@@
-port = 80
`
	_, err := patch.Parse(reply, nil)
	fmt.Println(errors.Is(err, edits.Truncated))
	if refusal, ok := errors.AsType[*edits.Refusal](err); ok {
		fmt.Println(refusal.Message)
	}
	// Output:
	// true
	// config.toml: line 1 of your input starts an envelope that is cut off:
	//     *** Begin Patch
	// Send it whole, and end it with the line "*** End Patch". If your reply was too long, send fewer changes at a time.
}

func ExampleScan() {
	body := strings.NewReader(`[
		{"path": "a.txt", "old_text": "one", "new_text": "1"},
		{"path": "b.txt", "old_text": "two", "new_te`)
	for edit, err := range patch.Scan(body, &patch.Options{Format: patch.Edits}) {
		if refusal, ok := errors.AsType[*edits.Refusal](err); ok {
			fmt.Println(refusal.Kind, refusal.Path)
		} else if replace, ok := edit.(edits.Replace); ok {
			fmt.Println("replace in", replace.Path)
		}
	}
	// Output:
	// replace in a.txt
	// truncated b.txt
}

// A host that only passes the edits on can save the memory of one Line for each line.
func ExampleOptions_joinLines() {
	diff := "--- a/f\n+++ b/f\n@@ -1 +1,1001 @@\n top\n" + strings.Repeat("+x\n", 1000)
	list, err := patch.Parse(diff, &patch.Options{JoinLines: true})
	if err != nil {
		log.Fatal(err)
	}
	text, err := edits.Apply("top\n", list...)
	fmt.Println(len(list[0].(edits.Update).Hunks[0].Lines) < 1000, strings.Count(text, "x\n"), err)
	// Output: true 1000 <nil>
}
