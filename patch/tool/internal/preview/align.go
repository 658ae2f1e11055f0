package preview

import (
	"slices"
	"strings"

	"github.com/patchkit/patchkit/edits"
)

// An aligner compares new lines, as they come, with the old lines of a site. It
// cannot look ahead, so its diff is right but not always the shortest.
type aligner struct {
	old   []string
	next  int // the first old line that is neither kept nor removed
	added int // since the last kept line
	// first gives the first old line with a text, and moves on once that is passed.
	// again gives, for each old line, the next with the same text, or len(old).
	first map[string]int
	again []int

	head, tail string // the site's; head is cleared once it is used
}

func newAligner(s site) *aligner {
	a := &aligner{old: splitLines(s.old), head: s.head, tail: s.tail}
	a.first, a.again = make(map[string]int, len(a.old)), make([]int, len(a.old))
	for i, line := range slices.Backward(a.old) {
		later, repeats := a.first[line]
		if !repeats {
			later = len(a.old)
		}
		a.first[line], a.again[i] = i, later
	}
	return a
}

// splitLines returns lines without their endings.
func splitLines(s string) []string {
	lines := make([]string, 0, strings.Count(s, "\n")+1)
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
	if a.next < len(a.old) && a.old[a.next] == text {
		return a.next, true
	}
	at, found = a.first[text]
	for found && at < a.next {
		at = a.again[at]
		a.first[text] = at
	}
	if !found || at == len(a.old) {
		return 0, false
	}
	isNear := at-a.next <= a.added
	isDistinctive := a.again[at] == len(a.old) && len(strings.TrimSpace(text)) > len("});")
	return at, isNear || isDistinctive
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
