package fsguard

import (
	"context"
	"path"

	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/fsguard/internal/snapshot"
)

// A Snapshot is the content and mode of every file of a root at one time.
type Snapshot struct{ files *snapshot.Snapshot }

// Snapshot notes every file, in scope or not, except what git or
// [Options.Ignore] ignores. A root's first snapshot reads them all; later ones
// read only those that may have changed.
func (r *Root) Snapshot(ctx context.Context) (*Snapshot, error) {
	s, err := r.snapshot(ctx)
	return s, forCaller(err)
}

func (r *Root) snapshot(ctx context.Context) (*Snapshot, error) {
	s, err := snapshot.Take(ctx, r.tree, r.shared.snapshot.Load(), snapshot.Options{Skip: r.unwatched, MaxBytes: r.opts.MaxFileBytes})
	if err != nil {
		return nil, err
	}
	r.shared.snapshot.Store(s)
	return &Snapshot{s}, nil
}

func (r *Root) unwatched(dir, base string) bool {
	isHistory := base == path.Base(r.store.Inside) && dir == path.Dir(r.store.Inside)
	if isHistory || base == ".git" || base == record.Home {
		return true
	}
	return len(r.scope.ignore) > 0 && r.scope.ignore.match(path.Join(dir, base))
}

// Changed returns the sorted paths of the files that were added, removed or
// changed between s and later. A nil snapshot has no files.
func (s *Snapshot) Changed(later *Snapshot) []string {
	return snapshot.Changed(s.orEmpty(), later.orEmpty())
}

func (s *Snapshot) orEmpty() *snapshot.Snapshot {
	if s == nil || s.files == nil {
		return &snapshot.Snapshot{}
	}
	return s.files
}
