package linemap

import "slices"

// A Map leads from the lines of one text to those of another. It is not safe for
// concurrent use.
type Map struct {
	Before, After []string
	// Hunks turn Before into After.
	Hunks    []Hunk
	old, new *side
}

// A side is one of the two texts. Its slices are indexed by line, and have an
// entry for the top of the file, as line 0, and one for its end.
type side struct {
	other *side
	// ids are equal for equal lines.
	ids []int32
	// partner is the other text's line for an anchor, and else none. The top and the
	// end are anchors too.
	partner []int32
	// above and below are the nearest anchors, or the line itself if it is one.
	above, below []int32
	// fromAbove is the other text's line that is as far below the partner of the
	// anchor above, if the texts agree all the way there, and else none. fromBelow
	// is the same from the anchor below.
	fromAbove, fromBelow []int32
	// stretches has what is below each anchor that was asked about.
	stretches map[int32]*stretch
}

const none = -1

// New compares two lists of lines.
func New(before, after []string) *Map {
	return &Map{Before: before, After: after, Hunks: diff(before, after)}
}

// findAnchors makes the two sides, which only the carrying of a line needs.
func (m *Map) findAnchors() {
	const top, end = 0, 1
	known := map[string]int32{}
	appendIDs := func(ids []int32, lines []string) []int32 {
		for _, line := range lines {
			id, ok := known[line]
			if !ok {
				id = int32(len(known)) + end + 1
				known[line] = id
			}
			ids = append(ids, id)
		}
		return ids
	}
	old := append(make([]int32, 0, len(m.Before)+2), top)
	old = append(appendIDs(old, m.Before), end)
	// Outside the hunks the ids are the old ones, which spares looking those lines up.
	now, done := make([]int32, 0, len(m.After)+2), 0
	for _, h := range m.Hunks {
		now = append(now, old[done:h.Old.Start]...)
		now, done = appendIDs(now, m.After[h.New.Start-1:h.New.End-1]), h.Old.End
	}
	now = append(now, old[done:]...)

	m.old, m.new = &side{ids: old}, &side{ids: now}
	m.old.other, m.new.other = m.new, m.old
	inOld, inNew := m.old.onlyPlaces(len(known)+2), m.new.onlyPlaces(len(known)+2)
	m.old.anchor(inOld, inNew)
	m.new.anchor(inNew, inOld)
}

// onlyPlaces returns, for each id, the one line that has it, or a negative number.
func (s *side) onlyPlaces(ids int) []int32 {
	const several = none - 1
	places := slices.Repeat([]int32{none}, ids)
	for line, id := range s.ids {
		if places[id] == none {
			places[id] = int32(line)
		} else {
			places[id] = several
		}
	}
	return places
}

// anchor finds the anchors, and how far the texts agree from each.
func (s *side) anchor(here, there []int32) {
	n := len(s.ids)
	s.partner = slices.Repeat([]int32{none}, n)
	for line, id := range s.ids {
		if here[id] >= 0 && there[id] >= 0 {
			s.partner[line] = there[id]
		}
	}
	s.above, s.fromAbove = s.spread(0, +1)
	s.below, s.fromBelow = s.spread(n-1, -1)
}

// spread walks from one end of the text to the other. For each line it returns the
// last anchor passed, and the other text's line that is reached from that anchor's partner.
func (s *side) spread(start, step int) (anchors, reached []int32) {
	anchors, reached = make([]int32, len(s.ids)), make([]int32, len(s.ids))
	var anchor, there int32
	for line := start; line >= 0 && line < len(s.ids); line += step {
		switch {
		case s.partner[line] != none:
			anchor, there = int32(line), s.partner[line]
		case there != none && s.other.ids[there+int32(step)] == s.ids[line]:
			there += int32(step)
		default:
			there = none
		}
		anchors[line], reached[line] = anchor, there
	}
	return anchors, reached
}

// A status is what became of a line.
type status int

const (
	changed status = iota
	kept
	disputed // it could be either of two lines
)

