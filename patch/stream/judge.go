package stream

import (
	"cmp"
	"context"
	"errors"
	"hash/maphash"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/pathname"
)

// A judge gives each scanned item its verdict: an event, and for one that is
// refused a place among the pending refusals.
type judge struct {
	files *fileSet
	opts  *Options
	seed  maphash.Seed

	scanned  int // the items of all responses so far
	response response
	pending  *pending
	events   []Event // not yet delivered
}

// A response is what the judge knows for the length of one.
type response struct {
	number        int
	edits         []int           // the position of each edit
	judged        []*entry        // those that got a verdict
	refusedFrames map[frameID]int // to their positions
	// refusedMoves has both paths of each move, copy or swap that was refused. Later
	// edits of those expect other files to be there.
	refusedMoves  map[string]refusedMove
	changedByHand map[string]bool // by resolved path
}

type refusedMove struct {
	position int
	kind     edits.Kind
}

// A frameID stands for a whole frame.
type frameID struct {
	editID
	base  string
	start int
	text  uint64
}

func newJudge(files *fileSet, o *Options) *judge {
	seed := maphash.MakeSeed()
	return &judge{files: files, opts: o, seed: seed, pending: newPending(seed)}
}

func (j *judge) startResponse() {
	j.response = response{
		number:        j.response.number + 1,
		refusedFrames: map[frameID]int{}, refusedMoves: map[string]refusedMove{}, changedByHand: map[string]bool{},
	}
	j.pending.startResponse(j.response.number)
	j.files.resolver.NewList()
}

