package search

import (
	"math/bits"
	"strings"
)

// MaxKey is the length of the longest key.
const MaxKey = 1 << (classes - 1)

const classes = 7

// Keys is a set of short pieces of many patterns. A pattern can only occur where
// each of its keys does, so one scan for the keys narrows down every pattern.
// Keys are hashes, blind to a CR before an LF: a hit is a place to look.
//
// A pattern is tiled with keys of the largest power of two that fits, up to
// MaxKey. Whatever part of it is rare is then in some key.
type Keys struct {
	gear   [256]uint64
	ids    map[uint64]int
	used   [classes]bool
	filter []uint64 // a bit set in front of ids
	shift  int
}

// NewKeys returns the keys of patterns.
func NewKeys(patterns []string) *Keys {
	k := &Keys{ids: make(map[uint64]int, 2*len(patterns))}
	for i := range k.gear {
		x := uint64(i+1) * mixer
		x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
		x = (x ^ x>>27) * 0x94D049BB133111EB
		k.gear[i] = x ^ x>>31 | 1
	}
	for _, pattern := range patterns {
		k.tiles(pattern, func(class int, hash uint64) {
			if _, ok := k.ids[hash]; !ok {
				k.ids[hash], k.used[class] = len(k.ids), true
			}
		})
	}
	size := bits.Len(uint(len(k.ids))) + 6
	k.filter, k.shift = make([]uint64, 1<<size/64), 64-size
	for hash := range k.ids {
		bit := hash >> k.shift
		k.filter[bit/64] |= 1 << (bit % 64)
	}
	return k
}

const mixer = 0x9E3779B97F4A7C15

// Len returns the number of keys. Their ids count from 0.
func (k *Keys) Len() int { return len(k.ids) }

// Of calls use with the id of each key in the set that pattern has.
func (k *Keys) Of(pattern string, use func(id int)) {
	k.tiles(pattern, func(class int, hash uint64) {
		if id, ok := k.ids[hash]; ok && k.used[class] {
			use(id)
		}
	})
}

// A gear hash that shifts by 64/n bits a byte forgets all but the last n bytes.
func (k *Keys) tiles(pattern string, use func(class int, hash uint64)) {
	pattern = strings.TrimSuffix(strings.ReplaceAll(pattern, "\r\n", "\n"), "\r")
	if pattern == "" {
		return
	}
	class := min(bits.Len(uint(len(pattern))), classes) - 1
	n := 1 << class
	for end := n; end < len(pattern)+n; end += n {
		var h uint64
		for _, c := range []byte(pattern[min(end, len(pattern))-n:][:n]) {
			h = h<<(MaxKey>>class) + k.gear[c]
		}
		use(class, h*mixer)
	}
}

// Scan calls hit with each key in text and the offset of its last byte.
func (k *Keys) Scan(text []byte, hit func(id, at int)) {
	for class, used := range k.used {
		if !used {
			continue
		}
		filter, shift, step := k.filter, uint(k.shift)%64, uint64(1)<<(MaxKey>>class)
		var h uint64
		for i, c := range text {
			if c == '\r' && i+1 < len(text) && text[i+1] == '\n' {
				continue
			}
			h = h*step + k.gear[c]
			if bit := h * mixer >> shift; filter[bit/64]&(1<<(bit%64)) != 0 {
				if id, ok := k.ids[h*mixer]; ok {
					hit(id, i)
				}
			}
		}
	}
}
