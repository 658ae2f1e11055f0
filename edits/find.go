package edits

import (
	"bytes"
	"sort"
	"strings"

	"github.com/patchkit/patchkit/internal/search"
)

// An extent is a range of bytes.
type extent struct{ start, end int }

// A pattern is text to find. Its LFs match either line ending, unless it is literal.
type pattern struct {
	text       string
	literal    bool
	wholeLines bool // it must start a line
}

// find calls found with each occurrence that lies within the given range, in
// order, overlapping ones too, until it returns false.
func (d *document) find(p pattern, within extent, found func(extent) bool) {
	s := scanner{document: d, text: p.text, reach: len(p.text), wholeLines: p.wholeLines}
	if !p.literal && d.endings != allLF {
		if lines := strings.Count(p.text, "\n"); lines > 0 {
			s.reach += lines
			if s.blind = d.endings == mixed; !s.blind {
				s.text = toCRLF(p.text)
			}
		}
	}
	within.end = min(within.end, d.Len())
	if within.end-within.start < len(s.text) {
		return
	}
	if places, ok := d.narrow(p, s.reach, within); ok {
		s.finder.Init(s.text, len(places)*s.reach)
		for _, place := range places {
			if !s.scan(place, found) {
				break
			}
		}
		return
	}
	s.finder.Init(s.text, within.end-within.start)
	s.scan(within, found)
}

// first returns the first occurrence that lies within the given range.
func (d *document) first(p pattern, within extent) (match extent, ok bool) {
	d.find(p, within, func(m extent) bool {
		match, ok = m, true
		return false
	})
	return match, ok
}

// findUpTo appends occurrences to matches until there are limit of them.
func (d *document) findUpTo(matches []extent, p pattern, within extent, limit int) []extent {
	d.find(p, within, func(m extent) bool {
		matches = append(matches, m)
		return len(matches) < limit
	})
	return matches
}

func (d *document) from(pos int) extent { return extent{pos, d.Len()} }

// matchAt returns the occurrence that starts at pos.
func (d *document) matchAt(p pattern, pos int) (extent, bool) {
	end := pos + len(p.text)
	if p.literal || d.endings == allLF {
		return extent{pos, end}, end <= d.Len() && d.Slice(pos, end) == p.text
	}
	m, ok := d.first(p, extent{pos, end + strings.Count(p.text, "\n")})
	return m, ok && m.start == pos
}

// A scanner searches a document for one pattern, a window at a time.
type scanner struct {
	*document
	finder     search.Finder
	text       string
	reach      int  // the longest that an occurrence can be
	blind      bool // windows lose the CR of each CRLF
	wholeLines bool
	dropped    []int // where in the window they did
}

// scan searches long pieces where they lie, and copies only the seams.
func (s *scanner) scan(within extent, found func(extent) bool) bool {
	grow := 256
	for from := within.start; from < within.end; {
		run := s.Run(from)
		run = run[:min(len(run), within.end-from)]
		direct := !s.blind && (len(run) > 2*s.reach || from+len(run) == within.end)
		to := from + len(run)
		if s.blind {
			to, grow = min(from+2*s.reach+grow, within.end), min(2*grow, 1<<16)
		} else if !direct {
			to = min(to+s.reach+grow/2, within.end)
		}
		next := to // occurrences from here on are left to the next window
		if to < within.end {
			next = to - s.reach + 1
		}
		more := true
		hit := func(at int) bool {
			m := extent{from + s.raw(at), from + s.raw(at+len(s.text))}
			if s.blind && s.text[0] == '\n' && m.start == from && from > 0 && s.byteAt(from) == '\n' && s.byteAt(from-1) == '\r' {
				return true // it starts at that CR, before this window
			}
			if m.start >= next {
				return false
			}
			if (!s.wholeLines || s.startsLine(m.start)) && !s.onlyLent(m) {
				more = found(m)
			}
			if !more {
				next = m.end
			}
			return more
		}
		if direct {
			search.Each(&s.finder, run, hit)
		} else {
			// found may search too, so the buffer is taken for the while.
			window := s.Append(s.scratch[:0], from, to)
			s.scratch = nil
			search.Each(&s.finder, s.dropCRs(window), hit)
			s.scratch = window
		}
		work := next - from
		if !direct {
			work *= 32 // it walked pieces, and copied them
		} else if len(s.text) < 32 {
			work *= 4 // it could skip little
		}
		s.byPattern.scanned += work
		s.byLine.scanned += work
		if !more {
			return false
		}
		from = next
	}
	return true
}

func (s *scanner) dropCRs(window []byte) []byte {
	if !s.blind {
		return window
	}
	s.dropped = s.dropped[:0]
	kept := window[:0]
	for {
		i := bytes.Index(window, []byte("\r\n"))
		if i < 0 {
			return append(kept, window...)
		}
		kept = append(kept, window[:i]...)
		s.dropped = append(s.dropped, len(kept))
		kept, window = append(kept, '\n'), window[i+2:]
	}
}

// raw maps an offset in the window to one in the text it was copied from.
func (s *scanner) raw(at int) int {
	if !s.blind {
		return at
	}
	return at + sort.SearchInts(s.dropped, at)
}
