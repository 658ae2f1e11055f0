package edits

import (
	"cmp"
	"slices"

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
	keys     *search.Keys
	places   [][]extent // by key
	common   int        // a key with this many places narrows nothing
	buffer   []byte
}

const (
	// indexAfter is about what an index costs, in plain searches of the file.
	indexAfter = 32
	// keyReach is the most bytes that a key can span, with CRLF endings.
	keyReach = 2 * search.MaxKey
)

// narrow returns the ranges of within, in order, that can hold text. It gives
// up if searching all of within is as good.
func (d *document) narrow(text string, reach int, within extent) ([]extent, bool) {
	if within.end-within.start < 4096+4*reach {
		return nil, false
	}
	d.reindex()
	x := d.index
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
	places := make([]extent, 0, len(rarest))
	for _, origin := range rarest {
		from, to := x.origins.Extent(origin.start, origin.end)
		if from, to = max(from-reach, within.start), min(to+reach+1, within.end); from < to {
			places = append(places, extent{from, to})
		}
	}
	return union(places), known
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

// reindex builds an index once searching has cost as much. If searching still
// costs as much, the edits are at work in text that they added, which all stands
// for one place in the base; the present text then becomes the index's base.
func (d *document) reindex() {
	patience := indexAfter
	if d.index != nil {
		patience = d.index.patience
	}
	if d.upcoming == nil || d.scanned <= patience*d.Len() {
		return
	}
	d.scanned = 0
	if patterns := d.upcoming(); len(patterns) > indexAfter {
		origins := d.Rope
		if d.index != nil || d.Len() > 2*len(d.Base()) {
			origins = rope.New(d.Slice(0, d.Len()))
		}
		d.index = newIndex(d, origins, patterns)
		d.index.patience = patience + patience/4
	}
}

func newIndex(d *document, origins *rope.Rope, patterns []string) *index {
	keys := search.NewKeys(patterns)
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
