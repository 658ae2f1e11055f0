package fsguard

import (
	"context"
	"errors"
	"slices"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/journal"
	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// Rollback restores the files, even if ctx has ended. It loses no edit by hand: a
// file changed since the last write stays as it is, and one changed between two
// writes goes back only that far. Those files still hold changes of the
// transaction, and it returns them. Once the transaction has ended it does nothing.
func (tx *Tx) Rollback(ctx context.Context) (kept []string, err error) {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	if !tx.done {
		err = tx.rollback(ctx)
	}
	return slices.Clone(tx.kept), err
}

func (tx *Tx) rollback(ctx context.Context) (err error) {
	if len(tx.ledger.files) > 0 {
		ctx = context.WithoutCancel(ctx)
		_, err = tx.root.locked(ctx, func(*Result) error { return tx.revert(ctx) })
	}
	tx.done = err == nil
	return err
}

// A survey sorts the files of a transaction by what others have done to them.
type survey struct {
	// intact are as the transaction left them.
	intact []record.Write
	// kept hold someone's edit, and so cannot go all the way back.
	kept []string
	// homeless are old versions whose place someone's new file has taken.
	homeless []tree.File
}

func (tx *Tx) survey() (s survey, err error) {
	for _, f := range tx.ledger.files {
		_, intact, err := tx.root.unchanged(f.After)
		restorable := intact
		if err == nil && !intact {
			_, restorable, err = tx.root.unchanged(f.Before)
		}
		if err != nil {
			return s, err
		}
		interrupted := f.interrupted()
		if intact && (interrupted || !f.Before.Same(f.After)) {
			s.intact = append(s.intact, f.Write)
		}
		if interrupted || !restorable {
			s.kept = append(s.kept, f.After.Path)
		}
		if !restorable && f.Before.Exists && !f.After.Exists {
			s.homeless = append(s.homeless, f.Before)
		}
	}
	return s, nil
}

// giveUp stops trying to restore the refused paths, and reports whether there were any.
func (s *survey) giveUp(refused refusals) bool {
	paths := map[string]bool{}
	for _, r := range refused {
		paths[r.Path] = true
	}
	var rest []record.Write
	for _, w := range s.intact {
		if !paths[w.After.Path] {
			rest = append(rest, w)
		} else if s.kept = append(s.kept, w.After.Path); w.Before.Exists {
			s.homeless = append(s.homeless, w.Before)
		}
	}
	fewer := len(rest) < len(s.intact)
	s.intact = rest
	return fewer
}

// revert takes the transaction back, under the lock.
func (tx *Tx) revert(ctx context.Context) error {
	s, err := tx.survey()
	if err != nil {
		return err
	}
	for {
		for _, f := range s.homeless {
			if _, err := journal.Keep(tx.root.home, f); err != nil {
				return err
			}
		}
		s.homeless = nil
		_, err = tx.root.revert(ctx, s.intact, tx.ledger.folders, nil)
		if err == nil {
			break
		}
		// Someone's file is in the way of some. The others can still go back.
		blocked, ok := errors.AsType[*edits.Error](forCaller(err))
		if !ok {
			return err
		} else if !s.giveUp(blocked.Refusals) {
			return errors.New(blocked.Refusals[0].Message)
		}
	}
	tx.kept = slices.Compact(slices.Sorted(slices.Values(s.kept)))
	switch open, err := tx.hasEntry(); {
	case !open:
		return err
	case len(tx.kept) > 0:
		return tx.root.store.MarkUndone(tx.entry.ID) // its backups may yet be wanted
	}
	return tx.root.store.Remove(tx.entry.ID)
}
