package lsp

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/links"
)

// files is a source with the steps so far laid over it.
type files struct {
	src    edits.Source
	slots  []*slot // in the order that they were first named
	byPath map[string]*slot
}

// A slot is one path, with what was there at first and what is there now.
type slot struct {
	// The Path of now is where its file was at first, or empty for a new one.
	before, now edits.File
	encoding    encoding.Encoding
}

func (s *slot) clear() { s.now, s.encoding = edits.File{}, nil }

func newFiles(src edits.Source) *files { return &files{src: src, byPath: map[string]*slot{}} }

func (f *files) add(before edits.File) *slot {
	s := f.byPath[before.Path]
	if s == nil {
		s = &slot{before: before, now: before}
		f.slots, f.byPath[before.Path] = append(f.slots, s), s
	}
	return s
}

// slot returns the place of name, and does not follow a link there.
func (f *files) slot(name string) (*slot, error) {
	if s := f.byPath[name]; s != nil {
		return s, nil
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		// The source still has the file or link that an earlier step took away.
		if s := f.byPath[dir]; s != nil && isFile(s.before) && !isFile(s.now) {
			return f.add(edits.File{Path: name}), nil
		}
	}
	file, err := f.src.Load(name)
	if err != nil {
		return nil, err
	}
	if file.Exists && !isFile(file) && !file.Mode.IsDir() {
		return nil, refuse(edits.NotRegular, name, "it is a pipe, socket or device, not a file.")
	}
	return f.add(file), nil
}

func isFile(f edits.File) bool { return f.Exists && f.Mode.Type()&^fs.ModeSymlink == 0 }

// follow returns the place that name leads to, through any links.
func (f *files) follow(name string) (*slot, error) {
	s, err := links.Follow(name, func(next string) (*slot, links.Hop, error) {
		s, err := f.slot(next)
		if err != nil {
			return nil, links.Hop{}, err
		}
		isLink := s.now.Mode&fs.ModeSymlink != 0
		if isLink && s.now != s.before {
			return nil, links.Hop{}, refuse(edits.BadPath, name, "it is a symbolic link that was just moved. Name the file that it leads to.")
		}
		return s, links.Hop{IsLink: isLink, Target: s.now.Target}, nil
	})
	if errors.Is(err, links.ErrOutside) || errors.Is(err, links.ErrLoop) {
		return nil, refuse(edits.BadPath, name, "it is a symbolic link that leads out of the project root, or in a loop.")
	}
	return s, err
}

// put sets what is at s, and makes its folders.
func (f *files) put(s *slot, file edits.File) error {
	for dir := path.Dir(s.before.Path); dir != "."; dir = path.Dir(dir) {
		parent, err := f.slot(dir)
		switch {
		case err != nil:
			return err
		case isFile(parent.now):
			return refuse(edits.NotRegular, s.before.Path, "it would be below a file.")
		case !parent.now.Exists:
			parent.now = edits.File{Exists: true, Mode: fs.ModeDir}
		}
	}
	s.now = file
	return nil
}

// within returns s and, if that is a folder, all that is below it now.
func (f *files) within(s *slot) ([]*slot, error) {
	all := []*slot{s}
	if !s.now.Mode.IsDir() {
		return all, nil
	}
	if s.before.Mode.IsDir() {
		if err := f.loadFolder(s.before.Path); err != nil {
			return nil, err
		}
	}
	prefix := s.before.Path + "/"
	for _, other := range f.slots {
		if other.now.Exists && strings.HasPrefix(other.before.Path, prefix) {
			all = append(all, other)
		}
	}
	return all, nil
}

func (f *files) loadFolder(dir string) error {
	lister, ok := f.src.(interface{ FS() fs.FS })
	if !ok {
		return refuse(edits.NotRegular, dir, "it is a folder, and its files cannot be listed here. Name each file.")
	}
	return fs.WalkDir(lister.FS(), dir, func(name string, _ fs.DirEntry, err error) error {
		if err == nil {
			_, err = f.slot(name)
		}
		return err
	})
}

// move renames a file, or a folder with all that is in it.
func (f *files) move(from, to *slot) error {
	all, err := f.within(from)
	if err != nil {
		return err
	}
	for _, source := range all {
		// The folder at to is new, so the source has nothing to say of what is below it.
		target := f.add(edits.File{Path: to.before.Path + strings.TrimPrefix(source.before.Path, from.before.Path)})
		if err := f.put(target, source.now); err != nil {
			return err
		}
		target.encoding = source.encoding
		source.clear()
	}
	return nil
}

// moveBelowItself renames the file at s to its own path with suffix, such as "/a.go".
func (f *files) moveBelowItself(s *slot, suffix string) error {
	file, target := s.now, f.add(edits.File{Path: s.before.Path + suffix})
	target.encoding = s.encoding
	s.clear()
	return f.put(target, file)
}

// respelled returns the place of s under name, on a disk that ignores letter case
// and so takes the two for one.
func (f *files) respelled(s *slot, name string) *slot {
	return f.add(edits.File{Path: path.Join(path.Dir(s.before.Path), path.Base(name))})
}

// changes returns the net effect of the steps. Folders come and go with their files.
func (f *files) changes() []edits.Change {
	var changes []edits.Change
	renamed := map[string]bool{}
	for _, s := range f.slots {
		if origin := f.renamedFrom(s); origin != nil {
			renamed[origin.before.Path] = true
		}
	}
	for _, s := range f.slots {
		name := s.before.Path
		c := edits.Change{Before: fileAt(name, s.before), After: fileAt(name, s.now), Encoding: s.encoding}
		if origin := f.renamedFrom(s); origin != nil {
			c.Before = origin.before
		}
		if !renamed[name] && c.Before != c.After {
			changes = append(changes, c)
		}
	}
	return changes
}

// renamedFrom returns where the file at s was, if it has left that path free for
// one that was free. A plan has any other move as changes to both paths.
func (f *files) renamedFrom(s *slot) *slot {
	origin := f.byPath[s.now.Path]
	if origin == nil || !isFile(s.now) || isFile(s.before) || isFile(origin.now) {
		return nil
	}
	return origin
}

func fileAt(name string, file edits.File) edits.File {
	if !isFile(file) {
		return edits.File{Path: name}
	}
	file.Path = name
	return file
}
