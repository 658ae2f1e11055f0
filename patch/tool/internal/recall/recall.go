// Package recall holds a call against what its model knows of the files. It
// carries line numbers through other people's changes, turns ranges of lines into
// edits, and refuses to lose lines that the model has not seen.
//
// It reads the memory, and never changes it.
package recall

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch/tool/internal/call"
	"github.com/patchkit/patchkit/patch/tool/internal/memory"
)

// A Resolution is a call judged against the present files.
type Resolution struct {
	// Plan is nil if the call was refused.
	Plan *edits.Plan
	// Named are the files that the call names, each once.
	Named []edits.File
	// Paths has, for each item, the resolved path of the file that it leaves.
	Paths []string
	// Filled has the paths that get another file's content, by a move, copy or swap.
	Filled map[string]bool
	// Notes are those of [call.Call.Compute].
	Notes []string
	// Own are the refusals that come from the memory, and not from package edits.
	Own []*edits.Refusal
}

// A resolver works through the items of one call.
type resolver struct {
	Resolution
	files   *Files
	call    *call.Call
	options edits.Options
	// protects says that a file is not to be lost with changes that the model has not seen.
	protects bool
	known    map[string]*file
	// moved leads from the destination of an earlier move to the file that was moved.
	moved map[string]*file

	// item is the index of the present one, and written the moment at which the model wrote it.
	item    int
	written memory.Stamp
}

// Resolve is [edits.Resolve] for a call. The resolution is valid with any error.
func Resolve(files *Files, c *call.Call, protects bool) (*Resolution, error) {
	rs := &resolver{files: files, call: c, options: *files.options, protects: protects, written: c.Started, known: map[string]*file{}}
	if c.Plan != nil {
		return &rs.Resolution, rs.takePlan()
	}
	items, err := rs.items()
	if err != nil {
		return &rs.Resolution, err
	}
	list := make([]edits.Edit, len(items))
	limit := cmp.Or(rs.options.MaxEdits, defaultMaxEdits)
	if limit < 0 || len(items) <= limit { // A longer list is refused unread.
		for i, it := range items {
			rs.item = i
			list[i] = rs.edit(it)
		}
	}
	rs.Plan, err = edits.Resolve(files, list, &rs.options)
	if err == nil && rs.options.Overwrite && c.Items != nil && c.Items[0].Write == call.Rewrite {
		rs.Plan, err = withoutNotes(rs.Plan)
	}
	return &rs.Resolution, rs.withOwnRefusals(err)
}

// defaultMaxEdits is that of package edits.
const defaultMaxEdits = 100_000

func (rs *resolver) items() ([]call.Item, error) {
	if rs.call.Compute == nil {
		return rs.call.Items, nil
	}
	rs.options.Amend = "" // The model did not write these edits, so it cannot correct them.
	list, notes, err := rs.call.Compute(rs.files, &rs.options)
	rs.Notes = notes
	// These have no origins, since they count in the present files.
	return call.Of(list...).Items, err
}

// takePlan judges a plan that was resolved elsewhere. All that is left to refuse
// is the loss of changes that the model has not seen.
func (rs *resolver) takePlan() error {
	rs.item = -1
	for _, c := range rs.call.Plan.Changes() {
		// The plan's own copy of the file may be out of date.
		f := rs.fileFor(rs.files.find(c.Before.Path, false))
		if !c.After.Exists {
			rs.protect(f, "deleted")
		} else if rs.removesUnseenChange(f, c) {
			rs.protect(f, "overwritten")
		}
	}
	if len(rs.Own) > 0 {
		return &edits.Error{Refusals: rs.Own}
	}
	rs.Plan = rs.call.Plan
	return nil
}

// edit returns an item as package edits is to see it.
func (rs *resolver) edit(it call.Item) edits.Edit {
	f, destination := rs.locate(it)
	if len(it.Origins) > 0 {
		rs.written = it.Origins[0].At
	}
	refused := len(rs.Own)
	e := rs.translate(it, f, destination)
	f.edited = true
	if len(rs.Own) == refused {
		return e
	}
	// An empty edit is always refused. In the item's place, it keeps the numbers of
	// the others, whose own refusals the model needs too.
	path, _ := it.Paths()
	return edits.Replace{Path: path}
}