// follow returns the other text's line for one of this text.
func (s *side) follow(line int) (int, status) {
	up, down := s.fromAbove[line], s.fromBelow[line]
	// Text is added at the end so often that the end of the file says nothing against an anchor.
	onlyEndDisagrees := int(s.below[line]) == len(s.ids)-1 && s.above[line] > 0
	switch {
	case up == none:
		return s.byCount(line)
	case down == none || down == up || onlyEndDisagrees:
		return int(up), kept
	}
	return 0, disputed
}

// byCount follows a line that a change has cut off from the anchor above it.
func (s *side) byCount(line int) (int, status) {
	top := s.above[line]
	if s.other.below[s.partner[top]+1] != s.partner[s.below[line]] {
		return 0, changed // Lines have moved in or out.
	}
	between := s.stretchBelow(top)
	here, there := between.here[s.ids[line]], between.there[s.ids[line]]
	switch {
	case len(there) == 0:
		return 0, changed
	case between.uneven:
		return 0, disputed
	}
	i, _ := slices.BinarySearch(here, int32(line))
	return int(there[i]), kept
}

// A stretch is the lines between two anchors, in this text and in the other, by their ids.
type stretch struct {
	here, there map[int32][]int32
	// uneven says that some line is in both, but not equally often. Then a block like
	// another has come or gone. Otherwise equal lines pair in order.
	uneven bool
}

func (s *side) stretchBelow(anchor int32) *stretch {
	if known := s.stretches[anchor]; known != nil {
		return known
	}
	between := &stretch{here: s.linesBelow(anchor), there: s.other.linesBelow(s.partner[anchor])}
	for id, here := range between.here {
		there := between.there[id]
		between.uneven = between.uneven || len(there) > 0 && len(there) != len(here)
	}
	if s.stretches == nil {
		s.stretches = map[int32]*stretch{}
	}
	s.stretches[anchor] = between
	return between
}

func (s *side) linesBelow(anchor int32) map[int32][]int32 {
	lines := map[int32][]int32{}
	for line := anchor + 1; s.partner[line] == none; line++ {
		lines[s.ids[line]] = append(lines[s.ids[line]], line)
	}
	return lines
}

// line returns where an old line is now.
func (m *Map) line(line int) (int, status) {
	if line < 1 || line > len(m.Before) {
		return 0, changed
	}
	if len(m.Hunks) == 0 {
		return line, kept
	}
	if m.old == nil {
		m.findAnchors()
	}
	now, status := m.old.follow(line)
	if status != kept {
		return 0, status
	}
	// If a block was removed, one of its lines can lead to a line that is another's.
	if back, status := m.new.follow(now); status != kept || back != line {
		return 0, disputed
	}
	if m.hasMoved(int(m.old.above[line])) {
		return 0, changed
	}
	return now, kept
}

// hasMoved reports whether an anchor is out of order with the rest. That may be a
// move, or a line that was removed in one place and written anew in another.
func (m *Map) hasMoved(anchor int) bool {
	h, ok := lastFrom(m.Hunks, anchor)
	return ok && anchor < h.Old.End
}

// Near is the function [Near] for the diff of the two texts.
func (m *Map) Near(r Range) Range { return Near(m.Hunks, r) }

// Lines returns where the lines r are now. It fails if any of them changed or
// moved, if others came between them, or if they could be in two places.
//
// Only the first line must be beyond dispute. Blocks differ at the top and end
// alike, so one that is added below r nearly always disputes its last line.
func (m *Map) Lines(r Range) (Range, bool) {
	start, status := m.line(r.Start)
	now := r.Shift(start - r.Start)
	if status != kept || r.End-1 > len(m.Before) || now.End-1 > len(m.After) {
		return Range{}, false
	}
	return now, slices.Equal(m.Before[r.Start-1:r.End-1], m.After[now.Start-1:now.End-1])
}

// Gap returns the present number for an insertion that was to go before a line.
// It stays below the line above it, or, if that one changed, above the line below.
// It fails if both changed.
func (m *Map) Gap(line int) (int, bool) {
	above, statusAbove := m.line(line - 1)
	if statusAbove != changed {
		return above + 1, statusAbove == kept
	}
	below, statusBelow := m.line(line)
	if line == 1 {
		return 1, statusBelow != changed || len(m.Hunks) == 0
	}
	return below, statusBelow == kept
}
