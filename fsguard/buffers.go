package fsguard

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/pathname"
)

// Buffers is a [Workspace] that lays an editor's open files over another, such as
// a [Disk]. An open file is read from its buffer, and an edit of its text changes
// the buffer alone: saving stays with the user. Other files, and every deletion,
// rename or mode, go to the base.
type Buffers struct {
	base    Workspace
	changed func(edits.Change)
	// resolver follows links in base, so that a file has one buffer by any name.
	resolver *Root

	mu     sync.RWMutex
	open   map[string]buffer // by real path
	realOf map[string]string // the real path of each name that was Set
}

type buffer struct {
	data string
	// deleted says that a commit deleted the file, of which the base then had saved.
	// If the commit is taken back, both versions return to their places.
	deleted bool
	saved   edits.File
}

// NewBuffers returns base with no file open. Changed, unless nil, is called for each
// buffer that a commit has changed, so that the editor can show it. It runs under
// the guard's lock, so it must not write through a [Root].
func NewBuffers(base Workspace, changed func(edits.Change)) (*Buffers, error) {
	resolver, err := Over(base, unlimited())
	if err != nil {
		return nil, err
	}
	return &Buffers{base: base, changed: changed, resolver: resolver, open: map[string]buffer{}, realOf: map[string]string{}}, nil
}

// Set opens the file name with data as its buffer, or updates the buffer. The name
// may be absolute, and the file need not have been saved yet.
func (b *Buffers) Set(name, data string) error {
	clean, err := pathname.Clean(name, b.Paths()...)
	if err != nil {
		return fmt.Errorf("fsguard: the path %q %w", name, err)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	target, known := b.realOf[clean]
	if !known {
		target, err = b.resolve(clean)
	}
	if err != nil {
		return err
	}
	b.realOf[clean], b.open[target] = target, buffer{data: data}
	return nil
}

// resolve returns the real path of name, where a regular file is or can be.
func (b *Buffers) resolve(name string) (string, error) {
	spot, err := b.resolver.locateTarget(name)
	switch {
	case err != nil:
		return "", forCaller(err)
	case spot.Blocker != "" || !spot.Mode.IsRegular():
		return "", fmt.Errorf("fsguard: %q cannot have a buffer, since no regular file can be there", name)
	}
	return spot.Path, nil
}

// Get returns the buffer that was Set for name, unless a commit has deleted the file.
func (b *Buffers) Get(name string) (data string, ok bool) {
	clean := pathname.Tidy(name, b.Paths()...)
	b.mu.RLock()
	defer b.mu.RUnlock()
	buf, open := b.open[b.realOf[clean]]
	return buf.data, open && !buf.deleted
}

// Drop closes the buffer that was Set for name, without saving it.
func (b *Buffers) Drop(name string) {
	clean := pathname.Tidy(name, b.Paths()...)
	b.mu.Lock()
	defer b.mu.Unlock()
	target := b.realOf[clean]
	delete(b.realOf, clean)
	if openByAnotherName := slices.Contains(slices.Collect(maps.Values(b.realOf)), target); !openByAnotherName {
		delete(b.open, target)
	}
}

// Paths returns those of the base.
func (b *Buffers) Paths() []string { return pathsOf(b.base) }

// RemoveEmpty removes dir from the base, if that can and dir is an empty folder there.
func (b *Buffers) RemoveEmpty(dir string) error { return removeEmpty(b.base, dir) }

// Load returns the buffer of name, or else what the base has.
func (b *Buffers) Load(name string, limit int64) (edits.File, error) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	if buf, open := b.open[name]; open && !buf.deleted {
		saved, err := b.base.Load(name, math.MaxInt64-1)
		return buf.over(saved), err
	}
	f, err := b.base.Load(name, limit)
	if err == nil && !f.Exists && len(b.openIn(name)) > 0 {
		return edits.File{Path: name, Exists: true, Mode: fs.ModeDir | 0o755}, nil
	}
	return f, err
}

