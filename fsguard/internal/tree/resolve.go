package tree

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/patchkit/patchkit/internal/pathname"
)

// Reasons that a name has no place in the tree.
var (
	ErrOutside = errors.New("a link leads out of the root")
	ErrLoop    = errors.New("too many links")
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
func (t *Tree) Resolve(name string) (Spot, error) {
	return t.walk(".", strings.Split(name, "/"))
}

// Target finds where the link at name leads, if its text is text.
func (t *Tree) Target(name, text string) (Spot, error) {
	dir, parts, err := t.expand(path.Dir(name), text)
	if err != nil {
		return Spot{}, err
	}
	return t.walk(dir, parts)
}

func (t *Tree) walk(dir string, parts []string) (Spot, error) {
	for links := 0; ; {
		here := path.Join(dir, parts[0])
		var text string
		if here == ".." { // the way may lead back in
			text = filepath.Join(t.Path(), "..", filepath.Join(parts[1:]...))
			parts = nil
		} else {
			stored, info, err := t.lookup(here)
			parts = parts[1:]
			switch {
			case err != nil:
				return Spot{}, err
			case len(parts) == 0:
				return Spot{Info: info, Path: stored, Folder: path.Dir(stored)}, nil
			case info.Mode.IsDir():
				dir = stored
				continue
			case !IsLink(info.Mode):
				return deadEnd(stored, info, parts)
			}
			if text, err = t.readlink(stored); err != nil {
				return Spot{}, err
			}
		}
		if links++; links > pathname.MaxLinks {
			return Spot{}, ErrLoop
		}
		from, first, err := t.expand(dir, text)
		if err != nil {
			return Spot{}, err
		}
		dir, parts = from, append(first, parts...)
	}
}

// deadEnd is the spot at parts below name, which is no folder.
func deadEnd(name string, info Info, parts []string) (Spot, error) {
	spot := Spot{Path: path.Join(name, path.Join(parts...)), Folder: path.Dir(name)}
	if info.Exists {
		spot.Blocker = name
	}
	// Links beyond a ".." were not looked at, and the system would not get there.
	if !Within(spot.Path, name) {
		return Spot{}, ErrOutside
	}
	return spot, nil
}

// expand turns the text of a link in dir into a folder to start from and a way.
func (t *Tree) expand(dir, text string) (from string, parts []string, err error) {
	if filepath.VolumeName(text) != "" || text != "" && os.IsPathSeparator(text[0]) {
		inside, ok := t.Below(text)
		if !ok {
			return "", nil, ErrOutside
		}
		dir, text = ".", inside
	}
	return dir, strings.Split(filepath.ToSlash(text), "/"), nil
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
