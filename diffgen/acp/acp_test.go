package acp_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"log"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/patchkit/patchkit/diffgen/acp"
	"github.com/patchkit/patchkit/edits"
)

func ExampleFromPlan() {
	src := edits.FS(fstest.MapFS{"a.txt": {Data: []byte("hello\n")}})
	plan, err := edits.Resolve(src, []edits.Edit{
		edits.Replace{Path: "a.txt", Old: "hello", New: "hi"},
		edits.Rename{From: "a.txt", To: "b.txt"},
	}, nil)
	if err != nil {
		log.Fatal(err)
	}
	content, err := acp.FromPlan(plan, "/project")
	if err != nil {
		log.Fatal(err)
	}
	for _, item := range content {
		line, _ := json.Marshal(item)
		fmt.Println(string(line))
	}
	// Output:
	// {"type":"content","content":{"type":"text","text":"`b.txt` is renamed from `a.txt`."}}
	// {"type":"diff","path":"/project/b.txt","oldText":"hello\n","newText":"hi\n"}
}

func TestEveryChangeIsShown(t *testing.T) {
	file := func(data string) edits.File { return edits.File{Path: "a", Exists: true, Mode: 0o644, Data: data} }
	withMode := func(f edits.File, mode fs.FileMode) edits.File { f.Mode = mode; return f }
	none := edits.File{Path: "a"}
	for _, c := range []struct {
		before, after edits.File
		want          []string
	}{
		{file("x\r\n"), file("x\n"), []string{`"x\r\n" to "x\n"`}},
		{none, file(""), []string{`new ""`}},
		{file(""), file("x"), []string{`"" to "x"`}},
		{file("x"), file(""), []string{`"x" to ""`}},
		{file("x"), none, []string{"`a` is deleted.", `"x" to ""`}},
		{file(""), none, []string{"`a` is deleted."}},
		{none, withMode(file("x"), 0o755), []string{"`a` is executable.", `new "x"`}},
		{file("x"), withMode(file("x"), 0o755), []string{"`a` changes its mode from -rw-r--r-- to -rwxr-xr-x."}},
		{none, withMode(file("`b`\n"), fs.ModeSymlink), []string{"`a` is a symbolic link to `` `b`<U+000A> ``."}},
		{file("\ufeffx"), file("\ufeffy"), []string{`"x" to "y"`}},
		{file("\ufeffx"), file("x"), []string{"`a` changes its encoding or its byte order mark."}},
		{file("\xff\xfex\x00"), file("\xff\xfe\xe9\x00"), []string{`"x" to "é"`}},
		{file("\xe9"), file("\xe8"), []string{"`a` is not UTF-8, so some of its characters cannot be shown."}},
		{none, file("\x00\x01"), []string{"`a` is binary, and goes from 0 to 2 bytes."}},
	} {
		plan, err := edits.NewPlan(edits.Change{Before: c.before, After: c.after})
		if err != nil {
			t.Fatal(err)
		}
		content, err := acp.FromPlan(plan, "/p")
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, item := range content {
			switch {
			case item.Type == "content":
				got = append(got, item.Content.Text)
			case item.OldText == nil:
				got = append(got, fmt.Sprintf("new %q", *item.NewText))
			default:
				got = append(got, fmt.Sprintf("%q to %q", *item.OldText, *item.NewText))
			}
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%+v to %+v (-want +got)\n%s", c.before, c.after, diff)
		}
	}
}

func TestPathsAreAbsolute(t *testing.T) {
	plan, err := edits.NewPlan(edits.Change{Before: edits.File{Path: "d/a"}, After: edits.File{Path: "d/a", Exists: true}})
	if err != nil {
		t.Fatal(err)
	}
	for root, want := range map[string]string{"/": "/d/a", "/p/": "/p/d/a", `C:\`: `C:\d\a`, "C:/p": `C:\p\d\a`, `\\h\s`: `\\h\s\d\a`} {
		content, err := acp.FromPlan(plan, root)
		if err != nil || content[0].Path != want {
			t.Errorf("below %q: got %+v, %v; want %q", root, content, err, want)
		}
	}
	if _, err := acp.FromPlan(plan, "p"); err == nil {
		t.Error("a relative root is accepted")
	}
}
