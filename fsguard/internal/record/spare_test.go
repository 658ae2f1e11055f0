//go:build unix

package record

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

func TestOnlyAnEmptyPrivateSpareIsUsed(t *testing.T) {
	for name, c := range map[string]struct {
		spoil  func(spare string) error
		reused bool
	}{
		"as it was left": {func(string) error { return nil }, true},
		"with a file":    {func(spare string) error { return os.WriteFile(filepath.Join(spare, FileName), nil, 0o600) }, false},
		"open to all":    {func(spare string) error { return os.Chmod(spare, 0o777) }, false},
		"a link": {func(spare string) error {
			if err := os.Rename(spare, spare+"2"); err != nil {
				return err
			}
			return os.Symlink("spare2", spare)
		}, false},
	} {
		t.Run(name, func(t *testing.T) {
			check := func(err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
			}
			dir := t.TempDir()
			root, err := tree.Open(dir)
			check(err)
			defer root.Close()
			root = root.WithNoSync(true)
			check(MakeHome(root, Home))
			check(MakeFolder(root, Home+"/old"))
			check(os.WriteFile(filepath.Join(dir, Home, "old", "0.orig"), nil, 0o600))
			check(RemoveFolder(root, Home+"/old"))
			check(c.spoil(filepath.Join(dir, spare)))

			check(MakeFolder(root, Home+"/new"))
			left, err := root.Lstat(spare)
			check(err)
			made, err := root.Lstat(Home + "/new")
			check(err)
			names, err := root.Names(Home + "/new")
			check(err)
			if left.Exists == c.reused || made.Mode != folderMode || len(names) > 0 {
				t.Errorf("the spare is left: %v; the new folder has mode %v and %v", left.Exists, made.Mode, names)
			}
		})
	}
}
