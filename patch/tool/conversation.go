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

// A conversation is the state behind one set of tools. Each session has one, and so
// has a kit for its own tools.
type conversation struct {
	*settings
	root  *fsguard.Root
	guard fsguard.Options // those of root
	// broken is why a session could not get its root. Every call then fails with it.
	broken error
	// inSession turns on what a plain kit lacks: every file is remembered and not
	// only those that were viewed, unseen changes are protected, refusals are
	// numbered, and paths may be absolute.
	inSession bool

	// memoryLock is held from looking at a file until the memory has recorded it, so
	// that a parallel call never takes the model's own change for another's.
	memoryLock   lock
	memory       *memory.Memory
	cells        cellMemory
	refusedCalls *call.RefusedCalls

	mu sync.Mutex
	// amendName is the name of the amend tool, if the model has it.
	amendName string
	// notices wait for the next answer.
	notices []string
}

func newConversation(s *settings, root *fsguard.Root, guard fsguard.Options) *conversation {
	forCalls := s.MaxMemory / 5
	return &conversation{
		settings: s, root: root, guard: guard, memoryLock: newLock(),
		memory: memory.New(s.MaxMemory - forCalls - maxCellMemory), refusedCalls: call.NewRefusedCalls(forCalls),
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
func (conv *conversation) editOptions(absolute bool) *edits.Options {
	o := conv.Edits
	if absolute || conv.Absolute || conv.inSession {
		o.Roots = slices.Concat(o.Roots, conv.root.Paths())
	}
	return &o
}

func (conv *conversation) offerAmend(name string) {
	conv.mu.Lock()
	defer conv.mu.Unlock()
	conv.amendName = name
}

func (conv *conversation) offeredAmend() string {
	conv.mu.Lock()
	defer conv.mu.Unlock()
	return conv.amendName
}

// notify keeps a note for the next answer. Only the last few are kept.
func (conv *conversation) notify(note string) {
	const most = 4
	conv.mu.Lock()
	defer conv.mu.Unlock()
	if len(conv.notices) == most {
		conv.notices = slices.Delete(conv.notices, 0, 1)
	}
	conv.notices = append(conv.notices, note)
}

func (conv *conversation) takeNotices() []string {
	conv.mu.Lock()
	defer conv.mu.Unlock()
	notices := conv.notices
	conv.notices = nil
	return notices
}

// run takes a call through review, and answers it.
func (conv *conversation) run(ctx context.Context, c *call.Call) *Result {
	return conv.answer(conv.review(ctx, c), c.Wording)
}

// fail answers a call that did not get as far as review.
func (conv *conversation) fail(err error) *Result {
	return conv.answer(outcome{err: err}, call.Plain)
}

func (conv *conversation) applyReply(ctx context.Context, reply string) *Result {
	c, err := conv.parse(reply, patch.Options{MaxBytes: conv.MaxBytes})
	if err != nil {
		return conv.fail(err)
	}
	return conv.run(ctx, c)
}

func (conv *conversation) parse(text string, o patch.Options) (*call.Call, error) {
	// A tool's arguments have passed the limit already.
	o.MaxBytes, o.MaxEdits = cmp.Or(o.MaxBytes, -1), conv.Edits.MaxEdits
	o.JoinLines = true
	list, err := patch.Parse(text, &o)
	if err != nil {
		return nil, err
	}
	c := call.Of(list...)
	c.Input = len(text)
	return c, nil
}

func (conv *conversation) stream(ctx context.Context, given *stream.Options) (*stream.Stream, error) {
	if conv.broken != nil {
		return nil, conv.broken
	}
	o := *cmp.Or(given, &stream.Options{})
	if o.Approve != nil || o.Commit != nil {
		return nil, errors.New("tool: a kit's stream asks the kit's approver, so its options can have neither Approve nor Commit")
	}
	o.Staged, o.Edits = true, *conv.editOptions(false)
	o.Patch.MaxBytes, o.Patch.MaxEdits = cmp.Or(o.Patch.MaxBytes, conv.MaxBytes), cmp.Or(o.Patch.MaxEdits, conv.Edits.MaxEdits)
	o.Commit = func(ctx context.Context, plan *edits.Plan) (*fsguard.Result, error) {
		return conv.review(ctx, &call.Call{Plan: plan}).forStream()
	}
	return stream.New(ctx, conv.root, &o)
}
