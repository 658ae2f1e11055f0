package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/patch/tool"
)

func TestTheFourTools(t *testing.T) {
	file := filepath.Join(t.TempDir(), "f.txt")
	save := func(text string) {
		if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	save("a\r\nb\r\na\r\n")
	kit, err := tool.Open(filepath.Dir(file), tool.ApproveAll, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer kit.Close()
	tools := fileTools(kit.Session("test"))
	call := func(name, arguments string, refused bool, says, holds string) response {
		t.Helper()
		r := tools[name](t.Context(), `{"file_path": `+strconv.Quote(file)+`, `+arguments+`}`)
		got, _ := os.ReadFile(file)
		if r.IsError != refused || r.Fault != nil || !strings.Contains(r.Text, says) || string(got) != holds {
			t.Fatalf("%s %s: got %+v and the file %q", name, arguments, r, got)
		}
		return r
	}

	call("view", `"offset": 2`, false, "2|b\n3|a\n", "a\r\nb\r\na\r\n")
	call("edit", `"old_string": "a", "new_string": "c"`, true, "replace_all", "a\r\nb\r\na\r\n")
	call("multiedit", `"edits": [{"old_string": "b", "new_string": "B"}, {"old_string": "z"}]`, true, "old_string", "a\r\nb\r\na\r\n")
	r := call("edit", `"old_string": "a", "new_string": "c", "replace_all": true`, false, "f.txt", "c\r\nb\r\nc\r\n")
	if r.OldContent != "a\r\nb\r\na\r\n" || r.NewContent != "c\r\nb\r\nc\r\n" {
		t.Errorf("the user is shown %+v", r)
	}
	call("view", `"offset": 1`, false, "1|c\n", "c\r\nb\r\nc\r\n")
	save("c\r\nmine\r\n")
	call("write", `"content": "new\n"`, true, "mine", "c\r\nmine\r\n")
	call("write", `"content": "new\nmine\n"`, false, "f.txt", "new\r\nmine\r\n")

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	if r := tools["write"](ended, `{"file_path": "g", "content": "g"}`); !errors.Is(r.Fault, context.Canceled) {
		t.Errorf("a fault does not reach the host: %+v", r)
	}
}

func TestTheGlueIsShort(t *testing.T) {
	glue, err := os.ReadFile("glue.go")
	if lines := strings.Count(string(glue), "\n"); err != nil || lines >= 50 {
		t.Errorf("glue.go has %d lines: %v", lines, err)
	}
}
