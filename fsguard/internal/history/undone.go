package history

import (
	"cmp"
	"path"

	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// An empty undoneFile in an entry's folder marks it as undone. A redo renames it
// to redoneFile, so that rolling the redo back needs no space on the disk.
const (
	undoneFile = "undone"
	redoneFile = "redone"
)

func (s *Store) isUndone(t *tree.Tree, id ID) (bool, error) {
	mark, err := t.Lstat(path.Join(s.folder(id), undoneFile))
	return mark.Exists, err
}

// MarkUndone notes that an entry was undone.
func (s *Store) MarkUndone(id ID) error {
	t, err := s.place(false)
	if err != nil {
		return err
	}
	return s.setUndone(t, []string{id.String()}, nil)
}

// setUndone marks some entries as undone, and others as not. It passes over
// those that are gone or marked so already, and goes on after a failure.
func (s *Store) setUndone(t *tree.Tree, undone, redone []string) (failure error) {
	var folders []string
	set := func(names []string, undone bool) {
		for _, name := range names {
			if id, ok := ParseID(name); ok {
				folders = append(folders, s.folder(id))
				failure = cmp.Or(failure, setMarker(t, s.folder(id), undone))
			}
		}
	}
	set(undone, true)
	set(redone, false)
	return cmp.Or(failure, t.Sync(folders...))
}

func setMarker(t *tree.Tree, folder string, undone bool) error {
	marker, spare := path.Join(folder, undoneFile), path.Join(folder, redoneFile)
	spot, err := t.Peek(marker)
	if err != nil || spot.Folder != folder || spot.Exists == undone {
		return err
	}
	if !undone {
		return t.Replace(marker, spare)
	}
	info, err := t.Lstat(spare)
	if err != nil {
		return err
	}
	if info.Exists {
		return t.Replace(spare, marker)
	}
	_, err = t.Put(marker, tree.File{Info: tree.Info{Mode: 0o600}})
	return err
}
