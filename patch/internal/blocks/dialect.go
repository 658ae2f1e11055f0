package blocks

import (
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/align"
)

// A style is one tool's way to write blocks.
type style int

const (
	aider style = iota // "<" and ">"
	cline              // "-" and "+"
	roo                // with a line number
	styleCount
)

// dialect returns the dialect of s, which all edits of one scan share.
func (g *grammar) dialect(s style) *edits.Dialect {
	if g.dialects[s] == nil {
		g.dialects[s] = &edits.Dialect{
			Noun: "block", Old: "the SEARCH section", New: "the REPLACE section",
			Create: "a block with an empty SEARCH section", Spell: s.spell,
		}
		if s == roo {
			g.dialects[s].Line = startLine
		}
	}
	return g.dialects[s]
}

// spell writes a fix as a block, with markers longer than any in its texts.
func (s style) spell(fix edits.Replace) string {
	if fix.Line != 0 && s != roo {
		return ""
	}
	before, after := align.SplitLines(fix.Old), align.SplitLines(fix.New)
	size := usualMarker
	for _, side := range [][]string{before, after} {
		for i, text := range side {
			switch {
			case unescape(text) != text:
				return ""
			case isEscapable(text) && (s == roo || text[0] == ':' || i == 0 && text == rooRule):
				side[i] = `\` + text
			case isEscapable(text):
				size = max(size, len(text)-len(strings.TrimLeft(text, text[:1]))+2)
			}
		}
	}
	opener, closer := "<", ">"
	if s == cline {
		opener, closer = "-", "+"
	}
	lines := []string{fix.Path, strings.Repeat(opener, size) + " SEARCH"}
	if fix.Line != 0 {
		lines = append(lines, fmt.Sprint(startLine, fix.Line), rooRule)
	}
	lines = append(append(lines, before...), strings.Repeat("=", size))
	lines = append(append(lines, after...), strings.Repeat(closer, size)+" REPLACE\n")
	return strings.Join(lines, "\n")
}
