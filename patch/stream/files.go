package stream

import (
	"context"
	"errors"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
)

// A fileSet is the root's files with the accepted edits made. In a staged stream
// those are only in the resolver; in a live one they are written too.
type fileSet struct {
	root     *fsguard.Root
	options  *edits.Options
	resolver *edits.Resolver
	live     *liveWriter // nil if staged
	watcher  *watcher
	seed     maphash.Seed

	accepted   []*entry // in order, to replay if later ones are withdrawn
	earlyNotes []string // from before the present transaction
	lastSize   int      // of the files that the last write replaced
}

func openFileSet(ctx context.Context, root *fsguard.Root, o *Options) (*fileSet, error) {
	// Edits must not be judged against what a crash left half written.
	recovered, err := root.Recover(ctx)
	if err != nil {
		return nil, err
	}
	f := &fileSet{root: root, options: &o.Edits, seed: maphash.MakeSeed(), earlyNotes: recovered.Notes}
	return f, f.reset(ctx, !o.Staged)
}

// reset starts from the root as it is, with no edits.
func (f *fileSet) reset(ctx context.Context, live bool) error {
	var source edits.Source = f.root
	if live {
		writer, err := newLiveWriter(ctx, f.root)
		if err != nil {
			return err
		}
		f.earlyNotes = f.notes()
		f.live, source = writer, writer
	}
	f.resolver = edits.NewResolver(source, f.options)
	f.watcher = newWatcher(f.root.FS(), live)
	f.accepted = nil
	return nil
}

// release lets go of the files' text, once the stream has ended.
func (f *fileSet) release() { f.resolver, f.accepted = nil, nil }

// notes returns what was not plain about the writing, such as a recovery.
func (f *fileSet) notes() []string {
	if f.live == nil {
		return f.earlyNotes
	}
	return slices.Concat(f.earlyNotes, f.live.tx.Notes())
}

// changed returns the files that hold accepted edits.
func (f *fileSet) changed() []string {
	paths := map[string]bool{}
	for _, e := range f.accepted {
		for _, path := range e.changed {
			paths[path] = true
		}
	}
	return slices.Sorted(maps.Keys(paths))
}

// unwritten returns the files whose accepted edits are not on disk yet.
func (f *fileSet) unwritten() []string {
	if f.live == nil {
		return f.changed()
	}
	return slices.Sorted(maps.Keys(f.live.held))
}

// names returns every name that an edit has given.
func (f *fileSet) names() []string { return slices.Sorted(maps.Keys(f.watcher.seen)) }

// apply resolves an edit, and writes it if the stream is live. The excerpt is nil
// for a frame that has landed before. A refusal of the write is a [*writeRefusal].
func (f *fileSet) apply(ctx context.Context, e *entry) (*edits.Excerpt, error) {
	excerpt, err := f.resolver.Add(e.edit)
	if err != nil || excerpt == nil {
		return nil, err
	}
	if f.live != nil {
		collectIfLarge(f.lastSize) // the copy that was read to look for an edit by hand
		f.lastSize, err = f.write(ctx, e)
		if err != nil {
			return nil, err
		}
		collectIfLarge(f.lastSize) // the version that was replaced
	}
	c := excerpt.Change
	switch {
	case c.Before == c.After:
		e.changed = nil
	case c.Before.Path == c.After.Path:
		e.changed = []string{c.After.Path}
	default:
		e.changed = []string{c.Before.Path, c.After.Path}
	}
	e.effect = maphash.Comparable(f.seed, struct {
		linesAbove    int
		before, after string
	}{excerpt.LinesAbove, c.Before.Data, c.After.Data})
	f.accepted = append(f.accepted, e)
	return excerpt, nil
}

// A writeRefusal is the guard's refusal to write an edit that resolved.
type writeRefusal struct {
	cause    *edits.Error
	reloaded reload
}

func (w *writeRefusal) Error() string { return w.cause.Error() }

// write writes the edit that was just resolved, and returns the size of the files that it replaced.
func (f *fileSet) write(ctx context.Context, e *entry) (replaced int, err error) {
	plan, err := f.resolver.Flush()
	if errors.Is(err, edits.NoChange) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	err = f.live.write(ctx, plan, e)
	if refused, ok := asRefusal(err); ok {
		return 0, f.takeBack(plan, refused)
	}
	for _, c := range plan.Changes() {
		replaced += len(c.Before.Data)
	}
	return replaced, err
}

// takeBack makes the resolver forget a plan that the guard has refused.
func (f *fileSet) takeBack(plan *edits.Plan, refused *edits.Error) *writeRefusal {
	// The resolver has taken the plan as written, so it must load the files again.
	// Line numbers from before a file's earlier edits then no longer hold.
	failed := &writeRefusal{cause: refused}
	edited := f.changed()
	for _, path := range pathsOf(plan) {
		f.resolver.Refresh(path)
		if errors.Is(refused, edits.Stale) || slices.Contains(edited, path) {
			failed.reloaded.paths = append(failed.reloaded.paths, path)
		}
	}
	return failed
}

// heldDeletions returns the deletions of a live stream that are not written yet.
func (f *fileSet) heldDeletions() []*entry {
	if f.live == nil {
		return nil
	}
	return f.live.heldEntries()
}

// writeDeletion writes one of heldDeletions. If that is refused, the file is back.
func (f *fileSet) writeDeletion(ctx context.Context, e *entry) error {
	path := e.changed[0]
	err := f.live.writeHeld(ctx, path)
	if err != nil {
		f.resolver.Refresh(path)
		f.accepted = slices.DeleteFunc(f.accepted, func(other *entry) bool { return other == e })
	}
	return err
}

// rollback restores what a live stream wrote, and returns the files that it must
// leave because they were edited by hand.
func (f *fileSet) rollback(ctx context.Context) (kept []string, err error) {
	if f.live == nil {
		return nil, nil
	}
	return f.live.tx.Rollback(ctx)
}
