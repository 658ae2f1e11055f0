// Package linemap carries line numbers from one version of a text to another.
//
// A diff alone would not do. Where lines repeat, as a closing brace does, it
// pairs them in just one of several equally short ways, and a number would follow
// that choice into the wrong function. So a line is carried only along a run of
// unchanged lines that occurs once in each version, and only if no other such run
// has a claim on it.
//
// Time and memory are nearly linear in the two texts, however many lines are carried.
package linemap

import (
	"sort"
	"strings"

	"github.com/patchkit/patchkit/internal/align"
)

// A Hunk says that the lines Old became the lines New. Either may be empty.
type Hunk struct{ Old, New Range }

// Diff returns the hunks that turn one list of lines into another, in order.
func Diff(before, after []string) []Hunk {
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

// A Map leads from the lines of one text to those of another. It is not safe for
// concurrent use.
type Map struct {
	before, after []string
	hunks         []Hunk
	// runs[i] is the run above hunk i, once it was asked for. The last is below all.
	runs []*run
	// counts says how often each line occurs in each text. It is made on first use.
	counts   map[string][2]int
	searches int
}

// A run is lines that both texts have, grown into the hunks on either side for as
// long as the texts agree. Neighbouring runs may therefore overlap.
type run struct {
	old    Range
	shift  int
	unique bool
}

// New compares two lists of lines.
func New(before, after []string) *Map {
	hunks := Diff(before, after)
	return &Map{before: before, after: after, hunks: hunks, runs: make([]*run, len(hunks)+1)}
}

// Near is the function [Near] for the map's hunks.
func (m *Map) Near(r Range) Range { return Near(m.hunks, r) }

// Lines returns where the lines r are now. It fails if any of them changed, if
// others came between them, or if they could be in two places.
func (m *Map) Lines(r Range) (Range, bool) {
	now, fate := m.follow(r)
	return now, fate == kept
}

// Gap returns the present number for an insertion that was to go before a line.
// It stays below the line above it, or, if that one changed, above the line below.
// It fails if both changed.
func (m *Map) Gap(line int) (int, bool) {
	above, fateAbove := m.follow(Line(line - 1))
	switch fateAbove {
	case kept:
		return above.End, true
	case contested:
		return 0, false
	}
	below, fateBelow := m.follow(Line(line))
	if line == 1 {
		return 1, fateBelow != changed || len(m.hunks) == 0
	}
	return below.Start, fateBelow == kept
}

// A fate is what became of some lines.
type fate int

const (
	changed fate = iota
	kept
	contested // two runs have a claim on them
)

func (m *Map) follow(r Range) (Range, fate) {
	if r.Start < 1 || r.End > len(m.before)+1 {
		return Range{}, changed
	}
	if len(m.hunks) == 0 {
		return r, kept
	}
	// Run i starts at or above r. Of the others, only its neighbours can reach r.
	i := sort.Search(len(m.hunks), func(i int) bool { return m.hunks[i].Old.End > r.Start })
	var rivals []*run
	var holder *run
	for j := max(i-1, 0); j <= min(i+1, len(m.hunks)); j++ {
		switch each := m.run(j); {
		case !each.unique:
		case holder == nil && each.old.Contains(r):
			holder = each
		default:
			rivals = append(rivals, each)
		}
	}
	if holder == nil {
		return Range{}, changed
	}
	now := r.Shift(holder.shift)
	for _, rival := range rivals {
		claims := rival.old.Contains(r) || rival.old.Shift(rival.shift).Contains(now)
		if claims && rival.shift != holder.shift {
			return Range{}, contested
		}
	}
	return now, kept
}

// between returns the old lines between hunk i and the one above it, and how far
// they moved. An i out of range stands for the nearest that is in range.
func (m *Map) between(i int) (old Range, shift int) {
	i = max(0, min(i, len(m.hunks)))
	old = Range{1, len(m.before) + 1}
	if i > 0 {
		above := m.hunks[i-1]
		old.Start, shift = above.Old.End, above.New.End-above.Old.End
	}
	if i < len(m.hunks) {
		old.End = m.hunks[i].Old.Start
	}
	return old, shift
}

func (m *Map) run(i int) *run {
	if m.runs[i] != nil {
		return m.runs[i]
	}
	old, shift := m.between(i)
	agree := func(line int) bool {
		now := line + shift
		return now >= 1 && now <= len(m.after) && m.before[line-1] == m.after[now-1]
	}
	// Growth stops at the far ends of the neighbours, which keeps the total linear.
	above, _ := m.between(i - 1)
	below, _ := m.between(i + 1)
	for old.Start > above.Start && agree(old.Start-1) {
		old.Start--
	}
	for old.End < below.End && agree(old.End) {
		old.End++
	}
	m.runs[i] = &run{old: old, shift: shift, unique: m.occursOnce(m.before[old.Start-1 : old.End-1])}
	return m.runs[i]
}

// maxSearches bounds the runs that are searched for as a whole, at the cost of a
// pass over both texts each. Any more count as not unique.
const maxSearches = 16

// occursOnce reports whether each text has these lines in one place only.
func (m *Map) occursOnce(lines []string) bool {
	if m.counts == nil {
		m.counts = make(map[string][2]int, len(m.before))
		for side, text := range [][]string{m.before, m.after} {
			for _, line := range text {
				count := m.counts[line]
				count[side]++
				m.counts[line] = count
			}
		}
	}
	for _, line := range lines {
		if m.counts[line] == [2]int{1, 1} {
			return true
		}
	}
	if len(lines) < 2 || m.searches == maxSearches {
		return false
	}
	m.searches++
	wanted := joined(lines)
	once := func(text string) bool { return strings.Index(text, wanted) == strings.LastIndex(text, wanted) }
	return once(joined(m.before)) && once(joined(m.after))
}

func joined(lines []string) string { return "\n" + strings.Join(lines, "\n") + "\n" }
