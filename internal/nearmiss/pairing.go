package nearmiss

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/outline"
)

// A pair is an old line that is not blank, and the file's line that it stands
// for. An old line that is like none has no pair.
type pair struct {
	sent     int // its index among those lines
	has      line
	likeness float64
}

const (
	alike       = 0.5     // the likeness from which two lines may be paired
	omittedCost = 0.15    // what leaving out a line of the file costs a pairing
	maxCells    = 1 << 14 // in the table for one stretch of lines
	minLandmark = 8       // bytes of a line that may tie the two texts together
)

// pairs sets the guess's old lines against its window, keeping their order. Lines
// that each text has just once tie them together; the stretches between those
// are paired by likeness. It also returns how many such landmarks there are.
func (g *guess) pairs() (pairs []pair, landmarks int) {
	marks := withoutStrays(g.landmarks(), len(g.sent))
	if len(marks) == 0 {
		whole := stretch{sentEnd: len(g.sent), start: g.shift - slack, end: g.shift + len(g.sent) + slack, openStart: true, openEnd: true}
		return g.pairStretch(nil, whole), 0
	}
	s := stretch{start: marks[0].has - marks[0].sent - 2*slack, openStart: true}
	for _, m := range marks {
		s.sentEnd, s.end = m.sent, m.has
		pairs = append(g.pairStretch(pairs, s), pair{m.sent, g.facing(m.sent, m.has), 1})
		s = stretch{sentStart: m.sent + 1, start: m.has + 1}
	}
	s.sentEnd, s.openEnd = len(g.sent), true
	s.end = s.start + s.sentEnd - s.sentStart + 2*slack
	return g.pairStretch(pairs, s), len(marks)
}

// A landmark is a line that the old text and the window each have once.
type landmark struct{ sent, has int }

// landmarks returns the longest series of them that is in the same order in both.
func (g *guess) landmarks() (marks []landmark) {
	type tally struct{ inSent, inWindow, sent, has int }
	tallies := make(map[string]tally, len(g.sent))
	for i, sent := range g.sent {
		key := strings.TrimSpace(sent)
		tallies[key] = tally{inSent: tallies[key].inSent + 1, sent: i}
	}
	for k, l := range g.window {
		key := strings.TrimSpace(l.text)
		if t, ok := tallies[key]; ok {
			tallies[key] = tally{t.inSent, t.inWindow + 1, t.sent, k}
		}
	}
	keep := func(keys []string, line string) []string {
		key := strings.TrimSpace(line)
		onceInEach := tallies[key].inSent == 1 && tallies[key].inWindow == 1
		if onceInEach && len(key) >= minLandmark && !outline.IsFiller(key) {
			return append(keys, key)
		}
		return keys
	}
	var a, b []string
	for _, sent := range g.sent {
		a = keep(a, sent)
	}
	for _, l := range g.window {
		b = keep(b, l.text)
	}
	done := 0
	for _, s := range append(align.Tokens(a, b), align.Span{OldStart: len(a)}) {
		for _, key := range a[done:s.OldStart] {
			marks = append(marks, landmark{tallies[key].sent, tallies[key].has})
		}
		done = s.OldEnd
	}
	return marks
}

// withoutStrays drops a first or last landmark that is further from the others than
// twice the old text's length. It is more likely out of place than all between is left out.
func withoutStrays(marks []landmark, lines int) []landmark {
	farApart := func(a, b landmark) bool { return (b.has-a.has)-(b.sent-a.sent) > 2*lines }
	if len(marks) > 2 && farApart(marks[0], marks[1]) {
		marks = marks[1:]
	}
	if n := len(marks); n > 2 && farApart(marks[n-2], marks[n-1]) {
		marks = marks[:n-1]
	}
	return marks
}

// A stretch is some old lines and some of the window's. At an open end, lines of
// the window are left out for nothing.
type stretch struct {
	sentStart, sentEnd, start, end int
	openStart, openEnd             bool
}

