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
	slots  []slot // open addressing: a map costs a second cache miss for each hit
	count  int
	used   [classes]bool
	filter []uint64 // a bit set in front of ids
	shift  int
}

// A slot is a key's hash and its id plus one, or else zero.
type slot struct{ hash, id uint32 }

// NewKeys returns the keys of patterns.
func NewKeys(patterns []string) *Keys {
	k, most := &Keys{}, 0
	for _, pattern := range patterns {
		most += len(pattern)/MaxKey + 2
	}
	size := bits.Len(uint(most))
	k.slots = make([]slot, 1<<size+1<<size/2)
	k.filter, k.shift = make([]uint64, 1<<size), max(64-size-6, 32)
	for i := range k.gear {
		x := uint64(i+1) * mixer
		x = (x ^ x>>30) * 0xBF58476D1CE4E5B9
		x = (x ^ x>>27) * 0x94D049BB133111EB
		k.gear[i] = x ^ x>>31 | 1
	}
	for _, pattern := range patterns {
		k.tiles(pattern, func(class int, hash uint64) {
			s := k.slot(hash)
			if s.id == 0 {
				k.count++
				*s = slot{uint32(hash >> 32), uint32(k.count)}
			}
			bit := hash >> k.shift
			k.filter[bit/64] |= 1 << (bit % 64)
			k.used[class] = true
		})
	}
	return k
}

// slot returns the slot that has hash, or the free one where it belongs.
func (k *Keys) slot(hash uint64) *slot {
	for i := int(hash >> 32 * uint64(len(k.slots)) >> 32); ; i++ {
		if i == len(k.slots) {
			i = 0
		}
		if s := &k.slots[i]; s.id == 0 || s.hash == uint32(hash>>32) {
			return s
		}
	}
}

const mixer = 0x9E3779B97F4A7C15

// Len returns the number of keys. Their ids count from 0.
func (k *Keys) Len() int { return k.count }

// Of calls use with the id of each key in the set that pattern has.
func (k *Keys) Of(pattern string, use func(id int)) {
	k.tiles(pattern, func(class int, hash uint64) {
		if id := k.slot(hash).id; id > 0 && k.used[class] {
			use(int(id) - 1)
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
				if id := k.slot(h * mixer).id; id > 0 {
					hit(int(id)-1, i)
				}
			}
		}
	}
}
