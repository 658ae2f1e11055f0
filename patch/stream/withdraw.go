package stream

import (
	"context"
	"errors"
	"maps"
	"slices"
)

// withdraw takes back the items of this response from a position on: what they
// wrote, their refusals, and their answers to earlier refusals.
func (j *judge) withdraw(ctx context.Context, from int) error {
	for _, name := range j.files.names() {
		j.refuseLost(j.files.refresh(name))
	}
	if err := j.files.withdraw(ctx, from); err != nil {
		return err
	}
	j.pending.withdraw(from)

	r := &j.response
	r.edits = slices.DeleteFunc(r.edits, func(position int) bool { return position >= from })
	maps.DeleteFunc(r.refusedFrames, func(_ frameID, position int) bool { return position >= from })
	maps.DeleteFunc(r.refusedMoves, func(_ string, move refusedMove) bool { return move.position >= from })
	kept := r.judged[:0]
	for _, e := range r.judged {
		if e.position < from {
			kept = append(kept, e)
		} else {
			j.emitRefusal(e, withdrawn(e))
		}
	}
	r.judged, j.scanned = kept, from
	if len(r.edits) == 0 {
		j.files.resolver.NewList()
	}
	return nil
}

// withdraw takes back the edits from a position on. It undoes the whole stream and
// replays the earlier edits, which also brings back the line numbers, versions and
// budgets as they were. If an edit by hand is in the way of that, the error is a
// refusal that ends the stream.
func (f *fileSet) withdraw(ctx context.Context, from int) error {
	first := slices.IndexFunc(f.accepted, func(e *entry) bool { return e.position >= from })
	if first < 0 && !f.wroteSince(from) {
		return nil
	}
	earlier := f.accepted
	if first >= 0 {
		earlier = earlier[:first]
	}
	kept, err := f.rollback(ctx)
	if err != nil {
		return err
	}
	if len(kept) > 0 {
		return cannotWithdraw()
	}
	names := f.names()
	if err := f.reset(ctx, f.live != nil); err != nil {
		return err
	}
	for _, name := range names {
		f.watcher.mayHaveChanged(name)
	}
	return f.replay(ctx, earlier)
}

// wroteSince reports whether an edit from a position on was written, even one
// that is no longer among the accepted because its file was edited by hand.
func (f *fileSet) wroteSince(position int) bool {
	return f.live != nil && f.live.lastWritten >= position
}

// replay makes edits again, and checks that each does what it did before.
func (f *fileSet) replay(ctx context.Context, list []*entry) error {
	current := 0
	for _, e := range list {
		if e.response != current {
			current = e.response
			f.resolver.NewList()
		}
		effect := e.effect
		excerpt, err := f.apply(ctx, e)
		if isFault(err) {
			return err
		}
		if excerpt == nil || e.effect != effect {
			return cannotWithdraw()
		}
	}
	return nil
}

// isFault reports whether an error of apply is for the host.
func isFault(err error) bool {
	_, resolving := asRefusal(err)
	_, writing := errors.AsType[*writeRefusal](err)
	return err != nil && !resolving && !writing
}
