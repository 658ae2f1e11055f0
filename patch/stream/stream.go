package stream

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch"
)

// Options adjust a stream. A nil *Options is the zero value: a live stream that
// detects the format.
type Options struct {
	// Staged holds every edit back until [Stream.Finish].
	Staged bool
	// Patch and Edits are passed on. Their limits count each response apart.
	Patch patch.Options
	Edits edits.Options
	// OnEvent gets each event, in order, on the goroutine that feeds the stream.
	// It may call Pending, Feedback and Abort.
	OnEvent func(Event)
	// Approve, which needs Staged, is asked between the dry run and the write.
	// Its error becomes a refusal of kind [edits.Declined], for the model to read.
	Approve func(context.Context, *edits.Plan) error
}

// OK is the verdict on an edit that was accepted.
const OK = "ok"

// An Event is the verdict on one edit. A staged edit that was accepted gets a
// second one, "stale", if someone else then changes its file.
type Event struct {
	Path string `json:"path"`
	// Seq is a frame's own. For any other edit it is the place in the response,
	// from 1, and for text that could not be read it is zero.
	Seq int `json:"seq"`
	// Verdict is [OK], or else the kind of Refusal.
	Verdict string `json:"verdict"`
	// Diff is what an accepted edit changed, as a git diff from the file as it
	// was just before. It is not escaped for a terminal.
	Diff string `json:"diff"`
	// Refusal says why the edit was refused. Of several hunks it is the first's;
	// [Stream.Pending] has them all.
	Refusal *edits.Refusal `json:"-"`
}

// ErrClosed is the error for input after Finish or Abort, and for Finish after Abort.
var ErrClosed = errors.New("stream: closed")

// A Stream applies the edits of one or more responses as one change. One
// goroutine at a time may feed and finish it; any may call Pending, Feedback
// and Abort.
type Stream struct {
	ctx    context.Context // ends with the stream
	cancel context.CancelCauseFunc
	opts   Options
	root   *fsguard.Root
	tx     *fsguard.Tx // nil if staged

	mu      sync.Mutex // never held while the host's callbacks or readers run
	scanner *scanner   // nil between responses
	judge   *judge
	outcome *outcome // nil until the stream ends
}

// An outcome is what Finish returns.
type outcome struct {
	result *fsguard.Result
	err    error
}

// New starts a stream into root. It must be ended by [Stream.Finish], by
// [Stream.Abort], or by the end of ctx, which aborts it with no further call.
func New(ctx context.Context, root *fsguard.Root, o *Options) (*Stream, error) {
	s := &Stream{root: root}
	if o != nil {
		s.opts = *o
	}
	switch {
	case ctx == nil || root == nil:
		return nil, errors.New("stream: nil context or root")
	case s.opts.Approve != nil && !s.opts.Staged:
		return nil, errors.New("stream: Approve needs Staged, since a live stream writes before it could ask")
	case ctx.Err() != nil:
		return nil, cancelled(ctx)
	}
	if !s.opts.Staged {
		var err error
		if s.tx, err = root.Begin(ctx); err != nil {
			return nil, err
		}
	}
	s.judge = newJudge(root, s.tx, &s.opts)
	s.ctx, s.cancel = context.WithCancelCause(ctx)
	context.AfterFunc(s.ctx, s.undoIfCancelled)
	return s, nil
}

// Pending returns the refusals that no later edit has answered, oldest first.
//
// A frame's refusal is answered by a frame with its path and seq. Any other is
// answered by an edit of its file in a later response, one edit for one refused
// edit. Where the path was unreadable, malformed or missing, any path will do.
// An answer that is refused takes the place of what it answers.
func (s *Stream) Pending() []*edits.Refusal {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.judge.pending.refusals()
}

// Feedback returns the text that asks the model for what is pending and no
// more, or "" if nothing is. Once the stream has ended it is "", and the error
// of Finish is what to send.
func (s *Stream) Feedback() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	refusals := s.judge.pending.refusals()
	if len(refusals) == 0 || s.outcome != nil {
		return ""
	}
	// To the model, which must not send them again, staged edits are as good as written.
	return (&edits.Error{Refusals: refusals, Written: s.judge.changed()}).Error()
}

// Abort undoes the stream, unless it has finished, and so can be deferred. It
// returns the files that keep some of the stream's changes because someone has
// edited them by hand, also if it was a failure that undid the stream.
func (s *Stream) Abort() (kept []string, err error) {
	s.cancel(ErrClosed)
	s.undoIfCancelled()
	return s.rollback()
}

func (s *Stream) undoIfCancelled() { _ = s.do(func() error { return nil }) }

// do calls step under the lock. If that fails or the context has ended, it
// undoes the stream. Its error, if any, says why the stream has ended.
func (s *Stream) do(step func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.outcome == nil {
		if s.ctx.Err() != nil {
			s.fail(cancelled(s.ctx))
		} else if err := step(); err != nil {
			s.fail(err)
		} else {
			return nil
		}
	}
	if s.outcome.result != nil {
		return ErrClosed
	}
	return s.outcome.err
}

// fail undoes the stream, and records an error that says what is left of it.
func (s *Stream) fail(cause error) {
	kept, err := s.rollback()
	refused, isRefusal := cause.(*edits.Error) //nolint:errorlint // a wrapped refusal is part of a fault
	switch {
	case err != nil && isRefusal:
		// Not a refusal any more: that would say that nothing was written.
		cause = fmt.Errorf("stream: undoing after a refusal: %w", err)
	case err != nil:
		cause = fmt.Errorf("%w; undoing failed: %w", cause, err)
	case isRefusal:
		kept = slices.Compact(slices.Sorted(slices.Values(slices.Concat(kept, refused.Written))))
		cause = &edits.Error{Refusals: s.judge.withdrawn(refused.Refusals), Written: kept}
	case len(kept) > 0:
		cause = notRestored(cause, kept)
	}
	s.end(nil, cause)
}

func (s *Stream) rollback() (kept []string, err error) {
	if s.tx == nil {
		return nil, nil
	}
	return s.tx.Rollback(s.ctx)
}

// end records the outcome, and releases the goroutine and the context.
func (s *Stream) end(result *fsguard.Result, err error) {
	if s.scanner != nil {
		s.scanner.close(ErrClosed)
	}
	s.scanner, s.outcome = nil, &outcome{result, err}
	s.judge.resolver = nil // it holds the files
	s.cancel(ErrClosed)
}

func cancelled(ctx context.Context) error {
	switch cause := context.Cause(ctx); {
	case errors.Is(cause, ErrClosed):
		return cause
	case errors.Is(cause, ctx.Err()):
		return fmt.Errorf("stream: %w", cause)
	default:
		return fmt.Errorf("stream: %w: %w", ctx.Err(), cause)
	}
}
