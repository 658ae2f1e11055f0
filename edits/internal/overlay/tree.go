// Package overlay lays the edits so far over a source's files: which paths have
// been created, deleted or moved, and the text of those that were opened. It
// reads the source and never writes.
package overlay

import (
	"cmp"
	"io/fs"
	"iter"
	"path"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/patchkit/patchkit/internal/text"
)

// A File is what is, or is not, at a path. It has the fields of edits.File.
type File struct {
	Path   string
	Exists bool
	Mode   fs.FileMode
	Data   string
	Target string
}

// A Host gives a tree its files, and what it must know of the edits to come.
type Host interface {
	Load(name string) (File, error)
	// Encoding returns the encoding that the caller names for a file, or nil.
	Encoding(name string) encoding.Encoding
	// WillVacate reports whether the present edit or a later one takes a file
	// out of a folder. Git puts a file that replaces a folder before the
	// deletions that make room for it.
	WillVacate(dir string) bool
}

// A Tree is the source's files with the edits so far laid over them.
type Tree struct {
	Host Host
	// Versioned makes documents keep their versions, for frames.
	Versioned bool

	entries map[string]*Entry // by path, and by each name that led there
	dirty   []*Entry
	// filled counts the files that edits put below each folder, and vacated has
	// the folders that they took one from. Both are nil until then.
	filled  map[string]int
	vacated map[string]bool
	listed  []string // the source's files, once one was missing
}

// An Entry is one path.
type Entry struct {
	// Before is what the source has, or what the last flush left.
	Before File
	// Now is nil if nothing is there.
	Now *Content
	// Notes go into the entry's change.
	Notes []string
	// Refused says that an edit of it was refused.
	Refused bool

	partners []*Entry // those that a pending move ties it to
	folder   bool     // a folder is there, which a file may replace once it is empty
	deleted  deleted
	dirty    bool
}

// HasUnflushedText reports whether the file at e has text from edits since the last flush.
func (e *Entry) HasUnflushedText() bool {
	if !e.dirty || e.Now == nil {
		return false
	}
	return e.Now.IsNew() || e.Now.Doc != nil && e.Now.Doc.Revision() > 0
}

// deleted is what a file that is made in the place of a deleted one inherits.
type deleted struct {
	mode  fs.FileMode // zero if there was none
	style text.Style
}

// A Content is a file or link, which a move carries from one entry to another.
type Content struct {
	Mode fs.FileMode
	// Doc is nil until the file is opened as text.
	Doc *text.Document

	origin *Entry // where it was before; nil if an edit made it
	data   string // outdated once Doc is edited
	target string
	// flushed says that Doc's base is no longer what the origin has.
	flushed bool
}

// IsLink reports whether c is a symbolic link. It may be nil.
func (c *Content) IsLink() bool { return c != nil && c.Mode&fs.ModeSymlink != 0 }

// IsNew reports whether an edit made c since the last flush.
func (c *Content) IsNew() bool { return c.origin == nil }

// Data returns the present bytes.
func (c *Content) Data() (string, error) {
	if c.Doc == nil {
		return c.data, nil
	}
	return c.Doc.Data()
}

// Has reports whether the present bytes are data.
func (c *Content) Has(data string) bool {
	present, err := c.Data()
	return err == nil && present == data
}

func (c *Content) empty() bool {
	if c.Doc != nil {
		return c.Doc.Empty()
	}
	return c.data == ""
}

// SetExecutable makes the file executable or not, as wanted is. Zero leaves it.
func (c *Content) SetExecutable(wanted fs.FileMode) {
	switch {
	case wanted == 0 || wanted&0o100 == c.Mode&0o100:
	case wanted&0o100 != 0:
		c.Mode |= 0o100 | c.Mode&0o044>>2 // whoever may read it may run it
	default:
		c.Mode &^= 0o111
	}
}

// Lookup returns the entry for a clean name, without following a link at its end.
func (t *Tree) Lookup(name string) (*Entry, error) {
	name, hidden := t.belowRemoved(name)
	if e := t.entries[name]; e != nil {
		return e, nil
	}
	if hidden {
		return t.newEntry(File{Path: name}), nil
	}
	f, err := t.Host.Load(name)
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

// belowRemoved reports whether name is below a file or link that an edit has
// taken away. What the source has there is then not there, and the name counts
// from where that file was.
func (t *Tree) belowRemoved(name string) (string, bool) {
	if t.vacated == nil {
		return name, false
	}
	for dir := range Folders(name) {
		above := t.entries[dir]
		if above == nil || !above.lostItsFile() {
			continue
		}
		name = above.Before.Path + name[len(dir):]
		if known := t.entries[name]; known != nil && known.Before.Path != name {
			delete(t.entries, name) // it was reached through the link that is gone
		}
		return name, true
	}
	return name, false
}

func (e *Entry) lostItsFile() bool {
	hadFile := e.Before.Exists && !e.folder
	return hadFile && (e.Now == nil || e.Now.origin != e)
}

func (t *Tree) newEntry(f File) *Entry {
	e := &Entry{Before: f, folder: f.Exists && f.Mode.IsDir()}
	if !f.Exists || e.folder {
		e.Before = File{Path: f.Path}
	} else {
		e.Now = &Content{origin: e, Mode: f.Mode, data: f.Data, target: f.Target}
	}
	if t.entries == nil {
		t.entries = make(map[string]*Entry)
	}
	t.entries[f.Path] = e
	return e
}

// Folders yields the folders above name, outermost first.
func Folders(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range len(name) {
			if name[i] == '/' && !yield(name[:i]) {
				return
			}
		}
	}
}

// Touch puts an entry in the next flush.
func (t *Tree) Touch(e *Entry) {
	if !e.dirty {
		e.dirty, t.dirty = true, append(t.dirty, e)
	}
}

// set puts c, or nothing, at an entry.
func (t *Tree) set(e *Entry, c *Content) {
	if t.vacated == nil {
		t.filled, t.vacated = make(map[string]int), make(map[string]bool)
	}
	for dir := range Folders(e.Before.Path) {
		switch {
		case e.Before.Exists:
			t.vacated[dir] = true
		case e.Now == nil && c != nil:
			t.filled[dir]++
		case e.Now != nil && c == nil:
			t.filled[dir]--
		}
	}
	// A relative link leads elsewhere from its new place.
	if c.IsLink() && !path.IsAbs(c.data) {
		c.target = path.Join(path.Dir(e.Before.Path), c.data)
		if c.target == ".." || strings.HasPrefix(c.target, "../") {
			c.target = ""
		}
	}
	e.Now = c
	t.Touch(e)
}
