package diffgen

import (
	"strings"

	"github.com/patchkit/patchkit/edits"
)

// A Hunk is changed lines that lie close together, with their context.
type Hunk struct {
	// OldStart and NewStart number its first line, from 1, before and after the
	// change. On a side with no lines, it is the line that follows the place.
	OldStart, NewStart int
	// OldCount and NewCount are the number of its lines on each side.
	OldCount, NewCount int
	Lines              []edits.Line
}

// Hunks returns a change's hunks, in order. Their lines are those of [Preview],
// but not escaped: decoded, without a byte order mark that stays, and split at
// CR in a file with no LF. The CR of a CRLF is kept. Binary content has no lines.
// If the change's Spans are nil or wrong, the whole of its data is aligned.
func Hunks(c edits.Change, o *Options) []Hunk {
	v := viewOf(c)
	var hunks []Hunk
	for _, g := range v.groups(o.context(), 0) {
		added, _ := v.stat(g.runs)
		lines := make([]edits.Line, 0, g.old.count+added)
		for op, block := range v.blocks(g) {
			for line := range strings.Lines(block) {
				text, ended := strings.CutSuffix(line, "\n")
				lines = append(lines, edits.Line{Op: op, Text: text, NoEOL: !ended})
			}
		}
		hunks = append(hunks, Hunk{
			OldStart: g.old.above + 1, OldCount: g.old.count,
			NewStart: g.new.above + 1, NewCount: g.new.count,
			Lines: lines,
		})
	}
	return hunks
}

// Stat counts the lines that the [Hunks] of the changes add and remove.
func Stat(changes ...edits.Change) (added, removed int) {
	for _, c := range changes {
		v := viewOf(c)
		plus, minus := v.stat(v.runs)
		added, removed = added+plus, removed+minus
	}
	return added, removed
}