func (rs *resolver) translate(it call.Item, f, destination *file) edits.Edit {
	if it.Lines != nil {
		return rs.lines(*it.Lines, it.Origins[0], f)
	}
	if rs.options.Overwrite && destination != nil {
		rs.protect(destination, "overwritten")
	}
	switch e := it.Edit.(type) {
	case edits.Replace:
		if e.Old == "" && rs.options.Overwrite {
			rs.protect(f, "overwritten")
		}
		if e.Old != "" && e.Line > 0 && it.Origins != nil {
			e.Line = rs.carryLine(e, it.Origins[0], f)
		}
		return e
	case edits.Update:
		if it.Origins != nil {
			return rs.carryHunks(e, it.Origins, f)
		}
	case edits.Create:
		return rs.write(e, it.Write, f)
	case edits.Delete:
		// A deletion that spells out the content is refused if that has changed.
		if e.Expect == nil {
			rs.protect(f, "deleted")
		}
	}
	return it.Edit
}

// locate finds the files that an item names. The destination may be nil.
func (rs *resolver) locate(it call.Item) (f, destination *file) {
	path, to := it.Paths()
	var actsOnLink, moves bool
	switch it.Edit.(type) {
	case edits.Delete, edits.Swap:
		actsOnLink = true
	case edits.Rename:
		actsOnLink, moves = true, true
	case edits.Update:
		moves = to != ""
	}
	found := rs.files.find(path, !actsOnLink)
	f = cmp.Or(rs.moved[found.Path], rs.fileFor(found))
	if to == "" {
		rs.Paths = append(rs.Paths, found.Path)
		return f, nil
	}
	destination = rs.fileFor(rs.files.find(to, false))
	rs.Paths = append(rs.Paths, destination.Path)
	if rs.Filled == nil {
		rs.Filled, rs.moved = map[string]bool{}, map[string]*file{}
	}
	rs.Filled[destination.Path] = true
	if _, swaps := it.Edit.(edits.Swap); swaps {
		rs.Filled[found.Path] = true
		return f, nil
	}
	if moves && destination.Path != "" {
		rs.moved[destination.Path] = f
	}
	return f, destination
}

func (rs *resolver) fileFor(found edits.File) *file {
	f := rs.known[found.Path]
	if f == nil {
		f = &file{File: found, files: rs.files}
		rs.known[found.Path] = f
		if found.Path != "" {
			rs.Named = append(rs.Named, found)
		}
	}
	return f
}

// reject refuses the present item.
func (rs *resolver) reject(f *file, kind edits.Kind, message string) {
	rs.rejectWith(f, edits.Refusal{Kind: kind, Message: message})
}

// rejectWith is reject for a refusal that has more than a kind and a message.
func (rs *resolver) rejectWith(f *file, r edits.Refusal) {
	subject := quote.Path(f.Path)
	switch {
	case r.Hunk > 0 && rs.call.HasSeveralParts():
		subject = fmt.Sprintf("Hunk %d (%s)", r.Hunk, subject)
	case rs.call.HasSeveralParts():
		subject = fmt.Sprintf("Edit %d (%s)", rs.item+1, subject)
	}
	r.Path, r.Edit, r.Message = f.Path, rs.item+1, subject+": "+r.Message
	rs.Own = append(rs.Own, &r)
}

// withOwnRefusals puts the memory's refusals in place of those of the empty edits.
func (rs *resolver) withOwnRefusals(err error) error {
	refused, ok := errors.AsType[*edits.Error](err)
	if !ok || len(rs.Own) == 0 {
		return err
	}
	own := map[int]bool{}
	for _, r := range rs.Own {
		own[r.Edit] = true
	}
	all := slices.Clone(rs.Own)
	for _, r := range refused.Refusals {
		if !own[r.Edit] {
			all = append(all, r)
		}
	}
	slices.SortStableFunc(all, func(a, b *edits.Refusal) int { return cmp.Compare(a.Edit, b.Edit) })
	return &edits.Error{Refusals: all}
}

func (rs *resolver) memory() *memory.Memory { return rs.files.memory }
