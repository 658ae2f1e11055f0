//go:build unix

package sftpspace_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch/stream"
	"github.com/patchkit/patchkit/patch/tool"
)

func openKit(t *testing.T, dir string, approve tool.Approver, o *tool.Options) (*connection, *tool.Kit) {
	t.Helper()
	c, ws := open(t, dir)
	kit, err := tool.Over(ws, approve, o)
	must(t, err)
	t.Cleanup(func() { must(t, kit.Close()) })
	return c, kit
}

func editCall(name, old, updated string) []byte {
	return fmt.Appendf(nil, `{"edits": [{"path": %q, "old_text": %q, "new_text": %q}]}`, name, old, updated)
}

// TestRoundTrips counts the requests of one edit through a tool, with approval and
// history, from the first until long after the history is full.
func TestRoundTrips(t *testing.T) {
	const most = 20
	for _, name := range []string{"a.txt", "src/a.txt", "src/app/a.txt"} {
		for _, inSession := range []bool{false, true} {
			dir := tree{name: "version 0.\n"}.create(t)
			c, kit := openKit(t, dir, tool.ApproveAll, nil)
			edit := kit.Edit()
			if inSession {
				edit = kit.Session("chat").Edit()
			}
			var counts []int64
			for i := range 120 {
				c.requests.Store(0)
				must(t, edit.Call(t.Context(), editCall(name, fmt.Sprintf("version %d.", i), fmt.Sprintf("version %d.", i+1))).Err)
				counts = append(counts, c.requests.Load())
				if counts[i] > most || i > 1 && counts[i] != counts[1] {
					t.Fatalf("%s: the edits take %v requests", name, counts)
				}
			}
			expectTree(t, dir, tree{name: "version 120.\n"})
			log, err := kit.Root().Log()
			must(t, err)
			if len(log) != 100 {
				t.Errorf("the history has %d entries, and should be full", len(log))
			}
			t.Logf("%s, session %t: %d requests at first, then %d", name, inSession, counts[0], counts[1])
		}
	}
}

func expectRefusal(t *testing.T, res *tool.Result, kind edits.Kind) {
	t.Helper()
	if len(res.Refusals) == 0 || res.Refusals[0].Kind != kind {
		t.Fatalf("want a %s refusal; got %v: %s", kind, res.Err, res.Message)
	}
}

func TestAConversation(t *testing.T) {
	ctx := t.Context()
	start := tree{"src/a.txt": "one\ntwo\nthree\nfour\nfive\n", "b.json": "{}\n", "secret": "x"}
	dir := start.create(t)
	var verdict error
	approve := func(_ context.Context, plan *edits.Plan) (*edits.Plan, error) { return plan, verdict }
	_, kit := openKit(t, dir, approve, &tool.Options{Guard: fsguard.Options{Deny: []string{"secret"}, MaxFiles: 2}})
	chat := kit.Session("chat")
	mark, err := chat.Checkpoints().Mark(ctx, "the user's prompt")
	must(t, err)

	if res := chat.ReadFile(ctx, dir, tool.Page{}); !strings.Contains(res.Message, "src") || strings.Contains(res.Message, "secret") {
		t.Errorf("the folder is listed as %q", res.Message)
	}
	if res := chat.ReadFile(ctx, dir+"/src/a.txt", tool.Page{}); !strings.Contains(res.Message, "5|five") {
		t.Fatalf("the file is shown as %q", res.Message)
	}
	expectRefusal(t, chat.ReadFile(ctx, "secret", tool.Page{}), edits.Denied)
	expectRefusal(t, chat.Apply(ctx, replace("b.json", "}", "")), edits.CheckFailed)
	expectRefusal(t, chat.Apply(ctx, []edits.Edit{edits.Create{Path: "x"}, edits.Create{Path: "y"}, edits.Create{Path: "z"}}), edits.TooLarge)
	verdict = errors.New("not now")
	expectRefusal(t, chat.WriteFile(ctx, "new/c.txt", "c\n"), edits.Declined)
	verdict = nil
	expectTree(t, dir, start)

	// A person adds a line on top, and the model's line numbers are carried past it.
	must(t, os.WriteFile(dir+"/src/a.txt", []byte("zero\n"+start["src/a.txt"]), 0o644))
	const byNumber = `{"edits": [{"path": "src/a.txt", "start": 4, "end": 4, "first_line": "four", "last_line": "four", "new_text": "4\n"}]}`
	must(t, chat.ReplaceLines().Call(ctx, []byte(byNumber)).Err, chat.WriteFile(ctx, "new/c.txt", "c\n").Err)
	must(t, os.WriteFile(dir+"/src/a.txt", []byte("0\none\ntwo\nthree\n4\nfive\n"), 0o644))
	edited := readTree(t, dir)
	if plan, err := chat.Checkpoints().Since(mark.ID); err != nil || len(plan.Changes()) != 2 {
		t.Errorf("since the mark: %+v, %v", plan.Changes(), err)
	}

	_, err = chat.Checkpoints().Rewind(ctx, mark.ID)
	must(t, err)
	expectTree(t, dir, tree{"src/a.txt": "0\n" + start["src/a.txt"], "b.json": "{}\n", "secret": "x"})
	if _, err := os.Stat(dir + "/new"); err == nil {
		t.Error("the rewind leaves the new folder")
	}
	_, err = chat.Checkpoints().Redo(ctx)
	must(t, err)
	expectTree(t, dir, edited)
}

func TestStreams(t *testing.T) {
	const first, second = "a\n<<<<<<< SEARCH\n1\n=======\n2\n>>>>>>> REPLACE\n\n", "a\n<<<<<<< SEARCH\n2\n=======\n3\n>>>>>>> REPLACE\n\n"
	dir := tree{"a": "1\n"}.create(t)
	_, kit := openKit(t, dir, tool.ApproveAll, nil)
	feed := func(s *stream.Stream, text string) {
		_, err := s.Write([]byte(text))
		must(t, err, s.EndResponse())
	}

	live, err := stream.New(t.Context(), kit.Root(), nil)
	must(t, err)
	feed(live, first)
	expectTree(t, dir, tree{"a": "2\n"})
	_, err = live.Abort()
	must(t, err)
	expectTree(t, dir, tree{"a": "1\n"})

	staged, err := kit.Stream(t.Context(), nil)
	must(t, err)
	feed(staged, first+second)
	expectTree(t, dir, tree{"a": "1\n"})
	_, err = staged.Finish()
	must(t, err)
	expectTree(t, dir, tree{"a": "3\n"})
}

// TestAToolReportsADropAsAFault drops at each request of a read and an edit.
func TestAToolReportsADropAsAFault(t *testing.T) {
	for request := int64(1); ; request++ {
		dir := tree{"d/a": "old\n"}.create(t)
		c, kit := openKit(t, dir, tool.ApproveAll, nil)
		chat := kit.Session("chat")
		c.requests.Store(0)
		c.dropAt.Store(request)
		res := chat.ReadFile(t.Context(), "d/a", tool.Page{})
		if res.OK && !strings.Contains(res.Message, "1|old") {
			t.Fatalf("request %d: the file is shown as %q", request, res.Message)
		} else if res.OK {
			res = chat.Edit().Call(t.Context(), editCall("d/a", "old", "new"))
		}
		if c.requests.Load() < request {
			must(t, res.Err)
			return
		}
		if res.Err == nil || len(res.Refusals) > 0 {
			t.Fatalf("request %d: got %+v, want a fault", request, res)
		}
	}
}
