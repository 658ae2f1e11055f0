package patch

import (
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/align"
)

// spellHunk writes a fix as a hunk, with what its texts share at either end as context.
func (f Format) spellHunk(fix edits.Replace) string {
	before, after := align.SplitLines(fix.Old), align.SplitLines(fix.New)
	var b strings.Builder
	switch {
	case fix.Line == 0:
		b.WriteString("@@\n")
	case f == SmartPatch:
		return ""
	default:
		fmt.Fprintf(&b, "@@ -%d,%d +%d,%d @@\n", fix.Line, len(before), fix.Line, len(after))
	}
	head, tail := align.CommonEnds(before, after)
	write := func(op edits.Op, lines []string) {
		for _, text := range lines {
			fmt.Fprintf(&b, "%c%s\n", op, text)
		}
	}
	write(edits.Keep, before[:head])
	write(edits.Remove, before[head:len(before)-tail])
	write(edits.Add, after[head:len(after)-tail])
	write(edits.Keep, before[len(before)-tail:])
	return b.String()
}

// spellBlock writes a fix as a block, with markers longer than any in its texts.
func (t tool) spellBlock(fix edits.Replace) string {
	if fix.Line != 0 && t != roo {
		return ""
	}
	before, after := align.SplitLines(fix.Old), align.SplitLines(fix.New)
	size := usualMarker
	for _, lines := range [][]string{before, after} {
		for i, text := range lines {
			switch {
			case unescape(text) != text:
				return ""
			case isEscapable(text) && (t == roo || text[0] == ':' || i == 0 && text == rooRule):
				lines[i] = `\` + text
			case isEscapable(text):
				size = max(size, len(text)-len(strings.TrimLeft(text, text[:1]))+2)
			}
		}
	}
	opener, closer := "<", ">"
	if t == cline {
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
