package fsguard

import (
	"cmp"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/history"
	"github.com/patchkit/patchkit/fsguard/internal/snapshot"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// A Root is a guarded folder. It is safe for concurrent use.
type Root struct {
	// tree is for reading the files, and storage for writing them.
	tree    *tree.Tree
	storage storage
	// home has the lock, the history and the kept versions. It is tree, unless
	// the files are in a workspace.
	home  *tree.Tree
	opts  Options
	scope *scope
	// store is there even with history off: recovery may find an entry to discard.
	store *history.Store
	// shared is the same in the roots that With makes, and derived marks those.
	shared  *shared
	derived bool
	// untold are the notes of recoveries in calls that return no result. The lock guards it.
	untold []string
}

// shared is what all roots on one open folder have in common.
type shared struct {
	stores historyStores
	// snapshot is the last one taken, which spares the next one reading every file.
	snapshot atomic.Pointer[snapshot.Snapshot]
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
// [afero.OsFs] it is [Open]. So that no link leads out of the root, it rejects any
// other view of the disk, and a filesystem that is not in memory and cannot tell
// a link from its target, as an [afero.Lstater] does.
func New(fsys afero.Fs, dir string, o *Options) (*Root, error) {
	t, err := tree.New(fsys, dir)
	if err != nil {
		return nil, forCaller(err)
	}
	return guard(t, o)
}

// guard returns the root of t, or closes t.
func guard(t *tree.Tree, o *Options) (*Root, error) {
	r := &Root{tree: t, home: t, shared: &shared{}}
	if err := r.configure(o, nil); err != nil {
		return nil, forCaller(errors.Join(err, t.Close()))
	}
	return r, nil
}

// With returns a second guard on the same open folder and lock, with o in place
// of r's options. Nothing of those carries over, except that r's history stays
// denied. It touches no file. The new root needs no Close, and ends with r.
func (r *Root) With(o *Options) (*Root, error) {
	other := &Root{tree: r.tree, storage: r.storage, home: r.home, shared: r.shared, derived: true}
	if err := other.configure(o, r.scope.histories); err != nil {
		return nil, forCaller(err)
	}
	return other, nil
}

// configure applies o. The folders of other histories are denied like r's own.
func (r *Root) configure(o *Options, otherHistories []string) (err error) {
	r.opts, err = o.withDefaults()
	if err != nil {
		return err
	}
	filesAtHome := r.tree == r.home
	r.home = r.home.WithNoSync(r.opts.NoSync)
	if filesAtHome {
		r.tree, r.storage = r.home, treeStorage{r.home}
	}
	r.store, err = r.shared.stores.open(r.home, cmp.Or(r.opts.History, &History{}).Dir)
	if err != nil {
		return err
	}
	r.scope, err = newScope(&r.opts, append([]string{r.store.Inside}, otherHistories...))
	return err
}

// Close releases the folder. On a root from [Root.With] it does nothing.
func (r *Root) Close() error {
	if r.derived {
		return nil
	}
	return forCaller(errors.Join(r.shared.stores.close(), r.home.Close()))
}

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

// historyStores are the histories that the roots on one open folder use. Roots
// with the same settings share one, so that a thousand of them open it once.
type historyStores struct {
	mu     sync.Mutex
	opened map[storeSettings]*history.Store
}

type storeSettings struct {
	dir    string
	noSync bool
}

func (s *historyStores) open(t *tree.Tree, dir string) (*history.Store, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	settings := storeSettings{dir, t.NoSync}
	if store := s.opened[settings]; store != nil {
		return store, nil
	}
	store, err := history.New(t, dir)
	if err != nil {
		return nil, err
	}
	if s.opened == nil {
		s.opened = map[storeSettings]*history.Store{}
	}
	s.opened[settings] = store
	return store, nil
}

func (s *historyStores) close() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, store := range s.opened {
		err = errors.Join(err, store.Close())
	}
	return err
}
