package fsguard

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/history"
	"github.com/patchkit/patchkit/fsguard/internal/journal"
	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
	"github.com/patchkit/patchkit/internal/quote"
)

// A Result says what was done.
type Result struct {
	// ID names the entry in the history, if that is on.
	ID string
	// Written has the files as they are now, after formatting.
	Written *edits.Plan
	// Backups gives, for each path that had a file, where that version is kept:
	// relative to the root, or absolute if outside it.
	Backups map[string]string
	// Notes tell what was not plain about the writing. Those about the edits are in Written.
	Notes []string
}

// Commit writes plan, whole or not at all. It takes the lock, which it waits for
// until ctx ends, repeats [Root.DryRun], writes, and runs the steps of [Options].
// A file whose content changed since the plan was made is [edits.Stale].
func (r *Root) Commit(ctx context.Context, plan *edits.Plan) (*Result, error) {
	return r.locked(ctx, func(res *Result) error { return r.commit(ctx, plan, res) })
}

// Apply resolves list and commits it under one lock, so that edits made in
// parallel all land. The options may be nil.
func (r *Root) Apply(ctx context.Context, list []edits.Edit, o *edits.Options) (*Result, error) {
	return r.locked(ctx, func(res *Result) error {
		plan, err := edits.Resolve(r, list, o)
		if err != nil {
			return err
		}
		return r.commit(ctx, plan, res)
	})
}

// WriteFile commits data as the content of name, and makes its folders. As with
// [os.WriteFile], a link is followed, and perm is only for a new file. If it rolls
// back an interrupted commit and then succeeds, r's next write or [Root.Recover] tells of that.
func (r *Root) WriteFile(ctx context.Context, name string, data []byte, perm fs.FileMode) error {
	_, err := r.locked(ctx, func(res *Result) error {
		recoveryNotes := slices.Clone(res.Notes)
		err := r.writeFile(ctx, name, data, perm, res)
		if err == nil {
			r.untold = recoveryNotes
		}
		return err
	})
	return err
}

func (r *Root) writeFile(ctx context.Context, name string, data []byte, perm fs.FileMode, res *Result) error {
	before, err := r.follow(name)
	switch {
	case err != nil:
		return err
	case !before.Mode.IsRegular():
		return notRegular(name, before.Mode)
	case int64(len(data)) > r.opts.MaxFileBytes:
		return wouldBeTooLarge(name, len(data), r.opts.MaxFileBytes)
	case before.Exists && before.Data == string(data):
		return nil
	case before.Exists:
		perm = before.Mode
	default:
		perm = perm.Perm()
	}
	after := edits.File{Path: before.Path, Exists: true, Mode: perm, Data: string(data)}
	plan, err := edits.NewPlan(edits.Change{Before: before, After: after})
	if err != nil {
		return err
	}
	return r.commit(ctx, plan, res)
}

func (r *Root) commit(ctx context.Context, plan *edits.Plan, res *Result) error {
	changes := plan.Changes()
	batch, notes, err := r.dryRun(changes)
	if err != nil {
		return err
	}
	res.Notes = append(res.Notes, notes...)
	baseline, err := r.baseline(ctx)
	if err != nil {
		return err
	}
	var entry *history.Entry
	header := r.newHeader()
	batch.Deltas = r.mayReuseJournal()
	err = r.atomically(ctx, header, batch, func(j pendingWrite) error {
		if err := r.runSteps(ctx, baseline, batch.Writes, j.Append); err != nil {
			return err
		}
		res.Written, err = asWritten(changes, batch.Writes)
		if err != nil {
			return err
		}
		entry, err = r.enterInHistory(j, header.Token, batch)
		return err
	})
	if err != nil {
		return err
	}
	res.Notes = append(res.Notes, splitLinks(batch)...)
	r.finishEntry(entry, res)
	r.advise(ctx, res)
	return nil
}

