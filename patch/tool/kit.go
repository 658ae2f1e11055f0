package tool

import (
	"cmp"
	"errors"
	"slices"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
)

// Options adjust a [Kit]. Nil or the zero value is strict.
type Options struct {
	// Guard sets the scope, budgets and verification. History is always on, with
	// the defaults if that field is nil, and Verify turns Snapshot on.
	Guard fsguard.Options
	// NoDefaultChecks leaves out [fsguard.DefaultChecks], which otherwise run
	// before those of Guard.
	NoDefaultChecks bool
	// Edits relaxes the matching. Its Overwrite alone lets a tool create a file
	// over one that has content.
	Edits edits.Options
	// Absolute lets every path be absolute, if it is under the root. Otherwise
	// only the tools whose models expect that take one.
	Absolute bool
	// MaxBytes limits a reply or the arguments of a call. Zero means 64 MiB, and
	// negative no limit.
	MaxBytes int64
}

// A Kit makes the tools for one folder. It and its tools are safe for concurrent use.
type Kit struct {
	root     *fsguard.Root
	approve  Approver
	edits    edits.Options
	maxBytes int64
	// turn is held to resolve and to commit, never to ask. Without it, parallel
	// calls would keep making each other's plans stale.
	turn chan struct{}
}

// Open returns a kit for the folder dir on disk. It writes nothing. The options
// may be nil, but not approve: pass [ApproveAll] to ask nobody.
func Open(dir string, approve Approver, o *Options) (*Kit, error) {
	return New(afero.NewOsFs(), dir, approve, o)
}

// New is [Open] for the folder dir of fsys, such as an [afero.MemMapFs].
func New(fsys afero.Fs, dir string, approve Approver, o *Options) (*Kit, error) {
	if approve == nil {
		return nil, errors.New("tool: no approver: pass a function that asks the user, or tool.ApproveAll")
	}
	o = cmp.Or(o, &Options{})
	guard := o.Guard
	guard.History = cmp.Or(guard.History, &fsguard.History{})
	guard.Snapshot = guard.Snapshot || len(guard.Verify) > 0
	if !o.NoDefaultChecks {
		guard.Checks = slices.Concat(fsguard.DefaultChecks(), guard.Checks)
	}
	root, err := fsguard.New(fsys, dir, &guard)
	if err != nil {
		return nil, err
	}
	k := &Kit{root: root, approve: approve, edits: o.Edits, maxBytes: cmp.Or(o.MaxBytes, 64<<20), turn: make(chan struct{}, 1)}
	k.edits.Roots = slices.Clone(k.edits.Roots)
	if o.Absolute {
		k.edits = *k.absolute()
	}
	return k, nil
}

// Root returns the guarded folder, for undo, the log and streams. What is written
// through it does not pass the kit's approver: a stream has its own.
func (k *Kit) Root() *fsguard.Root { return k.root }

// Close releases the folder.
func (k *Kit) Close() error { return k.root.Close() }

// absolute returns the kit's options, with paths under the root allowed to be absolute.
func (k *Kit) absolute() *edits.Options {
	o := k.edits
	o.Roots = slices.Concat(o.Roots, k.root.Paths())
	return &o
}
