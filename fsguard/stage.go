package fsguard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/journal"
	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// baseline takes the snapshot that runSteps compares with, if one is wanted.
func (r *Root) baseline(ctx context.Context) (*Snapshot, error) {
	if !r.opts.Snapshot {
		return nil, nil
	}
	return r.snapshot(ctx)
}

// runSteps formats and verifies the files that writes left. Whatever the steps
// make of one becomes its After, and goes to adopt, so that a rollback knows it
// from an edit by hand.
func (r *Root) runSteps(ctx context.Context, baseline *Snapshot, writes []record.Write, adopt func(*record.Batch) error) error {
	if err := r.runStage(ctx, r.opts.Format, "The formatter", true, writes, adopt); err != nil {
		return err
	}
	if err := r.runStage(ctx, r.opts.Verify, "Verification", false, writes, adopt); err != nil || baseline == nil {
		return err
	}
	second, err := r.snapshot(ctx)
	if err != nil {
		return err
	}
	planned := make(map[string]bool, len(writes))
	for _, w := range writes {
		planned[w.After.Path] = true
	}
	if others := slices.DeleteFunc(baseline.Changed(second), func(name string) bool { return planned[name] }); len(others) > 0 {
		return r.unplanned(others)
	}
	return nil
}

func (r *Root) runStage(ctx context.Context, steps []Step, stage string, mayEdit bool, writes []record.Write, adopt func(*record.Batch) error) error {
	if len(steps) == 0 {
		return nil
	}
	if r.tree.Moved() { // the steps would judge, and format, some other tree
		return fmt.Errorf("%s was moved or replaced after it was opened", r.tree.Dir())
	}
	var touched []string
	for _, w := range writes {
		if w.After.Exists && w.After.Mode.IsRegular() {
			touched = append(touched, w.After.Path)
		}
	}
	failure := r.callSteps(ctx, steps, stage, r.tree.Dir(), touched)
	var refused refusals
	failure = refused.add(failure)
	altered, unread, err := r.reread(writes, adopt)
	if err != nil {
		return err
	}
	for _, w := range altered {
		// A formatter may rewrite a file, but not make one, remove one or change its type.
		onlyRewritten := w.Before.Exists && w.After.Exists && w.Before.Mode.Type() == w.After.Mode.Type()
		if refusal := unread[w.After.Path]; refusal != nil {
			refused = append(refused, refusal)
		} else if !mayEdit || !onlyRewritten {
			refused = append(refused, r.saveAndRefuse(w.After))
		}
	}
	return cmp.Or(ctx.Err(), failure, refused.err())
}

// reread brings each After up to date, and returns the writes that others made.
// A file that cannot be read any more is set aside, and has a refusal in unread.
func (r *Root) reread(writes []record.Write, adopt func(*record.Batch) error) (altered []record.Write, unread map[string]*edits.Refusal, err error) {
	unread = map[string]*edits.Refusal{}
	var unsynced []string
	var faults error // the other files must be adopted all the same, or they are not restored
	for i := range writes {
		w := &writes[i]
		now, same, err := r.present(w.After)
		if errors.Is(err, edits.TooLarge) || errors.Is(err, fs.ErrPermission) {
			name := w.After.Path
			if kept, failure := r.storage.setAside(name); failure == nil {
				now, unread[name], err = tree.File{Path: name}, r.unreadableAfterStep(name, kept, err), nil
			}
		}
		faults = cmp.Or(faults, err)
		if err != nil || same {
			continue
		}
		altered = append(altered, record.Write{Before: w.After, After: now, From: w.From, Continues: true})
		w.After, w.Spans = now, nil
		if now.Exists && now.Mode.IsRegular() {
			unsynced = append(unsynced, now.Path, path.Dir(now.Path))
		}
	}
	if len(altered) > 0 {
		faults = cmp.Or(faults, adopt(&record.Batch{Writes: altered}), r.tree.Sync(unsynced...))
	}
	return altered, unread, faults
}

// present returns the file at known's path, and reads it only if it is not known.
func (r *Root) present(known tree.File) (now tree.File, same bool, err error) {
	spot, same, err := r.unchanged(known)
	switch {
	case err != nil || same:
		return known, same, err
	case !spot.IsFile():
		return tree.File{Path: known.Path}, false, nil
	}
	now, err = r.read(spot)
	return now, false, err
}

// unchanged reports whether known, with its mode, is still at its path.
func (r *Root) unchanged(known tree.File) (tree.Spot, bool, error) {
	spot, err := r.tree.Peek(known.Path)
	if err != nil || known.Exists && spot.Mode != known.Mode {
		return spot, false, err
	}
	same, err := r.tree.Holds(spot, known)
	return spot, same, err
}

// saveAndRefuse refuses a version that the rollback is about to replace. It saves it
// first: nothing tells a step's work from an edit by hand during a long test run.
func (r *Root) saveAndRefuse(f tree.File) *edits.Refusal {
	var kept string
	if f.Exists {
		kept, _ = journal.Keep(r.home, f) // the rollback must go on; the refusal then names no copy
	}
	return alteredByStep(f.Path, kept)
}
