package linemap

import (
	"cmp"
	"slices"
	"sort"
)

// A Range is the lines from Start up to, but not including, End. Lines count from 1.
type Range struct{ Start, End int }

// Line returns the range of line n alone.
func Line(n int) Range { return Range{n, n + 1} }

// Len returns the number of lines.
func (r Range) Len() int { return r.End - r.Start }

// Contains reports whether other lies wholly in r.
func (r Range) Contains(other Range) bool { return r.Start <= other.Start && other.End <= r.End }

// Shift returns r moved down by that many lines.
func (r Range) Shift(by int) Range { return Range{r.Start + by, r.End + by} }

// A Set is lines, as ranges that are in order and neither empty nor touching.
// Its methods never change it, so it can be shared.
type Set []Range

// With returns the set with those lines added.
func (s Set) With(lines ...Range) Set {
	all := slices.Concat(s, lines)
	slices.SortFunc(all, func(a, b Range) int { return cmp.Compare(a.Start, b.Start) })
	var merged Set
	for _, r := range all {
		merged = merged.extend(r)
	}
	return merged
}

// extend appends r, which starts no earlier than the last range, in place.
func (s Set) extend(r Range) Set {
	switch last := len(s) - 1; {
	case r.Len() <= 0:
	case last >= 0 && r.Start <= s[last].End:
		s[last].End = max(s[last].End, r.End)
	default:
		s = append(s, r)
	}
	return s
}

// Without returns the set with those lines taken out.
func (s Set) Without(lines ...Range) Set {
	var rest Set
	gone := Set(nil).With(lines...)
	for _, r := range s {
		for len(gone) > 0 && gone[0].Start < r.End {
			rest = rest.extend(Range{r.Start, gone[0].Start})
			r.Start = max(r.Start, gone[0].End)
			if gone[0].End > r.End {
				break // It may reach into the next range too.
			}
			gone = gone[1:]
		}
		rest = rest.extend(r)
	}
	return rest
}

// Overlaps reports whether any line of r is in the set.
func (s Set) Overlaps(r Range) bool {
	i := sort.Search(len(s), func(i int) bool { return s[i].End > r.Start })
	return r.Len() > 0 && i < len(s) && s[i].Start < r.End
}

// Through returns where the lines of the set are after the hunks, without those
// that the hunks replace.
func (s Set) Through(hunks []Hunk) Set {
	var moved Set
	shift := 0
	for _, r := range s {
		for len(hunks) > 0 && hunks[0].Old.Start < r.End {
			h := hunks[0]
			moved = moved.extend(Range{r.Start, h.Old.Start}.Shift(shift))
			r.Start = max(r.Start, h.Old.End)
			if h.Old.End > r.End {
				break // It may reach into the next range too.
			}
			shift, hunks = h.New.End-h.Old.End, hunks[1:]
		}
		moved = moved.extend(r.Shift(shift))
	}
	return moved
}
