package align

import "slices"

// A search of cost d takes time and memory of d²/2.
const (
	exactCost = 1024 // the bound of the one search for the shortest alignment
	stageCost = 128  // the bound of each stage once that has failed
)

const unpaired = -1

// pair returns, for each of a, the index of its partner in b, or unpaired.
// Partners rise. The ids are below kinds.
func pair(a, b []int32, kinds int) []int32 {
	m := myers{a: a, b: b}
	m.reset()
	whole := Span{0, len(a), 0, len(b)}
	rest := m.advance(whole, exactCost)
	if !open(rest) {
		return m.partners
	}
	m.finish(rest)

	// Stages lose their way at a large insertion or move, and anchors are
	// misled by a small block that moved far. So try both.
	anchors := findAnchors(a, b, kinds)
	if len(anchors) == 0 {
		return m.partners
	}
	staged, paired := m.partners, m.paired
	m.reset()
	for _, p := range anchors {
		m.finish(Span{whole.OldStart, int(p.a), whole.NewStart, int(p.b)})
		m.link(int(p.a), int(p.b), 1)
		whole.OldStart, whole.NewStart = int(p.a)+1, int(p.b)+1
	}
	m.finish(whole)
	if paired > m.paired {
		return staged
	}
	return m.partners
}

// myers is the greedy search of "An O(ND) Difference Algorithm and Its
// Variations" (Myers, 1986), with a bound on its cost.
type myers struct {
	a, b     []int32
	partners []int32
	paired   int
	// trace has a row of d+1 entries for each cost d. Entry i is how far into
	// a the best path gets that drops i of a and d-i of b, or -1 if none can.
	trace []int32
}

func (m *myers) reset() {
	m.partners, m.paired = slices.Repeat([]int32{unpaired}, len(m.a)), 0
}

func (m *myers) link(i, j, n int) {
	for k := range n {
		m.partners[i+k] = int32(j + k)
	}
	m.paired += n
}

// open reports whether both sides of s have something left to pair.
func open(s Span) bool { return s.OldStart < s.OldEnd && s.NewStart < s.NewEnd }

// finish pairs s in stages. Each gets at least stageCost further, so the work
// per token is bounded.
func (m *myers) finish(s Span) {
	for open(s) {
		s = m.advance(s, stageCost)
	}
}

// advance pairs s along the path that gets furthest within the given cost, and
// returns the part that it did not reach.
func (m *myers) advance(s Span, limit int) Span {
	head, tail := commonEnds(m.a[s.OldStart:s.OldEnd], m.b[s.NewStart:s.NewEnd])
	m.link(s.OldStart, s.NewStart, head)
	s = Span{s.OldStart + head, s.OldEnd - tail, s.NewStart + head, s.NewEnd - tail}
	m.link(s.OldEnd, s.NewEnd, tail)
	if !open(s) {
		return s
	}
	a, b := m.a[s.OldStart:s.OldEnd], m.b[s.NewStart:s.NewEnd]
	d, i := m.search(a, b, limit)
	x := int(m.row(d)[i])
	rest := Span{s.OldStart + x, s.OldEnd, s.NewStart + x + d - 2*i, s.NewEnd}
	for ; d > 0; d-- {
		start, from := enter(m.row(d-1), i, len(a), len(b))
		m.link(s.OldStart+start, s.NewStart+start+d-2*i, int(m.row(d)[i])-start)
		i = from
	}
	return rest
}

func (m *myers) row(d int) []int32 { return m.trace[d*(d+1)/2:][:d+1] }

// search fills the trace for a and b, whose first tokens differ, and returns
// the entry that reaches their ends or else gets furthest.
func (m *myers) search(a, b []int32, limit int) (cost, entry int) {
	m.trace = append(m.trace[:0], 0)
	for d := 1; d <= limit; d++ {
		size := len(m.trace) + d + 1
		if size > cap(m.trace) {
			m.trace = slices.Grow(m.trace, max(size, 256))
		}
		m.trace = m.trace[:size]
		above, row := m.row(d-1), m.row(d)
		for i := range row {
			x, _ := enter(above, i, len(a), len(b))
			y := x + d - 2*i
			for uint(x) < uint(len(a)) && uint(y) < uint(len(b)) && a[x] == b[y] {
				x, y = x+1, y+1
			}
			row[i] = int32(x)
			if x == len(a) && y == len(b) {
				return d, i
			}
		}
	}
	furthest := -1
	for i, x := range m.row(limit) {
		if reach := 2*int(x) + limit - 2*i; x >= 0 && reach > furthest {
			furthest, entry = reach, i
		}
	}
	return limit, entry
}

// enter takes one step from the row above to entry i, within sides of n and m
// tokens. It returns how far into a that gets, or -1, and the entry it came from.
func enter(above []int32, i, n, m int) (x, from int) {
	x = -1
	if i < len(above) && int(above[i])+len(above)-2*i <= m {
		x = int(above[i])
	}
	if i > 0 {
		if left := int(above[i-1]); uint(left) < uint(n) && left >= x {
			return left + 1, i - 1
		}
	}
	return x, i
}