// endResponse looks for edits by hand that no stat showed, so that what they cost
// is pending while the model can still be asked. If then nothing is pending,
// whatever replaces a deleted file has landed, and the deletion is written.
func (j *judge) endResponse(ctx context.Context) error {
	if len(j.response.edits) == 0 {
		j.pending.responseHadNoEdit()
	}
	for _, path := range j.files.unwritten() {
		j.refuseLost(j.files.refresh(path))
	}
	if !j.pending.empty() {
		return nil
	}
	for _, e := range j.files.heldDeletions() {
		err := j.files.writeDeletion(ctx, e)
		refused, isRefusal := asRefusal(err)
		if isRefusal {
			j.refuseAccepted(e, refused.Refusals...)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// refuseHeldDeletions gives up the deletions that still wait when a live stream ends.
func (j *judge) refuseHeldDeletions() error {
	held := j.files.heldDeletions()
	if len(held) == 0 {
		return nil
	}
	// Only a pending refusal holds a deletion past the end of its response.
	cause := j.pending.refusals()[0].Kind
	for _, e := range held {
		j.refuseAccepted(e, notDeleted(e.path, cause))
	}
	return nil
}

// take judges one item. An error ends the stream.
func (j *judge) take(ctx context.Context, it item) error {
	endsStream := errors.Is(it.err, edits.Truncated)
	if it.withdraws > 0 && !endsStream {
		if err := j.withdraw(ctx, j.scanned-it.withdraws); err != nil {
			return err
		}
	}
	if it.edit == nil && it.err == nil {
		return nil
	}
	e := &entry{edit: it.edit, position: j.scanned, response: j.response.number}
	j.scanned++
	if it.err != nil {
		return j.takeUnreadable(e, it)
	}
	return j.takeEdit(ctx, e)
}

func (j *judge) takeEdit(ctx context.Context, e *entry) error {
	j.response.edits = append(j.response.edits, e.position)
	names := namesOf(e.edit, j.opts.Edits.Roots)
	e.path, e.number = names[0], len(j.response.edits)

	var id frameID
	if frame, isFrame := e.edit.(edits.Frame); isFrame {
		e.seq, e.hasSeq, e.number = frame.Seq, true, frame.Seq
		id = frameID{e.editID, frame.Base, frame.Start, textHash(j.seed, frame)}
		if _, repeated := j.response.refusedFrames[id]; repeated {
			return nil
		}
	}

	excerpt, err := j.apply(ctx, e, names)
	refused, isRefusal := asRefusal(err)
	switch {
	case isRefusal:
		if e.hasSeq {
			j.response.refusedFrames[id] = e.position
		}
		if len(names) > 1 {
			for _, name := range names {
				j.response.refusedMoves[name] = refusedMove{e.position, refused.Refusals[0].Kind}
			}
		}
		j.pending.answer(e)
		j.refuse(e, refused.Refusals)
	case excerpt != nil:
		j.pending.answer(e)
		j.accept(e, excerpt)
	default:
		return err // nil for a frame that has landed before
	}
	return nil
}

func (j *judge) takeUnreadable(e *entry, it item) error {
	refused, ok := errors.AsType[*edits.Error](it.err)
	if !ok {
		return it.err
	}
	r := refused.Refusals[0]
	e.path = pathname.Tidy(r.Path, j.opts.Edits.Roots...)
	if r.Seq != nil {
		e.seq, e.hasSeq, e.number = *r.Seq, true, *r.Seq
	}
	if r.Kind == edits.Truncated {
		j.emitRefusal(e, r)
		return refused
	}
	if it.withdraws > 0 {
		r.Message += callWithdrawn
	} else if it.dropsRest {
		r.Message += restDropped
	}
	if e.unique() {
		j.pending.answer(e)
	}
	j.refuse(e, refused.Refusals)
	return nil
}

// apply makes an edit, unless it was meant for another file or version than the one
// that is there. The excerpt is nil for a frame that has landed before.
func (j *judge) apply(ctx context.Context, e *entry, names []string) (*edits.Excerpt, error) {
	for _, name := range names {
		if move, ok := j.response.refusedMoves[name]; ok {
			return nil, refusal(followsRefusedMove(e.path, name, move.kind))
		}
		j.refuseLost(j.files.check(name))
		// A frame names the version that it means. Any other edit means the old one.
		if !e.hasSeq && j.wasChangedByHand(name) {
			return nil, refusal(outdated(name))
		}
	}
	excerpt, err := j.files.apply(ctx, e)
	if failed, ok := err.(*writeRefusal); ok { //nolint:errorlint // apply does not wrap it
		return nil, j.explainFailedWrite(e, failed)
	}
	if errors.Is(err, edits.Missing) && j.wasChangedByHand(e.path) {
		return nil, refusal(j.files.onDisk().stale(e))
	}
	return excerpt, err
}

// explainFailedWrite makes the guard's refusal of a write name the edit.
func (j *judge) explainFailedWrite(e *entry, failed *writeRefusal) error {
	j.refuseLost(failed.reloaded)
	if errors.Is(failed.cause, edits.Stale) {
		return refusal(j.files.onDisk().stale(e))
	}
	for _, r := range failed.cause.Refusals {
		r.Path = cmp.Or(r.Path, e.path)
		if e.hasSeq {
			r.Seq = new(e.seq)
		}
	}
	return failed.cause
}

func (j *judge) accept(e *entry, excerpt *edits.Excerpt) {
	j.response.judged = append(j.response.judged, e)
	if j.opts.OnEvent != nil {
		j.events = append(j.events, Event{Path: e.path, Seq: e.number, Verdict: OK, Diff: diffgen.Excerpt(*excerpt, nil)})
	}
}

func (j *judge) refuse(e *entry, refusals []*edits.Refusal) {
	j.response.judged = append(j.response.judged, e)
	j.pending.add(e, refusals)
	j.emitRefusal(e, refusals[0])
	e.edit = nil // its text is of no more use
}

// refuseAccepted gives a second verdict on an edit that was accepted but not written.
func (j *judge) refuseAccepted(e *entry, refusals ...*edits.Refusal) {
	for _, r := range refusals {
		r.Path = cmp.Or(r.Path, e.path)
	}
	j.pending.add(e, refusals)
	j.emitRefusal(e, refusals[0])
}

func (j *judge) emitRefusal(e *entry, r *edits.Refusal) {
	if j.opts.OnEvent != nil {
		j.events = append(j.events, Event{Path: e.path, Seq: e.number, Verdict: string(r.Kind), Refusal: r})
	}
}
