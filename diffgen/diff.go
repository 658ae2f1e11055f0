package diffgen

import (
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/align"
)

// A diff is two texts and the runs of whole lines in which they differ.
type diff struct {
	before, after string
	runs          []align.Span
}

// compare aligns the lines that spans touch, or all lines if the spans do not
// account for every difference.
func compare(before, after string, spans []edits.Span) diff {
	return diff{before, after, align.Within(before, after, spans)}
}

// sides returns the lines that a run removes, and those that it adds.
func (d diff) sides(r align.Span) (removed, added string) {
	return d.before[r.OldStart:r.OldEnd], d.after[r.NewStart:r.NewEnd]
}

// stat counts the lines that runs add and remove.
func (d diff) stat(runs []align.Span) (added, removed int) {
	for _, r := range runs {
		minus, plus := d.sides(r)
		added, removed = added+align.CountLines(plus), removed+align.CountLines(minus)
	}
	return added, removed
}
