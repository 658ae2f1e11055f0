package overlay

import (
	"fmt"
	"maps"
	"slices"

	"golang.org/x/text/encoding"

	"github.com/patchkit/patchkit/internal/links"
	"github.com/patchkit/patchkit/internal/text"
)

// A Change is what happened to one file since the last flush. It may be nothing.
type Change struct {
	Before, After File
	Encoding      encoding.Encoding
	Notes         []string
	// Edited, if set, is a document whose base is Before's data and whose text
	// is After's, so that it knows where they differ.
	Edited *text.Document
}

// Pending returns the most changes that the next flush can have.
func (t *Tree) Pending() int { return len(t.dirty) }

// Flush calls use with each change since the last flush, and then takes them
// all as written.
func (t *Tree) Flush(use func(Change)) error {
	var renamedFrom map[*Entry]bool
	for _, e := range t.dirty {
		if e.wasRenamedHere() {
			if renamedFrom == nil {
				renamedFrom = make(map[*Entry]bool)
			}
			renamedFrom[e.Now.origin] = true
		}
	}
	var few [4]File
	afters := slices.Grow(few[:0], len(t.dirty))
	for _, e := range t.dirty {
		c, err := e.change()
		if err != nil {
			return err
		}
		afters = append(afters, c.After)
		if !renamedFrom[e] {
			use(c)
		}
	}
	for i, e := range t.dirty {
		e.Before, e.dirty, e.Notes, e.partners = afters[i], false, nil, nil
		if e.Now != nil {
			e.Now.origin, e.Now.data, e.Now.flushed, e.folder = e, e.Before.Data, true, false
		}
	}
	t.dirty, t.filled, t.vacated = nil, nil, nil
	return nil
}

// wasRenamedHere reports whether e's change is a rename. It is not if e had a
// file before, or its file's old place has one now: a path is in one change only.
func (e *Entry) wasRenamedHere() bool {
	if e.Now == nil || e.Now.origin == nil || e.Now.origin == e {
		return false
	}
	return !e.Before.Exists && e.Now.origin.Now == nil
}

func (e *Entry) change() (Change, error) {
	from := e
	c := Change{Before: e.Before, After: File{Path: e.Before.Path}, Notes: e.Notes}
	if e.wasRenamedHere() {
		from = e.Now.origin
		c.Before, c.Notes = from.Before, slices.Concat(from.Notes, e.Notes)
	}
	now := e.Now
	if now == nil {
		return c, nil
	}
	data, err := now.Data()
	if err != nil {
		return c, fmt.Errorf("edits: encoding %s: %w", e.Before.Path, err)
	}
	c.After = File{Path: e.Before.Path, Exists: true, Mode: now.Mode, Data: data, Target: now.target}
	if now.Doc == nil {
		return c, nil
	}
	c.Encoding = now.Doc.Codec.Encoding
	if now.origin == from && !now.flushed && c.Encoding == nil {
		c.Edited = now.Doc
	}
	return c, nil
}

// Refresh loads a file again, and any that it links to. If one is not as the tree
// took it to be, it is forgotten, with the edits not yet flushed; so is any that
// a pending move ties to it. Refresh returns the paths of those files.
func (t *Tree) Refresh(name string) (forgotten []string) {
	// A link that leads out or in a loop has nothing more to load.
	forgotten, _ = links.Follow(name, func(name string) ([]string, links.Hop, error) {
		e := t.entries[name]
		if e == nil {
			return nil, links.Hop{}, nil
		}
		f, err := t.Host.Load(name)
		if e.differsFrom(f, err) {
			return t.forget(e, nil), links.Hop{}, nil
		}
		untouched := e.Now != nil && e.Now.origin == e && !e.dirty
		if err == nil && f.Exists && untouched {
			f.Data = e.Before.Data           // they are equal, so the copy just read can be freed
			e.Before, e.Now.Mode = f, f.Mode // the umask may have changed the mode
		}
		return nil, links.Hop{IsLink: e.Before.Target != "", Target: e.Before.Target}, nil
	})
	return forgotten
}

func (e *Entry) differsFrom(loaded File, err error) bool {
	if err != nil {
		return e.Before.Exists
	}
	return !e.folder && (loaded.Exists != e.Before.Exists || loaded.Data != e.Before.Data)
}

// forget drops an entry and its partners, and adds their paths to dropped.
func (t *Tree) forget(e *Entry, dropped []string) []string {
	if t.entries[e.Before.Path] != e {
		return dropped
	}
	if e.dirty && !e.Before.Exists {
		t.set(e, nil)
	}
	maps.DeleteFunc(t.entries, func(_ string, other *Entry) bool { return other == e })
	t.dirty = slices.DeleteFunc(t.dirty, func(other *Entry) bool { return other == e })
	dropped = append(dropped, e.Before.Path)
	for _, partner := range e.partners {
		dropped = t.forget(partner, dropped)
	}
	return dropped
}
