package fsguard

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"

	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// A scope judges paths by their names alone.
type scope struct {
	allow, deny, unprotect, ignore globs
	// histories are the folded names of the folders in the tree that hold a history.
	histories []string
}

func newScope(o *Options, histories []string) (*scope, error) {
	for _, glob := range slices.Concat(o.Allow, o.Deny, o.Unprotect, o.Ignore) {
		if clean := path.Clean(glob); glob == "" || path.IsAbs(clean) || tree.Within(clean, "..") {
			return nil, fmt.Errorf("the glob %q is not relative to the root", glob)
		} else if !doublestar.ValidatePattern(clean) {
			return nil, fmt.Errorf("the glob %q is malformed", glob)
		}
	}
	s := &scope{allow: narrow(o.Allow), unprotect: narrow(o.Unprotect), ignore: wide(o.Ignore)}
	for _, dir := range histories {
		if dir != "" && !slices.Contains(s.histories, fold(dir)) {
			s.histories = append(s.histories, fold(dir))
		}
	}
	for _, glob := range wide(o.Deny) {
		s.deny = append(s.deny, glob, strings.ToLower(norm.NFC.String(glob)))
	}
	s.deny = slices.Compact(s.deny)
	return s, nil
}

type globs []string

// wide returns globs that also match all that is below a match.
func wide(patterns []string) (g globs) {
	for _, p := range patterns {
		g = append(g, path.Clean(p), path.Join(p, "**"))
	}
	return g
}

// narrow is like wide only for what plainly names a folder: "src" and "*/" do,
// but "src/*" grants nothing deeper.
func narrow(patterns []string) (g globs) {
	for _, p := range patterns {
		g = append(g, path.Clean(p))
		if strings.HasSuffix(p, "/") || !strings.ContainsAny(p, "*?[{") {
			g = append(g, path.Join(p, "*", "**"))
		}
	}
	return g
}

func (g globs) match(name string) bool {
	return slices.ContainsFunc(g, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
}

// leadThrough reports whether a match may lie below dir.
func (g globs) leadThrough(dir string) bool {
	return slices.ContainsFunc(g, func(glob string) bool {
		base, rest := doublestar.SplitPattern(glob)
		deep := strings.Contains(rest, "/") || strings.Contains(rest, "**")
		return tree.Within(base, dir) || deep && tree.Within(dir, base)
	})
}

// A denial is why a path is out of scope, or zero.
type denial int

const (
	inHistory denial = iota + 1
	inGit
	denied
	notAllowed
)

// file judges the name of a file.
func (s *scope) file(name string) denial { return s.judge(name, globs.match) }

// folder judges the name of a folder: it is in scope if a file in it may be.
func (s *scope) folder(name string) denial {
	if name == "." {
		return 0
	}
	return s.judge(name, globs.leadThrough)
}

func (s *scope) judge(name string, grants func(globs, string) bool) denial {
	if why := s.forbids(name); why != 0 && (why != inGit || !grants(s.unprotect, name)) {
		return why
	}
	if len(s.allow) > 0 && !grants(s.allow, name) {
		return notAllowed
	}
	return 0
}

func (s *scope) forbids(name string) denial {
	folded := fold(name)
	for _, dir := range s.histories {
		if tree.Within(folded, dir) {
			return inHistory
		}
	}
	var why denial
	for part := range strings.SplitSeq(folded, "/") {
		// The second of each pair is its short name on Windows.
		switch part {
		case record.Home, "patchk~1":
			return inHistory
		case ".git", "git~1":
			why = inGit
		}
	}
	if s.deny.match(name) || folded != name && s.deny.match(folded) {
		return denied
	}
	return why
}

// readOnly reports whether the file at spot is denied for having no write bit.
func (s *scope) readOnly(spot tree.Spot) bool {
	return spot.ReadOnly() && !s.unprotect.match(spot.Path)
}

// fold gives one spelling to all the names that some filesystem takes for the
// same. They ignore letter case and composition; HFS+ also skips invisible
// characters, and Windows a stream's name and final dots and spaces. It applies
// on every system, since a tree may be shared with one of those.
func fold(name string) string {
	parts := strings.Split(norm.NFC.String(strings.Map(foldRune, name)), "/")
	for i, part := range parts {
		part, _, _ = strings.Cut(part, ":")
		part = strings.TrimRight(part, ". ")
		if part != "" {
			parts[i] = part
		}
	}
	return strings.Join(parts, "/")
}

func foldRune(r rune) rune {
	if r > unicode.MaxASCII && unicode.Is(unicode.Cf, r) {
		return -1
	}
	return unicode.ToLower(unicode.ToUpper(r))
}
