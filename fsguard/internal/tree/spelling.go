package tree

import (
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// lookup describes name, and spells its last part as the folder stores it. A
// disk may ignore letter case, or how accents are composed, or both.
func (t *Tree) lookup(name string) (stored string, info Info, err error) {
	info, err = t.Lstat(name)
	if err != nil || !info.Exists {
		return name, info, err
	}
	dir, base := path.Split(name)
	if alias, err := t.mayBeAlias(dir, base); err != nil || !alias {
		return name, info, err
	}
	names, err := t.Names(path.Clean(dir))
	if err != nil || slices.Contains(names, base) {
		return name, info, err
	}
	stored, composed := name, norm.NFC.String(base)
	for _, other := range names {
		otherComposed := norm.NFC.String(other)
		if otherComposed == composed {
			return dir + other, info, nil
		}
		if strings.EqualFold(otherComposed, composed) || isShortName(base) && t.sameFile(name, dir+other) {
			stored = dir + other
		}
	}
	return stored, info, nil
}

// mayBeAlias reports whether base, which exists, may be stored as another name.
// It spares most lookups the listing of a folder.
func (t *Tree) mayBeAlias(dir, base string) (bool, error) {
	if isShortName(base) {
		return true, nil
	}
	for _, other := range otherNormalForms(base) {
		if info, err := t.Lstat(dir + other); err != nil || info.Exists {
			return info.Exists, err
		}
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

// otherNormalForms returns the composed and the decomposed spelling of name, where they differ from it.
func otherNormalForms(name string) (forms []string) {
	for _, form := range [...]norm.Form{norm.NFC, norm.NFD} {
		if other := form.String(name); other != name {
			forms = append(forms, other)
		}
	}
	return forms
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