// over returns the file that the buffer stands for, given what the base has.
func (buf buffer) over(saved edits.File) edits.File {
	mode := fs.FileMode(0o644)
	if saved.Exists && saved.Mode.IsRegular() {
		mode = usualMode(saved.Mode)
	}
	return edits.File{Path: saved.Path, Exists: true, Mode: mode, Data: buf.data}
}

// openIn returns the entries that the buffers give dir, by name.
func (b *Buffers) openIn(dir string) map[string]DirEntry {
	entries := map[string]DirEntry{}
	for name, buf := range b.open {
		rest, below := strings.CutPrefix(name, dir+"/")
		if buf.deleted || !below && dir != "." {
			continue
		}
		first, _, deeper := strings.Cut(rest, "/")
		entries[first] = DirEntry{first, 0o644, int64(len(buf.data))}
		if deeper {
			entries[first] = DirEntry{Name: first, Mode: fs.ModeDir | 0o755}
		}
	}
	return entries
}

// List returns what the base has in dir, and the open files that it lacks.
func (b *Buffers) List(dir string) ([]DirEntry, error) {
	b.mu.RLock()
	defer b.mu.RUnlock()
	entries := b.openIn(dir)
	saved, err := b.base.List(dir)
	if onlyInBuffers := errors.Is(err, fs.ErrNotExist) && len(entries) > 0; err != nil && !onlyInBuffers {
		return nil, err
	}
	for _, e := range saved {
		if open, ok := entries[e.Name]; ok {
			e.Size = open.Size
		}
		entries[e.Name] = e
	}
	return slices.Collect(maps.Values(entries)), nil
}

// Replace changes the base first, and the buffers only if that worked.
func (b *Buffers) Replace(ctx context.Context, changes []edits.Change) error {
	buffered, err := b.replace(ctx, changes)
	if b.changed != nil {
		for _, c := range buffered {
			b.changed(c)
		}
	}
	return err
}

// replace returns the changes that were made to buffers.
func (b *Buffers) replace(ctx context.Context, changes []edits.Change) (buffered []edits.Change, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	var toBase []edits.Change
	next := map[string]buffer{}
	for _, c := range changes {
		buf, open := b.open[c.Before.Path]
		madeAgainByOthers := buf.deleted && c.Before.Exists
		if !open || madeAgainByOthers {
			toBase = append(toBase, c)
			continue
		}
		forBase, err := b.applyTo(&buf, c)
		if err != nil {
			return nil, err
		}
		if forBase.Before != forBase.After {
			toBase = append(toBase, forBase)
		}
		next[c.Before.Path], buffered = buf, append(buffered, c)
	}
	if len(toBase) > 0 {
		if err := b.base.Replace(ctx, toBase); err != nil {
			return nil, err
		}
	}
	maps.Copy(b.open, next)
	return buffered, nil
}

// applyTo makes c in buf, and returns the part of it that is for the base.
func (b *Buffers) applyTo(buf *buffer, c edits.Change) (edits.Change, error) {
	name := c.Before.Path
	saved, err := b.base.Load(name, math.MaxInt64-1)
	if err != nil {
		return edits.Change{}, err
	}
	saved.Path = name
	present := saved
	if !buf.deleted {
		present = buf.over(saved)
	}
	if present.Exists != c.Before.Exists || present.Data != c.Before.Data || present.Exists && usualMode(present.Mode) != c.Before.Mode {
		return edits.Change{}, edits.Stale
	}
	forBase := edits.Change{Before: saved, After: saved}
	switch {
	case !c.After.Exists || !c.After.Mode.IsRegular():
		forBase.After, *buf = c.After, buffer{deleted: true, saved: saved}
		return forBase, nil
	case buf.deleted:
		forBase.After = buf.saved
	}
	if forBase.After.Exists && c.After.Mode != c.Before.Mode {
		forBase.After.Mode = c.After.Mode
	}
	*buf = buffer{data: c.After.Data}
	return forBase, nil
}
