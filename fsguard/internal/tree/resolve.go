package tree

import (
	"os"
	"path"
	"runtime"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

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
	spot := Spot{Path: name, Folder: "."}
	for part := range strings.SplitSeq(name, "/") {
		here := path.Join(spot.Folder, part)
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
	}
	return spot, nil
}

// Resolve finds name, following the links among its folders but none at its end.
// It fails as a [links.Walker] does.
func (t *Tree) Resolve(name string) (Spot, error) {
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

// lookup describes name, and spells its last part as the folder stores it.
func (t *Tree) lookup(name string) (stored string, info Info, err error) {
	if info, err = t.Lstat(name); err != nil || !info.Exists {
		return name, info, err
	}
	dir, base := path.Split(name)
	if alias, err := t.mayBeAlias(dir, base); err != nil || !alias {
		return name, info, err
	}
	names, err := t.Names(path.Clean(dir))
	if err != nil {
		return name, info, err
	}
	stored, base = name, norm.NFC.String(base)
	for _, other := range names {
		if composed := norm.NFC.String(other); composed == base {
			return name, info, nil
		} else if strings.EqualFold(composed, base) || isShortName(base) && t.sameFile(name, dir+other) {
			stored = dir + other
		}
	}
	return stored, info, nil
}

// mayBeAlias reports whether base, which exists, may be stored as another name.
func (t *Tree) mayBeAlias(dir, base string) (bool, error) {
	if isShortName(base) {
		return true, nil
	}
	if t.heedsCase.Load() {
		return false, nil
	}
	flipped := strings.Map(flipASCII, base)
	if flipped == base {
		return strings.ToLower(base) != strings.ToUpper(base), nil
	}
	info, err := t.Lstat(dir + flipped)
	if err == nil && !info.Exists {
		t.heedsCase.Store(true)
	}
	return info.Exists, err
}

// flipASCII keeps to the letters that every disk which ignores case agrees on.
func flipASCII(r rune) rune {
	if r <= unicode.MaxASCII && unicode.IsLetter(r) {
		return r ^ 0x20
	}
	return r
}

// isShortName reports whether base may be an 8.3 name, as in PROGRA~1.
func isShortName(base string) bool { return runtime.GOOS == "windows" && strings.Contains(base, "~") }

func (t *Tree) sameFile(a, b string) bool {
	x, errX := t.fs.Stat(t.full(a))
	y, errY := t.fs.Stat(t.full(b))
	return errX == nil && errY == nil && os.SameFile(x, y)
}
