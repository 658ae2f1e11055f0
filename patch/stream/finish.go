package stream

import (
	"errors"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch/internal/approval"
)

// Finish ends any open response, runs the root's checks and steps, and makes the
// stream one entry of the history. If they fail, the stream is undone. Calling
// it again, or after a failure, returns the same.
//
// With refusals pending, a staged stream writes nothing. A live one keeps what
// landed, and returns both the result and an [*edits.Error] that lists the
// refusals and the files written. A stream that changes nothing is refused as
// [edits.NoChange].
func (s *Stream) Finish() (*fsguard.Result, error) {
	// Each step does nothing once the stream has ended, and the outcome has its error.
	_ = s.EndResponse()
	if s.opts.Staged {
		s.finishStaged()
	} else {
		_ = s.report(s.judge.refuseHeldDeletions)
		_ = s.do(s.commitLive)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.outcome.result, s.outcome.err
}

// onlyPending is the cause of a failure that has no other than the pending
// refusals. [Stream.fail] adds those to any refusal.
func onlyPending() error { return &edits.Error{} }

func (s *Stream) commitLive() error {
	result, err := s.files.live.tx.Commit(s.ctx)
	if err != nil {
		return err
	}
	pending := s.judge.pending.refusals()
	switch {
	case result.Written == nil && len(pending) > 0:
		return onlyPending()
	case result.Written == nil:
		_, noChange := edits.NewPlan()
		return noChange
	case len(pending) > 0:
		s.end(result, &edits.Error{Refusals: pending, Written: pathsOf(result.Written)})
	default:
		s.end(result, nil)
	}
	return nil
}

func (s *Stream) finishStaged() {
	var plan *edits.Plan
	err := s.do(func() (err error) {
		if !s.judge.pending.empty() {
			return onlyPending()
		}
		plan, err = s.files.resolver.Flush()
		s.hostCommits = err == nil && s.opts.Commit != nil
		return err
	})
	switch {
	case err != nil:
	case s.opts.Commit != nil:
		s.commitByHost(plan)
	default:
		s.approveAndCommit(plan)
	}
}

// approveAndCommit asks without the lock, and writes under it, so that Abort can
// be called during the question and waits for the write.
func (s *Stream) approveAndCommit(plan *edits.Plan) {
	var reason error
	if s.opts.Approve != nil {
		if err := s.do(func() error { return s.root.DryRun(plan) }); err != nil {
			return
		}
		reason = s.opts.Approve(s.ctx, plan)
	}
	_ = s.do(func() error {
		if reason != nil {
			return approval.Declined(reason)
		}
		result, err := s.root.Commit(s.ctx, plan)
		if err == nil {
			s.end(result, nil)
		}
		return err
	})
}

// commitByHost calls [Options.Commit]. Only that knows whether it wrote, so its
// answer is the outcome even if the stream was cancelled meanwhile.
func (s *Stream) commitByHost(plan *edits.Plan) {
	result, err := s.opts.Commit(s.ctx, plan)
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case err == nil && result == nil:
		s.fail(errors.New("stream: Commit returned neither a result nor an error"))
	case err == nil:
		s.end(result, nil)
	case errors.Is(err, s.ctx.Err()):
		s.fail(cancelled(s.ctx))
	default:
		s.fail(err)
	}
}
