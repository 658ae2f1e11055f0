// Package threeway merges two versions of a file that come from one base: by
// line, and as a whole with its path and mode.
package threeway

import (
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/text"
)

// A Conflict is a stretch of the base that the two sides changed differently.
type Conflict struct{ Base, Ours, Theirs Lines }

// Lines are whole lines of one version. Start counts from 1.
type Lines struct {
	Start int
	Text  string
}

// A side is one of the two versions, and how far the merge has got in it.
type side struct {
	lines []string
	// runs are its changes that are not merged yet, and last is the one before them.
	runs []align.Span
	last align.Span
}

// at returns the index in the side of a line of the base that lies after last.
func (s *side) at(line int) int { return line - s.last.OldEnd + s.last.NewEnd }

func (s *side) take() { s.last, s.runs = s.runs[0], s.runs[1:] }

// leads reports whether the next change of all is s's. At one line, an
// insertion comes before a replacement.
func (s *side) leads(other *side) bool {
	if len(s.runs) == 0 || len(other.runs) == 0 {
		return len(s.runs) > 0
	}
	a, b := s.runs[0], other.runs[0]
	return a.OldStart < b.OldStart || a.OldStart == b.OldStart && a.OldEnd <= b.OldEnd
}

// A merger walks down the base, from one group of changes to the next.
type merger struct {
	base         []string
	ours, theirs *side
}

// mergeLines merges texts whose lines end in LF.
func mergeLines(base, ours, theirs string) (string, []Conflict) {
	m := merger{base: split(base)}
	m.ours, m.theirs = m.newSide(base, ours), m.newSide(base, theirs)
	var out strings.Builder
	out.Grow(max(len(ours), len(theirs)))
	var conflicts []Conflict
	done := 0
	for len(m.ours.runs)+len(m.theirs.runs) > 0 {
		end, group := m.nextGroup()
		for _, line := range m.base[done : group.Base.Start-1] {
			out.WriteString(line)
		}
		done = end
		if lines, ok := resolve(group.Base.Text, group.Ours.Text, group.Theirs.Text); ok {
			out.WriteString(lines)
		} else {
			conflicts = append(conflicts, group)
		}
	}
	for _, line := range m.base[done:] {
		out.WriteString(line)
	}
	return out.String(), conflicts
}

// resolve returns the lines of the side that changed them, if only one did.
func resolve(base, ours, theirs string) (string, bool) {
	switch {
	case ours == base:
		return theirs, true
	case theirs == base || theirs == ours:
		return ours, true
	// Editors add a final newline unasked, so that alone does not change the last line.
	case ours == text.Terminated(base):
		return text.Terminated(theirs), true
	case theirs == text.Terminated(base):
		return text.Terminated(ours), true
	}
	return "", false
}

func (m merger) newSide(base, content string) *side {
	lines := split(content)
	return &side{lines: lines, runs: changedRuns(m.base, lines, alignLines(base, content))}
}

func split(content string) []string {
	return slices.AppendSeq(make([]string, 0, strings.Count(content, "\n")+1), strings.Lines(content))
}

// nextGroup takes the next change, and all that collide with it in turn. It
// returns where they end in the base, and that stretch of each version.
func (m merger) nextGroup() (end int, group Conflict) {
	current, other := m.ours, m.theirs
	if other.leads(current) {
		current, other = other, current
	}
	start := current.runs[0].OldStart
	ourStart, theirStart := m.ours.at(start), m.theirs.at(start)
	current.take()
	// Of the changes taken, current's last reaches furthest.
	for len(other.runs) > 0 && m.collides(current, other) {
		other.take()
		if other.last.OldEnd >= current.last.OldEnd {
			current, other = other, current
		}
	}
	end = current.last.OldEnd
	return end, Conflict{
		Base:   linesOf(m.base, start, end),
		Ours:   linesOf(m.ours.lines, ourStart, m.ours.at(end)),
		Theirs: linesOf(m.theirs.lines, theirStart, m.theirs.at(end)),
	}
}

func linesOf(lines []string, start, end int) Lines {
	return Lines{Start: start + 1, Text: strings.Join(lines[start:end], "")}
}

// collides reports whether the last change of one side and the next of the other
// cannot simply be made one after the other.
func (m merger) collides(one, other *side) bool {
	above, below := one.last, other.runs[0]
	if below.OldStart != above.OldEnd {
		return below.OldStart < above.OldEnd
	}
	if above.OldStart == below.OldEnd {
		return true // Both insert at one place, and nothing says which goes first.
	}
	if above.NewEnd > 0 && !strings.HasSuffix(one.lines[above.NewEnd-1], "\n") {
		return true // The two would run together in one line.
	}
	// Neighbours that add the same line may both mean one line, which would double.
	upper, lower := one.lines[above.NewStart:above.NewEnd], other.lines[below.NewStart:below.NewEnd]
	if len(upper) > 0 && len(lower) > 0 && slices.Contains(lower, upper[len(upper)-1]) && slices.Contains(upper, lower[0]) {
		return true
	}
	added := m.addedLines(one, above)
	for line := range m.addedLines(other, below) {
		if added[line] {
			return true
		}
	}
	return false
}

func (m merger) addedLines(s *side, run align.Span) map[string]bool {
	added := map[string]bool{}
	for _, line := range s.lines[run.NewStart:run.NewEnd] {
		added[line] = true
	}
	for _, line := range m.base[run.OldStart:run.OldEnd] {
		delete(added, line)
	}
	return added
}
