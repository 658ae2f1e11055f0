package fsguard

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// withoutHostPaths returns the text of err with its paths relative to the root.
func (r *Root) withoutHostPaths(err error) string {
	text := err.Error()
	if r.tree.Dir() == "" {
		return text
	}
	paths := r.tree.Paths()
	// The longer first, in case one contains the other.
	slices.SortFunc(paths, func(a, b string) int { return len(b) - len(a) })
	for _, root := range paths {
		if filepath.Dir(root) != root {
			text = relativeTo(root, text)
		}
	}
	return text
}

// relativeTo takes root off the paths in text. Inside a longer name it stays, as
// /app does in example.com/app/db.
func relativeTo(root, text string) string {
	var out strings.Builder
	for {
		head, rest, found := strings.Cut(text, root)
		out.WriteString(head)
		if !found {
			return out.String()
		}
		last, _ := utf8.DecodeLastRuneInString(colourAtEnd.ReplaceAllString(head, ""))
		next, _ := utf8.DecodeRuneInString(rest)
		switch {
		case inName(last) || inName(next):
			out.WriteString(root)
		case next == filepath.Separator:
			rest = rest[1:]
		default:
			out.WriteString(".")
		}
		text = rest
	}
}

// colourAtEnd matches a terminal's colour code, whose last letter is no part of a name.
var colourAtEnd = regexp.MustCompile(`\x1b\[[0-9;]*[mK]$`)

func inName(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._-", r)
}
