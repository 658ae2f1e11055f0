package patch

import (
	"path"
	"strings"

	"github.com/patchkit/patchkit/internal/pathname"
)

// A block with no path goes to the file before, where its lines may match by
// chance. So it is refused if the prose that leads to it speaks of another.

// A lead is the prose since the last patch, as far as it may name a file. Most
// prose leads to no block, so it is only searched once one needs it.
type lead struct {
	above   string    // the last line that could be the path
	label   string    // the info string of the last fence, while that is open
	heading string    // the last heading that has a file's name, or else the last
	earlier [4]string // the last lines outside any fence, the nearest first
}

// remember takes in a line of prose that is outside any fence.
func (l *lead) remember(text string) {
	copy(l.earlier[1:], l.earlier[:])
	l.earlier[0] = text
	if (text[0] == '#' || strings.HasPrefix(text, "**")) && (!hasPathSigns(l.heading) || len(filesIn(text, "")) > 0) {
		l.heading = text
	}
}

// otherFile returns a file other than the given one that the nearest line to
// name any speaks of. Prose that is not about the block is likelier before the
// first one, so there only the heading counts of what is further up.
func (l *lead) otherFile(file string, first bool) string {
	if file == "" {
		return ""
	}
	lines := []string{l.label, l.above}
	if !first {
		lines = append(lines, l.earlier[:]...)
	}
	for _, text := range append(lines, l.heading) {
		names := filesIn(text, path.Ext(file))
		for _, name := range names {
			if !isSameFile(name, file) {
				return name
			}
		}
		if len(names) > 0 {
			break
		}
	}
	return ""
}

// isSameFile reports whether one of the paths is the other, or its end.
func isSameFile(a, b string) bool {
	a, b = "/"+pathname.Tidy(a), "/"+pathname.Tidy(b)
	return strings.HasSuffix(a, b) || strings.HasSuffix(b, a)
}

const usualExtensions = "bat c cc cfg cpp cs css dart ex go gradle h hpp html ini java js json jsx kt lua md mjs mod php proto ps1 " +
	"py rb rs rst scala scss sh sql svelte swift tf toml ts tsx txt vue xml yaml yml zig"

// filesIn returns the words of a sentence that are names of files. One counts
// if it has a folder, the extension ext or a usual one: "os.Exit" is no file.
func filesIn(sentence, ext string) (names []string) {
	for word := range strings.FieldsSeq(sentence) {
		if strings.Contains(word, "://") {
			continue
		}
		for name := range strings.FieldsFuncSeq(word, func(r rune) bool { return strings.ContainsRune("`*\"',:;<>=", r) }) {
			name, _, _ = strings.Cut(name, "](")
			name = strings.TrimRight(strings.TrimLeft(name, "(["), ")].!?")
			switch own := path.Ext(name); {
			case isAmong(name, "Next.js Node.js Vue.js"):
			case isCapitalized(name) && isBareFileName(name), isAmong(name, ".env .gitignore"),
				hasExtension(name) && own != name && (own == ext || isAmong(own[1:], usualExtensions) || strings.Contains(name, "/")):
				names = append(names, name)
			}
		}
	}
	return names
}
