package diffgen

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/patchkit/patchkit/edits"
)

// extendedHeader returns git's lines for what happens to a file besides its content.
func extendedHeader(before, after edits.File) (lines string) {
	switch {
	case !before.Exists && !after.Exists:
		return ""
	case !before.Exists:
		return "new file mode " + gitMode(after) + "\n"
	case !after.Exists:
		lines = "deleted file mode " + gitMode(before) + "\n"
		if before.Data == "" {
			// With no hunk, GNU patch knows a deletion only by the empty blob's id.
			lines += "index e69de29..0000000\n"
		}
		return lines
	}
	if from, to := gitMode(before), gitMode(after); from != to {
		lines = "old mode " + from + "\nnew mode " + to + "\n"
	}
	if before.Path != after.Path {
		lines += "rename from " + gitPath(before.Path) + "\nrename to " + gitPath(after.Path) + "\n"
	}
	return lines
}

func gitMode(f edits.File) string {
	switch {
	case isLink(f):
		return "120000"
	case f.Mode&0o100 != 0:
		return "100755"
	}
	return "100644"
}

// needsQuotes is true of a space too: git leaves those bare, but GNU patch
// then cannot tell where the name ends.
func needsQuotes(name string) bool {
	for _, r := range name {
		if r == ' ' || needsEscape(r) {
			return true
		}
	}
	return false
}

func needsEscape(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == '"' || r == '\\' || r == unicode.MaxASCII
	}
	return r == utf8.RuneError || !unicode.IsPrint(r)
}

// gitPath returns name, as a C string if it needs quotes.
func gitPath(name string) string {
	if !needsQuotes(name) {
		return name
	}
	const special, letters = "\"\\\t\n\r", `"\tnr`
	b := []byte{'"'}
	for name != "" {
		r, size := utf8.DecodeRuneInString(name)
		switch i := strings.IndexByte(special, name[0]); {
		case i >= 0:
			b = append(b, '\\', letters[i])
		case needsEscape(r):
			for _, c := range []byte(name[:size]) {
				b = fmt.Appendf(b, `\%03o`, c)
			}
		default:
			b = append(b, name[:size]...)
		}
		name = name[size:]
	}
	return string(append(b, '"'))
}
