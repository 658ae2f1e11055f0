package edits

import (
	"errors"
	"fmt"

	"github.com/patchkit/patchkit/internal/quote"
)

// A job is the resolving of one edit.
type job struct {
	*Resolver
	edit    Edit
	name    string // the edit's path, cleaned
	dialect *Dialect
	seq     *int // a frame's

	file, destination *entry // once they are known
	notes             []string
	step              *Excerpt
	repeat            bool // the edit is a frame that has landed already
}

// maxNotes bounds the notes on one file.
const maxNotes = 20

func (r *Resolver) start(e Edit) *job {
	r.job = job{Resolver: r, edit: e}
	return &r.job
}

func (r *Resolver) add(e Edit) (*Excerpt, error) {
	if e = value(e); e == nil || r.src == nil {
		return nil, errors.New("edits: nil edit or source")
	}
	r.added++
	j := r.start(e)
	if err := j.run(); err != nil {
		return nil, j.failure(err)
	}
	if f := j.file; f != nil {
		if len(f.notes) <= maxNotes && len(f.notes)+len(j.notes) > maxNotes {
			f.notes = append(append(f.notes, j.notes[:maxNotes-len(f.notes)]...), "More notes on "+quote.Path(f.before.Path)+" are not shown.")
		} else if len(f.notes) < maxNotes {
			f.notes = append(f.notes, j.notes...)
		}
		if r.list == nil && f.now != nil && f.now.doc != nil {
			f.now.doc.byPattern = lazyIndex{} // it knew only this edit
		}
	}
	if !r.stepping || j.repeat {
		return nil, nil
	}
	if j.step == nil {
		j.wholeStep(File{Path: j.file.before.Path}, File{Path: j.file.before.Path})
	}
	j.step.Change.Notes = j.notes
	return j.step, nil
}

func (j *job) run() (err error) {
	var given string
	given, j.dialect = j.edit.target()
	if f, ok := j.edit.(Frame); ok {
		j.seq = new(f.Seq)
	}
	name, err := j.clean(given)
	if err != nil {
		return err
	}
	j.name = name
	switch e := j.edit.(type) {
	case Replace:
		err = j.replace(e)
	case Update:
		err = j.update(e)
	case Frame:
		err = j.frame(e)
	case Create:
		err = j.create(e)
	case Delete:
		err = j.delete(e)
	case Rename:
		err = j.rename(e)
	}
	return err
}

// failure turns what went wrong into an *Error, unless it is for the host.
func (j *job) failure(err error) error {
	var refusals []*Refusal
	if all, ok := errors.AsType[*Error](err); ok {
		refusals = all.Refusals
	} else if one, ok := errors.AsType[*Refusal](err); ok {
		refusals = []*Refusal{one}
	} else {
		return err
	}
	failed := &Error{}
	for _, shared := range refusals {
		r := *shared // a source may hand out the same one again
		r.Edit, r.Seq = j.added, j.seq
		if r.Path == "" {
			r.Path = j.name
		}
		r.Message = quote.Clip(r.Message, maxMessage)
		if j.list != nil && j.seq == nil && j.file != nil && j.file.failed && dependsOnText(r.Kind) {
			r.follow()
		}
		failed.Refusals = append(failed.Refusals, &r)
	}
	for _, e := range []*entry{j.file, j.destination} {
		if e != nil {
			e.failed = true
		}
	}
	// A move that was refused before its destination was looked at.
	if to := destinationOf(j.edit); to != "" && j.destination == nil {
		if name, err := j.clean(to); err == nil {
			if e, err := j.lookup(name); err == nil {
				e.failed = true
			}
		}
	}
	return failed
}

// follow marks a refusal that an earlier one may have caused.
func (r *Refusal) follow() {
	const remark = "\nThis may only follow from the earlier refusal for this file."
	if !r.Follows {
		r.Follows, r.Message = true, quote.Clip(r.Message, maxMessage-len(remark))+remark
	}
}

func dependsOnText(k Kind) bool {
	return k == NotFound || k == Ambiguous || k == AlreadyApplied || k == Missing || k == Exists || k == Mismatch
}

func destinationOf(e Edit) string {
	switch e := e.(type) {
	case Update:
		return e.MoveTo
	case Rename:
		return e.To
	}
	return ""
}

// note records something that was not plain about the edit, or one of its hunks.
func (j *job) note(hunk int, format string, args ...any) {
	if len(j.notes) <= maxNotes {
		j.notes = append(j.notes, j.subject(hunk)+": "+fmt.Sprintf(format, args...)+".")
	}
}
