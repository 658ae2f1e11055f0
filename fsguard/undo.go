package fsguard

import (
	"cmp"
	"context"
	"errors"

	"github.com/patchkit/patchkit/fsguard/internal/history"
	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
	"github.com/patchkit/patchkit/internal/quote"
)

// Undo takes back this session's commit with that id, or for "" its newest that
// is not undone yet. It is atomic and stays in scope, but no budget, check or
// step applies. A file that has changed since is [edits.Stale]; to keep such
// changes, use [Checkpoints.Rewind].
//
// If the session's last commit was interrupted by a crash, that is its newest.
// Undo of "" then only rolls it back, and the result has a note and no ID.
func (r *Root) Undo(ctx context.Context, id string) (*Result, error) {
	if r.opts.History == nil {
		return nil, forCaller(errNoHistory)
	}
	return r.lockedAfterRecovery(ctx, func(res *Result, recovered *recovery) error {
		if id == "" && r.wasOwnCommit(recovered) {
			stopAtRecovery(res, recovered)
			return nil
		}
		e, err := r.undoable(id)
		if err != nil {
			return err
		}
		return r.undo(ctx, e, res)
	})
}

// wasOwnCommit reports whether recovery rolled back a whole commit of this
// session. The first release named no session in a journal.
func (r *Root) wasOwnCommit(recovered *recovery) bool {
	if recovered == nil || recovered.header.Follows {
		return false
	}
	session := string(recovered.header.Session)
	return session == r.opts.History.Session || session == ""
}

// stopAtRecovery reports the rollback of an interrupted commit as its undo.
func stopAtRecovery(res *Result, recovered *recovery) {
	res.Written = recovered.plan()
	res.Notes = append(res.Notes, "Only the interrupted commit was taken back. Undo again to take back the one before it.")
}

// undoable finds the entry that Undo means.
func (r *Root) undoable(id string) (*history.Entry, error) {
	if id == "" {
		e, err := r.newestEntry(func(e *history.Entry) bool { return e.Kind == record.Commit && !e.Undone })
		if e == nil && err == nil {
			return nil, nothingToUndo()
		}
		return e, err
	}
	e, err := r.namedEntry(id)
	switch {
	case err != nil:
		return nil, err
	case e == nil || e.Kind != record.Commit:
		return nil, noSuchCommit(id)
	case !r.owns(e):
		return nil, otherSession(e.ID.Commit)
	case e.Undone:
		return nil, alreadyUndone(e.ID.Commit)
	}
	return e, nil
}

func (r *Root) undo(ctx context.Context, e *history.Entry, res *Result) error {
	writes, err := r.standing(e)
	if err != nil {
		return err
	}
	if len(writes) == 0 {
		// Someone has restored the files by hand, which leaves only the folders.
		if _, err := r.revert(ctx, nil, e.Folders, nil); err != nil {
			return err
		}
		return cmp.Or[error](r.store.MarkUndone(e.ID), alreadyUndone(e.ID.Commit))
	}
	res.ID = e.ID.String()
	purpose := record.Purpose{Kind: record.Undo, Undoes: []string{res.ID}}
	if err := r.reverse(ctx, purpose, writes, e.Folders, res); err != nil {
		return err
	}
	for _, f := range e.Files {
		if f.Interrupted {
			res.Notes = append(res.Notes, quote.Path(f.Path)+" was edited by someone else between two writes, so it can only go back to their version.")
		}
	}
	if res.Written == nil {
		return alreadyUndone(e.ID.Commit)
	}
	return nil
}

// reverse takes back writes, and keeps what that removes in an entry of its own.
func (r *Root) reverse(ctx context.Context, purpose record.Purpose, writes []record.Write, folders record.Folders, res *Result) (err error) {
	var entry *history.Entry
	res.Written, err = r.revert(ctx, writes, folders, func(token string, batch *record.Batch) (err error) {
		entry, err = r.record(token, purpose, batch)
		return err
	})
	if err != nil {
		return err
	}
	if err := r.prune(entry); err != nil {
		res.Notes = append(res.Notes, "The files are restored, but old backups could not be removed: "+err.Error())
	}
	return nil
}

// standing returns the writes of e that are still in effect.
func (r *Root) standing(e *history.Entry) ([]record.Write, error) {
	var writes []record.Write
	var refused refusals
	for _, f := range e.Files {
		w, err := r.recall(e, f)
		if err == nil && w != nil {
			writes = append(writes, *w)
		}
		if fault := refused.add(err); fault != nil {
			return nil, fault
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
	switch f.Judge(state) {
	case record.AsBefore:
		return nil, nil
	case record.Changed:
		return nil, staleUndo(f.Path, e.ID.Commit)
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