// enterInHistory makes the entry of a batch that is written, if the history is on.
func (r *Root) enterInHistory(pending pendingWrite, token string, batch *record.Batch) (entry *history.Entry, err error) {
	if r.opts.History != nil && r.store.Inside != "" {
		pending.Retire()
	}
	j, isLocal := pending.(*journal.Journal)
	if !isLocal || !r.mayReuseJournal() || !j.FitsHistory() {
		return r.addEntry(token, batch)
	}
	err = j.HandOver(func(rec *record.Record) (err error) {
		entry, err = r.store.Adopt(rec)
		return err
	})
	return entry, err
}

// mayReuseJournal reports whether a commit's journal may become its entry in the
// history, by one rename. A step could tamper with the journal, and not every
// filesystem keeps a rename between two folders whole through a loss of power.
func (r *Root) mayReuseJournal() bool {
	besideJournal := r.opts.History != nil && r.store.Inside == record.Home
	return besideJournal && r.opts.NoSync && len(r.opts.Format)+len(r.opts.Verify) == 0
}

// newHeader returns the header for the journal of a write that starts now.
func (r *Root) newHeader() record.Header {
	return record.NewHeader(rand.Text(), cmp.Or(r.opts.History, &History{}).Session)
}

// atomically writes batch and calls then. If either fails, it rolls back.
func (r *Root) atomically(ctx context.Context, h record.Header, batch *record.Batch, then func(pendingWrite) error) error {
	j, err := r.storage.begin(h, batch)
	if err != nil {
		return err
	}
	err = j.Apply(ctx)
	if err == nil {
		err = then(j)
	}
	if err == nil {
		err = j.Commit()
	}
	if err == nil {
		return nil
	}
	if moved, ok := errors.AsType[*journal.StaleError](err); ok {
		err = stale(moved.Path)
	}
	report, failure := r.rollBack(j, h.Token)
	if failure != nil {
		// Not a refusal any more: that would say that nothing was written.
		return fmt.Errorf("the files are not restored yet, and the next write will try again: %w; the commit failed with: %s", failure, err.Error())
	}
	return withWritten(err, report.Spared)
}

// withWritten adds to err that some files keep the changes.
func withWritten(err error, written []string) error {
	if len(written) == 0 {
		return err
	}
	var refused refusals
	fault := refused.add(err)
	if fault == nil {
		return &edits.Error{Refusals: refused, Written: written}
	}
	return fmt.Errorf("%w; not restored, because someone else changed them: %s", err, quote.List(written, 20))
}

// asWritten returns the plan of changes, with the content and modes that writes left.
func asWritten(changes []edits.Change, writes []record.Write) (*edits.Plan, error) {
	byPath := make(map[string]*record.Write, len(writes))
	for i := range writes {
		byPath[writes[i].After.Path] = &writes[i]
	}
	for i := range changes {
		c := &changes[i]
		after := byPath[c.After.Path].After
		if after.Data != c.After.Data {
			c.Spans = nil
		}
		c.Before.Mode = byPath[c.Before.Path].Before.Mode
		c.After.Mode, c.After.Data = after.Mode, after.Data
	}
	return edits.NewPlan(changes...)
}

// splitLinks tells of the files that no longer share their content with another name.
func splitLinks(batch *record.Batch) (notes []string) {
	moved := map[string]bool{}
	for _, w := range batch.Writes {
		moved[w.From] = true
	}
	for _, w := range batch.Writes {
		if w.Before.Links > 1 && (w.After.Exists || moved[w.Before.Path]) {
			notes = append(notes, quote.Path(w.Before.Path)+" was a hard link. Its other names keep the old content, and are separate files now.")
		}
	}
	return notes
}

// toEditsFile returns f as package edits sees it.
func toEditsFile(f tree.File) edits.File {
	return edits.File{Path: f.Path, Exists: f.Exists, Mode: f.Mode, Data: f.Data}
}
