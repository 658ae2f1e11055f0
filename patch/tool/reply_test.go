package tool_test

import (
	"context"
	"fmt"
	"log"
	"testing"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/tool"
)

func ExampleReply() {
	ctx := context.Background()
	kit, err := tool.New(afero.NewMemMapFs(), "/", tool.ApproveAll, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer kit.Close()

	reply := kit.Session("chat").Tools().NewReply(func(_ string, line tool.PreviewLine) {
		fmt.Printf("%c%s\n", line.Op, line.Text)
	})
	for _, piece := range []string{`{"path": "list.txt", "con`, `tent": "milk\neg`} {
		reply.Add(ctx, "call_1", "write", piece)
	}
	// The reply ends here, and the SDK closes the JSON as best it can.
	result := reply.Call(ctx, "call_1", "write", []byte(`{"path": "list.txt", "content": "milk\neg"}`))
	fmt.Println(result.Refusals[0].Kind)
	// Output:
	// +milk
	// truncated
}

func TestReply(t *testing.T) {
	const create, miss = `{"path": "a", "content": "one\n"}`, `{"edits": [{"path": "a", "old_text": "one", "new_text": "two"}, `
	ctx := t.Context()
	start := func() *tool.Reply {
		kit := must(tool.New(afero.NewMemMapFs(), "/", tool.ApproveAll, nil))
		t.Cleanup(func() { _ = kit.Close() })
		return kit.Session("").Tools().NewReply(nil)
	}

	reply := start()
	equal(t, "the first call is refused early", true, reply.Add(ctx, "1", "edit", miss))
	outcome(t, reply.Call(ctx, "1", "edit", []byte("{}")), edits.Missing)

	reply = start()
	reply.Add(ctx, "1", "write", "")
	equal(t, "a call that needs the first is refused early", false, reply.Add(ctx, "2", "edit", miss))
	reply.Add(ctx, "2", "", `{"path": "a", "old_text": "two", "new_text": "three"}]}`)
	outcome(t, reply.Call(ctx, "1", "write", []byte(create)), "")
	outcome(t, reply.Call(ctx, "2", "edit", nil), "")

	reply = start()
	reply.Add(ctx, "1", "write", create)
	reply.Cut()
	outcome(t, reply.Call(ctx, "1", "write", []byte(create)), edits.Truncated)

	reply = start()
	reply.Add(ctx, "1", "bash", `{"command": "rm -r build`)
	reply.Add(ctx, "2", "write", `{"path" "a"}`)
	outcome(t, reply.Refusal("1"), edits.Truncated)
	outcome(t, reply.Call(ctx, "2", "write", []byte(create)), edits.Syntax)
}
