package align

import (
	"iter"
	"math/bits"
	"strings"
)

// spanLike lets callers pass a Span type of their own without a copy.
type spanLike interface {
	~struct{ OldStart, OldEnd, NewStart, NewEnd int }
}

// wide is a size from which a span is narrowed before its lines are aligned.
const wide = 1 << 20

// Within is [Lines] that aligns only the lines that known touches, unless that
// misses a difference. Memory then follows the change, and not the texts.
func Within[S spanLike](before, after string, known []S) []Span {
	if !Covers(before, after, known) {
		known = []S{S(Span{0, len(before), 0, len(after)})}
	}
	return WithinCovering(before, after, known)
}

// WithinCovering is [Within] for spans that are known to cover every difference,
// which saves a pass over the texts.
func WithinCovering[S spanLike](before, after string, known []S) []Span {
	t := texts{before, after}
	runs := make([]Span, 0, len(known)+len(known)/2)
	for s := range widen(before, after, known) {
		if s.OldEnd-s.OldStart < wide {
			runs = t.appendRuns(runs, s)
			continue
		}
		for part := range widen(before, after, t.narrow(nil, s)) {
			runs = t.appendRuns(runs, part)
		}
	}
	return runs
}

func (t texts) appendRuns(runs []Span, s Span) []Span {
	first := len(runs)
	removed, added := t.sides(s)
	runs = AppendLines(runs, removed, added)
	for i := first; i < len(runs); i++ {
		runs[i] = runs[i].Shift(s.OldStart, s.NewStart)
	}
	return runs
}

// Covers reports whether spans are in order and account for every difference.
func Covers[S spanLike](before, after string, spans []S) bool {
	var last Span
	for i := range spans {
		s := Span(spans[i])
		oldInOrder := last.OldEnd <= s.OldStart && s.OldStart <= s.OldEnd && s.OldEnd <= len(before)
		newInOrder := last.NewEnd <= s.NewStart && s.NewStart <= s.NewEnd && s.NewEnd <= len(after)
		if !oldInOrder || !newInOrder || before[last.OldEnd:s.OldStart] != after[last.NewEnd:s.NewStart] {
			return false
		}
		last = s
	}
	return before[last.OldEnd:] == after[last.NewEnd:]
}

// widen grows spans to whole lines, and joins those with no whole line between
// them. It reads each gap at most once, however many spans share a line.
func widen[S spanLike](before, after string, spans []S) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for i := 0; i < len(spans); i++ {
			s := Span(spans[i])
			head := s.OldStart - LineStart(before, s.OldStart)
			s.OldStart, s.NewStart = s.OldStart-head, s.NewStart-head
			for ; ; i++ {
				s.OldEnd, s.NewEnd = Span(spans[i]).OldEnd, Span(spans[i]).NewEnd
				last := i == len(spans)-1
				gap := before[s.OldEnd:]
				if !last {
					gap = before[s.OldEnd:Span(spans[i+1]).OldStart]
				}
				tail := 0
				if !StartsLine(before, s.OldEnd) || !StartsLine(after, s.NewEnd) {
					tail = LineEnd(gap, 0)
				}
				if last || strings.IndexByte(gap[tail:], '\n') >= 0 {
					s.OldEnd, s.NewEnd = s.OldEnd+tail, s.NewEnd+tail
					break
				}
			}
			if !yield(s) {
				return
			}
		}
	}
}

// LineStart returns the offset after the last LF before i.
func LineStart(s string, i int) int {
	// strings.LastIndexByte goes byte by byte, and this is the diff's inner loop.
	const newlines, lowBits = 0x0A0A0A0A0A0A0A0A, 0x7F7F7F7F7F7F7F7F
	for ; i >= 8; i -= 8 {
		x := word(s, i-8) ^ newlines
		found := ^(x&lowBits + lowBits | x | lowBits) // the high bit of each byte of x that is zero
		if found != 0 {
			return i - bits.LeadingZeros64(found)/8
		}
	}
	return strings.LastIndexByte(s[:i], '\n') + 1
}

// LineEnd returns the offset after the first LF from i on, or the end of s.
func LineEnd(s string, i int) int {
	if n := strings.IndexByte(s[i:], '\n'); n >= 0 {
		return i + n + 1
	}
	return len(s)
}

// CountLines counts a last line that has no LF too.
func CountLines(s string) int {
	n := strings.Count(s, "\n")
	if !StartsLine(s, len(s)) {
		n++
	}
	return n
}

// SplitLines returns the lines of s without their LFs.
func SplitLines(s string) []string {
	if s == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(s, "\n"), "\n")
}

// IsBlank reports whether s has nothing but white space.
func IsBlank(s string) bool { return strings.TrimSpace(s) == "" }
