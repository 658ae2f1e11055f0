package edits

import (
	"cmp"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/rope"
	"github.com/patchkit/patchkit/internal/search"
)

// An index lets a long list of edits cost one pass over the file, not one each.
// It knows where the keys of their patterns occur, as ranges of the base, which
// later edits do not move; text that an edit adds is scanned as it comes.
type index struct {
	// origins is the document's rope, or one of the index's own, on a later base.
	origins  *rope.Rope
	patience int // the work, in searches of the file, after which it is built again
	keys     keys
	places   [][]extent // by key
	common   int        // a key with this many places narrows nothing
	buffer   []byte
}

// keys are pieces of text that a pattern cannot occur without.
type keys interface {
	Len() int
	Of(pattern string, use func(id int))
	Scan(text []byte, hit func(id, at int))
}

// A lazyIndex is built once searching has cost as much.
type lazyIndex struct {
	*index
	scanned int // the work of the searches since it was last considered
}

const (
	// indexAfter is about what an index of patterns costs, in plain searches of
	// the file. One of lines costs more, and as much memory as the file.
	indexAfter     = 32
	lineIndexAfter = 256
	// keyReach is the most bytes that a key can span, with CRLF endings.
	keyReach = 2 * search.MaxKey
)

// narrow returns the ranges of within, in order, that can hold p. It gives up if
// searching all of within is as good.
func (d *document) narrow(p pattern, reach int, within extent) ([]extent, bool) {
	if within.end-within.start < 4096+4*reach {
		return nil, false
	}
	if d.upcoming != nil && d.byPattern.due(d, indexAfter) {
		if patterns := d.upcoming(); len(patterns) > indexAfter {
			d.byPattern.build(d, search.NewKeys(patterns), indexAfter)
		}
	}
	if places, ok := d.byPattern.find(p.text, reach, within); ok || !d.streamed || !strings.Contains(p.text, "\n") {
		return union(places), ok
	}
	// A stream's later patterns are not known, but most hold a whole line.
	if d.byLine.due(d, lineIndexAfter) {
		d.byLine.build(d, search.NewLines(d.Len()), lineIndexAfter)
	}
	if p.wholeLines {
		p.text = "\n" + p.text
	}
	places, ok := d.byLine.find(p.text, reach, within)
	if ok && within.start <= len(bom) { // a mark is part of the first line's key
		places = append(places, extent{within.start, len(bom) + reach})
	}
	return union(places), ok
}

// find returns the ranges around the rarest key of text, if that is rare enough.
func (x *index) find(text string, reach int, within extent) ([]extent, bool) {
	if x == nil {
		return nil, false
	}
	var rarest []extent
	fewest := min(x.common, (within.end-within.start)/1024)
	known := false
	x.keys.Of(text, func(id int) {
		if n := len(x.places[id]); n < fewest {
			rarest, fewest, known = x.places[id], n, true
		}
	})
	places := make([]extent, 0, len(rarest)+1)
	for _, origin := range rarest {
		from, to := x.origins.Extent(origin.start, origin.end)
		if from, to = max(from-reach, within.start), min(to+reach+1, within.end); from < to {
			places = append(places, extent{from, to})
		}
	}
	return places, known
}

func union(ranges []extent) []extent {
	slices.SortFunc(ranges, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	joined := ranges[:0]
	for _, r := range ranges {
		if n := len(joined) - 1; n >= 0 && r.start <= joined[n].end {
			joined[n].end = max(joined[n].end, r.end)
		} else {
			joined = append(joined, r)
		}
	}
	return joined
}

// due reports whether it is time to build, and if so starts counting again.
func (l *lazyIndex) due(d *document, patience int) bool {
	if l.index != nil {
		patience = l.patience
	}
	if l.scanned <= patience*d.Len() {
		return false
	}
	l.scanned = 0
	return true
}

// build makes the index. If there is one and searching still cost as much, the
// edits are at work in text that they added, which all stands for one place in
// the base; the present text then becomes the index's base.
func (l *lazyIndex) build(d *document, keys keys, patience int) {
	origins := d.Rope
	if l.index != nil {
		patience = l.patience
	}
	if l.index != nil || d.Len() > 2*len(d.Base()) {
		origins = rope.New(d.Slice(0, d.Len()))
	}
	l.index = newIndex(d, origins, keys)
	l.patience = patience + patience/4
}

func newIndex(d *document, origins *rope.Rope, keys keys) *index {
	x := &index{origins: origins, keys: keys, places: make([][]extent, keys.Len()), common: max(16, d.Len()/8192)}
	const window = 1 << 16
	for from := 0; from < d.Len(); from += window {
		start := max(from-keyReach, 0)
		x.buffer = d.Append(x.buffer[:0], start, min(from+window+1, d.Len()))
		keys.Scan(x.buffer, func(id, at int) {
			if pos := start + at; from <= pos && pos < from+window && len(x.places[id]) < x.common {
				lo, hi := origins.Origin(pos)
				x.add(id, extent{lo, hi})
			}
		})
	}
	return x
}

func (x *index) add(id int, origin extent) {
	places := x.places[id]
	if n := len(places); n < x.common && (n == 0 || places[n-1] != origin) {
		x.places[id] = append(places, origin)
	}
}

// update notes the keys that a splice brought about. Its text stands for the
// base from lo to hi.
func (x *index) update(d *document, s rope.Splice, lo, hi int) {
	if x == nil {
		return
	}
	if x.origins != d.Rope {
		lo, hi = x.origins.Apply(s)
	}
	start := max(s.From-keyReach, 0)
	x.buffer = d.Append(x.buffer[:0], start, min(s.From+len(s.Text)+keyReach, d.Len()))
	x.keys.Scan(x.buffer, func(id, at int) {
		if start+at >= s.From-1 {
			x.add(id, extent{lo, hi})
		}
	})
}
