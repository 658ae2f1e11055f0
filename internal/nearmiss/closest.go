package nearmiss

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/pmezard/go-difflib/difflib"

	"github.com/patchkit/patchkit/internal/align"
)

// A line is a line of the file that is not blank, or as much of it as is in reach.
type line struct {
	text string
	at   int
}

// A guess is a run of the file's lines set against the old text's, one for one.
type guess struct {
	edit   *reading
	sent   []string // the old lines that are not blank
	window []line
	shift  int // sent[i] stands against window[shift+i]
	equal  int // how many of them are the same, trimmed
	score  float64
}

const (
	reach      = 1024 // bytes before a guess that its window has
	slack      = 4    // lines by which a vote may be off
	resembles  = 0.6  // the ratio from which a line counts as misremembered
	maxRated   = 256  // lines by which guesses are ranked
	maxRatios  = 8    // lines of one guess that go-difflib compares
	maxRatioed = 160  // and bytes of each
)

// closest reports on the region that is most like the old text.
func (t *Text) closest(e Edit, readings []*reading) Report {
	var guesses []guess
	skipped := t.reduced(e.From)
	for _, r := range slices.Compact([]*reading{readings[0], readings[len(readings)-1]}) {
		sent := slices.DeleteFunc(align.SplitLines(r.old), blank)
		sent = sent[:min(len(sent), maxRated)]
		var starts []int
		if e.Placed && e.At >= e.From {
			starts = append(starts, e.At)
		}
		if e.Anchored {
			starts = append(starts, e.From)
		}
		for _, at := range vote(t.skeleton[skipped:], t.folder.skeleton(r.old[:min(len(r.old), 8*maxVoter)])) {
			start, _ := t.offset(skipped + at)
			starts = append(starts, start)
		}
		for _, start := range starts {
			g := t.guessAt(r, sent, start, e.From)
			if g.score > 0 && !slices.ContainsFunc(guesses, func(other guess) bool { return other.edit == r && other.start() == g.start() }) {
				guesses = append(guesses, g)
			}
		}
	}
	if len(guesses) == 0 {
		return Report{}
	}
	// Of equals, the best is the nearest to where the edit says that it is.
	distance := func(g guess) int {
		if e.Placed {
			return max(g.start()-e.At, e.At-g.start())
		}
		return g.start()
	}
	byScore := func(a, b guess) int { return cmp.Or(cmp.Compare(b.score, a.score), distance(a)-distance(b)) }
	slices.SortStableFunc(guesses, byScore)
	top := guesses[:min(len(guesses), 4)]
	for i := range top {
		top[i].rate(ratio)
	}
	slices.SortStableFunc(top, byScore)
	best := guesses[0]
	if best.equal == 0 && best.score < 0.3 {
		return Report{}
	}
	if sent := slices.DeleteFunc(align.SplitLines(best.edit.old), blank); len(sent) > len(best.sent) {
		whole := t.guessAt(best.edit, sent, best.start(), e.From)
		return whole.report()
	}
	report := best.report()
	if l := t.misremembered(best); l != nil {
		if fix := l.fix(); fix != nil && t.unrivalled(best, e.From) {
			report.Start, report.End, report.Causes, report.Fix = l.start, l.end, l.causes, fix
		}
	}
	return report
}

func (g *guess) start() int { return g.window[max(g.shift, 0)].at }

// guessAt finds the best guess that starts within a few lines of pos, and not
// before floor.
func (t *Text) guessAt(r *reading, sent []string, pos, floor int) guess {
	g, here := t.windowAt(r, sent, max(pos-reach, floor), pos)
	best := g
	for g.shift = max(here-slack, 1-len(sent)); g.shift <= here+slack && g.shift < len(g.window); g.shift++ {
		if g.rate(sharedEnds); g.score > best.score || g.score == best.score && g.shift == here {
			best = g
		}
	}
	return best
}

// windowAt returns a guess with the lines from an offset to well past pos, and
// which of them pos is in.
func (t *Text) windowAt(r *reading, sent []string, from, pos int) (g guess, here int) {
	g = guess{edit: r, sent: sent}
	for text := range strings.Lines(t.text[from:min(pos+2*len(r.old)+2*reach, len(t.text))]) {
		if !blank(text) {
			if from <= pos {
				here = len(g.window)
			}
			g.window = append(g.window, line{strings.TrimSuffix(text, "\n"), from})
		}
		if from += len(text); from > pos && len(g.window) > here+len(sent)+2*slack {
			break
		}
	}
	return g, here
}

// facing returns what stands against sent[i]: a line of the window, or the part
// of it where an old text that starts or ends inside a line would be.
func (g *guess) facing(i, k int) line {
	l, sent := g.window[k], g.sent[i]
	openStart := i == 0 && !g.edit.startsLine && strings.HasPrefix(g.edit.old, sent)
	openEnd := i == len(g.sent)-1 && strings.HasSuffix(g.edit.old, sent)
	if len(l.text) <= len(sent) || !openStart && !openEnd {
		return l
	}
	start, end := 0, len(l.text)
	// The longest start and end of sent that the line has.
	head := sort.Search(min(len(sent), 256), func(n int) bool { return !strings.Contains(l.text, sent[:n+1]) })
	tail := sort.Search(min(len(sent), 256), func(n int) bool { return !strings.Contains(l.text, sent[len(sent)-n-1:]) })
	switch {
	case openStart && !openEnd && strings.HasSuffix(l.text, sent):
		start = end - len(sent)
	case openStart && head >= min(len(sent), 4) && (head >= tail || !openEnd):
		start = strings.Index(l.text, sent[:head])
	case openStart && openEnd && tail >= 4:
		start = max(strings.Index(l.text, sent[len(sent)-tail:])+tail-len(sent), 0)
	}
	for limit := start - 40; start > max(limit, 0) && splitsWord(l.text, start) && !strings.HasPrefix(l.text[start:], sent[:min(len(sent), 4)]); {
		_, size := utf8.DecodeLastRuneInString(l.text[:start])
		start -= size
	}
	if rest := l.text[start:]; openEnd && strings.HasPrefix(rest, sent) {
		end = start + len(sent)
	} else if openEnd && len(rest) > len(sent)+40 {
		end = start + len(sent) + 20
	}
	return line{l.text[start:end], l.at + start}
}

