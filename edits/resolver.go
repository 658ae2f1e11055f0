package edits

import (
	"cmp"
	"errors"

	"github.com/patchkit/patchkit/edits/internal/explain"
	"github.com/patchkit/patchkit/edits/internal/overlay"
	"github.com/patchkit/patchkit/edits/internal/place"
	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/pathname"
	"github.com/patchkit/patchkit/internal/text"
)

// A Resolver resolves edits one at a time, as they arrive. A refused edit
// changes nothing, and later ones can still be added. It is not safe for
// concurrent use.
type Resolver struct {
	host    host
	tree    overlay.Tree
	matcher place.Matcher
	frames  frameLog
}

// NewResolver returns a Resolver for the files of src.
func NewResolver(src Source, opts *Options) *Resolver {
	r := &Resolver{host: host{src: src}}
	if opts != nil {
		r.host.opts = *opts
	}
	o := &r.host.opts
	r.tree = overlay.Tree{Host: &r.host, Versioned: true}
	r.matcher.Options = place.Options{
		AcceptFixes: o.AcceptFixes, FirstMatch: o.FirstMatch, CanAmend: o.Amend != "",
		MaxGrowth: cmp.Or(o.MaxGrowth, defaultMaxGrowth),
	}
	return r
}

// Add resolves one more edit, and returns what it did: nil for a frame that was
// added before. Old text that holds no whole line costs a search of the file.
func (r *Resolver) Add(e Edit) (*Excerpt, error) {
	if err := r.limit(r.host.number + 1); err != nil {
		return nil, err
	}
	return r.add(e)
}

func (r *Resolver) add(e Edit) (*Excerpt, error) {
	e = value(e)
	if e == nil || r.host.src == nil {
		return nil, errors.New("edits: nil edit or source")
	}
	r.host.number++
	s := step{Resolver: r, edit: e}
	if err := s.run(); err != nil {
		return nil, s.failure(err)
	}
	return s.finish(), nil
}

// NewList says that the edits to come are another reply: they count from 1
// again, and so do the limits. The files keep their edits, versions and line numbers.
func (r *Resolver) NewList() {
	r.host.number, r.matcher.Grown, r.matcher.Budget = 0, 0, place.Budget{}
}

// Flush returns the plan for the edits added since the last Flush, and from then
// on takes it as written. If they change nothing, that is a [NoChange] refusal.
func (r *Resolver) Flush() (*Plan, error) {
	changes := make([]Change, 0, r.tree.Pending())
	err := r.tree.Flush(func(c overlay.Change) {
		change := Change{Before: File(c.Before), After: File(c.After), Encoding: c.Encoding, Notes: c.Notes}
		switch {
		case change.idle():
			return
		case c.Edited != nil:
			change.Spans = text.Spans[Span](c.Edited)
		default:
			change.Spans = align.Narrow[Span](c.Before.Data, c.After.Data)
		}
		changes = append(changes, change)
	})
	if err != nil {
		return nil, err
	}
	r.frames.flushed()
	return planOf(changes)
}

// Refresh loads a file again. If it is not as the Resolver took it to be, it is
// forgotten, with its versions and the edits not yet flushed; so is any file that
// a pending rename ties to it. Refresh returns the paths of those files.
func (r *Resolver) Refresh(name string) (forgotten []string) {
	forgotten = r.tree.Refresh(pathname.Tidy(name, r.host.opts.Roots...))
	r.frames.forget(forgotten)
	return forgotten
}

func (r *Resolver) limit(edits int) error {
	limit := cmp.Or(r.host.opts.MaxEdits, defaultMaxEdits)
	if limit < 0 || edits <= limit {
		return nil
	}
	return refuseList(TooLarge, explain.TooManyEdits(limit))
}
