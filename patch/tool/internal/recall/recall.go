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

// A judge works through the items of one call.
type judge struct {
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
	j := &judge{files: files, call: c, options: *files.options, protects: protects, written: c.Started, known: map[string]*file{}}
	if c.Plan != nil {
		return &j.Resolution, j.takePlan()
	}
	items, err := j.items()
	if err != nil {
		return &j.Resolution, err
	}
	list := make([]edits.Edit, len(items))
	limit := cmp.Or(j.options.MaxEdits, defaultMaxEdits)
	if limit < 0 || len(items) <= limit { // A longer list is refused unread.
		for i, it := range items {
			j.item = i
			list[i] = j.edit(it)
		}
	}
	j.Plan, err = edits.Resolve(files, list, &j.options)
	if err == nil && j.options.Overwrite && c.Items != nil && c.Items[0].Write == call.Rewrite {
		j.Plan, err = withoutNotes(j.Plan)
	}
	return &j.Resolution, j.withOwnRefusals(err)
}

// defaultMaxEdits is that of package edits.
const defaultMaxEdits = 100_000

func (j *judge) items() ([]call.Item, error) {
	if j.call.Compute == nil {
		return j.call.Items, nil
	}
	j.options.Amend = "" // The model did not write these edits, so it cannot correct them.
	list, notes, err := j.call.Compute(j.files, &j.options)
	j.Notes = notes
	// These have no origins, since they count in the present files.
	return call.Of(list...).Items, err
}

// takePlan judges a plan that was resolved elsewhere. All that is left to refuse
// is the loss of changes that the model has not seen.
func (j *judge) takePlan() error {
	j.item = -1
	for _, c := range j.call.Plan.Changes() {
		// The plan's own copy of the file may be out of date.
		f := j.fileFor(j.files.find(c.Before.Path, false))
		if !c.After.Exists {
			j.protect(f, "deleted")
		} else if j.removesUnseenChange(f, c) {
			j.protect(f, "overwritten")
		}
	}
	if len(j.Own) > 0 {
		return &edits.Error{Refusals: j.Own}
	}
	j.Plan = j.call.Plan
	return nil
}

// edit returns an item as package edits is to see it.
func (j *judge) edit(it call.Item) edits.Edit {
	f, destination := j.locate(it)
	if len(it.Origins) > 0 {
		j.written = it.Origins[0].At
	}
	refused := len(j.Own)
	e := j.translate(it, f, destination)
	f.edited = true
	if len(j.Own) == refused {
		return e
	}
	// An empty edit is always refused. In the item's place, it keeps the numbers of
	// the others, whose own refusals the model needs too.
	path, _ := it.Paths()
	return edits.Replace{Path: path}
}

func (j *judge) translate(it call.Item, f, destination *file) edits.Edit {
	if it.Lines != nil {
		return j.lines(*it.Lines, it.Origins[0], f)
	}
	if j.options.Overwrite && destination != nil {
		j.protect(destination, "overwritten")
	}
	switch e := it.Edit.(type) {
	case edits.Replace:
		if e.Old == "" && j.options.Overwrite {
			j.protect(f, "overwritten")
		}
		if e.Old != "" && e.Line > 0 && it.Origins != nil {
			e.Line = j.carryLine(e, it.Origins[0], f)
		}
		return e
	case edits.Update:
		if it.Origins != nil {
			return j.carryHunks(e, it.Origins, f)
		}
	case edits.Create:
		return j.write(e, it.Write, f)
	case edits.Delete:
		// A deletion that spells out the content is refused if that has changed.
		if e.Expect == nil {
			j.protect(f, "deleted")
		}
	}
	return it.Edit
}

// locate finds the files that an item names. The destination may be nil.
func (j *judge) locate(it call.Item) (f, destination *file) {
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
	found := j.files.find(path, !actsOnLink)
	f = cmp.Or(j.moved[found.Path], j.fileFor(found))
	if to == "" {
		j.Paths = append(j.Paths, found.Path)
		return f, nil
	}
	destination = j.fileFor(j.files.find(to, false))
	j.Paths = append(j.Paths, destination.Path)
	if j.Filled == nil {
		j.Filled, j.moved = map[string]bool{}, map[string]*file{}
	}
	j.Filled[destination.Path] = true
	if _, swaps := it.Edit.(edits.Swap); swaps {
		j.Filled[found.Path] = true
		return f, nil
	}
	if moves && destination.Path != "" {
		j.moved[destination.Path] = f
	}
	return f, destination
}

func (j *judge) fileFor(found edits.File) *file {
	f := j.known[found.Path]
	if f == nil {
		f = &file{File: found, files: j.files}
		j.known[found.Path] = f
		if found.Path != "" {
			j.Named = append(j.Named, found)
		}
	}
	return f
}

// reject refuses the present item.
func (j *judge) reject(f *file, kind edits.Kind, message string) {
	j.rejectWith(f, edits.Refusal{Kind: kind, Message: message})
}

// rejectWith is reject for a refusal that has more than a kind and a message.
func (j *judge) rejectWith(f *file, r edits.Refusal) {
	subject := quote.Path(f.Path)
	switch {
	case r.Hunk > 0 && j.call.HasSeveralParts():
		subject = fmt.Sprintf("Hunk %d (%s)", r.Hunk, subject)
	case j.call.HasSeveralParts():
		subject = fmt.Sprintf("Edit %d (%s)", j.item+1, subject)
	}
	r.Path, r.Edit, r.Message = f.Path, j.item+1, subject+": "+r.Message
	j.Own = append(j.Own, &r)
}

// withOwnRefusals puts the memory's refusals in place of those of the empty edits.
func (j *judge) withOwnRefusals(err error) error {
	refused, ok := errors.AsType[*edits.Error](err)
	if !ok || len(j.Own) == 0 {
		return err
	}
	own := map[int]bool{}
	for _, r := range j.Own {
		own[r.Edit] = true
	}
	all := slices.Clone(j.Own)
	for _, r := range refused.Refusals {
		if !own[r.Edit] {
			all = append(all, r)
		}
	}
	slices.SortStableFunc(all, func(a, b *edits.Refusal) int { return cmp.Compare(a.Edit, b.Edit) })
	return &edits.Error{Refusals: all}
}

func (j *judge) memory() *memory.Memory { return j.files.memory }
