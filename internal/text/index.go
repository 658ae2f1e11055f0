package text

import (
	"cmp"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/rope"
	"github.com/patchkit/patchkit/internal/search"
)

// A Lookahead tells a document what it will be searched for, so that a long
// list of edits costs one pass over the file, not one each.
type Lookahead interface {
	// Upcoming returns the patterns of the present edit and of later ones.
	Upcoming() []string
}

// Expect gives the document a lookahead. In a stream that knows only the present
// edit, so Expect is called for each, and what was known before is dropped.
func (d *Document) Expect(l Lookahead, streamed bool) {
	d.indexes.lookahead, d.indexes.streamed = l, streamed
	if streamed {
		d.indexes.byPattern = lazyIndex{}
	}
}

// indexes are a document's ways to search less than all of its text.
type indexes struct {
	lookahead Lookahead
	streamed  bool
	byPattern lazyIndex // of the upcoming patterns
	byLine    lazyIndex // of every line, for a stream
	grams     *gramSet  // for a stream's patterns that hold no whole line
	gramWork  int       // of all searches, toward building that
}

const (
	// patternIndexCost is about what an index of patterns costs, in plain searches
	// of the file. One of lines costs more, and as much memory as the file.
	patternIndexCost = 32
	lineIndexCost    = 256
	gramSetCost      = 128
	// keyReach is the most bytes that a key can span, with CRLF endings.
	keyReach = 2 * search.MaxKey
)

// charge counts the work of a search toward building the indexes.
func (x *indexes) charge(work int) {
	x.byPattern.work += work
	x.byLine.work += work
	x.gramWork += work
}

func (x *indexes) update(d *Document, s rope.Splice, origin Range) {
	x.byPattern.update(d, s, origin)
	x.byLine.update(d, s, origin)
	if x.grams != nil {
		x.grams.add(d, Range{s.From, s.From + len(s.Text)})
	}
}

// narrow returns the ranges of within, in order, that can hold p. It gives up if
// searching all of within is as good.
func (x *indexes) narrow(d *Document, p Pattern, reach int, within Range) ([]Range, bool) {
	if within.End-within.Start < 4096+4*reach {
		return nil, false
	}
	if x.lookahead != nil && x.byPattern.due(d, patternIndexCost) {
		x.byPattern.work = 0
		if patterns := x.lookahead.Upcoming(); len(patterns) > patternIndexCost {
			x.byPattern.build(d, search.NewKeys(patterns), patternIndexCost)
		}
	}
	places, ok := x.byPattern.find(p.Text, reach, within)
	if ok || !x.streamed {
		return union(places), ok
	}
	// A stream's later patterns are not known, but most hold a whole line.
	if !strings.Contains(p.Text, "\n") {
		return nil, x.rulesOut(d, p)
	}
	if x.byLine.due(d, lineIndexCost) {
		x.byLine.work = 0
		x.byLine.build(d, search.NewLines(d.Len()), lineIndexCost)
	}
	if p.WholeLines {
		p.Text = "\n" + p.Text
	}
	places, ok = x.byLine.find(p.Text, reach, within)
	if ok && within.Start <= len(BOM) { // a mark is part of the first line's key
		places = append(places, Range{within.Start, len(BOM) + reach})
	}
	if !ok && !p.WholeLines {
		return nil, x.rulesOut(d, p)
	}
	return union(places), ok
}

// rulesOut reports whether p is sure to be absent, once searching has cost enough.
func (x *indexes) rulesOut(d *Document, p Pattern) bool {
	if x.grams == nil && x.gramWork > gramSetCost*d.Len() {
		x.grams = newGramSet(d)
	}
	return x.grams != nil && x.grams.rulesOut(p.Text)
}

func union(ranges []Range) []Range {
	slices.SortFunc(ranges, func(a, b Range) int { return cmp.Compare(a.Start, b.Start) })
	joined := ranges[:0]
	for _, r := range ranges {
		if n := len(joined) - 1; n >= 0 && r.Start <= joined[n].End {
			joined[n].End = max(joined[n].End, r.End)
		} else {
			joined = append(joined, r)
		}
	}
	return joined
}

