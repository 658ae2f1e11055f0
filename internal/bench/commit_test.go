package bench

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
)

// BenchmarkCommit sets a durable commit of 100 files beside the usual safe write
// of each in turn, which has no lock, no comparison and no rollback.
func BenchmarkCommit(b *testing.B) {
	for _, c := range []struct {
		name       string
		opts       fsguard.Options
		syncFolder bool
	}{
		{name: "rename"},
		{name: "rename+dirsync", syncFolder: true},
		{name: "history/rename+dirsync", opts: fsguard.Options{History: &fsguard.History{}}, syncFolder: true},
	} {
		b.Run(c.name, func(b *testing.B) {
			plain, guarded := newVersionedTree(b), newVersionedTree(b)
			root, err := fsguard.Open(guarded.dir, &c.opts)
			if err != nil {
				b.Fatal(err)
			}
			defer root.Close()
			Ratio(b, Side{"plain", func() {
				for _, change := range plain.advance() {
					if err := writeSafely(filepath.Join(plain.dir, change.After.Path), change.After.Data, c.syncFolder); err != nil {
						b.Fatal(err)
					}
				}
			}}, Side{"commit", func() {
				plan, err := edits.NewPlan(guarded.advance()...)
				if err == nil {
					_, err = root.Commit(b.Context(), plan)
				}
				if err != nil {
					b.Fatal(err)
				}
			}})
			plain.check(b)
			guarded.check(b)
		})
	}
}

// A versionedTree is 100 files of 4 KB in 10 folders, all at one version.
type versionedTree struct {
	dir     string
	version int
	files   []edits.File
}

func newVersionedTree(b *testing.B) *versionedTree {
	t := &versionedTree{dir: b.TempDir()}
	for i := range 100 {
		f := edits.File{Path: fmt.Sprintf("pkg%d/file%d.go", i%10, i), Exists: true, Mode: 0o644, Data: "first\n"}
		name := filepath.Join(t.dir, f.Path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), writeSafely(name, f.Data, true)); err != nil {
			b.Fatal(err)
		}
		t.files = append(t.files, f)
	}
	return t
}

// advance returns the changes to the next version.
func (t *versionedTree) advance() (changes []edits.Change) {
	t.version++
	data := strings.Repeat(fmt.Sprintf("%31d\n", t.version), 128)
	for i, before := range t.files {
		t.files[i].Data = data
		changes = append(changes, edits.Change{Before: before, After: t.files[i]})
	}
	return changes
}

func (t *versionedTree) check(b *testing.B) {
	for _, f := range t.files {
		if data, err := os.ReadFile(filepath.Join(t.dir, f.Path)); err != nil || string(data) != f.Data {
			b.Fatalf("%s is not at version %d: %v", f.Path, t.version, err)
		}
	}
}

func writeSafely(name, data string, syncFolder bool) error {
	temp, err := os.CreateTemp(filepath.Dir(name), "temp")
	if err != nil {
		return err
	}
	_, err = temp.WriteString(data)
	if err = errors.Join(err, temp.Chmod(0o644), temp.Sync(), temp.Close(), os.Rename(temp.Name(), name)); err != nil || !syncFolder {
		return err
	}
	dir, err := os.Open(filepath.Dir(name))
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
