package journal

import (
	"errors"
	"io/fs"
	"path"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

type files map[string]string

var (
	before = files{"edit": "1", "delete": "2"}
	after  = files{"edit": "one", "d/new": "3"}
)

// A fixture is a journal, just begun, that turns before into after.
type fixture struct {
	*testing.T
	fs      afero.Fs
	tree    *tree.Tree
	journal *Journal
}

func newFixture(t *testing.T) fixture {
	f := fixture{T: t, fs: afero.NewMemMapFs()}
	f.write(before)
	var err error
	f.tree, err = tree.New(f.fs, "/")
	f.must(err)
	version := func(of files, name string) tree.File {
		if of[name] == "" {
			return tree.File{Path: name}
		}
		return tree.File{Info: tree.Info{Exists: true, Mode: 0o644}, Path: name, Data: of[name]}
	}
	batch := &record.Batch{Folders: record.Folders{"d": 0}}
	for _, name := range []string{"edit", "delete", "d/new"} {
		batch.Writes = append(batch.Writes, record.Write{Before: version(before, name), After: version(after, name), Folder: "."})
	}
	f.journal, err = Begin(f.tree, record.NewHeader("TOKEN", ""), batch)
	f.must(err)
	return f
}

func (f fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f fixture) write(tree files) {
	for name, data := range tree {
		f.must(afero.WriteFile(f.fs, "/"+name, []byte(data), 0o644))
	}
}

func (f fixture) want(want files) {
	f.Helper()
	got := files{}
	f.must(afero.Walk(f.fs, "/", func(name string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() && info.Name() != ".gitignore" {
			var data []byte
			data, err = afero.ReadFile(f.fs, name)
			got[name[1:]] = string(data)
		}
		return err
	}))
	if diff := cmp.Diff(want, got); diff != "" {
		f.Errorf("the files (-want +got):\n%s", diff)
	}
}

func TestCommit(t *testing.T) {
	f := newFixture(t)
	f.must(errors.Join(f.journal.Apply(t.Context()), f.journal.Commit()))
	f.want(after)
	if j, err := Find(f.tree); j != nil || err != nil {
		t.Errorf("Find: got %v, %v", j, err)
	}
}

func TestFileChangedBeforeItsTurn(t *testing.T) {
	f := newFixture(t)
	f.write(files{"edit": "by hand"})
	stale, ok := errors.AsType[*StaleError](f.journal.Apply(t.Context()))
	if !ok || stale.Path != "edit" {
		t.Fatalf("got %v", stale)
	}
	_, err := f.journal.Rollback()
	f.must(err)
	f.want(files{"edit": "by hand", "delete": "2"})
}

func TestRollbackAfterACrash(t *testing.T) {
	f := newFixture(t)
	f.must(f.journal.Apply(t.Context()))
	f.write(files{"edit": "by hand", ".patchkit-TOKEN-2": "a temporary above its folder"})
	found, err := Find(f.tree)
	f.must(err)
	report, err := found.Rollback()
	f.must(err)
	if diff := cmp.Diff([][]string{{"delete", "d/new"}, {"edit"}}, [][]string{report.Restored, report.Spared}); diff != "" {
		t.Errorf("restored and spared (-want +got):\n%s", diff)
	}
	f.want(files{"edit": "by hand", "delete": "2", report.Kept["edit"]: "1", path.Join(report.Removed, "d/new"): "3"})
}