// pairStretch appends the pairs of a stretch whose likenesses add up to the most.
func (g *guess) pairStretch(pairs []pair, s stretch) []pair {
	s.start, s.end = max(s.start, 0), min(s.end, len(g.window))
	n, m := s.sentEnd-s.sentStart, s.end-s.start
	if n <= 0 || m <= 0 {
		return pairs
	}
	if n*m > maxCells {
		return g.pairInTurn(pairs, s)
	}
	likeness := g.likenesses(s)
	// best[i][k] is the most that the old lines from i on and the window's from k on can score.
	best := make([][]float64, n+1)
	for i := n; i >= 0; i-- {
		best[i] = make([]float64, m+1)
		for k := m - 1; k >= 0; k-- {
			best[i][k] = best[i][k+1] - omittedCost
			if i == n && s.openEnd {
				best[i][k] = 0
			} else if i < n {
				best[i][k] = max(best[i][k], best[i+1][k])
			}
			if i < n && likeness[i][k] >= alike {
				best[i][k] = max(best[i][k], best[i+1][k+1]+likeness[i][k])
			}
		}
	}
	for i, k := 0, g.bestStart(s, best[0]); i < n && k < m; {
		switch {
		case likeness[i][k] >= alike && best[i][k] == best[i+1][k+1]+likeness[i][k]:
			pairs = append(pairs, pair{s.sentStart + i, g.facing(s.sentStart+i, s.start+k), likeness[i][k]})
			i, k = i+1, k+1
		case best[i][k] == best[i+1][k]:
			i++
		default:
			k++
		}
	}
	return pairs
}

// bestStart returns the line of the stretch at which its pairing starts. Of equal
// scores it takes the nearest to where the guess starts.
func (g *guess) bestStart(s stretch, scores []float64) (start int) {
	if !s.openStart {
		return 0
	}
	distance := func(k int) int { return max(s.start+k-g.shift, g.shift-s.start-k) }
	for k, score := range scores {
		if score > scores[start] || score == scores[start] && distance(k) < distance(start) {
			start = k
		}
	}
	return start
}

// pairInTurn pairs a stretch that is too long for a table, line for line.
func (g *guess) pairInTurn(pairs []pair, s stretch) []pair {
	k := s.start
	if s.openStart {
		k = max(g.shift, k)
	}
	for i := s.sentStart; i < s.sentEnd && k < s.end; i, k = i+1, k+1 {
		has := g.facing(i, k)
		if likeness := newProfile(g.sent[i]).likeness(newProfile(has.text)); likeness >= alike {
			pairs = append(pairs, pair{i, has, likeness})
		}
	}
	return pairs
}

func (g *guess) likenesses(s stretch) [][]float64 {
	window := make([]*profile, s.end-s.start)
	for k := range window {
		window[k] = newProfile(g.window[s.start+k].text)
	}
	table := make([][]float64, s.sentEnd-s.sentStart)
	for row := range table {
		i := s.sentStart + row
		sent, has := newProfile(g.sent[i]), window
		// The first and the last old line may be only a part of the file's.
		if i == 0 || i == len(g.sent)-1 {
			has = slices.Clone(window)
			for k := range has {
				has[k] = newProfile(g.facing(i, s.start+k).text)
			}
		}
		table[row] = make([]float64, len(has))
		for k := range has {
			table[row][k] = sent.likeness(has[k])
		}
	}
	return table
}

// A profile is a trimmed line with the set of its pairs of adjacent bytes, which
// makes comparing two lines cheap.
type profile struct {
	text  string
	grams [16]uint64
	count int
}

func newProfile(line string) *profile {
	const maxProfiled = 400 // bytes; more would fill the set
	const anyCase = 0x2020  // the bits in which ASCII's capitals differ
	p := &profile{text: strings.TrimSpace(line)}
	for i := 1; i < min(len(p.text), maxProfiled); i++ {
		bit := (uint32(p.text[i-1])<<8 | uint32(p.text[i]) | anyCase) * 0x9E3779B1 >> 22
		p.grams[bit/64] |= 1 << (bit % 64)
	}
	for _, word := range p.grams {
		p.count += bits.OnesCount64(word)
	}
	return p
}

// likeness is 1 for equal lines, and 0 for those with nothing in common.
func (p *profile) likeness(other *profile) float64 {
	if p.text == other.text {
		return 1
	}
	shared := 0
	for i := range p.grams {
		shared += bits.OnesCount64(p.grams[i] & other.grams[i])
	}
	const belowEqual = 0.95
	return belowEqual * max(float64(2*shared)/float64(max(p.count+other.count, 1)), sharedEnds(p.text, other.text))
}
