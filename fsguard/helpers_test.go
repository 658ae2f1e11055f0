//go:build unix

package fsguard

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/edits"
)

func TestMain(m *testing.M) {
	syscall.Umask(0o022)
	if role := os.Getenv(roleVariable); role != "" {
		os.Exit(child(role, os.Args[1:]))
	}
	os.Exit(m.Run())
}

// files describes a tree. A value is a file's content, unless it comes from
// link, withMode or is pipe. A name that ends in a slash is a folder that is
// empty or has a mode.
type files map[string]string

const pipe = "<pipe>"

func link(text string) string                       { return "<link>" + text }
func withMode(mode fs.FileMode, data string) string { return fmt.Sprintf("<%o>%s", mode, data) }

func splitMode(value string, usual fs.FileMode) (fs.FileMode, string) {
	if head, data, ok := strings.Cut(value, ">"); ok && strings.HasPrefix(head, "<") {
		if mode, err := strconv.ParseUint(head[1:], 8, 32); err == nil {
			return fs.FileMode(mode), data
		}
	}
	return usual, value
}

func (f files) needsDisk() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(f)), func(v string) bool { return v == pipe || strings.HasPrefix(v, "<link>") })
}

// A place is a folder to test in, on disk or in memory.
type place struct {
	*testing.T
	fs  afero.Fs
	dir string
}

func onDisk(t *testing.T, start files) place {
	return place{t, afero.OsFs{}, filepath.Join(t.TempDir(), "root")}.with(start)
}

func inMemory(t *testing.T, start files) place {
	return place{t, afero.NewMemMapFs(), "/work/root"}.with(start)
}

// onBoth runs test on disk, and in memory if that can hold the tree.
func onBoth(t *testing.T, start files, test func(place)) {
	t.Helper()
	t.Run("disk", func(t *testing.T) { test(onDisk(t, start)) })
	if !start.needsDisk() {
		t.Run("memory", func(t *testing.T) { test(inMemory(t, start)) })
	}
}

func (p place) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p place) isDisk() bool { return p.fs == afero.OsFs{} }

func (p place) path(name string) string { return filepath.Join(p.dir, name) }

// with writes files as a person would, past the guard.
func (p place) with(tree files) place {
	p.Helper()
	p.must(p.fs.MkdirAll(p.dir, 0o755))
	for _, name := range slices.Sorted(maps.Keys(tree)) {
		full := p.path(name)
		p.must(p.fs.MkdirAll(filepath.Dir(full), 0o755))
		switch text, isLink := strings.CutPrefix(tree[name], "<link>"); {
		case isLink:
			p.must(os.Symlink(strings.ReplaceAll(text, "$ROOT", p.dir), full))
		case tree[name] == pipe:
			p.must(syscall.Mkfifo(full, 0o644))
		case strings.HasSuffix(name, "/"):
			mode, _ := splitMode(tree[name], 0o755)
			p.must(p.fs.MkdirAll(full, mode))
		default:
			mode, data := splitMode(tree[name], 0o644)
			p.must(afero.WriteFile(p.fs, full, []byte(data), mode))
			p.must(p.fs.Chmod(full, mode))
		}
	}
	return p
}

// all describes the root and what lies beside it, so that an escape shows.
func (p place) all() files {
	p.Helper()
	tree := files{}
	p.must(afero.Walk(p.fs, filepath.Dir(p.dir), func(full string, info fs.FileInfo, err error) error {
		name, _ := filepath.Rel(p.dir, full)
		if err == nil && name != "." && name != ".." {
			p.describe(tree, name, info)
		}
		return err
	}))
	return tree
}

func (p place) describe(tree files, name string, info fs.FileInfo) {
	if dir := path.Dir(name) + "/"; tree[dir] == "" {
		delete(tree, dir)
	}
	usual, data := fs.FileMode(0o644), ""
	switch mode := info.Mode(); {
	case mode&fs.ModeSymlink != 0:
		text, err := os.Readlink(p.path(name))
		p.must(err)
		tree[name] = link(strings.ReplaceAll(text, p.dir, "$ROOT"))
		return
	case mode&fs.ModeNamedPipe != 0:
		tree[name] = pipe
		return
	case info.IsDir():
		name, usual = name+"/", 0o755
	default:
		raw, err := afero.ReadFile(p.fs, p.path(name))
		p.must(err)
		data = string(raw)
	}
	tree[name] = data
	if info.Mode().Perm() != usual {
		tree[name] = withMode(info.Mode().Perm(), data)
	}
}

