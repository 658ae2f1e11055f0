package tool_test

import (
	"context"
	"fmt"
	"log"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/patch/tool"
)

func ExampleTool_Preview() {
	kit, err := tool.New(afero.NewMemMapFs(), "/", tool.ApproveAll, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer kit.Close()

	// The pieces are the deltas of a model's reply.
	preview := kit.Edit().Preview(context.Background())
	for _, piece := range []string{
		`{"edits": [{"path": "list.txt", "old_text": "", "new_`, `text": "milk\neg`, `gs\n"},`,
		`{"path": "list.txt", "old_text": "coffee", "new_text": "a long`, ` text that need not be paid for"}]}`,
	} {
		for _, line := range preview.Add(piece) {
			fmt.Printf("%s:%d %c%s\n", line.Path, line.Number, line.Op, line.Text)
		}
		if refusal := preview.Refusal(); refusal != nil {
			fmt.Println("stop the model:", refusal.Refusals[0].Kind)
			break
		}
	}
	// Output:
	// list.txt:1 +milk
	// list.txt:2 +eggs
	// stop the model: not_found
}
