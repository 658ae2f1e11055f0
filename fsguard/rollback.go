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
	if len(tx.log.files) > 0 {
		ctx = context.WithoutCancel(ctx)
		_, err = tx.locked(ctx, func(*Result) error { return tx.revert(ctx) })
	}
	tx.done = err == nil
	return err
}

// A rollbackPlan sorts the files of a transaction by what others have done to them.
type rollbackPlan struct {
	// restore are as the transaction left them.
	restore []record.Write
	// kept hold someone's edit, and so cannot go all the way back.
	kept []string
	// save are old versions whose place someone's new file has taken.
	save []tree.File
}

func (tx *Tx) planRollback() (p rollbackPlan, err error) {
	for _, f := range tx.log.files {
		recorded := record.File{Path: f.After.Path, Before: record.StateOf(f.Before), After: record.StateOf(f.After)}
		verdict, spot, err := recorded.JudgeIn(tx.root.tree)
		if err != nil {
			return p, err
		}
		// The transaction knows the very mode that it left, so another is an edit by hand.
		if verdict == record.AsWritten && spot.IsFile() && spot.Mode != f.After.Mode {
			verdict = record.Changed
		}
		if verdict == record.AsWritten {
			p.restore = append(p.restore, f.Write)
		}
		if verdict == record.Changed || f.interrupted() {
			p.kept = append(p.kept, f.After.Path)
		}
		deleted := f.Before.Exists && !f.After.Exists
		if verdict == record.Changed && deleted {
			p.save = append(p.save, f.Before)
		}
	}
	return p, nil
}

// giveUp stops trying to restore the refused paths.
func (p *rollbackPlan) giveUp(refused refusals) {
	paths := map[string]bool{}
	for _, r := range refused {
		paths[r.Path] = true
	}
	var rest []record.Write
	for _, w := range p.restore {
		if !paths[w.After.Path] {
			rest = append(rest, w)
			continue
		}
		p.kept = append(p.kept, w.After.Path)
		if w.Before.Exists {
			p.save = append(p.save, w.Before)
		}
	}
	p.restore = rest
}

// revert takes the transaction back, under the lock.
func (tx *Tx) revert(ctx context.Context) error {
	p, err := tx.planRollback()
	if err != nil {
		return err
	}
	for {
		for _, f := range p.save {
			if _, err := journal.Keep(tx.root.home, f); err != nil {
				return err
			}
		}
		p.save = nil
		_, err = tx.root.revert(ctx, p.restore, tx.log.folders, nil)
		if err == nil {
			break
		}
		// Someone's file is in the way of some. The others can still go back.
		blocked, ok := errors.AsType[*edits.Error](forCaller(err))
		if !ok {
			return err
		}
		tried := len(p.restore)
		p.giveUp(blocked.Refusals)
		if len(p.restore) == tried {
			return errors.New(blocked.Refusals[0].Message)
		}
	}
	tx.kept = slices.Compact(slices.Sorted(slices.Values(p.kept)))
	switch open, err := tx.hasEntry(); {
	case !open:
		return err
	case len(tx.kept) > 0:
		return tx.root.store.MarkUndone(tx.entry.ID) // its backups may yet be wanted
	}
	return tx.root.store.Remove(tx.entry.ID)
}
