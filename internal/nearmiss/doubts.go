package nearmiss

import (
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/outline"
)

// This file has the tests for a fix that could be read in two ways.

// newTextSlips reports whether the new text shows the old text's wrong
// indentation: it repeats such a line, or starts as deep as one.
func (m *merger) newTextSlips() bool {
	lines := make(map[string]bool, len(m.wanted))
	for _, line := range trimmed(m.wanted) {
		lines[line] = true
	}
	slipped := func(r row) bool { return indentOf(r.sent) != indentOf(r.has) }
	if len(m.wanted) > 0 && slipped(m.rows[0]) && !align.IsBlank(m.wanted[0]) && indentOf(m.wanted[0]) == indentOf(m.rows[0].sent) {
		return true
	}
	return slices.ContainsFunc(m.rows, func(r row) bool {
		indent, body, _ := parts(r.sent)
		return slipped(r) && lines[indent+body]
	})
}

// firstInNewString returns the first new line that may be inside a string which
// the edit adds, or the number of lines. White space there is content, and the
// old lines do not show whether it has the slip.
func (m *merger) firstInNewString() int {
	delimits := func(r row) bool { return outline.OpensString(r.sent) }
	var inOld []string
	for _, r := range m.rows {
		if delimits(r) {
			inOld = append(inOld, strings.TrimSpace(r.sent))
		}
	}
	first, count := len(m.wanted), 0
	for k, line := range m.wanted {
		if !outline.OpensString(line) {
			continue
		}
		count++
		if !slices.Contains(inOld, strings.TrimSpace(line)) {
			first = min(first, k+1)
		}
	}
	if count <= len(inOld) {
		return len(m.wanted) // it only rewords a line of a string that is there
	}
	return first
}

// startsAtFilesDepth reports whether new lines start as deep as the file has the
// lines that they replace, and none as deep as those were sent. Then either the
// edit indents them, or they do not have the old lines' slip.
func (m *merger) startsAtFilesDepth(spans []align.Span) (found bool) {
	for _, s := range spans {
		rows, lines := m.rows[s.OldStart:s.OldEnd], m.wanted[s.NewStart:s.NewEnd]
		i := slices.IndexFunc(rows, func(r row) bool { return !align.IsBlank(r.sent) })
		k := slices.IndexFunc(lines, func(line string) bool { return !align.IsBlank(line) })
		if i < 0 || k < 0 || indentOf(rows[i].sent) == indentOf(rows[i].has) {
			continue
		}
		if indentOf(lines[k]) == indentOf(rows[i].sent) {
			return false
		}
		found = found || indentOf(lines[k]) == indentOf(rows[i].has)
	}
	return found
}

// mayBeIndentedRight reports whether the fix makes the file's indentation less
// regular than it is, and than it would be with the new lines left as they were
// sent. They may then not have the old lines' slip.
func (m *merger) mayBeIndentedRight(fixed string, spans []align.Span) bool {
	if m.causes&(Indentation|Tabs) == 0 {
		return false
	}
	other := *m
	other.out, other.leaveNewLines = nil, true
	asSent := other.merge(spans)
	if slices.ContainsFunc(other.out, func(line string) bool { return m.indenter.foreign(indentOf(line)) }) {
		return false
	}
	above := m.text[align.LineStart(m.text, len(strings.TrimRight(m.text[:align.LineStart(m.text, m.start)], " \t\n"))):m.start]
	rest := m.text[m.end:]
	below := rest[:align.LineEnd(rest, len(rest)-len(strings.TrimLeft(rest, " \t\n")))]
	if !m.midEnd {
		below = "\n" + below
	}
	oddities := func(region string) int { return outline.Oddities(above + region + below) }
	return oddities(fixed) > max(oddities(asSent), oddities(m.text[m.start:m.end]))
}

// startIsUnclear reports whether old text that starts inside the indentation
// may instead be text that lost it.
func (m *merger) startIsUnclear() bool {
	before := strings.TrimRightFunc(m.text[:m.start], inlineSpace)
	if !m.midStart || !align.StartsLine(before, len(before)) {
		return false
	}
	if len(m.wanted) == 0 || indentOf(m.wanted[0]) != indentOf(m.rows[0].sent) {
		return true
	}
	lost := m.start - len(before)
	return slices.ContainsFunc(m.wanted[1:], func(line string) bool {
		repeatsFirst := line == m.rows[0].sent
		tooShallow := len(m.indenter.pairs) == 0 && len(indentOf(line)) < lost
		return !align.IsBlank(line) && (repeatsFirst || tooShallow)
	})
}

// blanksAreUnclear looks at each stretch between unchanged lines of text. If it
// has a blank line that the file lacks, there must be no other to take for it.
func (m *merger) blanksAreUnclear(sent, wanted []string) bool {
	if m.causes&BlankLines == 0 {
		return false
	}
	a, atA := withoutBlanks(sent)
	b, atB := withoutBlanks(wanted)
	return slices.ContainsFunc(align.Tokens(a, b), func(s align.Span) bool {
		oldRows := m.rows[atA[s.OldStart]+1 : atA[s.OldEnd+1]]
		newLines := m.wanted[atB[s.NewStart]+1 : atB[s.NewEnd+1]]
		oldBlanks, newBlanks := len(oldRows)-(s.OldEnd-s.OldStart), len(newLines)-(s.NewEnd-s.NewStart)
		invented := 0
		for _, r := range oldRows {
			if r.invented {
				invented++
			}
		}
		allAreInvented := oldBlanks == invented && newBlanks == invented
		samePlaces := slices.EqualFunc(oldRows, newLines, func(r row, line string) bool { return align.IsBlank(r.sent) == align.IsBlank(line) })
		return invented > 0 && newBlanks > 0 && !allAreInvented && !samePlaces
	})
}

// withoutBlanks returns the lines that are not empty. The line at[i+1] is kept[i];
// at starts with -1 and ends with the number of lines.
func withoutBlanks(lines []string) (kept []string, at []int) {
	at = []int{-1}
	for i, line := range lines {
		if line != "" {
			kept, at = append(kept, line), append(at, i)
		}
	}
	return kept, append(at, len(lines))
}

// slidesToGap reports whether a change that repeats the lines next to it could
// as well be taken to lie beyond them, at a blank line that was left out.
func (m *merger) slidesToGap(s align.Span) bool {
	if m.causes&BlankLines == 0 {
		return false
	}
	repeats := func(i int) bool {
		same := func(line string) bool { return strings.TrimSpace(line) == strings.TrimSpace(m.rows[i].sent) }
		return slices.ContainsFunc(m.wanted[s.NewStart:s.NewEnd], same) ||
			slices.ContainsFunc(m.rows[s.OldStart:s.OldEnd], func(r row) bool { return same(r.sent) })
	}
	const maxSlide = 16
	for i := s.OldEnd; i < min(len(m.rows), s.OldEnd+maxSlide) && repeats(i); i++ {
		if m.unsure[i+1] {
			return true
		}
	}
	for i := s.OldStart - 1; i >= max(s.OldStart-maxSlide, 0) && repeats(i); i-- {
		if m.unsure[i] {
			return true
		}
	}
	return false
}
