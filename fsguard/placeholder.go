package fsguard

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/elision"
	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/quote"
)

// CheckPlaceholders fails a change that puts a line such as "rest of the code
// unchanged" in place of code. It knows English and the usual comment marks, and
// leaves a document's code examples alone. In a notebook it judges the code cells.
func CheckPlaceholders(c edits.Change) error {
	inCells := editsText(c) && isNotebook(c.After.Path)
	if inCells {
		c = asCode(c)
	}
	if !editsText(c) || !mayAddPlaceholder(c) {
		return nil
	}
	before, after, runs := changedRuns(c)
	examples := elision.FindExamples(c.After.Path, after)
	const maxShown = 3
	var found []string
	for _, s := range joinNear(runs, after) {
		line := placeholderIn(before, after, s, examples)
		if line == "" {
			continue
		}
		row := "    " + quote.Line(line, 160)
		if !inCells {
			row += fmt.Sprintf("    (in place of the code from line %d)", strings.Count(before[:s.OldStart], "\n")+1)
		}
		found = append(found, row)
		if len(found) == maxShown {
			break
		}
	}
	if len(found) == 0 {
		return nil
	}
	return fmt.Errorf("a placeholder would be written as it stands, and the code that it stands for would be lost:\n%s\n"+
		"Write that code out in full, or make the edit smaller so that it leaves the code alone.\n"+
		"If you mean to remove the code, say so in other words, or add the line in a later call", strings.Join(found, "\n"))
}

// mayAddPlaceholder looks only at the lines that c's spans touch, which spares
// nearly every change the cost of aligning.
func mayAddPlaceholder(c edits.Change) bool {
	after := c.After.Data
	if c.Encoding != nil || !align.Covers(c.Before.Data, after, c.Spans) {
		return true
	}
	for _, s := range c.Spans {
		head := after[max(s.NewStart-elision.MaxLine, 0):s.NewStart]
		tail := after[s.NewEnd:min(s.NewEnd+elision.MaxLine, len(after))]
		if end := strings.IndexAny(tail, "\r\n"); end >= 0 {
			tail = tail[:end]
		}
		start := s.NewStart - len(head) + strings.LastIndexAny(head, "\r\n") + 1
		lines := strings.TrimPrefix(after[start:s.NewEnd+len(tail)], byteOrderMark)
		for line := range strings.FieldsFuncSeq(lines, func(r rune) bool { return r == '\n' || r == '\r' }) {
			if elision.Judge(line) != elision.None {
				return true
			}
		}
	}
	return false
}

// joinNear joins spans with no word between them: a blank line or a bracket that
// happens to match may part a placeholder from the code that it replaces.
func joinNear(spans []align.Span, after string) []align.Span {
	var joined []align.Span
	for _, s := range spans {
		last := len(joined) - 1
		if last >= 0 && !strings.ContainsFunc(after[joined[last].NewEnd:s.NewStart], unicode.IsLetter) {
			joined[last].OldEnd, joined[last].NewEnd = s.OldEnd, s.NewEnd
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

// minShrink is how many lines of code must go, beyond twice those that come, before
// a comment that people write too, such as "...", is taken for a placeholder.
const minShrink = 4

// placeholderIn returns a placeholder that s adds in place of code, or "".
func placeholderIn(before, after string, s align.Span, examples *elision.Examples) string {
	removed, added := trimmedLines(before[s.OldStart:s.OldEnd]), trimmedLines(after[s.NewStart:s.NewEnd])
	old := setOf(removed)
	best, likelihood := "", elision.None
	offset := s.NewStart
	previous := after[align.LineStart(after, max(offset-1, 0)):offset]
	for raw := range strings.Lines(after[s.NewStart:s.NewEnd]) {
		line := trimLine(raw)
		l := elision.JudgeAfter(previous, line)
		if l > likelihood && !old[line] && !examples.Contain(offset) {
			best, likelihood = line, l
		}
		offset, previous = offset+len(raw), line
	}
	if likelihood == elision.None {
		return ""
	}
	kept := setOf(added)
	losesCode := slices.ContainsFunc(removed, func(line string) bool { return !kept[line] && elision.IsCode(line) })
	losesMost := countCode(removed) >= 2*countCode(added)+minShrink
	if losesCode && (likelihood == elision.Certain || losesMost) {
		return best
	}
	return ""
}

func trimLine(line string) string { return strings.TrimSpace(strings.TrimPrefix(line, byteOrderMark)) }

func trimmedLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		lines = append(lines, trimLine(line))
	}
	return lines
}

func setOf(lines []string) map[string]bool {
	set := make(map[string]bool, len(lines))
	for _, line := range lines {
		set[line] = true
	}
	return set
}

func countCode(lines []string) (n int) {
	for _, line := range lines {
		if elision.IsCode(line) {
			n++
		}
	}
	return n
}
