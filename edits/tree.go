package edits

import (
	"cmp"
	"fmt"
	"io/fs"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/align"
)

// A tree is the source's files with the edits so far laid over them.
type tree struct {
	src     Source
	entries map[string]*entry // by path, and by each name that led there
	dirty   []*entry
	landed  map[frameID]bool
	// filled counts the files that edits put below each folder, and vacated has
	// the folders that they took one from. Both are nil until then.
	filled  map[string]int
	vacated map[string]bool
}

// An entry is one path.
type entry struct {
	before  File
	now     *content // nil if nothing is there
	notes   []string
	frames  []frameID // those that landed since the last flush
	partner []*entry  // those that a pending move ties it to
	folder  bool      // a folder is there, which a file may replace once it is empty
	unseen  unseen    // of a file that was deleted here, for one that is made in its place
	dirty   bool
	failed  bool // an edit of it was refused
}

// A content is a file or link, which a rename carries from one entry to another.
type content struct {
	origin *entry // where it was before; nil if an edit made it
	mode   fs.FileMode
	data   string // outdated once doc is edited
	target string
	doc    *document
	swept  *sweep // in place of doc, until another edit names the file
	// flushed says that doc's base is no longer what the origin has.
	flushed bool
}

func (c *content) isLink() bool { return c != nil && c.mode&fs.ModeSymlink != 0 }

func (c *content) empty() bool {
	if c.doc != nil {
		return c.doc.empty()
	}
	return c.data == ""
}

// lookup returns the entry for a clean name, without following a link at its end.
func (t *tree) lookup(name string) (*entry, error) {
	e, err := t.load(name)
	if err == nil && e.now != nil && e.now.swept != nil {
		e.now.doc, e.now.swept = e.now.swept.document(), nil
	}
	return e, err
}

func (t *tree) load(name string) (*entry, error) {
	gone := false
	if t.vacated != nil {
		for dir := range folders(name) {
			// What the source has below a file or link that is gone is not there.
			if e := t.entries[dir]; e != nil && e.before.Exists && !e.folder && (e.now == nil || e.now.origin != e) {
				name = e.before.Path + name[len(dir):]
				if known := t.entries[name]; known != nil && known.before.Path != name {
					delete(t.entries, name)
				}
				gone = true
				break
			}
		}
	}
	if e := t.entries[name]; e != nil {
		return e, nil
	}
	if gone {
		return t.newEntry(File{Path: name}), nil
	}
	f, err := t.src.Load(name)
	if err != nil {
		return nil, err
	}
	f.Path = cmp.Or(f.Path, name)
	e := t.entries[f.Path]
	if e == nil {
		e = t.newEntry(f)
	}
	t.entries[name] = e
	return e, nil
}

func (t *tree) newEntry(f File) *entry {
	e := &entry{before: f, folder: f.Exists && f.Mode.IsDir()}
	if !f.Exists || e.folder {
		e.before = File{Path: f.Path}
	} else {
		e.now = &content{origin: e, mode: f.Mode, data: f.Data, target: f.Target}
	}
	if t.entries == nil {
		t.entries = make(map[string]*entry)
	}
	t.entries[f.Path] = e
	return e
}

// folders yields the folders above name, outermost first.
func folders(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range len(name) {
			if name[i] == '/' && !yield(name[:i]) {
				return
			}
		}
	}
}

func (t *tree) touch(e *entry) {
	if !e.dirty {
		e.dirty, t.dirty = true, append(t.dirty, e)
	}
}

// set puts c, or nothing, at an entry.
func (t *tree) set(e *entry, c *content) {
	if t.vacated == nil {
		t.filled, t.vacated = make(map[string]int), make(map[string]bool)
	}
	for dir := range folders(e.before.Path) {
		switch {
		case e.before.Exists:
			t.vacated[dir] = true
		case e.now == nil && c != nil:
			t.filled[dir]++
		case e.now != nil && c == nil:
			t.filled[dir]--
		}
	}
	if c.isLink() && !path.IsAbs(c.data) {
		if c.target = path.Join(path.Dir(e.before.Path), c.data); c.target == ".." || strings.HasPrefix(c.target, "../") {
			c.target = ""
		}
	}
	e.now = c
	t.touch(e)
}

// flush returns the changes since the last flush, and takes them as written.
func (t *tree) flush() ([]Change, error) {
	changes := make([]Change, 0, len(t.dirty))
	renamed := func(e *entry) bool {
		return e.now != nil && e.now.origin != nil && e.now.origin != e && !e.before.Exists && e.now.origin.now == nil
	}
	var sources map[*entry]bool
	for _, e := range t.dirty {
		if renamed(e) {
			if sources == nil {
				sources = make(map[*entry]bool)
			}
			sources[e.now.origin] = true
		}
	}
	afters := slices.Grow(make([]File, 0, 4), len(t.dirty))[:len(t.dirty)]
	for i, e := range t.dirty {
		from := e
		if renamed(e) {
			from = e.now.origin
		}
		c, err := change(from, e)
		if err != nil {
			return nil, err
		}
		if afters[i] = c.After; !sources[e] && !c.idle() {
			changes = append(changes, c)
		}
	}
	for i, e := range t.dirty {
		e.before, e.dirty, e.notes, e.frames, e.partner = afters[i], false, nil, nil, nil
		if e.now != nil {
			e.now.origin, e.now.data, e.now.flushed, e.folder = e, e.before.Data, true, false
		}
	}
	t.dirty, t.filled, t.vacated = nil, nil, nil
	return changes, nil
}

// change returns the way from what one entry had to what another has now.
func change(from, to *entry) (Change, error) {
	c := Change{Before: from.before, After: File{Path: to.before.Path}, Notes: to.notes}
	now := to.now
	if from != to {
		c.Notes = slices.Concat(from.notes, to.notes)
	}
	if now != nil {
		c.After = File{Path: to.before.Path, Exists: true, Mode: now.mode, Data: now.data, Target: now.target}
	}
	if now != nil && now.swept != nil {
		c.After.Data, c.Spans = now.swept.result(), now.swept.spans
		return c, nil
	}
	if now != nil && now.doc != nil {
		d := now.doc
		c.Encoding = d.encoding
		var err error
		if c.After.Data, err = d.data(); err != nil {
			return c, fmt.Errorf("edits: encoding %s: %w", to.before.Path, err)
		}
		if now.origin == from && !now.flushed && d.encoding == nil {
			c.Spans = d.spans()
			return c, nil
		}
	}
	c.Spans = align.Narrow[Span](c.Before.Data, c.After.Data)
	return c, nil
}

// forget drops an entry, with the edits not yet flushed, and those of any entry
// that a move ties to it. It adds their paths to dropped.
func (t *tree) forget(e *entry, dropped []string) []string {
	if t.entries[e.before.Path] != e {
		return dropped
	}
	if e.dirty && !e.before.Exists {
		t.set(e, nil)
	}
	maps.DeleteFunc(t.entries, func(_ string, other *entry) bool { return other == e })
	t.dirty = slices.DeleteFunc(t.dirty, func(other *entry) bool { return other == e })
	for _, id := range e.frames {
		delete(t.landed, id)
	}
	dropped = append(dropped, e.before.Path)
	for _, partner := range e.partner {
		dropped = t.forget(partner, dropped)
	}
	return dropped
}
