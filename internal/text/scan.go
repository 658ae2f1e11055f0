package text

import (
	"bytes"
	"slices"
	"sort"

	"github.com/patchkit/patchkit/internal/search"
)

// A scanner searches a document for one pattern, a window at a time. Long
// pieces of the rope are searched where they lie, and only the text around
// their joints is copied.
type scanner struct {
	doc        *Document
	finder     search.Finder
	text       string
	reach      int // the longest that an occurrence can be
	wholeLines bool
	ignoreCRs  bool  // windows lose the CR of each CRLF
	droppedCRs []int // where in the present window they did
}

// smallWindow is the size of a window that needs no memory but the stack's.
const smallWindow = 1024

// scan reports whether it reached the end of the range.
func (s *scanner) scan(within Range, found func(Range) bool) bool {
	extra := 256 // what a copied window has beyond the least that will do
	for from := within.Start; from < within.End; {
		run := s.doc.Run(from)
		run = run[:min(len(run), within.End-from)]
		to := from + len(run)
		inPlace := !s.ignoreCRs && (len(run) > 2*s.reach || to == within.End)
		if s.ignoreCRs {
			to = min(from+2*s.reach+extra, within.End)
			extra = min(2*extra, 1<<16)
		} else if !inPlace {
			// A window that goes on into a long piece need take only what an occurrence can span.
			slack := extra / 2
			if len(s.doc.Run(to)) > 3*s.reach {
				slack = 0
			}
			to = min(to+s.reach+slack, within.End)
		}
		next := to // occurrences from here on are left to the next window
		if to < within.End {
			next = to - s.reach + 1
		}
		more := true
		hit := func(at int) bool {
			m := Range{from + s.rawOffset(at), from + s.rawOffset(at+len(s.text))}
			if m.Start == from && s.splitsCRLF(from) {
				return true // it starts at that CR, before this window
			}
			if m.Start >= next {
				return false
			}
			if s.accepts(m) {
				more = found(m)
			}
			if !more {
				next = m.End
			}
			return more
		}
		switch {
		case inPlace:
			search.Each(&s.finder, run, hit)
		case to-from <= smallWindow:
			var room [smallWindow]byte
			search.Each(&s.finder, s.dropCRs(s.doc.Append(room[:0], from, to)), hit)
		default:
			// found may search too, so the buffer is taken for the while.
			window := s.doc.Append(slices.Grow(s.doc.scratch[:0], to-from), from, to)
			s.doc.scratch = nil
			search.Each(&s.finder, s.dropCRs(window), hit)
			s.doc.scratch = window
		}
		s.doc.indexes.charge(s.cost(next-from, inPlace))
		if !more {
			return false
		}
		from = next
	}
	return true
}

// splitsCRLF reports whether a pattern that starts with a newline would start
// in the middle of a CRLF at pos.
func (s *scanner) splitsCRLF(pos int) bool {
	if !s.ignoreCRs || s.text[0] != '\n' || pos == 0 {
		return false
	}
	return s.doc.ByteAt(pos-1) == '\r' && s.doc.ByteAt(pos) == '\n'
}

func (s *scanner) accepts(m Range) bool {
	d := s.doc
	if s.wholeLines && !d.StartsLine(m.Start) {
		return false
	}
	// A virtual newline may end a match, but may not be all of one, or be split by one.
	size := d.Size()
	misusesVirtual := m.End > size && (m.Start >= size || m.End < d.Len())
	return !misusesVirtual || d.StartsLine(size)
}

// cost is the work of searching so many bytes, in bytes of the fastest search.
func (s *scanner) cost(size int, inPlace bool) int {
	switch {
	case !inPlace:
		return 32 * size // it walked pieces, and copied them
	case len(s.text) < 32:
		return 4 * size // it could skip little
	}
	return size
}

func (s *scanner) dropCRs(window []byte) []byte {
	if !s.ignoreCRs {
		return window
	}
	s.droppedCRs = s.droppedCRs[:0]
	kept := window[:0]
	for {
		i := bytes.Index(window, []byte("\r\n"))
		if i < 0 {
			return append(kept, window...)
		}
		kept = append(kept, window[:i]...)
		s.droppedCRs = append(s.droppedCRs, len(kept))
		kept, window = append(kept, '\n'), window[i+2:]
	}
}

// rawOffset maps an offset in the window to one in the text it was copied from.
func (s *scanner) rawOffset(at int) int {
	if !s.ignoreCRs {
		return at
	}
	return at + sort.SearchInts(s.droppedCRs, at)
}
