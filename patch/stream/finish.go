package stream

import (
	"slices"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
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
		_ = s.do(s.commitLive)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.outcome.result, s.outcome.err
}

func (s *Stream) commitLive() error {
	result, err := s.tx.Commit(s.ctx)
	if err != nil {
		return err
	}
	pending := s.judge.pending.refusals()
	switch {
	case result.Written == nil && len(pending) > 0:
		return &edits.Error{} // a failure lists what is pending
	case result.Written == nil:
		_, err = edits.NewPlan()
		return err
	case len(pending) > 0:
		err = &edits.Error{Refusals: pending, Written: paths(result.Written)}
	}
	s.end(result, err)
	return nil
}

func (s *Stream) finishStaged() {
	var plan *edits.Plan
	err := s.do(func() (err error) {
		if !s.judge.pending.empty() {
			return &edits.Error{} // a failure lists what is pending
		}
		if plan, err = s.judge.resolver.Flush(); err != nil || s.opts.Approve == nil {
			return err
		}
		return s.root.DryRun(plan)
	})
	if err != nil {
		return
	}
	if s.opts.Approve != nil {
		err = s.opts.Approve(s.ctx, plan)
	}
	_ = s.do(func() error {
		if err != nil {
			return declined(err)
		}
		result, err := s.root.Commit(s.ctx, plan)
		if err == nil {
			s.end(result, nil)
		}
		return err
	})
}

// paths returns those of a plan's files; a rename has two.
func paths(plan *edits.Plan) []string {
	var names []string
	for _, c := range plan.Changes() {
		names = append(names, c.Before.Path, c.After.Path)
	}
	return slices.Compact(names)
}
