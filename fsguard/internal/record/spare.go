package record

import (
	"io/fs"
	"os"
	"path"

	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// spare is the emptied folder of an old record, which waits to be the folder of
// the next. Freeing a folder and making another costs a tenth of a small commit.
const spare = Home + "/spare"

const folderMode = fs.ModeDir | 0o700

// reusesFolders is false where t must survive a loss of power, which not every
// filesystem gets a rename between two folders through whole.
func reusesFolders(t *tree.Tree) bool { return t.NoSync && t.Dir() != "" }

// MakeFolder makes dir, in [Home], as an empty folder for a record.
func MakeFolder(t *tree.Tree, dir string) error {
	if reusesFolders(t) && hasSpare(t) && t.Replace(spare, dir) == nil {
		return nil
	}
	return t.Mkdir(dir, folderMode.Perm())
}

// hasSpare reports whether the spare is as a new folder would be.
func hasSpare(t *tree.Tree) bool {
	info, err := t.Lstat(spare)
	ours := info.Owner.Known && int(info.Owner.UID) == os.Geteuid()
	if err != nil || info.Mode != folderMode || !ours {
		return false
	}
	names, err := t.Names(spare)
	return err == nil && len(names) == 0
}

// RemoveFolder removes dir, a real folder in [Home] whose record is gone.
func RemoveFolder(t *tree.Tree, dir string) error {
	if reusesFolders(t) && empty(t, dir) && t.Replace(dir, spare) == nil {
		return nil
	}
	return t.RemoveAll(dir)
}

// empty removes the files in dir if they are few, and reports whether it did.
func empty(t *tree.Tree, dir string) bool {
	const few = 16
	names, err := t.Names(dir)
	if err != nil || len(names) > few {
		return false
	}
	for _, name := range names {
		if t.Remove(path.Join(dir, name)) != nil {
			return false
		}
	}
	return true
}
