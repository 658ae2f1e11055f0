package fsguard

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/journal"
	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/internal/quote"
)

// Recover rolls back a commit that a crash left unfinished, and spares any file
// that was changed since. It saves what it removes. The result has notes only if
// there was such a commit, and backups only of spared files.
//
// Every write starts with this, and passes the notes on: in its [Result], in
// [edits.Error.Notes], or in the text of a fault.
func (r *Root) Recover(ctx context.Context) (*Result, error) {
	return r.lockedAfterRecovery(ctx, func(res *Result, recovered *recovery) error {
		if recovered != nil {
			res.Backups = recovered.Kept
		}
		return nil
	})
}

// locked calls write under the lock, once any unfinished commit is rolled back.
func (r *Root) locked(ctx context.Context, write func(*Result) error) (*Result, error) {
	return r.lockedAfterRecovery(ctx, func(res *Result, _ *recovery) error { return write(res) })
}

// lockedAfterRecovery is locked for a write that must know what was rolled back, which may be nil.
func (r *Root) lockedAfterRecovery(ctx context.Context, write func(*Result, *recovery) error) (*Result, error) {
	unlock, err := r.home.Lock(ctx)
	if err != nil {
		return nil, forCaller(err)
	}
	defer unlock()
	recovered, err := r.recoverUnfinished()
	if err != nil {
		return nil, forCaller(err)
	}
	notes := slices.Concat(r.untold, recovered.notes())
	r.untold = nil
	res := &Result{Notes: slices.Clone(notes)}
	if err := write(res, recovered); err != nil {
		return nil, withNotes(forCaller(err), notes)
	}
	return res, nil
}

// withNotes adds to err, as [forCaller] returns it, what else happened in the call.
func withNotes(err error, notes []string) error {
	if len(notes) == 0 {
		return err
	}
	if refused, ok := err.(*edits.Error); ok { //nolint:errorlint // a wrapped refusal is part of a fault
		noted := *refused
		noted.Notes = slices.Concat(notes, refused.Notes)
		return &noted
	}
	return fmt.Errorf("%w. %s", err, strings.Join(notes, " "))
}

// A recovery is the rollback of a commit that a crash left unfinished.
type recovery struct {
	// header is that of the commit's journal.
	header record.Header
	*journal.Report
}

// recoverUnfinished returns nil if no commit is unfinished.
func (r *Root) recoverUnfinished() (*recovery, error) {
	pending, rec, err := r.storage.unfinished()
	if pending == nil && err == nil {
		return nil, nil
	}
	if err == nil {
		err = r.trust(rec)
	}
	if err != nil {
		return nil, fmt.Errorf("recovering an unfinished commit (to give it up, remove %s): %w", journal.Dir, err)
	}
	_ = r.store.Retract(rec.Header) // as in rollBack, the files matter more
	report, err := r.rollBack(pending, rec.Token)
	if err != nil {
		return nil, fmt.Errorf("recovering an unfinished commit: %w", err)
	}
	return &recovery{rec.Header, report}, nil
}

// plan returns what the rollback did to the files, or nil if it changed none.
func (c *recovery) plan() *edits.Plan {
	plan, _ := edits.NewPlan(inverted(pairRenames(c.Undone))...) // its only error here is that nothing changed
	return plan
}

func (c *recovery) notes() []string {
	if c == nil {
		return nil
	}
	note := "An earlier commit was interrupted, and is rolled back"
	if len(c.Restored) > 0 {
		note += ": " + quote.List(c.Restored, 20)
	}
	notes := []string{note + "."}
	if c.Removed != "" {
		notes[0] += " What it had written is saved in " + c.Removed + "."
	}
	const mostNamed = 10
	spared := slices.Sorted(slices.Values(c.Spared))
	for _, name := range spared[:min(len(spared), mostNamed)] {
		note := quote.Path(name) + " was not rolled back, because a person or a formatter has changed it since. " +
			"It may still hold that commit's changes, and not fit the other files."
		if kept, ok := c.Kept[name]; ok {
			note += " Its version from before that commit is saved as " + kept + "."
		}
		notes = append(notes, note)
	}
	if len(spared) > mostNamed {
		notes = append(notes, "The same holds for "+quote.List(spared[mostNamed:], 20)+". Their versions are saved in "+record.Home+".")
	}
	return notes
}

// trust checks that a journal, which anyone may have put in the tree, stays in scope.
func (r *Root) trust(j *record.Record) error {
	folders := map[string]bool{}
	for _, f := range j.Files {
		if r.scope.file(f.Path) != 0 {
			return fmt.Errorf("%s names %q, which is out of scope", j.Name(), f.Path)
		}
		markParents(folders, f.Path)
	}
	for dir := range j.Folders {
		if !folders[dir] && r.scope.folder(dir) != 0 {
			return fmt.Errorf("%s names the folder %q, which is out of scope", j.Name(), dir)
		}
	}
	return nil
}

// rollBack restores the files of j, and drops its entry from the history.
func (r *Root) rollBack(j pendingWrite, token string) (*journal.Report, error) {
	// The files matter more. An entry that stays is harmless: undo finds nothing to do.
	_ = r.store.Discard(token)
	return j.Rollback()
}
