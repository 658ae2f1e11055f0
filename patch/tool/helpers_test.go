package tool_test

import (
	"encoding/json"
	"errors"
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
