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
		if err := f.write(ctx, e); err != nil {
			return nil, err
		}
	}
	c := excerpt.Change
	_, isCopy := e.edit.(edits.Copy)
	switch {
	case c.Before == c.After:
		e.changed = nil
	case isCopy || c.Before.Path == c.After.Path:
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

func (f *fileSet) write(ctx context.Context, e *entry) error {
	plan, err := f.resolver.Flush()
	if errors.Is(err, edits.NoChange) {
		return nil
	} else if err != nil {
		return err
	}
	paths := pathsOf(plan)
	err = f.live.write(ctx, plan, e)
	refused, isRefusal := asRefusal(err)
	if !isRefusal {
		return err
	}
	// The resolver has taken the plan as written, so it must load the files again.
	// Line numbers from before a file's earlier edits then no longer hold.
	failed := &writeRefusal{cause: refused}
	edited := f.changed()
	for _, path := range paths {
		f.resolver.Refresh(path)
		if errors.Is(err, edits.Stale) || slices.Contains(edited, path) {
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

// A reload is files that start anew from what is on disk.
type reload struct {
	paths []string
	lost  []*entry // their accepted edits that were not written yet
}

// check is refresh, but only if the file may have changed since the last check.
func (f *fileSet) check(name string) reload {
	if !f.watcher.mayHaveChanged(name) {
		return reload{}
	}
	return f.refresh(name)
}

// refresh reads a file, and starts it anew if someone else has changed it.
func (f *fileSet) refresh(name string) reload {
	r := reload{paths: f.resolver.Refresh(name)}
	if len(r.paths) == 0 {
		return r
	}
	isReloaded := func(path string) bool { return slices.Contains(r.paths, path) }
	kept := f.accepted[:0]
	for _, e := range f.accepted {
		switch {
		case !slices.ContainsFunc(e.changed, isReloaded):
			kept = append(kept, e)
		case f.live == nil || f.live.isHeld(e):
			r.lost = append(r.lost, e)
		}
	}
	f.accepted = kept
	if f.live != nil {
		for _, path := range r.paths {
			delete(f.live.held, path)
		}
	}
	return r
}

// withdraw takes back the edits from a position on. It undoes the whole stream and
// replays the earlier edits, which also brings back the line numbers, versions and
// budgets as they were. If an edit by hand is in the way of that, the error is a
// refusal that ends the stream.
func (f *fileSet) withdraw(ctx context.Context, from int) error {
	first := slices.IndexFunc(f.accepted, func(e *entry) bool { return e.position >= from })
	if first < 0 && !f.wroteSince(from) {
		return nil
	}
	earlier := f.accepted
	if first >= 0 {
		earlier = earlier[:first]
	}
	kept, err := f.rollback(ctx)
	if err != nil {
		return err
	}
	if len(kept) > 0 {
		return cannotWithdraw()
	}
	names := f.names()
	if err := f.reset(ctx, f.live != nil); err != nil {
		return err
	}
	for _, name := range names {
		f.watcher.mayHaveChanged(name)
	}
	return f.replay(ctx, earlier)
}

// wroteSince reports whether an edit from a position on was written, even one
// that is no longer among the accepted because its file was edited by hand.
func (f *fileSet) wroteSince(position int) bool {
	return f.live != nil && f.live.lastWritten >= position
}

// replay makes edits again, and checks that each does what it did before.
func (f *fileSet) replay(ctx context.Context, list []*entry) error {
	current := 0
	for _, e := range list {
		if e.response != current {
			current = e.response
			f.resolver.NewList()
		}
		effect := e.effect
		excerpt, err := f.apply(ctx, e)
		if isFault(err) {
			return err
		}
		if excerpt == nil || e.effect != effect {
			return cannotWithdraw()
		}
	}
	return nil
}

// isFault reports whether an error of apply is for the host.
func isFault(err error) bool {
	_, resolving := asRefusal(err)
	_, writing := errors.AsType[*writeRefusal](err)
	return err != nil && !resolving && !writing
}

// rollback restores what a live stream wrote, and returns the files that it must
// leave because they were edited by hand.
func (f *fileSet) rollback(ctx context.Context) (kept []string, err error) {
	if f.live == nil {
		return nil, nil
	}
	return f.live.tx.Rollback(ctx)
}
