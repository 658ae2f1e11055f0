package fsguard

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/history"
	"github.com/patchkit/patchkit/fsguard/internal/record"
)

// A Tx is many plans that are written as they come, judged at the end, and undone
// as one. Between writes it holds no lock. If the process dies, what was written
// stays, as one entry of the history if that is on.
type Tx struct {
	root *Root

	mu    sync.Mutex
	log   *writeLog
	spent spent
	entry *history.Entry
	notes []string
	// recoveries are those of the notes that still hold after a rollback.
	recoveries []string
	done       bool
	kept       []string // after a rollback
}

var errTxDone = errors.New("the transaction has ended")

// Begin starts a transaction, which [Tx.Commit] or [Tx.Rollback] must end.
func (r *Root) Begin(ctx context.Context) (*Tx, error) {
	res, err := r.Recover(ctx)
	if err != nil {
		return nil, err
	}
	return &Tx{root: r, log: newWriteLog(), notes: res.Notes, recoveries: slices.Clone(res.Notes)}, nil
}

// Write writes plan, whole or not at all. The budgets count all writes so far;
// checks and steps wait for Commit. After an error the transaction goes on.
func (tx *Tx) Write(ctx context.Context, plan *edits.Plan) error {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	if tx.done {
		return forCaller(errTxDone)
	}
	_, err := tx.locked(ctx, func(*Result) error { return tx.write(ctx, plan.Changes()) })
	return err
}

// locked is [Root.locked] that remembers the notes of a recovery.
func (tx *Tx) locked(ctx context.Context, write func(*Result) error) (*Result, error) {
	return tx.root.locked(ctx, func(res *Result) error {
		tx.notes = append(tx.notes, res.Notes...)
		tx.recoveries = append(tx.recoveries, res.Notes...)
		return write(res)
	})
}

func (tx *Tx) write(ctx context.Context, changes []edits.Change) error {
	r, total := tx.root, tx.spent
	for _, c := range changes {
		if !tx.log.has(c.Before.Path) {
			total.files++
		}
	}
	batch, total, err := r.admit(&draft{root: r, earlier: tx.log.vacated}, changes, total)
	if err != nil {
		return err
	}
	batch.Modes = tx.log.folders // a folder that comes back has its old mode
	entry := tx.entry
	var related *record.Batch
	header := tx.newHeader()
	err = r.atomically(ctx, header, batch, func(pendingWrite) error {
		related = tx.log.relate(batch) // only now does it have the real modes
		return tx.record(header.Token, related)
	})
	if err != nil {
		return err
	}
	tx.log.add(related, changes)
	tx.spent, tx.notes = total, append(tx.notes, splitLinks(batch)...)
	if tx.entry != entry { // the bounds must hold even if Commit never comes
		r.finishEntry(tx.entry, &Result{})
	}
	return nil
}

// newHeader returns the header for the journal of one write of the transaction.
func (tx *Tx) newHeader() record.Header {
	header := tx.root.newHeader()
	header.Follows = tx.entry != nil
	return header
}

// record adds batch to the transaction's entry, and makes that if it is not there:
// at first, or because another writer has pruned or undone it.
func (tx *Tx) record(token string, batch *record.Batch) error {
	r := tx.root
	if r.opts.History == nil {
		return nil
	}
	open, err := tx.hasEntry()
	if err != nil {
		return err
	}
	if !open {
		first := tx.log.undoable()
		if len(first.Writes) == 0 {
			first, batch = batch, &record.Batch{}
		}
		tx.entry, err = r.addEntry(token, first)
		if err != nil {
			return err
		}
	}
	if len(batch.Writes) == 0 {
		return nil
	}
	return tx.entry.AppendUnder(token, batch)
}

func (tx *Tx) hasEntry() (bool, error) {
	if tx.entry == nil {
		return false, nil
	}
	return tx.root.store.Open(tx.entry)
}

// Commit runs the checks on the net change, and then the steps. If any fails or
// ctx ends, it rolls back; [edits.Error.Written] then lists what Rollback would.
// If the writes cancel out, the result's Written is nil.
func (tx *Tx) Commit(ctx context.Context) (*Result, error) {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	if tx.done {
		return nil, forCaller(errTxDone)
	}
	// The cause is kept apart, so that it gets the notes of all recoveries at once.
	var cause error
	res, err := tx.locked(ctx, func(res *Result) error {
		cause = tx.commit(ctx, res)
		return nil
	})
	err = cmp.Or(err, forCaller(cause))
	if err == nil {
		tx.done = true
		return res, nil
	}
	if failure := tx.rollback(ctx); failure != nil {
		return nil, withNotes(fmt.Errorf("%w; the commit failed with: %s", failure, err.Error()), tx.recoveries)
	}
	return nil, withNotes(withWritten(err, tx.kept), tx.recoveries)
}

func (tx *Tx) commit(ctx context.Context, res *Result) error {
	r := tx.root
	res.Notes = slices.Clone(tx.notes)
	plan, err := tx.log.net()
	switch cancelsOut := errors.Is(err, edits.NoChange); {
	case cancelsOut && tx.log.interrupted():
		// Reverting would bring back an edit by hand that a later write replaced.
		return tx.finish(res)
	case cancelsOut:
		return tx.revert(ctx)
	case err != nil:
		return err
	}
	notes, err := r.runChecks(plan.Changes())
	if err != nil {
		return err
	}
	res.Notes = append(res.Notes, notes...)
	baseline, err := r.baseline(ctx)
	if err != nil {
		return err
	}
	inPlace, err := tx.inPlace()
	if err != nil {
		return err
	}
	adopt := func(batch *record.Batch) error {
		err := tx.record(rand.Text(), batch)
		tx.log.add(batch, nil)
		return err
	}
	if err := r.runSteps(ctx, baseline, inPlace, adopt); err != nil {
		return err
	}
	res.Written, err = tx.log.net()
	if err != nil {
		return err
	}
	if err := tx.finish(res); err != nil {
		return err
	}
	r.advise(ctx, res)
	return nil
}

// inPlace returns the writes that did something, and that nobody has changed since.
func (tx *Tx) inPlace() (writes []record.Write, err error) {
	for _, f := range tx.log.files {
		if !f.interrupted() && f.Before.Same(f.After) {
			continue
		}
		_, same, err := tx.root.unchanged(f.After)
		if err != nil {
			return nil, err
		}
		if same {
			writes = append(writes, f.Write)
		}
	}
	return writes, nil
}

// finish sees that the history has the transaction, and names its entry in res.
func (tx *Tx) finish(res *Result) error {
	if err := tx.record(rand.Text(), &record.Batch{}); err != nil {
		return err
	}
	tx.root.finishEntry(tx.entry, res)
	return nil
}

// Notes tell of each interrupted commit that the transaction has rolled back, as
// [Root.Recover] does. Commit reports them too, also when it fails.
func (tx *Tx) Notes() []string {
	tx.mu.Lock()
	defer tx.mu.Unlock()
	return slices.Clone(tx.recoveries)
}
