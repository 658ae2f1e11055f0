package nearmiss

import (
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/pmezard/go-difflib/difflib"

	"github.com/patchkit/patchkit/internal/align"
)

// A line is a line that is not blank, or as much of it as is in reach.
type line struct {
	text string
	at   int
}

func (l line) end() int { return l.at + len(l.text) }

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
	maxRatios  = 8    // lines of one guess that go-difflib compares
	maxRatioed = 160  // and bytes of each
)

func (g *guess) start() int { return g.window[max(g.shift, 0)].at }

// guessAt finds the best guess that starts within a few lines of pos, where e allows.
func (t *Text) guessAt(r *reading, sent []string, pos int, e Edit) guess {
	g, here := t.windowAt(r, sent, max(pos-reach, e.From), pos, 2*slack)
	best := g
	for g.shift = max(here-slack, 1-len(sent)); g.shift <= here+slack && g.shift < len(g.window); g.shift++ {
		if e.skips(g.start(), g.start()+len(r.old)) {
			continue
		}
		g.rate(sharedEnds)
		if g.score > best.score || g.score == best.score && g.shift == here {
			best = g
		}
	}
	return best
}

// windowAt returns a guess whose window has the lines from an offset on, until
// there are enough after pos for the old lines and some spare ones. It also
// returns which of them pos is in.
func (t *Text) windowAt(r *reading, sent []string, from, pos, spare int) (g guess, here int) {
	const bytesPerSpare = 256
	g = guess{edit: r, sent: sent}
	for text := range strings.Lines(t.text[from:min(pos+2*len(r.old)+spare*bytesPerSpare, len(t.text))]) {
		if !align.IsBlank(text) {
			if from <= pos {
				here = len(g.window)
			}
			g.window = append(g.window, line{strings.TrimSuffix(text, "\n"), from})
		}
		from += len(text)
		if from > pos && len(g.window) > here+len(sent)+spare {
			break
		}
	}
	return g, here
}

// facing returns what stands against sent[i]: line k of the window, or the part
// of it where an old text that starts or ends inside a line would be.
func (g *guess) facing(i, k int) line {
	l, sent := g.window[k], g.sent[i]
	openStart := i == 0 && !g.edit.startsLine && strings.HasPrefix(g.edit.old, sent)
	openEnd := i == len(g.sent)-1 && strings.HasSuffix(g.edit.old, sent)
	if len(l.text) <= len(sent) {
		return l
	}
	start, end := 0, len(l.text)
	if openStart {
		start = startWithin(l.text, sent, openEnd)
	}
	if rest := l.text[start:]; openEnd && strings.HasPrefix(rest, sent) {
		end = start + len(sent)
	} else if openEnd && len(rest) > len(sent)+40 {
		end = start + len(sent) + 20
		for end > start+1 && !utf8.RuneStart(l.text[end]) {
			end--
		}
	}
	return line{l.text[start:end], l.at + start}
}

// startWithin returns where in a longer line the text sent would start. If
// openEnd is set, it need not reach the line's end.
func startWithin(text, sent string, openEnd bool) (start int) {
	const telling, most = 4, 256 // bytes in common
	// The longest start and end of sent that the line has.
	head := sort.Search(min(len(sent), most), func(n int) bool { return !strings.Contains(text, sent[:n+1]) })
	tail := sort.Search(min(len(sent), most), func(n int) bool { return !strings.Contains(text, sent[len(sent)-n-1:]) })
	opening := sent[:min(len(sent), telling)]
	switch {
	case !openEnd && strings.HasSuffix(text, sent):
		start = len(text) - len(sent)
	case head >= len(opening) && (head >= tail || !openEnd):
		start = strings.Index(text, sent[:head])
	case openEnd && tail >= telling:
		start = max(strings.Index(text, sent[len(sent)-tail:])+tail-len(sent), 0)
	}
	for start > 0 && !utf8.RuneStart(text[start]) {
		start--
	}
	// A start that was only estimated goes back to the start of its word.
	for limit := max(start-40, 0); start > limit && splitsWord(text, start) && !strings.HasPrefix(text[start:], opening); {
		_, size := utf8.DecodeLastRuneInString(text[:start])
		start -= size
	}
	return start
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

// sharedEnds returns the share of two texts that they start and end with alike.
func sharedEnds(a, b string) float64 {
	if a == "" || b == "" {
		return 0
	}
	head, tail := align.Common(a, b)
	return float64(2*(head+tail)) / float64(len(a)+len(b))
}
