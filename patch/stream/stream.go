package stream

import (
	"context"
	"errors"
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
	// Commit, which needs Staged, takes the place of the dry run, Approve and the
	// write. It is for a host that approves a part of a plan, or whose approver
	// can fail. Finish returns what it returns. Its context ends on Abort.
	Commit func(context.Context, *edits.Plan) (*fsguard.Result, error)
}

// The verdicts that are not a kind of [edits.Refusal].
const (
	// OK is the verdict on an edit that was accepted.
	OK = "ok"
	// Withdrawn cancels the first verdict on an edit, and whatever it wrote. The
	// edit proved to be part of the model's reasoning, or of an invalid call.
	Withdrawn = "withdrawn"
)

// An Event is the verdict on one edit. An edit gets a second one if it is
// [Withdrawn], or if it was accepted but can then not be written.
type Event struct {
	Path string `json:"path"`
	// Seq is a frame's own. For any other edit it is the place in the response,
	// from 1, and for text that could not be read it is zero.
	Seq int `json:"seq"`
	// Verdict is [OK], or else the kind of Refusal, which may be [Withdrawn].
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

	mu      sync.Mutex // never held while the host's callbacks or readers run
	scanner *scanner   // turns text into edits; nil between responses
	judge   *judge     // turns edits into events and pending refusals
	files   *fileSet   // makes the edits
	outcome *outcome   // nil until the stream ends
	// hostCommits is set once [Options.Commit] has the plan, and so decides the outcome.
	hostCommits bool
}

// New starts a stream into root. It must be ended by [Stream.Finish], by
// [Stream.Abort], or by the end of ctx, which aborts it with no further call.
//
// It first rolls back any commit that a crash left unfinished. The result or the
// error of Finish then says so.
func New(ctx context.Context, root *fsguard.Root, o *Options) (*Stream, error) {
	s := &Stream{root: root}
	if o != nil {
		s.opts = *o
	}
	switch {
	case ctx == nil || root == nil:
		return nil, errors.New("stream: nil context or root")
	case !s.opts.Staged && (s.opts.Approve != nil || s.opts.Commit != nil):
		return nil, errors.New("stream: Approve and Commit need Staged, since a live stream writes before it could ask")
	case s.opts.Approve != nil && s.opts.Commit != nil:
		return nil, errors.New("stream: Commit takes the place of Approve, so set only one of them")
	case ctx.Err() != nil:
		return nil, cancelled(ctx)
	}
	files, err := openFileSet(ctx, root, &s.opts)
	if err != nil {
		return nil, err
	}
	s.files, s.judge = files, newJudge(files, &s.opts)
	s.ctx, s.cancel = context.WithCancelCause(ctx)
	context.AfterFunc(s.ctx, s.undoIfCancelled)
	return s, nil
}

// Pending returns the refusals that no later edit has answered, oldest first.
//
// A frame's refusal is answered by a frame with its path and seq. Any other is
// answered by an edit of its file in a later response, one edit for one refused
// edit. If the path was malformed or missing, an edit with the same file name or
// the same text answers too, and if it was unreadable, any edit does. An answer
// that is refused takes the place of what it answers.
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
	// The model must not send an accepted edit again, so those that wait count as written.
	return (&edits.Error{Refusals: refusals, Written: s.files.changed(), Notes: s.files.notes()}).Error()
}

// Abort undoes the stream, unless it has finished, and so can be deferred. It
// returns the files that keep some of the stream's changes because someone has
// edited them by hand, also if it was a failure that undid the stream.
func (s *Stream) Abort() (kept []string, err error) {
	s.cancel(ErrClosed)
	s.undoIfCancelled()
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.files.rollback(s.ctx)
}
