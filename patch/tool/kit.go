package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch/stream"
	"github.com/patchkit/patchkit/patch/tool/internal/call"
)

// Options adjust a [Kit] and its sessions. Nil or the zero value is strict.
type Options struct {
	// Guard sets the scope, budgets and verification. History is always on, with
	// the defaults if that field is nil, and Verify turns Snapshot on.
	Guard fsguard.Options
	// ReadAllow lists globs of files that may be read besides those of Guard.Allow,
	// so that a model may read more than it may write. Guard.Deny holds for both.
	ReadAllow []string
	// NoDefaultChecks leaves out [fsguard.DefaultChecks], which otherwise run
	// before those of Guard, and does not turn on [edits.Options.CheckNewText].
	NoDefaultChecks bool
	// NoConfirm keeps a model from overruling a check by amending its call.
	NoConfirm bool
	// Edits relaxes the matching. Its Overwrite alone lets a tool create a file
	// over one that has content. Its Amend is ignored: see [Session.OfferAmend].
	Edits edits.Options
	// Absolute lets every path be absolute, if it is under the root. Otherwise only
	// sessions, and the tools whose models expect that, take one.
	Absolute bool
	// NoDiff leaves [Result.Diff] empty, which saves a host that never shows it the work.
	NoDiff bool
	// MaxBytes limits a reply or the arguments of a call. Zero means 64 MiB, and
	// negative no limit.
	MaxBytes int64
	// MaxMemory bounds the bytes that each session, and the kit itself, remembers
	// of files and refused calls. Zero means 20 MiB, and the least is 1 MiB.
	MaxMemory int
}

const (
	defaultMaxBytes  = 64 << 20
	defaultMaxMemory = 20 << 20
	leastMaxMemory   = 1 << 20
)

// A Kit is one folder with its guard and approver. Call [Kit.Session] for each
// conversation. The kit's own tools serve a host that has just one, and needs
// neither read, write nor amend. All is safe for concurrent use.
type Kit struct {
	conversation *conversation
}

// settings are what a kit shares with its sessions.
type settings struct {
	Options
	approve Approver
	// readRoot has the scope for reading.
	readRoot *fsguard.Root
	// commitLock is held to resolve and to commit, never to ask. Without it, parallel
	// calls would keep making each other's plans stale.
	commitLock lock
}

// Open returns a kit for the folder dir on disk. It writes nothing. The options
// may be nil, but not approve: pass [ApproveAll] to ask nobody.
func Open(dir string, approve Approver, o *Options) (*Kit, error) {
	return New(afero.NewOsFs(), dir, approve, o)
}

// New is [Open] for the folder dir of fsys, such as an [afero.MemMapFs].
func New(fsys afero.Fs, dir string, approve Approver, o *Options) (*Kit, error) {
	return newKit(approve, o, func(guard *fsguard.Options) (*fsguard.Root, error) { return fsguard.New(fsys, dir, guard) })
}

// Over is [Open] for files that are not on this disk, such as those of a container
// or an editor. See [fsguard.Over] for the promises that then rest on ws.
func Over(ws fsguard.Workspace, approve Approver, o *Options) (*Kit, error) {
	return newKit(approve, o, func(guard *fsguard.Options) (*fsguard.Root, error) { return fsguard.Over(ws, guard) })
}

func newKit(approve Approver, o *Options, open func(*fsguard.Options) (*fsguard.Root, error)) (*Kit, error) {
	if approve == nil {
		return nil, errors.New("tool: no approver: pass a function that asks the user, or tool.ApproveAll")
	}
	s := &settings{Options: cmp.Or(o, &Options{}).withDefaults(), approve: approve, commitLock: newLock()}
	if s.MaxMemory < leastMaxMemory {
		return nil, fmt.Errorf("tool: MaxMemory is %d bytes, and must be zero or at least %d", s.MaxMemory, leastMaxMemory)
	}
	root, err := open(&s.Guard)
	if err != nil {
		return nil, err
	}
	s.readRoot = root
	if len(s.ReadAllow) > 0 {
		reading := s.Guard
		// What may be written may be read: a refusal would quote it in any case.
		reading.Allow = slices.Concat(s.Guard.Allow, s.ReadAllow)
		if len(s.Guard.Allow) == 0 {
			reading.Allow = append(reading.Allow, "**")
		}
		s.readRoot, err = root.With(&reading)
		if err != nil {
			return nil, errors.Join(err, root.Close())
		}
	}
	return &Kit{conversation: newConversation(s, root, s.Guard)}, nil
}

// withDefaults returns a copy that shares no list with o, since sessions are made
// from it long after the host may have changed its own.
func (o *Options) withDefaults() Options {
	c := *o
	guard := &c.Guard
	for _, globs := range []*[]string{&guard.Allow, &guard.Deny, &guard.Unprotect, &guard.Ignore, &c.ReadAllow, &c.Edits.Roots} {
		*globs = slices.Clone(*globs)
	}
	for _, steps := range []*[]fsguard.Step{&guard.Format, &guard.Verify, &guard.Advise} {
		*steps = slices.Clone(*steps)
	}
	guard.History = new(*cmp.Or(guard.History, &fsguard.History{}))
	guard.Snapshot = guard.Snapshot || len(guard.Verify) > 0
	guard.Checks = slices.Clone(guard.Checks)
	if !c.NoDefaultChecks {
		guard.Checks = slices.Concat(fsguard.DefaultChecks(), guard.Checks)
		c.Edits.CheckNewText = true
	}
	c.Edits.Amend = ""
	c.MaxBytes, c.MaxMemory = cmp.Or(c.MaxBytes, defaultMaxBytes), cmp.Or(c.MaxMemory, defaultMaxMemory)
	return c
}

// Root returns the guarded folder, for the log and for undo. It keeps the scope,
// budgets, checks and history, but bypasses the rest of the kit: a commit or a
// stream made from it asks no approver, and a session takes what it writes for
// somebody else's change. For a stream that asks, use [Kit.Stream].
func (k *Kit) Root() *fsguard.Root { return k.conversation.root }

// Close releases the folder, and so ends every session.
func (k *Kit) Close() error { return k.conversation.root.Close() }

// Apply is what every tool does with its edits: it resolves them, makes the dry
// run, asks, and commits.
func (k *Kit) Apply(ctx context.Context, list []edits.Edit) *Result {
	return k.conversation.run(ctx, call.Of(list...))
}

// ApplyReply is [Kit.Apply] for the edits in a model's text, in any format that
// package patch detects.
func (k *Kit) ApplyReply(ctx context.Context, reply string) *Result {
	return k.conversation.applyReply(ctx, reply)
}

// Stream starts a stream that is always staged, and whose Finish asks the kit's
// approver. The options may be nil. Their Edits give way to the kit's, and they
// must have neither Approve nor Commit.
func (k *Kit) Stream(ctx context.Context, o *stream.Options) (*stream.Stream, error) {
	return k.conversation.stream(ctx, o)
}

// Report is the function [Report] with the kit's options.
func (k *Kit) Report(done *fsguard.Result, err error) *Result {
	return outcome{done: done, err: err}.result(call.Plain, !k.conversation.NoDiff)
}
