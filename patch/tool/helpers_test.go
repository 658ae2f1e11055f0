package tool_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/tool"
)

// A tree is the content of each file, by its path under /work.
type tree map[string]string

type project struct {
	*tool.Kit
	t     testing.TB
	files afero.Fs
}

func newProject(t testing.TB, files tree, approve tool.Approver, o *tool.Options) *project {
	t.Helper()
	p := &project{t: t, files: afero.NewMemMapFs()}
	for name, text := range files {
		p.write(name, text)
	}
	p.Kit = must(tool.New(p.files, "/work", approve, o))
	return p
}

func (p *project) write(name, text string) {
	if err := afero.WriteFile(p.files, "/work/"+name, []byte(text), 0o644); err != nil {
		p.t.Error(err)
	}
}

func (p *project) tree() tree {
	got, fsys := tree{}, p.Root().FS()
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			got[name] = string(must(fs.ReadFile(fsys, name)))
		}
		return err
	})
	if err != nil {
		p.t.Error(err)
	}
	return got
}

func (p *project) holds(want tree) {
	p.t.Helper()
	equal(p.t, "files", want, p.tree())
}

// replace calls the edit tool with triples of path, old text and new text.
func (p *project) replace(triples ...string) *tool.Result {
	var list []edits.Replace
	for ; len(triples) > 0; triples = triples[3:] {
		list = append(list, edits.Replace{Path: triples[0], Old: triples[1], New: triples[2]})
	}
	return p.Edit().Call(p.t.Context(), must(json.Marshal(map[string][]edits.Replace{"edits": list})))
}

// outcome checks that r is a refusal of that kind, or a success for "", and what it says.
func outcome(t testing.TB, r *tool.Result, kind edits.Kind, says ...string) {
	t.Helper()
	if r.OK != (kind == "") || r.OK != (r.Err == nil) || !r.OK && (!errors.Is(r.Err, kind) || len(r.Refusals) == 0) {
		t.Errorf("got OK = %v and %+v, want the refusal %q: %v", r.OK, r.Refusals, kind, r.Err)
	}
	for _, words := range says {
		if !strings.Contains(r.Message, words) {
			t.Errorf("the message lacks %q:\n%s", words, r.Message)
		}
	}
}

func equal[T any](t testing.TB, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A chat is a session over a project, with all of its tools.
type chat struct {
	*tool.Session
	project *project
	tools   tool.Set
}

const editor = "str_replace_based_edit_tool"

func newChat(t testing.TB, files tree, o *tool.Options) *chat {
	t.Helper()
	return newProject(t, files, tool.ApproveAll, o).chat("chat")
}

func (p *project) chat(id string) *chat {
	s := p.Session(id)
	return &chat{s, p, append(s.Tools(), s.ApplyPatch(), s.TextEditor(), s.SmartPatch())}
}

// args are a tool's arguments, or one item of their list.
type args map[string]any

func (c *chat) call(name string, a args) *tool.Result {
	return c.tools.Call(c.project.t.Context(), name, must(json.Marshal(a)))
}

// lands checks that a call succeeds, and what it says.
func (c *chat) lands(name string, a args, says ...string) *tool.Result {
	c.project.t.Helper()
	r := c.call(name, a)
	outcome(c.project.t, r, "", says...)
	return r
}

// refused checks that a call is refused, what it says, and that it changes nothing.
func (c *chat) refused(kind edits.Kind, name string, a args, says ...string) *tool.Result {
	c.project.t.Helper()
	before := c.project.tree()
	r := c.call(name, a)
	outcome(c.project.t, r, kind, says...)
	c.project.holds(before)
	return r
}

func (c *chat) read(path string) {
	c.project.t.Helper()
	c.lands("read", args{"path": path})
}

func list(items ...args) args { return args{"edits": items} }

func change(path, before, after string) args {
	return args{"path": path, "old_text": before, "new_text": after}
}

// changeAt is change in the file f, at a line.
func changeAt(before, after string, line int) args {
	return args{"path": "f", "old_text": before, "new_text": after, "line": line}
}

func lines(path string, start, end int, first, last, text string) args {
	return args{"path": path, "start": start, "end": end, "first_line": first, "last_line": last, "new_text": text}
}

func insert(path string, after int, text string) args {
	return args{"command": "insert", "path": path, "insert_line": after, "insert_text": text}
}

func write(path, content string) args { return args{"path": path, "content": content} }

func patchOf(body string) args { return args{"input": envelope(body)} }

// numbers returns the lines "prefix1" to "prefixN".
func numbers(prefix string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "%s%d\n", prefix, i+1)
	}
	return b.String()
}

func lacks(t testing.TB, r *tool.Result, words ...string) {
	t.Helper()
	for _, w := range words {
		if strings.Contains(r.Message, w) {
			t.Errorf("the message has %q:\n%s", w, r.Message)
		}
	}
}
