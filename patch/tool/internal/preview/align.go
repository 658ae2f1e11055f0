package preview

import (
	"strings"

	"github.com/patchkit/patchkit/edits"
)

// An aligner compares new lines, as they come, with the old lines of a site. It
// cannot look ahead, so its diff is right but not always the shortest.
type aligner struct {
	old       []string
	positions map[string][]int // of each old line, in order; passed ones are dropped when met
	next      int              // the first old line that is neither kept nor removed
	added     int              // since the last kept line

	head, tail string // the site's; head is cleared once it is used
}

func newAligner(s site) *aligner {
	a := &aligner{old: splitLines(s.old), positions: map[string][]int{}, head: s.head, tail: s.tail}
	for i, line := range a.old {
		a.positions[line] = append(a.positions[line], i)
	}
	return a
}

// splitLines returns lines without their endings.
func splitLines(s string) []string {
	var lines []string
	for line := range strings.Lines(s) {
		lines = append(lines, withoutEnding(line))
	}
	return lines
}

func withoutEnding(line string) string {
	return strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
}

// line returns the diff lines that one more line of the text settles.
func (a *aligner) line(text string) []edits.Line {
	text, a.head = a.head+withoutEnding(text), ""
	at, found := a.match(text)
	if !found {
		a.added++
		return []edits.Line{{Op: edits.Add, Text: text}}
	}
	diff := append(a.removeUpTo(at), edits.Line{Op: edits.Keep, Text: text})
	a.next, a.added = at+1, 0
	return diff
}

// match returns the old line that a new one is taken to be. A common line, such as
// a lone brace, counts only nearby, or it would make all before it look removed.
func (a *aligner) match(text string) (at int, found bool) {
	positions := a.positions[text]
	for len(positions) > 0 && positions[0] < a.next {
		positions = positions[1:]
		a.positions[text] = positions
	}
	if len(positions) == 0 {
		return 0, false
	}
	isNear := positions[0]-a.next <= a.added
	isDistinctive := len(positions) == 1 && len(strings.TrimSpace(text)) > len("});")
	return positions[0], isNear || isDistinctive
}

func (a *aligner) removeUpTo(end int) []edits.Line {
	var diff []edits.Line
	for _, text := range a.old[a.next:end] {
		diff = append(diff, edits.Line{Op: edits.Remove, Text: text})
	}
	return diff
}

// end returns the rest of the diff, given what follows the text's last newline.
func (a *aligner) end(text string) []edits.Line {
	text, a.head = a.head+text+a.tail, ""
	var diff []edits.Line
	for line := range strings.Lines(text) {
		diff = append(diff, a.line(line)...)
	}
	return RemovalsFirst(append(diff, a.removeUpTo(len(a.old))...))
}

// RemovalsFirst returns a diff in the usual order: in each run of changed lines,
// the removed ones come before the added ones.
func RemovalsFirst(diff []edits.Line) []edits.Line {
	var ordered, added []edits.Line
	for _, l := range diff {
		switch l.Op {
		case edits.Add:
			added = append(added, l)
		case edits.Remove:
			ordered = append(ordered, l)
		default:
			ordered = append(append(ordered, added...), l)
			added = added[:0]
		}
	}
	return append(ordered, added...)
}
