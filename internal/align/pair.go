package align

import "slices"

// A search of cost d takes time and memory of about d²/2.
const (
	exactCost = 1024 // the bound of the one search for the shortest alignment
	stageCost = 128  // the bound of each stage once that has failed
)

const unpaired = -1

// pair returns, for each of a, the index of its partner in b, or unpaired.
// Partners rise. The ids are below kinds.
func pair(a, b []int32, kinds int) []int32 {
	p := pairing{a: a, b: b}
	p.reset()
	whole := Span{0, len(a), 0, len(b)}
	rest := p.advance(whole, exactCost)
	if !open(rest) {
		return p.partners
	}
	p.finish(rest)

	// Stages lose their way at a large insertion or move, and anchors are
	// misled by a small block that moved far. So try both.
	anchors := findAnchors(a, b, kinds)
	if len(anchors) == 0 {
		return p.partners
	}
	staged, paired := p.partners, p.paired
	p.reset()
	for _, at := range anchors {
		p.finish(Span{whole.OldStart, int(at.a), whole.NewStart, int(at.b)})
		p.link(int(at.a), int(at.b), 1)
		whole.OldStart, whole.NewStart = int(at.a)+1, int(at.b)+1
	}
	p.finish(whole)
	if paired > p.paired {
		return staged
	}
	return p.partners
}

// A pairing is built from the left, by one search after another.
type pairing struct {
	a, b     []int32
	partners []int32
	paired   int
	search   myers
}

func (p *pairing) reset() {
	p.partners, p.paired = slices.Repeat([]int32{unpaired}, len(p.a)), 0
}

func (p *pairing) link(i, j, n int) {
	for k := range n {
		p.partners[i+k] = int32(j + k)
	}
	p.paired += n
}

// open reports whether both sides of s have something left to pair.
func open(s Span) bool { return s.OldStart < s.OldEnd && s.NewStart < s.NewEnd }

// finish pairs s in stages. Each gets at least stageCost further, so the work
// per token is bounded.
func (p *pairing) finish(s Span) {
	for open(s) {
		s = p.advance(s, stageCost)
	}
}

// advance pairs s along the path that gets furthest within the given cost, and
// returns the part that it did not reach.
func (p *pairing) advance(s Span, limit int) Span {
	head, tail := CommonEnds(p.a[s.OldStart:s.OldEnd], p.b[s.NewStart:s.NewEnd])
	p.link(s.OldStart, s.NewStart, head)
	s = Span{s.OldStart + head, s.OldEnd - tail, s.NewStart + head, s.NewEnd - tail}
	p.link(s.OldEnd, s.NewEnd, tail)
	if !open(s) {
		return s
	}
	a, b := p.a[s.OldStart:s.OldEnd], p.b[s.NewStart:s.NewEnd]
	x, y := p.search.run(a, b, limit, func(x, y, n int) { p.link(s.OldStart+x, s.NewStart+y, n) })
	return Span{s.OldStart + x, s.OldEnd, s.NewStart + y, s.NewEnd}
}
