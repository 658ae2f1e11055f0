package align

import "strings"

const (
	// small is a size that is cheap to align line by line.
	small = 32 << 10
	// probe is enough text to tell one place from those around it.
	probe = 256
)

// Narrow returns spans that cover every difference, and leave out the long
// stretches that both texts share. In text that repeats itself, it may leave some in.
func Narrow[S spanLike](before, after string) (spans []S) {
	var room [1]Span
	for _, s := range (texts{before, after}).narrow(room[:0], Span{0, len(before), 0, len(after)}) {
		spans = append(spans, S(s))
	}
	return spans
}

type texts struct{ before, after string }

func (t texts) sides(s Span) (before, after string) {
	return t.before[s.OldStart:s.OldEnd], t.after[s.NewStart:s.NewEnd]
}

// narrow appends the parts of s that differ.
func (t texts) narrow(spans []Span, s Span) []Span {
	head, tail := Common(t.sides(s))
	s = Span{OldStart: s.OldStart + head, OldEnd: s.OldEnd - tail, NewStart: s.NewStart + head, NewEnd: s.NewEnd - tail}
	before, after := t.sides(s)
	if before == "" && after == "" {
		return spans
	}
	if min(len(before), len(after)) < small {
		return append(spans, s)
	}
	for _, eighths := range [...]int{4, 3, 5, 2, 6} {
		if i, j, ok := meet(before, after, len(before)/8*eighths); ok {
			left, right := s, s
			left.OldEnd, left.NewEnd = s.OldStart+i, s.NewStart+j
			right.OldStart, right.NewStart = left.OldEnd, left.NewEnd
			return t.narrow(t.narrow(spans, left), right)
		}
	}
	return append(spans, s)
}

// meet finds the start of a line soon after offset at in a, and the same place in b.
func meet(a, b string, at int) (i, j int, ok bool) {
	n := strings.IndexByte(a[at:at+len(a)/8], '\n')
	if n < 0 {
		return 0, 0, false
	}
	i = at + n + 1
	text := a[i-1 : i+probe]
	// The place is expected between lo and hi, by how much of the growth lies before it.
	growth, slack := len(b)-len(a), len(a)/8
	lo, hi := i+min(growth, 0), i+max(growth, 0)
	from, to := max(lo-slack, 0), min(hi+slack+probe, len(b))
	found := strings.Index(b[from:to], text)
	j = from + found + 1
	if found < 0 || strings.Contains(b[j:to], text) {
		return 0, 0, false
	}
	// Further off it may be a block that moved, and keeping that in place would
	// change all that it moved past. So it must be the larger of the two.
	shared := Suffix(a[:i], b[:j]) + Prefix(a[i:], b[j:])
	return i, j, shared >= max(lo-j, j-hi)
}
