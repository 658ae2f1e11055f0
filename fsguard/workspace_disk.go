package fsguard

import (
	"context"
	"errors"
	"math"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// A Disk is a folder on this machine as a [Workspace], to lay [Buffers] over. It
// writes as [Root.Commit] does, under the same lock. For a folder alone, [Open] is
// faster.
type Disk struct{ root *Root }

// OpenDisk opens the folder dir. It writes nothing.
func OpenDisk(dir string) (*Disk, error) {
	root, err := Open(dir, unlimited())
	if err != nil {
		return nil, err
	}
	return &Disk{root}, nil
}

// unlimited returns the options of a root that serves another, which has the say
// on scope and size.
func unlimited() *Options {
	return &Options{Unprotect: []string{"**"}, MaxFileBytes: math.MaxInt64 - 1}
}

// Close releases the folder.
func (d *Disk) Close() error { return d.root.Close() }

// Paths returns the folder's absolute path, as opened and with its links resolved.
func (d *Disk) Paths() []string { return d.root.Paths() }

// Load returns what is at name.
func (d *Disk) Load(name string, limit int64) (edits.File, error) {
	return rereading(func() (edits.File, error) {
		info, err := d.root.tree.Lstat(name)
		if err != nil || !info.IsFile() {
			return edits.File{Path: name, Exists: info.Exists, Mode: info.Mode}, err
		}
		f, err := d.root.tree.Read(tree.Spot{Info: info, Path: name}, limit)
		if errors.Is(err, tree.ErrTooLarge) {
			return edits.File{}, edits.TooLarge
		}
		return toEditsFile(f), err
	})
}

// List returns what is in the folder dir.
func (d *Disk) List(dir string) ([]DirEntry, error) {
	found, err := d.root.tree.List(dir)
	entries := make([]DirEntry, len(found))
	for i, e := range found {
		entries[i] = DirEntry{e.Name, e.Mode, e.Size}
	}
	return entries, err
}

// Replace makes all of changes or none, even if the process is killed. The first
// call after such a kill only rolls that commit back, and says so in its error.
func (d *Disk) Replace(ctx context.Context, changes []edits.Change) error {
	plan, err := edits.NewPlan(changes...)
	if errors.Is(err, edits.NoChange) {
		return nil
	} else if err != nil {
		return err
	}
	_, err = d.root.locked(ctx, func(res *Result) error {
		// Replace has no other way to pass on the notes of a recovery.
		if len(res.Notes) > 0 {
			return errors.New("the files had to be recovered first, so nothing else was written")
		}
		// A commit goes by content alone, and would write a file that has become read-only.
		for _, c := range changes {
			info, err := d.root.tree.Lstat(c.Before.Path)
			if err != nil {
				return err
			}
			if info.Mode != c.Before.Mode {
				return edits.Stale
			}
		}
		return d.root.commit(ctx, plan, res)
	})
	return err
}

// RemoveEmpty removes dir if it is an empty folder.
func (d *Disk) RemoveEmpty(dir string) error { return d.root.tree.RemoveEmpty(dir) }
