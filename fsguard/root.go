package fsguard

import (
	"cmp"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/history"
	"github.com/patchkit/patchkit/fsguard/internal/snapshot"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// A Root is a guarded folder. It is safe for concurrent use.
type Root struct {
	tree  *tree.Tree
	opts  Options
	scope *scope
	// store is there even with history off: recovery may find an entry to discard.
	store *history.Store
	// seen is the last snapshot, which spares the next one reading every file.
	seen atomic.Pointer[snapshot.Snapshot]
}

// Open guards the folder dir on disk. It writes nothing. The options may be nil.
func Open(dir string, o *Options) (*Root, error) {
	t, err := tree.Open(dir)
	if err != nil {
		return nil, forCaller(err)
	}
	return guard(t, o)
}

// New guards the folder dir of fsys, such as an [afero.MemMapFs]. With an
// [afero.OsFs] it is [Open]. It rejects any other view of the disk, since those
// let a link lead out of the root.
func New(fsys afero.Fs, dir string, o *Options) (*Root, error) {
	t, err := tree.New(fsys, dir)
	if err != nil {
		return nil, forCaller(err)
	}
	return guard(t, o)
}

func guard(t *tree.Tree, o *Options) (*Root, error) {
	r := &Root{tree: t}
	if err := r.configure(o); err != nil {
		return nil, forCaller(errors.Join(err, t.Close()))
	}
	return r, nil
}

func (r *Root) configure(o *Options) (err error) {
	if r.opts, err = o.settled(); err != nil {
		return err
	}
	r.tree.NoSync = r.opts.NoSync
	if r.store, err = history.New(r.tree, cmp.Or(r.opts.History, &History{}).Dir); err != nil {
		return err
	}
	r.scope, err = newScope(&r.opts, r.store.Inside)
	return err
}

// Close releases the folder.
func (r *Root) Close() error { return forCaller(errors.Join(r.store.Close(), r.tree.Close())) }

// Paths returns the root's absolute path, as opened and with its links resolved,
// for [edits.Options.Roots].
func (r *Root) Paths() []string { return r.tree.Paths() }

// forCaller gives err the form in which it leaves the package: a refusal as an
// [*edits.Error], and a fault under the package's name.
func forCaller(err error) error {
	switch e := err.(type) { //nolint:errorlint // a wrapped refusal is part of a fault
	case nil, *edits.Error:
		return err
	case *edits.Refusal:
		return &edits.Error{Refusals: []*edits.Refusal{e}}
	}
	return fmt.Errorf("fsguard: %w", err)
}
