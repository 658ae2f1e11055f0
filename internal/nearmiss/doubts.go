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
	if len(m.wanted) > 0 && slipped(m.rows[0]) && !blank(m.wanted[0]) && indentOf(m.wanted[0]) == indentOf(m.rows[0].sent) {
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

// mayBeIndentedRight reports whether the new lines k to l, which take the place
// of the old lines i to j, suit the file's lines as they stand, and do not suit
// the old lines as they were sent. They may then not have the slip.
func (m *merger) mayBeIndentedRight(i, j, k, l int) bool {
	first := slices.IndexFunc(m.wanted[k:l], func(line string) bool { return !blank(line) })
	if first < 0 || k+first == 0 && m.midStart {
		return false
	}
	added := m.wanted[k+first]
	var above, below row
	for _, r := range m.rows[:i] {
		if !blank(r.sent) {
			above = r
		}
	}
	if next := slices.IndexFunc(m.rows[i:], func(r row) bool { return !blank(r.sent) }); next >= 0 {
		below = m.rows[i+next]
	}
	if k > 0 && !blank(m.wanted[k-1]) && !sameShape(m.wanted[k-1], above.sent) {
		return false // the edit changes the line above, so the file says nothing
	}
	replaces := j > i
	if m.indenter.foreign(indentOf(added)) || suits(added, above.sent, below.sent, replaces) {
		return false
	}
	return suits(added, above.has, below.has, replaces) && staysAtItsDepth(m.wanted[k+first:l])
}

// staysAtItsDepth reports whether some lines, of which the first is not blank, can
// stand among that line's siblings: they close what they open, and no more.
func staysAtItsDepth(lines []string) bool {
	depth, open := len(indentOf(lines[0])), 0
	last := lines[0]
	for _, line := range lines {
		if blank(line) {
			continue
		}
		if len(indentOf(line)) < depth {
			return false
		}
		last, open = line, open+strings.Count(line, "{")-strings.Count(line, "}")
	}
	return open == 0 && !strings.HasSuffix(last, ":")
}

// sameShape reports whether two lines lead one to expect the same indentation below them.
func sameShape(a, b string) bool {
	return indentOf(a) == indentOf(b) && outline.Opens(a) == outline.Opens(b)
}

// suits reports whether a line is indented as one would expect between two
// others, which may be "". If replaces is set, it takes the place of the lower.
func suits(added, above, below string, replaces bool) bool {
	depth, depthAbove := len(indentOf(added)), len(indentOf(above))
	belowIsSibling := below != "" && (replaces || !outline.Closes(below))
	switch {
	case belowIsSibling && indentOf(added) == indentOf(below):
		return true
	case above == "":
		return false
	case outline.Closes(added):
		return depth < depthAbove
	case outline.Opens(above):
		const tabLevel, spacesLevel = 1, 4
		if strings.Contains(indentOf(added), "\t") {
			return depth == depthAbove+tabLevel
		}
		return depthAbove < depth && depth <= depthAbove+spacesLevel
	}
	return indentOf(added) == indentOf(above)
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
		return !blank(line) && (repeatsFirst || tooShallow)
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
		samePlaces := slices.EqualFunc(oldRows, newLines, func(r row, line string) bool { return blank(r.sent) == blank(line) })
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
