//go:build unix

package tree

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/spf13/afero"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func put(t *testing.T, tree *Tree, name, data string) Spot {
	t.Helper()
	must(t, tree.MkdirAll(filepath.Dir(name)))
	_, err := tree.Put(name, File{Info: Info{Mode: 0o644}, Data: data})
	must(t, err)
	spot, err := tree.Peek(name)
	must(t, err)
	return spot
}

func onDisk(t *testing.T) *Tree {
	tree, err := Open(t.TempDir())
	must(t, err)
	t.Cleanup(func() { must(t, tree.Close()) })
	return tree.WithNoSync(true)
}

func onBoth(t *testing.T, test func(*testing.T, *Tree)) {
	t.Run("disk", func(t *testing.T) { test(t, onDisk(t)) })
	t.Run("memory", func(t *testing.T) {
		tree, err := New(afero.NewMemMapFs(), "/")
		must(t, err)
		test(t, tree)
	})
}

// What was judged by its name must be what is read, whatever takes the name in between.
func TestFileReplacedAfterTheLook(t *testing.T) {
	for name, replace := range map[string]func(dir string) error{
		"file": func(dir string) error { return os.Rename(dir+"/secret", dir+"/f") },
		"link": func(dir string) error { return os.Symlink("secret", dir+"/f") },
		"pipe": func(dir string) error { return syscall.Mkfifo(dir+"/f", 0o644) },
		"none": func(string) error { return nil },
	} {
		t.Run(name, func(t *testing.T) {
			tree := onDisk(t)
			spot := put(t, tree, "f", "same")
			put(t, tree, "secret", "same")
			must(t, tree.Replace("f", "aside")) // its inode must not be used again
			must(t, replace(tree.Dir()))
			_, err := tree.Read(spot, 100)
			wantError(t, err, ErrReplaced)
			if same, err := tree.Holds(spot, File{Info: spot.Info, Data: "same"}); same || err != nil {
				t.Errorf("Holds: got %v, %v", same, err)
			}
		})
	}
}

func TestFileThatGrowsAfterTheLook(t *testing.T) {
	onBoth(t, func(t *testing.T, tree *Tree) {
		spot := put(t, tree, "f", "1234")
		must(t, tree.Extend("f", 3, "456"))
		_, err := tree.Read(spot, 5)
		wantError(t, err, ErrTooLarge)
		_, err = tree.Sum(spot)
		wantError(t, err, ErrReplaced)
		if same, err := tree.Holds(spot, File{Info: spot.Info, Data: "1234"}); same || err != nil {
			t.Errorf("Holds: got %v, %v", same, err)
		}
		if f, err := tree.Read(spot, 6); f.Data != "123456" {
			t.Errorf("Read: got %q, %v", f.Data, err)
		}
	})
}

func TestPeekFollowsNoLink(t *testing.T) {
	tree := onDisk(t)
	put(t, tree, "d/f", "a")
	must(t, os.Symlink("d", tree.Dir()+"/l"))
	for name, want := range map[string]Spot{
		"l/f":   {Path: "l/f", Folder: ".", Blocker: "l"},
		"d/f/g": {Path: "d/f/g", Folder: "d", Blocker: "d/f"},
		"d/x/y": {Path: "d/x/y", Folder: "d"},
	} {
		if got, err := tree.Peek(name); got != want || err != nil {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	if got, err := tree.Resolve("l/f"); got.Path != "d/f" || !got.IsFile() {
		t.Errorf("Resolve: got %+v, %v", got, err)
	}
	wantError(t, tree.MkdirAll("l/new"), fs.ErrExist)
	must(t, tree.RemoveAll("l"))
	if got, _ := tree.Lstat("d/f"); !got.Exists {
		t.Error("RemoveAll went through the link")
	}
}

func TestWritesDestroyNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, tree *Tree) {
		spot := put(t, tree, "d/f", "old")
		put(t, tree, "temp", "new")
		_, err := tree.Put("d/f", File{Data: "new"})
		wantError(t, err, fs.ErrExist)
		wantError(t, tree.Publish("temp", "d/f"), fs.ErrExist)
		wantError(t, tree.MkdirAll("d/f/g"), fs.ErrExist)
		must(t, errors.Join(tree.RemoveEmpty("d"), tree.RemoveEmpty("d/f"), tree.Remove("none")))
		if f, err := tree.Read(spot, 10); f.Data != "old" {
			t.Errorf("got %q, %v", f.Data, err)
		}
		must(t, tree.RemoveAll("d"))
		if names, err := tree.Names("."); !slices.Equal(names, []string{"temp"}) {
			t.Errorf("got %q, %v", names, err)
		}
	})
}

func TestStillHolds(t *testing.T) {
	onBoth(t, func(t *testing.T, tree *Tree) {
		f, err := tree.Read(put(t, tree, "f", "same"), 10)
		must(t, err)
		want := func(after string, want bool) {
			t.Helper()
			if got, err := tree.StillHolds(f); got != want || err != nil {
				t.Errorf("after %s: got %v, %v", after, got, err)
			}
		}
		want("nothing", true)
		must(t, tree.Extend("f", 4, "!"))
		want("an append", false)
		put(t, tree, "saved", "same")
		must(t, tree.Overwrite("saved", "f"))
		want("a save of the same content", true)
		must(t, tree.Remove("f"))
		want("a deletion", false)
	})
}
