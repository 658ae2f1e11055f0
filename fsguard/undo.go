package fsguard

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"github.com/patchkit/patchkit/fsguard/internal/history"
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
		writes, err := r.standing(e)
		if err != nil {
			return err
		}
		res.ID = strconv.Itoa(e.ID)
		if res.Written, err = r.revert(ctx, writes, e.Folders, nil); err != nil {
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

// standing returns the writes of e that are still in effect.
func (r *Root) standing(e *history.Entry) ([]record.Write, error) {
	var writes []record.Write
	var refused refusals
	for _, f := range e.Files {
		w, err := r.recall(e, f)
		if err == nil && w != nil {
			writes = append(writes, *w)
		} else if err := refused.add(err); err != nil {
			return nil, err
		}
	}
	return writes, refused.err()
}

// recall returns the write from f's backup to what is there now, or nil if they are the same.
func (r *Root) recall(e *history.Entry, f *record.File) (*record.Write, error) {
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
	return &record.Write{Before: original, After: now, From: f.From}, f.Verify(original)
}
