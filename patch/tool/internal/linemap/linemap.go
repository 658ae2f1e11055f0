// Package linemap carries line numbers from one version of a text to another.
//
// A diff alone would not do. Where lines repeat, as a closing brace does, it
// pairs them in just one of several equally short ways, and a number would follow
// that choice into the wrong function. So lines are known by anchors: the lines
// that each version has exactly once. Any other line goes with the anchors around
// it, and is not carried if those disagree.
//
// Time and memory are nearly linear in the two texts, however many lines are carried.
package linemap

import (
	"sort"

	"github.com/patchkit/patchkit/internal/align"
)

// A Hunk says that the lines Old became the lines New. Either may be empty.
type Hunk struct{ Old, New Range }

// diff returns the hunks that turn one list of lines into another, in order.
func diff(before, after []string) []Hunk {
	var hunks []Hunk
	for _, s := range align.Tokens(before, after) {
		hunks = append(hunks, Hunk{Range{s.OldStart + 1, s.OldEnd + 1}, Range{s.NewStart + 1, s.NewEnd + 1}})
	}
	return hunks
}

// Near returns the lines that take the place of r after the hunks: r itself,
// moved, and widened to all of any hunk that it starts or ends in. It is for
// showing a place, not for editing one.
func Near(hunks []Hunk, r Range) Range {
	near := r
	if h, ok := lastFrom(hunks, r.Start); ok {
		near.Start = r.Start + h.New.End - h.Old.End
		if r.Start < h.Old.End {
			near.Start = h.New.Start
		}
	}
	if h, ok := lastFrom(hunks, r.End-1); ok {
		near.End = max(r.End, h.Old.End) + h.New.End - h.Old.End
	}
	return near
}

// lastFrom returns the last hunk that starts at or above an old line.
func lastFrom(hunks []Hunk, line int) (Hunk, bool) {
	i := sort.Search(len(hunks), func(i int) bool { return hunks[i].Old.Start > line })
	if i == 0 {
		return Hunk{}, false
	}
	return hunks[i-1], true
}