// A lazyIndex is built once searching has cost as much as building it would.
type lazyIndex struct {
	*index
	work int // of the searches since building was last considered
}

// due reports whether searching has cost more than so many passes over the file.
func (l *lazyIndex) due(d *Document, passes int) bool {
	if l.index != nil {
		passes = l.rebuildAfter
	}
	return l.work > passes*d.Len()
}

// build makes the index. If there is one and searching still cost as much, the
// edits are at work in text that they added, which all stands for one place in
// the base; the present text then becomes the index's base.
func (l *lazyIndex) build(d *Document, keys keys, passes int) {
	origins := d.Rope
	if l.index != nil {
		passes = l.rebuildAfter
	}
	if l.index != nil || d.Len() > 2*len(d.Base()) {
		origins = rope.New(d.Slice(0, d.Len()))
	}
	l.index = newIndex(d, origins, keys)
	l.rebuildAfter = passes + passes/4
}

// An index knows where keys occur, as ranges of the base, which later edits do
// not move. Text that an edit adds is scanned as it comes.
type index struct {
	// origins is the document's rope, or one of the index's own, on a later base.
	origins      *rope.Rope
	rebuildAfter int // the work, in passes over the file
	keys         keys
	places       [][]Range // by key
	common       int       // a key with this many places narrows nothing
	buffer       []byte
}

// keys are pieces of text that a pattern cannot occur without.
type keys interface {
	Len() int
	Of(pattern string, use func(id int))
	Scan(text []byte, hit func(id, at int))
}

func newIndex(d *Document, origins *rope.Rope, keys keys) *index {
	x := &index{origins: origins, keys: keys, places: make([][]Range, keys.Len()), common: max(16, d.Len()/8192)}
	const window = 1 << 16
	for from := 0; from < d.Len(); from += window {
		start := max(from-keyReach, 0)
		x.buffer = d.Append(x.buffer[:0], start, min(from+window+1, d.Len()))
		keys.Scan(x.buffer, func(id, at int) {
			pos := start + at
			inWindow := from <= pos && pos < from+window
			if inWindow && len(x.places[id]) < x.common {
				lo, hi := origins.Origin(pos)
				x.add(id, Range{lo, hi})
			}
		})
	}
	return x
}

func (x *index) add(id int, origin Range) {
	places := x.places[id]
	known := len(places) > 0 && places[len(places)-1] == origin
	if !known && len(places) < x.common {
		x.places[id] = append(places, origin)
	}
}

// find returns the ranges around the rarest key of pattern, if that is rare enough.
func (x *index) find(pattern string, reach int, within Range) ([]Range, bool) {
	if x == nil {
		return nil, false
	}
	var rarest []Range
	fewest := min(x.common, (within.End-within.Start)/1024)
	known := false
	x.keys.Of(pattern, func(id int) {
		if n := len(x.places[id]); n < fewest {
			rarest, fewest, known = x.places[id], n, true
		}
	})
	places := make([]Range, 0, len(rarest)+1)
	for _, origin := range rarest {
		from, to := x.origins.Extent(origin.Start, origin.End)
		from, to = max(from-reach, within.Start), min(to+reach+1, within.End)
		if from < to {
			places = append(places, Range{from, to})
		}
	}
	return places, known
}

// update notes the keys that a splice brought about. Its text stands for origin,
// a range of the document's base.
func (x *index) update(d *Document, s rope.Splice, origin Range) {
	if x == nil {
		return
	}
	if x.origins != d.Rope {
		origin.Start, origin.End = x.origins.Apply(s)
	}
	start := max(s.From-keyReach, 0)
	x.buffer = d.Append(x.buffer[:0], start, min(s.From+len(s.Text)+keyReach, d.Len()))
	x.keys.Scan(x.buffer, func(id, at int) {
		if start+at >= s.From-1 {
			x.add(id, origin)
		}
	})
}
