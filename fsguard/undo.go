package fsguard

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/history"
	"github.com/patchkit/patchkit/fsguard/internal/journal"
	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
	"github.com/patchkit/patchkit/internal/quote"
)

// Undo takes back this session's commit with that id, or for "" its newest that
// is not undone yet. It is atomic and stays in scope, but no budget, check or
// step applies. A file that has changed since is [edits.Stale].
func (r *Root) Undo(ctx context.Context, id string) (*Result, error) {
	if r.opts.History == nil {
		return nil, forCaller(errNoHistory)
	}
	return r.locked(ctx, func(res *Result) error {
		e, err := r.undoable(id)
		if err != nil {
			return err
		}
		back, err := r.waysBack(e)
		if err != nil {
			return err
		}
		res.ID = strconv.Itoa(e.ID)
		if res.Written, err = r.revert(ctx, back, e.Folders); err != nil {
			return err
		}
		for _, f := range e.Files {
			if f.Interrupted {
				res.Notes = append(res.Notes, interruptedNote(f.Path))
			}
		}
		// If the mark is lost, the next undo finds nothing to do, and sets it.
		err = r.store.MarkUndone(e.ID)
		switch {
		case res.Written == nil:
			return cmp.Or[error](err, alreadyUndone(e.ID))
		case err != nil:
			res.Notes = append(res.Notes, "The files are restored, but the history does not show it: "+err.Error())
		}
		return nil
	})
}

func interruptedNote(name string) string {
	return quote.Path(name) + " was edited by someone else between two writes, so it can only go back to their version."
}

// undoable finds the entry that Undo means.
func (r *Root) undoable(want string) (*history.Entry, error) {
	ids, err := r.store.IDs()
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		if want != "" && want != strconv.Itoa(id) {
			continue
		}
		e, err := r.entry(id)
		if err != nil {
			return nil, err
		} else if e == nil {
			continue
		}
		ours := string(e.Session) == r.opts.History.Session
		switch {
		case ours && !e.Undone:
			return e, nil
		case want != "" && ours:
			return nil, alreadyUndone(id)
		case want != "":
			return nil, otherSession(id)
		}
	}
	if want != "" {
		return nil, noSuchCommit(want)
	}
	return nil, nothingToUndo()
}

// waysBack returns the writes that take each file of e from now to before.
func (r *Root) waysBack(e *history.Entry) ([]record.Write, error) {
	var back []record.Write
	var refused refusals
	for _, f := range e.Files {
		w, err := r.wayBack(e, f)
		if err == nil && w != nil {
			back = append(back, *w)
		} else if err := refused.add(err); err != nil {
			return nil, err
		}
	}
	return back, refused.err()
}

// wayBack returns nil if f is as it was before.
func (r *Root) wayBack(e *history.Entry, f *record.File) (*record.Write, error) {
	if why := r.scope.file(f.Path); why != 0 {
		return nil, r.outOfScope(f.Path, why)
	}
	now, _, err := r.present(tree.File{Path: f.Path})
	if err != nil {
		return nil, err
	}
	state := record.StateOf(now)
	if state == f.Before {
		return nil, nil
	}
	if !f.Wrote(state) {
		return nil, staleUndo(f.Path, e.ID)
	}
	original, err := e.Original(f, r.opts.MaxFileBytes)
	if errors.Is(err, tree.ErrTooLarge) {
		return nil, fileTooLarge(f.Path, r.opts.MaxFileBytes)
	} else if err != nil {
		return nil, err
	}
	// With the recorded mode, one that was set by hand since is seen, and stays.
	if state.SameContent(f.After) {
		now.Mode = f.After.Mode()
	}
	return &record.Write{Before: now, After: original, From: f.From}, f.Verify(original)
}

// revert makes the writes that take a commit back, and returns their plan, or nil
// for none. Each From and the folders are those of the commit.
func (r *Root) revert(ctx context.Context, back []record.Write, folders record.Folders) (*edits.Plan, error) {
	d := &draft{root: r, originals: map[string]tree.File{}, earlier: map[string]bool{}}
	var forward []record.Write
	for _, w := range back {
		d.originals[w.After.Path] = w.After
		forward = append(forward, record.Write{Before: w.After, After: w.Before, From: w.From})
	}
	for dir, mode := range folders {
		d.earlier[dir] = mode == 0
	}
	changes := pairRenames(forward)
	for i, c := range changes {
		changes[i].Before, changes[i].After = c.After, c.Before
	}
	batch, err := d.prepare(changes)
	if err != nil {
		return nil, err
	}
	if err := r.revertFolders(batch, folders); err != nil || len(batch.Writes)+len(batch.Folders) == 0 {
		return nil, err
	}
	var plan *edits.Plan
	err = r.atomically(ctx, batch, func(*journal.Journal) error {
		if plan, err = asWritten(changes, batch.Writes); errors.Is(err, edits.NoChange) {
			return nil
		}
		return err
	})
	return plan, err
}

// revertFolders makes batch remove the folders that a commit made, if they end
// up empty, and bring back those that it removed.
func (r *Root) revertFolders(batch *record.Batch, folders record.Folders) error {
	needed := map[string]bool{}
	for _, w := range batch.Writes {
		if w.After.Exists {
			markParents(needed, w.After.Path)
		}
	}
	for dir, mode := range folders {
		if mode != 0 {
			batch.Modes[dir] = mode
			continue
		}
		if needed[dir] || r.scope.folder(dir) != 0 {
			continue
		}
		spot, err := r.tree.Peek(dir)
		if err != nil {
			return err
		} else if spot.Mode.IsDir() {
			batch.Folders[dir] = spot.Mode
		}
	}
	return nil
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
		if source, ok := left[w.From]; ok && !moved[w.From] && !w.Before.Exists && w.After.Exists {
			w.Before, moved[w.From] = source, true
		}
		if !w.Before.Same(w.After) || w.Before.Path != w.After.Path {
			changes = append(changes, edits.Change{Before: public(w.Before), After: public(w.After)})
		}
	}
	return slices.DeleteFunc(changes, func(c edits.Change) bool { return moved[c.After.Path] })
}
