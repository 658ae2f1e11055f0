package stream

import (
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"io/fs"
	"maps"
	"slices"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/internal/pathname"
)

// A judge turns scanned items into writes, events and pending refusals.
type judge struct {
	root     *fsguard.Root
	tx       *fsguard.Tx // nil if staged
	opts     *Options
	resolver *edits.Resolver
	seed     maphash.Seed

	response response
	pending  pending
	events   []Event // not yet delivered

	touched map[string]bool        // the files that hold accepted edits, by resolved path
	staged  map[string][]hunk      // their unwritten hunks, to ask for again if they are lost
	stamps  map[string]fs.FileInfo // of a staged stream's files, by the names given
}

// A response is what the judge knows for the length of one.
type response struct {
	edits     int
	refused   map[uint64]bool // the digests of refused frames
	moved     map[string]bool // files found to be edited by hand
	stoppedBy error           // what ended the scan early
}

// A hunk is an edit without its text.
type hunk struct {
	label
	number      int // its event's Seq
	line, lines int // a frame's old lines
}

func newJudge(root *fsguard.Root, tx *fsguard.Tx, o *Options) *judge {
	return &judge{
		root: root, tx: tx, opts: o, resolver: edits.NewResolver(root, &o.Edits), seed: maphash.MakeSeed(),
		pending: pending{debts: map[label][]debt{}},
		touched: map[string]bool{}, staged: map[string][]hunk{}, stamps: map[string]fs.FileInfo{},
	}
}

func (j *judge) startResponse() {
	j.response = response{refused: map[uint64]bool{}, moved: map[string]bool{}}
	j.pending.response++
	j.resolver.NewList()
}

// changed returns the files that hold accepted edits.
func (j *judge) changed() []string { return slices.Sorted(maps.Keys(j.touched)) }

// take judges one item. An error ends the stream.
func (j *judge) take(ctx context.Context, it item) error {
	if it.err != nil {
		return j.takeUnreadable(it)
	}
	j.response.edits++
	names := j.names(it.edit)
	h := hunk{label: label{path: names[0]}, number: j.response.edits}
	frame, isFrame := it.edit.(edits.Frame)
	if isFrame {
		h = hunk{label{h.path, frame.Seq, true}, frame.Seq, frame.Start, len(frame.Old)}
		if len(j.response.refused) > 0 && j.response.refused[j.digest(h, frame)] {
			return nil
		}
	}
	step, err := j.land(ctx, it.edit, h, names)
	if refused, ok := err.(*edits.Error); ok { //nolint:errorlint // a wrapped refusal is part of a fault
		if isFrame {
			j.response.refused[j.digest(h, frame)] = true
		}
		j.pending.refuse(h.label, refused.Refusals)
		j.announce(h, refused.Refusals[0])
		return nil
	}
	if step != nil {
		j.accept(h, step)
	}
	return err
}

func (j *judge) takeUnreadable(it item) error {
	refused, ok := errors.AsType[*edits.Error](it.err)
	if !ok {
		return it.err
	}
	r := refused.Refusals[0]
	h := hunk{label: label{path: j.clean(r.Path)}}
	if r.Seq != nil {
		h.seq, h.number, h.hasSeq = *r.Seq, *r.Seq, true
	}
	if it.dropsRest {
		j.response.stoppedBy = r
		r.Message += restDropped
	}
	j.announce(h, r)
	if r.Kind == edits.Truncated {
		return refused
	}
	j.pending.garble(h.label, refused.Refusals)
	return nil
}

// land resolves an edit, and writes it if the stream is live. The step is nil
// for a frame that has landed before.
func (j *judge) land(ctx context.Context, e edits.Edit, h hunk, names []string) (*edits.Excerpt, error) {
	for _, name := range names {
		j.notice(name)
		// A frame names the version that it means. Any other edit means the old one.
		if !h.hasSeq && j.wasMoved(name) {
			return nil, refusal(outdated(name))
		}
	}
	step, err := j.resolver.Add(e)
	if errors.Is(err, edits.Missing) && j.wasMoved(h.path) {
		return nil, refusal(j.survey().stale(h))
	}
	if err != nil || step == nil || j.tx == nil {
		return step, err
	}
	plan, err := j.resolver.Flush()
	if errors.Is(err, edits.NoChange) {
		return step, nil
	} else if err != nil {
		return nil, err
	}
	if err := j.tx.Write(ctx, plan); err != nil {
		return nil, j.unwritten(h, plan, err)
	}
	return step, nil
}

// unwritten takes back an edit whose write failed, and makes a refusal name it.
func (j *judge) unwritten(h hunk, plan *edits.Plan, err error) error {
	refused, ok := err.(*edits.Error) //nolint:errorlint // a wrapped refusal is part of a fault
	if !ok {
		return err
	}
	stale := errors.Is(err, edits.Stale)
	for _, name := range paths(plan) {
		j.resolver.Refresh(name)
		// The file starts anew, so line numbers from before earlier edits no longer hold.
		if stale || j.touched[name] {
			j.response.moved[name] = true
		}
	}
	if stale {
		return refusal(j.survey().stale(h))
	}
	for _, r := range refused.Refusals {
		if r.Path = cmp.Or(r.Path, h.path); h.hasSeq {
			r.Seq = &h.seq
		}
	}
	return err
}

func (j *judge) accept(h hunk, step *edits.Excerpt) {
	j.pending.answer(h.label)
	if c := step.Change; c.Before != c.After {
		j.touched[c.Before.Path], j.touched[c.After.Path] = true, true
		if j.tx == nil {
			j.staged[c.After.Path] = append(j.staged[c.After.Path], h)
		}
	}
	if j.opts.OnEvent != nil {
		j.events = append(j.events, Event{Path: h.path, Seq: h.number, Verdict: OK, Diff: diffgen.Excerpt(*step, nil)})
	}
}

func (j *judge) announce(h hunk, r *edits.Refusal) {
	j.events = append(j.events, Event{Path: h.path, Seq: h.number, Verdict: string(r.Kind), Refusal: r})
}

// names returns the path of an edit, and then the one that it moves the file to.
func (j *judge) names(e edits.Edit) []string {
	var from, to string
	switch e := e.(type) {
	case edits.Frame:
		from = e.Path
	case edits.Replace:
		from = e.Path
	case edits.Create:
		from = e.Path
	case edits.Delete:
		from = e.Path
	case edits.Update:
		from, to = e.Path, e.MoveTo
	case edits.Rename:
		from, to = e.From, e.To
	}
	if to == "" {
		return []string{j.clean(from)}
	}
	return []string{j.clean(from), j.clean(to)}
}

func (j *judge) clean(name string) string { return pathname.Tidy(name, j.opts.Edits.Roots...) }

// digest stands for a whole frame, so that its text need not be kept.
func (j *judge) digest(h hunk, f edits.Frame) uint64 {
	var sum maphash.Hash
	sum.SetSeed(j.seed)
	maphash.WriteComparable(&sum, h)
	for _, line := range slices.Concat([]string{f.Base}, f.Old, f.New) {
		sum.WriteString(line)
		sum.WriteByte('\n')
	}
	return sum.Sum64()
}