// tree is all without the guard's own folder.
func (p place) tree() files {
	p.Helper()
	tree := p.all()
	maps.DeleteFunc(tree, func(name, _ string) bool { return strings.HasPrefix(name, ".patchkit/") })
	return tree
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func (p place) wantAll(want files)  { p.Helper(); equal(p, "the tree", p.all(), want) }
func (p place) wantTree(want files) { p.Helper(); equal(p, "the tree", p.tree(), want) }

func (p place) read(name string) string {
	p.Helper()
	if !filepath.IsAbs(name) {
		name = p.path(name)
	}
	data, err := afero.ReadFile(p.fs, name)
	p.must(err)
	return string(data)
}

// open guards the place. Only the tests of durability need real syncs.
func (p place) open(o Options) *Root {
	p.Helper()
	o.NoSync = true
	r, err := New(p.fs, p.dir, &o)
	p.must(err)
	p.Cleanup(func() { p.must(r.Close()) })
	return r
}

func (p place) plan(changes ...edits.Change) *edits.Plan {
	p.Helper()
	plan, err := edits.NewPlan(changes...)
	p.must(err)
	return plan
}

func (p place) commit(r *Root, changes ...edits.Change) *Result {
	p.Helper()
	res, err := r.Commit(p.Context(), p.plan(changes...))
	p.must(err)
	return res
}

func (p place) try(r *Root, changes ...edits.Change) error {
	p.Helper()
	_, err := r.Commit(p.Context(), p.plan(changes...))
	return err
}

func (p place) undo(r *Root, id string) error {
	_, err := r.Undo(p.Context(), id)
	return err
}

// refused checks that err is a refusal of exactly these kinds.
func (p place) refused(err error, kinds ...edits.Kind) edits.Error {
	p.Helper()
	refusal, ok := errors.AsType[*edits.Error](err)
	if !ok {
		p.Fatalf("got %v, want a refusal: %v", err, kinds)
	}
	var got []edits.Kind
	for _, r := range refusal.Refusals {
		got = append(got, r.Kind)
		if len(r.Message) >= 1800 || strings.Contains(r.Message, p.dir) {
			p.Errorf("the message is too long or has the host's path: %s", r.Message)
		}
	}
	equal(p, refusal.Error(), got, kinds)
	return *refusal
}

// faulted checks that err is for the host, and has these words.
func (p place) faulted(err error, words ...string) {
	p.Helper()
	if _, refusal := errors.AsType[*edits.Error](err); err == nil || refusal {
		p.Fatalf("got %v, want a fault", err)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			p.Errorf("%q lacks %q", err, word)
		}
	}
}

func file(name, value string) edits.File {
	if text, ok := strings.CutPrefix(value, "<link>"); ok {
		return edits.File{Path: name, Exists: true, Mode: fs.ModeSymlink | 0o777, Data: text}
	}
	mode, data := splitMode(value, 0o644)
	return edits.File{Path: name, Exists: true, Mode: mode, Data: data}
}

func edit(name, before, after string) edits.Change { return move(name, before, name, after) }

func move(from, before, to, after string) edits.Change {
	return edits.Change{Before: file(from, before), After: file(to, after)}
}

func create(name, value string) edits.Change {
	return edits.Change{Before: edits.File{Path: name}, After: file(name, value)}
}

func remove(name, value string) edits.Change {
	return edits.Change{Before: file(name, value), After: edits.File{Path: name}}
}

func changes(list ...edits.Change) []edits.Change { return list }

// summary tells each change of a plan in a line.
func summary(plan *edits.Plan) (lines []string) {
	show := func(f edits.File) string {
		if !f.Exists {
			return "nothing"
		}
		return f.Path + "=" + f.Data
	}
	for _, c := range plan.Changes() {
		lines = append(lines, show(c.Before)+" > "+show(c.After))
	}
	return lines
}
