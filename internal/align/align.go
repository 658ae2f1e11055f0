// Package align finds what two texts have in common.
//
// An alignment is always correct: what lies between its spans is equal. It is
// also the shortest there is, unless more than a thousand lines that both texts
// hold must be added or removed. Past that it is only close to the shortest, so
// that time and memory stay nearly linear.
package align

import (
	"math"
	"strings"
)

// A Span says that old[OldStart:OldEnd] became new[NewStart:NewEnd].
type Span struct{ OldStart, OldEnd, NewStart, NewEnd int }

// Shift returns s as seen from texts with that much more in front.
func (s Span) Shift(before, after int) Span {
	return Span{s.OldStart + before, s.OldEnd + before, s.NewStart + after, s.NewEnd + after}
}

// Lines returns the changed runs of whole lines, as byte ranges, in order.
// A line includes its LF. No two spans touch.
func Lines(before, after string) []Span { return AppendLines(nil, before, after) }

// AppendLines is [Lines], appending to spans. On a few lines it allocates
// nothing else.
func AppendLines(spans []Span, before, after string) []Span {
	head, tail := commonLines(before, after)
	before, after = before[head:len(before)-tail], after[head:len(after)-tail]
	if before == "" || after == "" || isOneLine(before) && isOneLine(after) {
		return appendChanged(spans, Span{head, head + len(before), head, head + len(after)})
	}
	if isLopsided(before, after) {
		for _, s := range alignLopsided(before, after) {
			spans = append(spans, s.Shift(head, head))
		}
		return spans
	}
	if isLopsided(after, before) {
		for _, s := range alignLopsided(after, before) {
			spans = append(spans, Span{s.NewStart, s.NewEnd, s.OldStart, s.OldEnd}.Shift(head, head))
		}
		return spans
	}
	var roomA, roomB [tiny]string
	a, b := split(roomA[:0], before), split(roomB[:0], after)
	first := len(spans)
	spans = appendTokens(spans, a, b)
	inA, inB := cursor{a, 0, head}, cursor{b, 0, head}
	for i, s := range spans[first:] {
		spans[first+i] = Span{inA.seek(s.OldStart), inA.seek(s.OldEnd), inB.seek(s.NewStart), inB.seek(s.NewEnd)}
	}
	return spans
}

func isOneLine(s string) bool { return strings.IndexByte(s[:len(s)-1], '\n') < 0 }

// Tokens returns the changed runs of tokens, as index ranges, in order.
// No two spans touch.
func Tokens(a, b []string) []Span { return appendTokens(nil, a, b) }

func appendTokens(spans []Span, a, b []string) []Span {
	head, tail := CommonEnds(a, b)
	a, b = a[head:len(a)-tail], b[head:len(b)-tail]
	first := len(spans)
	switch {
	case len(a) == 0 || len(b) == 0 || len(a)+len(b) > math.MaxInt32/4:
		spans = appendChanged(spans, Span{0, len(a), 0, len(b)})
	case len(a) <= tiny && len(b) <= tiny:
		spans = appendTiny(spans, a, b)
	default:
		spans = appendLarge(spans, a, b)
	}
	for i, s := range spans[first:] {
		spans[first+i] = s.Shift(head, head)
	}
	return spans
}

// tiny is the most tokens a side for which a full table, on the stack, is
// cheaper than numbering them.
const tiny = 16

func appendTiny(spans []Span, a, b []string) []Span {
	var common [tiny + 1][tiny + 1]uint8 // how much a[i:] and b[j:] share
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			if a[i] == b[j] {
				common[i][j] = common[i+1][j+1] + 1
			} else {
				common[i][j] = max(common[i+1][j], common[i][j+1])
			}
		}
	}
	var i, j, doneA, doneB int
	for common[i][j] > 0 {
		switch {
		case a[i] == b[j]:
			spans = appendChanged(spans, Span{doneA, i, doneB, j})
			i, j = i+1, j+1
			doneA, doneB = i, j
		case common[i+1][j] == common[i][j]:
			i++
		default:
			j++
		}
	}
	return appendChanged(spans, Span{doneA, len(a), doneB, len(b)})
}

func appendLarge(spans []Span, a, b []string) []Span {
	x, y, kinds := number(a, b)
	var doneA, doneB int
	for i, j := range pair(x.ids, y.ids, kinds) {
		if j != unpaired {
			atA, atB := int(x.places[i]), int(y.places[j])
			spans = appendChanged(spans, Span{doneA, atA, doneB, atB})
			doneA, doneB = atA+1, atB+1
		}
	}
	return appendChanged(spans, Span{doneA, len(a), doneB, len(b)})
}

func appendChanged(spans []Span, s Span) []Span {
	if s.OldStart == s.OldEnd && s.NewStart == s.NewEnd {
		return spans
	}
	return append(spans, s)
}

// commonLines returns the sizes of the whole lines that both texts start with,
// and of those that the rest ends with.
func commonLines(a, b string) (head, tail int) {
	head = LineStart(a, Prefix(a, b))
	a, b = a[head:], b[head:]
	tail = Suffix(a, b)
	if StartsLine(a, len(a)-tail) && StartsLine(b, len(b)-tail) {
		return head, tail
	}
	_, whole, _ := strings.Cut(a[len(a)-tail:], "\n")
	return head, len(whole)
}

// StartsLine reports whether offset i of s is at the start of a line.
func StartsLine(s string, i int) bool { return i == 0 || s[i-1] == '\n' }

// CommonEnds is [Common] for slices.
func CommonEnds[T comparable](a, b []T) (head, tail int) {
	n := min(len(a), len(b))
	for head < n && a[head] == b[head] {
		head++
	}
	for head+tail < n && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}

// split returns the lines of s, in room if they fit.
func split(room []string, s string) []string {
	if n := strings.Count(s, "\n") + 1; n > cap(room) {
		room = make([]string, 0, n)
	}
	for s != "" {
		n := strings.IndexByte(s, '\n') + 1
		if n == 0 {
			n = len(s)
		}
		room, s = append(room, s[:n]), s[n:]
	}
	return room
}

// A cursor turns rising line indexes into byte offsets.
type cursor struct {
	lines        []string
	line, offset int
}

func (c *cursor) seek(line int) int {
	for ; c.line < line; c.line++ {
		c.offset += len(c.lines[c.line])
	}
	return c.offset
}
