package fsguard

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// revert takes back writes and what they did to folders, atomically. It returns
// the plan of that, or nil if no file changed. It calls then, if that is set, once
// the files are written and before that counts.
func (r *Root) revert(ctx context.Context, writes []record.Write, folders record.Folders, then func(token string, batch *record.Batch) error) (*edits.Plan, error) {
	d := &draft{root: r, originals: map[string]tree.File{}, earlier: map[string]bool{}}
	for _, w := range writes {
		d.originals[w.Before.Path] = w.Before
	}
	for dir, mode := range folders {
		d.earlier[dir] = mode == 0
	}
	changes := inverted(pairRenames(writes))
	batch, err := d.prepare(changes)
	if err != nil {
		return nil, err
	}
	if err := d.revertFolders(folders); err != nil {
		return nil, err
	}
	// What then does must be atomic too, so it gets a journal even if no file changes.
	if len(batch.Writes)+len(batch.Folders) == 0 && then == nil {
		return nil, nil
	}
	header := r.newHeader()
	header.Follows = true
	var plan *edits.Plan
	err = r.atomically(ctx, header, batch, func(pendingWrite) error {
		plan, err = asWritten(changes, batch.Writes)
		if err != nil && !errors.Is(err, edits.NoChange) {
			return err
		}
		if then == nil {
			return nil
		}
		return then(header.Token, batch)
	})
	return plan, err
}

// inverted returns the changes that take back changes. They have no spans.
func inverted(changes []edits.Change) []edits.Change {
	inverse := make([]edits.Change, len(changes))
	for i, c := range changes {
		inverse[i] = edits.Change{Before: c.After, After: c.Before}
	}
	return inverse
}

// revertFolders plans to remove the folders that were made, if they end up empty,
// and to bring back those that were removed, if there is room.
func (d *draft) revertFolders(folders record.Folders) error {
	needed := map[string]bool{}
	for name := range d.arriving {
		markParents(needed, name)
	}
	d.batch.Modes = folders
	files := d.root.tree.RememberingFolders()
	for _, dir := range slices.Sorted(maps.Keys(folders)) {
		if needed[dir] || d.root.scope.folder(dir) != 0 {
			continue
		}
		spot, err := files.Peek(dir)
		if err != nil {
			return err
		}
		parent := path.Dir(dir)
		wasMade, hasParent := folders[dir] == 0, spot.Folder == parent || needed[parent]
		switch {
		case wasMade && spot.Mode.IsDir():
			d.batch.Folders[dir] = spot.Mode
		case !wasMade && hasParent && d.leavesFree(spot):
			d.batch.Folders[dir], needed[dir] = 0, true
		}
	}
	return nil
}

// leavesFree reports whether nothing is at spot, or in the way to it, once the
// draft is written.
func (d *draft) leavesFree(spot tree.Spot) bool {
	switch {
	case d.arriving[spot.Path]:
		return false
	case d.leaving[spot.Path]:
		return true
	}
	return !spot.Exists && (spot.Blocker == "" || d.leaving[spot.Blocker])
}

// pairRenames returns the changes that writes amount to: one for a file that
// left its path for a new one, and one for each other write that does anything.
func pairRenames(writes []record.Write) []edits.Change {
	left := map[string]tree.File{}
	for _, w := range writes {
		if w.Before.Exists && !w.After.Exists {
			left[w.Before.Path] = w.Before
		}
	}
	var changes []edits.Change
	moved := map[string]bool{}
	for _, w := range writes {
		source, sourceLeft := left[w.From]
		creates := !w.Before.Exists && w.After.Exists
		if creates && sourceLeft && !moved[w.From] {
			w.Before, moved[w.From] = source, true
		}
		if !w.Before.Same(w.After) || w.Before.Path != w.After.Path {
			changes = append(changes, edits.Change{Before: toEditsFile(w.Before), After: toEditsFile(w.After)})
		}
	}
	return slices.DeleteFunc(changes, func(c edits.Change) bool { return moved[c.After.Path] })
}
