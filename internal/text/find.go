package text

import "strings"

// A Pattern is text to find. Its LFs match either line ending, unless it is Literal.
type Pattern struct {
	Text    string
	Literal bool
	// WholeLines says that it must start a line.
	WholeLines bool
}

// Find calls found with each occurrence that lies within the given range, in
// order, overlapping ones too, until it returns false.
func (d *Document) Find(p Pattern, within Range, found func(Range) bool) {
	var s scanner // it is large, and a literal would be copied
	s.doc, s.text, s.reach, s.wholeLines = d, p.Text, len(p.Text), p.WholeLines
	if !p.Literal && d.endings != AllLF && strings.Contains(p.Text, "\n") {
		s.reach += strings.Count(p.Text, "\n")
		if d.endings == Mixed {
			s.ignoreCRs = true
		} else {
			s.text = ToCRLF(p.Text)
		}
	}
	within.End = min(within.End, d.Len())
	if within.End-within.Start < len(s.text) {
		return
	}
	places, narrowed := d.indexes.narrow(d, p, s.reach, within)
	if !narrowed {
		s.finder.Init(s.text, within.End-within.Start)
		s.scan(within, found)
		return
	}
	s.finder.Init(s.text, len(places)*s.reach)
	for _, place := range places {
		if !s.scan(place, found) {
			break
		}
	}
}

// First returns the first occurrence that lies within the given range.
func (d *Document) First(p Pattern, within Range) (match Range, ok bool) {
	d.Find(p, within, func(m Range) bool {
		match, ok = m, true
		return false
	})
	return match, ok
}

// Contains reports whether p occurs.
func (d *Document) Contains(p Pattern) bool {
	_, ok := d.First(p, d.From(0))
	return ok
}

// FindUpTo appends occurrences to matches until there are limit of them.
func (d *Document) FindUpTo(matches []Range, p Pattern, within Range, limit int) []Range {
	d.Find(p, within, func(m Range) bool {
		matches = append(matches, m)
		return len(matches) < limit
	})
	return matches
}

// MatchAt returns the occurrence that starts at pos.
func (d *Document) MatchAt(p Pattern, pos int) (Range, bool) {
	end := pos + len(p.Text)
	if p.Literal || d.endings == AllLF {
		return Range{pos, end}, d.HasAt(pos, p.Text)
	}
	m, ok := d.First(p, Range{pos, end + strings.Count(p.Text, "\n")})
	return m, ok && m.Start == pos
}

// EachLineWith finds the lines that contain s, each once.
func (d *Document) EachLineWith(s string, within Range, found func(line Range) bool) {
	var line Range
	d.Find(Pattern{Text: s, Literal: true}, within, func(m Range) bool {
		if m.Start < line.End {
			return true
		}
		line = d.LineAround(m.Start)
		return found(line)
	})
}
