package diffgen

import (
	"iter"
	"strconv"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/align"
)

// A group is the runs that one hunk shows.
type group struct {
	runs       []align.Span
	start, end int // the bytes of before, context included
	old, new   lineRange
}

// A lineRange is count lines, which come after above others.
type lineRange struct{ above, count int }

// groups gathers the runs whose context would touch. The texts start after
// linesAbove lines of their file.
func (d diff) groups(context, linesAbove int) []group {
	return d.appendGroups(make([]group, 0, min(len(d.runs), 32)), context, linesAbove)
}

// appendGroups is groups, in the room of an empty slice.
func (d diff) appendGroups(groups []group, context, linesAbove int) []group {
	oldLine, newLine := linesAbove, linesAbove // the lines before the present run
	done, first := 0, 0
	for i, r := range d.runs {
		gap := strings.Count(d.before[done:r.OldStart], "\n")
		oldLine, newLine = oldLine+gap, newLine+gap
		if i == 0 || gap-context > context {
			n, start := min(gap, context), r.OldStart
			for range n {
				start = align.LineStart(d.before, start-1)
			}
			groups = append(groups, group{start: start, old: lineRange{above: oldLine - n}, new: lineRange{above: newLine - n}})
			first = i
		}
		added, removed := d.stat(d.runs[i : i+1])
		oldLine, newLine, done = oldLine+removed, newLine+added, r.OldEnd
		g := &groups[len(groups)-1]
		g.runs, g.end = d.runs[first:i+1], done
		g.old.count, g.new.count = oldLine-g.old.above, newLine-g.new.above
	}
	for i := range groups {
		g := &groups[i]
		for n := 0; n < context && g.end < len(d.before); n++ {
			g.end = align.LineEnd(d.before, g.end)
			g.old.count++
			g.new.count++
		}
	}
	return groups
}

// blocks yields a group's text in the order of a diff. A block is whole lines,
// or empty; an added one always follows a removed one.
func (d diff) blocks(g group) iter.Seq2[edits.Op, string] {
	return func(yield func(edits.Op, string) bool) {
		done := g.start
		for _, r := range g.runs {
			removed, added := d.sides(r)
			if !yield(edits.Keep, d.before[done:r.OldStart]) || !yield(edits.Remove, removed) || !yield(edits.Add, added) {
				return
			}
			done = r.OldEnd
		}
		yield(edits.Keep, d.before[done:g.end])
	}
}

// appendHeader appends "@@ -1,2 +1,3 @@".
func (g group) appendHeader(b []byte) []byte {
	b = g.old.appendTo(append(b, "@@ -"...))
	b = g.new.appendTo(append(b, " +"...))
	return append(b, " @@"...)
}

func (r lineRange) appendTo(b []byte) []byte {
	// A diff names an empty range by the line before it.
	b = strconv.AppendInt(b, int64(r.above+min(r.count, 1)), 10)
	if r.count == 1 {
		return b
	}
	return strconv.AppendInt(append(b, ','), int64(r.count), 10)
}
