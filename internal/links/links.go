// Package links follows symbolic links inside a tree of files, and never out of
// it. Names are clean, relative and slash-separated; the tree's top is ".".
//
// [Walker] follows the links among a name's folders, and [Follow] those at its end.
package links

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Max is how many links a name may lead through, as on Linux.
const Max = 40

// Reasons that a name has no place in the tree.
var (
	ErrOutside = errors.New("a link leads out of the root")
	ErrLoop    = errors.New("too many links")
)

// A Tree is what a [Walker] looks at. It is only asked about names that have no
// link among their folders.
type Tree interface {
	// Lstat describes name itself. That nothing is there is no error.
	Lstat(name string) (Entry, error)
	// ReadLink returns the text of the link at name.
	ReadLink(name string) (string, error)
}

// An Entry is what a [Tree] has at a name.
type Entry struct {
	Exists bool
	Mode   fs.FileMode
	// Stored, if set, is the name as the tree spells it, such as in another letter case.
	Stored string
}

// A Place is where a name leads. Nothing need be there.
type Place struct {
	// Path has no link among its folders.
	Path string
	// Folder is the nearest of its parents that exists.
	Folder string
	// Blocker, if set, is a parent that exists and is no folder.
	Blocker string
}

// Reachable reports whether all folders of the place exist.
func (p Place) Reachable() bool { return p.Folder == path.Dir(p.Path) }

// A Walker resolves names in a tree.
type Walker struct {
	Tree Tree
	// Roots are the absolute paths of the tree's top, of which the last has no links.
	// With none, a link that is absolute or climbs above the top is [ErrOutside].
	Roots []string
}

// Resolve follows the links among the folders of name. It does not look at the last part.
func (w Walker) Resolve(name string) (Place, error) {
	return w.walk(".", strings.Split(name, "/"))
}

// Target is [Walker.Resolve] for where the link at name leads, if its text is text.
func (w Walker) Target(name, text string) (Place, error) {
	dir, parts, err := w.split(path.Dir(name), text)
	if err != nil {
		return Place{}, err
	}
	return w.walk(dir, parts)
}

// walk goes from the folder dir through parts.
func (w Walker) walk(dir string, parts []string) (Place, error) {
	for followed := 0; followed <= Max; {
		here, rest := path.Join(dir, parts[0]), parts[1:]
		var text string
		switch {
		case here == ".." && len(w.Roots) == 0:
			return Place{}, ErrOutside
		case here == "..":
			// The way may lead back in, so it is treated as an absolute link.
			text = filepath.Join(w.Roots[len(w.Roots)-1], "..", filepath.Join(rest...))
			rest = nil
		case len(rest) == 0:
			return Place{Path: here, Folder: path.Dir(here)}, nil
		default:
			entry, err := w.Tree.Lstat(here)
			if err != nil {
				return Place{}, err
			}
			if entry.Stored != "" {
				here = entry.Stored
			}
			if entry.Mode.IsDir() {
				dir, parts = here, rest
				continue
			}
			if entry.Mode&fs.ModeSymlink == 0 {
				return below(here, entry.Exists, rest)
			}
			text, err = w.Tree.ReadLink(here)
			if err != nil {
				return Place{}, err
			}
		}
		from, first, err := w.split(dir, text)
		if err != nil {
			return Place{}, err
		}
		dir, parts = from, slices.Concat(first, rest)
		followed++
	}
	return Place{}, ErrLoop
}

// below returns the place at parts below name, which is missing or is no folder.
func below(name string, exists bool, parts []string) (Place, error) {
	place := Place{Path: path.Join(name, path.Join(parts...)), Folder: path.Dir(name)}
	if exists {
		place.Blocker = name
	}
	// Links beyond a ".." were not looked at, and the system would not get there.
	if !strings.HasPrefix(place.Path+"/", name+"/") {
		return Place{}, ErrOutside
	}
	return place, nil
}

// split turns the text of a link in dir into a folder to start from, and parts.
func (w Walker) split(dir, text string) (from string, parts []string, err error) {
	if IsAbs(text) {
		inside, ok := Inside(w.Roots, text)
		if !ok {
			return "", nil, ErrOutside
		}
		dir, text = ".", inside
	}
	return dir, strings.Split(filepath.ToSlash(text), "/"), nil
}

// IsAbs reports whether the text of a link does not start from the link's folder.
// On Windows that includes a drive or a backslash alone.
func IsAbs(text string) bool {
	return filepath.VolumeName(text) != "" || text != "" && os.IsPathSeparator(text[0])
}

// Inside returns the name that an absolute path has below one of roots, if any.
func Inside(roots []string, abs string) (name string, ok bool) {
	for _, root := range roots {
		rel, err := filepath.Rel(root, abs)
		if err == nil && filepath.IsLocal(rel) {
			return filepath.ToSlash(rel), true
		}
	}
	return "", false
}

// A Hop says whether a file is a link, and where that leads.
type Hop struct {
	IsLink bool
	// Target is the path of a [Place], or empty if the link leads out of the tree.
	Target string
}

// Follow loads name and then, for as long as it finds a link, the link's target.
// It returns the last result of load, along with load's error, [ErrOutside] or
// [ErrLoop]. To stop early, load says that it found no link.
func Follow[File any](name string, load func(name string) (File, Hop, error)) (File, error) {
	for followed := 0; ; followed++ {
		file, hop, err := load(name)
		switch {
		case err != nil || !hop.IsLink:
			return file, err
		case hop.Target == "":
			return file, ErrOutside
		case followed == Max:
			return file, ErrLoop
		}
		name = hop.Target
	}
}

// FS returns fsys as a [Tree]. It has links only if it is an [fs.ReadLinkFS].
func FS(fsys fs.FS) Tree { return fsTree{fsys} }

type fsTree struct{ fsys fs.FS }

func (t fsTree) ReadLink(name string) (string, error) { return fs.ReadLink(t.fsys, name) }

func (t fsTree) Lstat(name string) (Entry, error) {
	info, err := fs.Lstat(t.fsys, name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Entry{}, nil
	case err != nil:
		return Entry{}, err
	}
	return Entry{Exists: true, Mode: info.Mode()}, nil
}