// rate scores the guess from 0 to 1, by its lines' likeness. One that is equal
// counts for more than two that are nearly so.
func (g *guess) rate(likeness func(a, b string) float64) {
	g.equal, g.score = 0, 0
	compared := 0
	for i, sent := range g.sent {
		k := g.shift + i
		if k < 0 || k >= len(g.window) {
			continue
		}
		a, b := strings.TrimSpace(sent), strings.TrimSpace(g.facing(i, k).text)
		switch {
		case a == b && indentOf(sent) == indentOf(g.window[k].text):
			g.equal, g.score = g.equal+1, g.score+1
		case a == b:
			g.equal, g.score = g.equal+1, g.score+0.98
		case compared < maxRatios:
			g.score, compared = g.score+0.8*likeness(a, b), compared+1
		default:
			g.score += 0.8 * sharedEnds(a, b)
		}
	}
	g.score /= float64(len(g.sent))
}

// ratio is go-difflib's likeness of two lines. It is quadratic, so it is given
// only a bounded part of what lies between their common ends.
func ratio(a, b string) float64 {
	head, tail := align.Common(a, b)
	x, y := a[head:len(a)-tail], b[head:len(b)-tail]
	x, y = x[:min(len(x), maxRatioed)], y[:min(len(y), maxRatioed)]
	middle := difflib.NewMatcherWithJunk(strings.Split(x, ""), strings.Split(y, ""), false, nil).Ratio()
	return (float64(2*(head+tail)) + middle*float64(len(x)+len(y))) / float64(len(a)+len(b))
}

// partners returns for each old line its line of the window, or -1. That is one
// for one, unless a line more or less makes more of them equal.
func (g *guess) partners() []int {
	from := max(g.shift-slack, 0)
	a, b := make([]string, len(g.sent)), []string(nil)
	straight := make([]int, len(g.sent))
	for i, sent := range g.sent {
		if a[i], straight[i] = strings.TrimSpace(sent), g.shift+i; straight[i] >= len(g.window) {
			straight[i] = -1
		}
	}
	for _, l := range g.window[from:min(g.shift+len(a)+slack, len(g.window))] {
		b = append(b, strings.TrimSpace(l.text))
	}
	aligned, equal := slices.Repeat([]int{-1}, len(a)), 0
	i, k := 0, 0
	for _, s := range append(align.Tokens(a, b), align.Span{OldStart: len(a), OldEnd: len(a)}) {
		for ; i < s.OldStart; i, k, equal = i+1, k+1, equal+1 {
			aligned[i] = from + k
		}
		// Lines that differ face those next to the equal ones.
		n := min(s.OldEnd-s.OldStart, s.NewEnd-s.NewStart)
		for x := range n {
			if s.OldStart == 0 {
				aligned[s.OldEnd-n+x] = from + s.NewEnd - n + x
			} else {
				aligned[s.OldStart+x] = from + s.NewStart + x
			}
		}
		i, k = s.OldEnd, s.NewEnd
	}
	if equal > g.equal && g.equal < len(a)-1 || equal > g.equal && !g.resembles() {
		return aligned
	}
	return straight
}

// resembles reports whether every line that differs is still like the file's.
func (g *guess) resembles() bool {
	for i, sent := range g.sent {
		k := g.shift + i
		if k < 0 || k >= len(g.window) {
			return false
		}
		if a, b := strings.TrimSpace(sent), strings.TrimSpace(g.facing(i, k).text); a != b && ratio(a, b) < resembles {
			return false
		}
	}
	return true
}

func (g *guess) report() Report {
	r := Report{score: g.score}
	differs := func(d Difference) {
		if r.Difference == nil {
			r.Difference = &d
		}
	}
	last := -1
	partners := g.partners()
	for i, k := range partners {
		if k < 0 {
			next := max(last, slices.Max(partners[:i+1]), 0)
			if j := slices.IndexFunc(partners[i:], func(k int) bool { return k >= 0 }); j >= 0 {
				next = partners[i+j]
			}
			differs(Difference{At: g.window[next].at, Sent: g.sent[i], Extra: true})
			continue
		}
		l := g.facing(i, k)
		if last < 0 {
			r.Start = l.at
		} else if skipped := g.window[last+1]; k > last+1 {
			differs(Difference{At: skipped.at, Has: skipped.text, Omitted: true})
		}
		if l.text != g.sent[i] {
			differs(Difference{At: l.at + align.Prefix(l.text[:len(l.text)-1], g.sent[i]), Sent: g.sent[i], Has: l.text})
		}
		last, r.End = k, l.at+len(l.text)
	}
	return r
}
