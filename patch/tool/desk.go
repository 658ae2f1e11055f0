package tool

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch"
	"github.com/patchkit/patchkit/patch/stream"
	"github.com/patchkit/patchkit/patch/tool/internal/call"
	"github.com/patchkit/patchkit/patch/tool/internal/memory"
)

// A desk is the state behind one set of tools. A kit has one, and so has each session.
type desk struct {
	*settings
	root  *fsguard.Root
	guard fsguard.Options // those of root
	// broken is why a session could not get its root. Every call then fails with it.
	broken error
	// inSession turns on what a plain kit lacks: every file is remembered and not
	// only those that were viewed, unseen changes are protected, refusals are
	// numbered, and paths may be absolute.
	inSession bool

	// learning is held from looking at a file until the memory has learnt of it, so
	// that a parallel call never takes the model's own change for another's.
	learning lock
	memory   *memory.Memory
	cells    cellMemory
	book     *call.Book

	mu sync.Mutex
	// amendName is the name of the amend tool, if the model has it.
	amendName string
	// notices wait for the next answer.
	notices []string
}

func newDesk(s *settings, root *fsguard.Root, guard fsguard.Options) *desk {
	forCalls := s.MaxMemory / 5
	return &desk{
		settings: s, root: root, guard: guard, learning: newLock(),
		memory: memory.New(s.MaxMemory - forCalls - maxCellMemory), book: call.NewBook(forCalls),
	}
}

// A lock is a mutex that is waited for only until a context ends.
type lock chan struct{}

func newLock() lock { return make(lock, 1) }

func (l lock) acquire(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case l <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l lock) release() { <-l }

// editOptions returns the options for resolving, with paths under the root allowed
// to be absolute if a tool's models expect that.
func (d *desk) editOptions(absolute bool) *edits.Options {
	o := d.Edits
	if absolute || d.Absolute || d.inSession {
		o.Roots = slices.Concat(o.Roots, d.root.Paths())
	}
	return &o
}

func (d *desk) offerAmend(name string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.amendName = name
}

func (d *desk) offeredAmend() string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.amendName
}

// notify keeps a note for the next answer. Only the last few are kept.
func (d *desk) notify(note string) {
	const most = 4
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.notices) == most {
		d.notices = slices.Delete(d.notices, 0, 1)
	}
	d.notices = append(d.notices, note)
}

func (d *desk) takeNotices() []string {
	d.mu.Lock()
	defer d.mu.Unlock()
	notices := d.notices
	d.notices = nil
	return notices
}

// run takes a call through review, and answers it.
func (d *desk) run(ctx context.Context, c *call.Call) *Result {
	return d.answer(d.review(ctx, c), c.Wording)
}

// fail answers a call that did not get as far as review.
func (d *desk) fail(err error) *Result {
	return d.answer(outcome{err: err}, call.Plain)
}

func (d *desk) applyReply(ctx context.Context, reply string) *Result {
	c, err := d.parse(reply, patch.Options{MaxBytes: d.MaxBytes})
	if err != nil {
		return d.fail(err)
	}
	return d.run(ctx, c)
}

func (d *desk) parse(text string, o patch.Options) (*call.Call, error) {
	// A tool's arguments have passed the limit already.
	o.MaxBytes, o.MaxEdits = cmp.Or(o.MaxBytes, -1), d.Edits.MaxEdits
	o.JoinLines = true
	list, err := patch.Parse(text, &o)
	if err != nil {
		return nil, err
	}
	c := call.Of(list...)
	c.Input = len(text)
	return c, nil
}

func (d *desk) stream(ctx context.Context, given *stream.Options) (*stream.Stream, error) {
	if d.broken != nil {
		return nil, d.broken
	}
	o := *cmp.Or(given, &stream.Options{})
	if o.Approve != nil || o.Commit != nil {
		return nil, errors.New("tool: a kit's stream asks the kit's approver, so its options can have neither Approve nor Commit")
	}
	o.Staged, o.Edits = true, *d.editOptions(false)
	o.Patch.MaxBytes, o.Patch.MaxEdits = cmp.Or(o.Patch.MaxBytes, d.MaxBytes), cmp.Or(o.Patch.MaxEdits, d.Edits.MaxEdits)
	o.Commit = func(ctx context.Context, plan *edits.Plan) (*fsguard.Result, error) {
		return d.review(ctx, &call.Call{Plan: plan}).forStream()
	}
	return stream.New(ctx, d.root, &o)
}
