package align

import (
	"hash/maphash"
	"math/bits"
)

// A sequence is the tokens of one side that the other side has too. The rest
// cannot be paired, and leaving them out makes most searches short.
type sequence struct {
	ids    []int32 // equal for equal tokens
	places []int32 // the index of each among all the tokens
}

// number gives each token an id below kinds: the index of its first occurrence in a.
func number(a, b []string) (x, y sequence, kinds int) {
	// Open addressing. A slot has an id plus one, and in its spare bits some of the
	// hash, which saves fetching other tokens from all over a large text.
	seed := maphash.MakeSeed()
	slots := make([]uint32, 2<<bits.Len(uint(len(a))))
	mask := uint32(len(slots) - 1)
	find := func(token string) (slot *uint32, tag uint32) {
		h := uint32(maphash.String(seed, token))
		for tag = h &^ mask; ; h++ {
			slot = &slots[h&mask]
			if *slot == 0 || *slot&^mask == tag && a[*slot&mask-1] == token {
				return slot, tag
			}
		}
	}

	x, y = newSequence(len(a)), newSequence(len(b))
	ids := x.ids[:len(a)] // x is later filtered in place
	for i, token := range a {
		slot, tag := find(token)
		if *slot == 0 {
			*slot = tag | uint32(i+1)
		}
		ids[i] = int32(*slot&mask) - 1
	}

	shared := make([]bool, len(a))
	next := 0 // most tokens follow the one that they followed in a, and need no hash
	for j, token := range b {
		if next == len(a) || a[next] != token {
			slot, _ := find(token)
			if *slot == 0 {
				continue
			}
			next = int(*slot&mask) - 1
		}
		shared[ids[next]] = true
		y.add(ids[next], j)
		next++
	}
	for i, id := range ids {
		if shared[id] {
			x.add(id, i)
		}
	}
	return x, y, len(a)
}

func newSequence(n int) sequence {
	room := make([]int32, 2*n)
	return sequence{room[:0:n], room[n:n]}
}

func (s *sequence) add(id int32, place int) {
	s.ids, s.places = append(s.ids, id), append(s.places, int32(place))
}
