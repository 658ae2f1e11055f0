package tree

import (
	"path"
	"strings"

	"github.com/patchkit/patchkit/internal/links"
)

// A Spot is a place in the tree, and what is there.
type Spot struct {
	Info
	Path string
	// Folder is the nearest of its parents that exists.
	Folder string
	// Blocker, if set, is why nothing is there: a parent that is no folder, or
	// for Peek also the same name in another spelling.
	Blocker string
}

// Peek looks at exactly name: it follows no link, and accepts no other spelling.
func (t *Tree) Peek(name string) (Spot, error) {
	if spot, ok := t.peekAtOnce(name); ok {
		return spot, nil
	}
	spot := Spot{Path: name, Folder: "."}
	start := 0
	if parent := path.Dir(name); t.folders[parent] {
		spot.Folder, start = parent, len(parent)+len("/")
	}
	for part := range strings.SplitSeq(name[start:], "/") {
		here := name[:start+len(part)]
		start += len(part) + len("/")
		stored, info, err := t.lookup(here)
		switch {
		case err != nil || !info.Exists:
			return spot, err
		case stored != here || here != name && !info.Mode.IsDir():
			spot.Blocker = stored
			return spot, nil
		case here == name:
			spot.Info = info
		default:
			spot.Folder = here
		}
		if t.folders != nil && info.Mode.IsDir() {
			t.folders[here] = true
		}
	}
	return spot, nil
}

// RememberingFolders returns t for one pass, by one goroutine, over many folders.
// Its Peek does not look again at parents that it has seen, which for each folder
// of a deep path would take time in the square of the depth.
func (t *Tree) RememberingFolders() *Tree {
	other := *t
	other.folders = map[string]bool{}
	return &other
}

// peekAtOnce finds a name that exists in one look, where that proves that its
// folders are no links and that it is spelled as stored.
func (t *Tree) peekAtOnce(name string) (Spot, bool) {
	oneSpelling := t.heedsCase.Load() && len(otherNormalForms(name)) == 0
	if !t.followsNoLinks() || !oneSpelling {
		return Spot{}, false
	}
	info, err := t.Lstat(name)
	return Spot{Info: info, Path: name, Folder: path.Dir(name)}, err == nil && info.Exists
}

// followsNoLinks reports whether the system itself refuses a name that goes through a link.
func (t *Tree) followsNoLinks() bool { return t.disk != nil && t.disk.FollowsNoLinks() }

// Resolve finds name, following the links among its folders but none at its end.
// It fails as a [links.Walker] does.
func (t *Tree) Resolve(name string) (Spot, error) {
	if spot, ok := t.peekAtOnce(name); ok {
		return spot, nil
	}
	place, err := t.walker().Resolve(name)
	if err != nil {
		return Spot{}, err
	}
	return t.spotAt(place)
}

// Target finds where the link at name leads, if its text is text.
func (t *Tree) Target(name, text string) (Spot, error) {
	place, err := t.walker().Target(name, text)
	if err != nil {
		return Spot{}, err
	}
	return t.spotAt(place)
}

func (t *Tree) spotAt(place links.Place) (spot Spot, err error) {
	spot = Spot{Path: place.Path, Folder: place.Folder, Blocker: place.Blocker}
	if place.Reachable() {
		spot.Path, spot.Info, err = t.lookup(place.Path)
	}
	return spot, err
}

func (t *Tree) walker() links.Walker { return links.Walker{Tree: linkTree{t}, Roots: t.paths} }

// A linkTree is a tree as package links sees it.
type linkTree struct{ tree *Tree }

func (l linkTree) ReadLink(name string) (string, error) { return l.tree.readlink(name) }

func (l linkTree) Lstat(name string) (links.Entry, error) {
	stored, info, err := l.tree.lookup(name)
	return links.Entry{Exists: info.Exists, Mode: info.Mode, Stored: stored}, err
}
