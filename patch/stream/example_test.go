package stream_test

import (
	"context"
	"crypto/sha1"
	"fmt"
	"log"
	"strings"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch/stream"
)

const shopping = "eggs\nmilk\ntea\n"

func project() *fsguard.Root {
	root, err := fsguard.New(afero.NewMemMapFs(), "/", nil)
	if err != nil {
		log.Fatal(err)
	}
	if err := root.WriteFile(context.Background(), "list.txt", []byte(shopping), 0o644); err != nil {
		log.Fatal(err)
	}
	return root
}

// Token deltas go in as they come, and each edit lands as it completes.
func Example() {
	s, err := stream.New(context.Background(), project(), &stream.Options{
		OnEvent: func(e stream.Event) { fmt.Print(e.Verdict, "\n", e.Diff) },
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, delta := range []string{"list.txt\n<<<<<<< SEA", "RCH\ntea\n=======\ncof", "fee\n>>>>>>> REPLACE\nEnjoy!"} {
		if _, err := fmt.Fprint(s, delta); err != nil {
			log.Fatal(err)
		}
	}
	if _, err := s.Finish(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// ok
	// diff --git a/list.txt b/list.txt
	// --- a/list.txt
	// +++ b/list.txt
	// @@ -1,3 +1,3 @@
	//  eggs
	//  milk
	// -tea
	// +coffee
}

// The host asks again for what was refused, and feeds the answer to the same stream.
func ExampleStream_Feedback() {
	const frame = `{"path": "list.txt", "seq": %d, "oldStart": %d, "oldLines": [%q], "newLines": [%q], "baseSha": "%x"}` + "\n"
	base := sha1.Sum([]byte(shopping))
	responses := []string{
		fmt.Sprintf(frame, 1, 1, "eggs", "tofu", base) + fmt.Sprintf(frame, 2, 2, "tea", "coffee", base),
		fmt.Sprintf(frame, 2, 3, "tea", "coffee", base), // the model's answer to the feedback
	}

	s, err := stream.New(context.Background(), project(), &stream.Options{
		Staged:  true,
		OnEvent: func(e stream.Event) { fmt.Println(e.Path, e.Seq, e.Verdict) },
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, response := range responses {
		if _, err := s.ReadFrom(strings.NewReader(response)); err != nil {
			log.Fatal(err)
		}
		if s.Feedback() == "" {
			break
		}
	}
	result, err := s.Finish()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(result.Written.Changes()[0].After.Data)
	// Output:
	// list.txt 1 ok
	// list.txt 2 mismatch
	// list.txt 2 ok
	// tofu
	// milk
	// coffee
}
