package memory

import (
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch/tool/internal/linemap"
)

// A Change is what a model is told of a change that it did not make.
type Change struct {
	shown []shownHunk
	// rest spans the hunks that are not shown whole, in the new version.
	rest    linemap.Range
	partial bool
}

type shownHunk struct {
	line int
	rows string
}

// headingSize is the room that the heading of a hunk takes.
const headingSize = len("@@ line 1234567\n")

// Between returns the change from one content to another, in about room bytes.
func Between(old, present Content, room int) *Change {
	change, _ := compare(Version{Content: old}, present, room)
	return change
}

// compare returns the change from old to present, in about room bytes, and what
// the model knows of present once it has been told that much.
func compare(old Version, present Content, room int) (*Change, Version) {
	next := Version{Content: present}
	if !old.HasText || !present.HasText {
		all := linemap.Set{}.With(present.All())
		next.Unseen, next.Unsure = all, all
		return &Change{rest: present.All(), partial: true}, next
	}
	lines := present.From(old)
	before, after, hunks := lines.Before, lines.After, lines.Hunks
	change := &Change{}
	var untold []linemap.Range
	for _, h := range hunks {
		if !change.partial {
			rows, whole := rowsOf(before, after, h, room-headingSize)
			if rows != "" {
				change.shown = append(change.shown, shownHunk{h.New.Start, rows})
			}
			room -= headingSize + len(rows)
			change.partial = !whole
		}
		if change.partial {
			untold = append(untold, marking(h, present.Lines))
		}
	}
	next.Unseen, next.Unsure = old.Unseen.Through(hunks).With(untold...), old.Unsure.Through(hunks)
	if change.partial {
		change.rest = linemap.Range{Start: untold[0].Start, End: untold[len(untold)-1].End}
		next.Unsure = next.Unsure.With(linemap.Range{Start: change.rest.Start, End: present.Lines + 1})
	}
	return change, next
}

// marking returns the lines that a model must see to know of a hunk: its new
// lines, or for a removal the line on either side.
func marking(h linemap.Hunk, total int) linemap.Range {
	if h.New.Len() > 0 {
		return h.New
	}
	return linemap.Range{Start: max(h.New.Start-1, 1), End: min(h.New.Start, total) + 1}
}

// rowsOf returns as much of a hunk as fits in room bytes, and whether that is all.
func rowsOf(before, after []string, h linemap.Hunk, room int) (rows string, whole bool) {
	removed, added := before[h.Old.Start-1:h.Old.End-1], after[h.New.Start-1:h.New.End-1]
	plus, allAdded := signed("+", added, room)
	minus, allRemoved := signed("-", removed, room-len(plus))
	return minus + plus, allAdded && allRemoved
}

func signed(sign string, lines []string, room int) (rows string, whole bool) {
	var b strings.Builder
	for _, line := range lines {
		if b.Len()+len(line) > room {
			return b.String(), false
		}
		row := sign + quote.Visible(line) + "\n"
		if b.Len()+len(row) > room {
			return b.String(), false
		}
		b.WriteString(row)
	}
	return b.String(), true
}

// Describe returns the change as a short diff. Its numbers count in the file as
// the later hunks, if any, have left it.
func (c *Change) Describe(later []linemap.Hunk) string {
	var b strings.Builder
	for _, h := range c.shown {
		fmt.Fprintf(&b, "@@ line %d\n%s", linemap.Near(later, linemap.Line(h.line)).Start, h.rows)
	}
	switch rest := linemap.Near(later, c.rest); {
	case c.partial && rest.Len() <= 0:
		b.WriteString("It now holds no text.")
	case c.partial:
		fmt.Fprintf(&b, "Not all of the change is shown. Read lines %d to %d before you rely on them, or on any line number from there on.", rest.Start, rest.End-1)
	}
	return strings.TrimSuffix(b.String(), "\n")
}
