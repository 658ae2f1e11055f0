package stream

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/internal/quote"
)

// An outcome is what Finish returns.
type outcome struct {
	result *fsguard.Result
	err    error
}

// do calls step under the lock. If that fails or the context has ended, it
// undoes the stream. Its error, if any, says why the stream has ended.
func (s *Stream) do(step func() error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.outcome != nil:
	case s.hostCommits:
		return ErrClosed
	case s.ctx.Err() != nil:
		s.fail(cancelled(s.ctx))
	default:
		err := step()
		if err == nil {
			return nil
		}
		s.fail(err)
	}
	if s.outcome.result != nil {
		return ErrClosed
	}
	return s.outcome.err
}

func (s *Stream) undoIfCancelled() { _ = s.do(func() error { return nil }) }

// fail undoes the stream, and records an error that says what is left of it.
func (s *Stream) fail(cause error) {
	kept, undoErr := s.files.rollback(s.ctx)
	refused, isRefusal := asRefusal(cause)
	switch {
	case undoErr != nil && isRefusal:
		// This is no refusal any more, since that would say that nothing was written.
		cause = fmt.Errorf("stream: undoing after a refusal: %w", undoErr)
	case undoErr != nil:
		cause = fmt.Errorf("%w; undoing failed: %w", cause, undoErr)
	case isRefusal:
		refusals := slices.Concat(refused.Refusals, s.judge.pending.refusals())
		cause = &edits.Error{
			Refusals: s.files.onDisk().correctHashes(refusals),
			Written:  sortedSet(slices.Concat(kept, refused.Written)),
			Notes:    refused.Notes,
		}
	case len(kept) > 0:
		cause = fmt.Errorf("%w; edited by hand, and so not restored: %s", cause, quote.List(kept, 20))
	}
	s.end(nil, cause)
}

// end records the outcome, and releases the goroutine, the files and the context.
func (s *Stream) end(result *fsguard.Result, err error) {
	if s.scanner != nil {
		s.scanner.close(ErrClosed)
	}
	s.scanner = nil
	s.outcome = &outcome{result, err}
	s.outcome.addNotes(s.files.notes())
	s.files.release()
	s.cancel(ErrClosed)
}

// addNotes sees that the notes are told, however the stream ended.
func (o *outcome) addNotes(notes []string) {
	if len(notes) == 0 {
		return
	}
	if o.result != nil {
		o.result.Notes = union(notes, o.result.Notes)
	}
	if refused, ok := asRefusal(o.err); ok {
		refused.Notes = union(notes, refused.Notes)
	} else if o.err != nil {
		o.err = fmt.Errorf("%w\n%s", o.err, strings.Join(notes, "\n"))
	}
}

// union returns first, and then what only second has.
func union(first, second []string) []string {
	all := slices.Clone(first)
	for _, s := range second {
		if !slices.Contains(first, s) {
			all = append(all, s)
		}
	}
	return all
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

func cancelled(ctx context.Context) error {
	cause := context.Cause(ctx)
	switch {
	case errors.Is(cause, ErrClosed):
		return cause
	case errors.Is(cause, ctx.Err()):
		return fmt.Errorf("stream: %w", cause)
	}
	return fmt.Errorf("stream: %w: %w", ctx.Err(), cause)
}
