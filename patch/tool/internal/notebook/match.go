package notebook

import (
	"hash/fnv"
	"slices"

	"github.com/patchkit/patchkit/internal/text"
)

// A Fingerprint tells a cell from others, and from its own other versions. It
// leaves out outputs and metadata, so running a cell does not change it.
type Fingerprint struct {
	// id is zero for a cell that has none.
	id, content uint64
}

// Fingerprints returns those of the cells.
func (n *Notebook) Fingerprints() []Fingerprint {
	prints := make([]Fingerprint, len(n.Cells))
	for i, c := range n.Cells {
		prints[i].content = hash(c.Type + "\x00" + c.Source)
		if c.ID != "" {
			prints[i].id = hash(c.ID)
		}
	}
	return prints
}

// FingerprintsOf returns those of a file's cells, if its name and bytes are a notebook's.
func FingerprintsOf(name, data string) ([]Fingerprint, bool) {
	if !Is(name) {
		return nil, false
	}
	content, err := text.Shown(data, nil)
	if err != nil {
		return nil, false
	}
	n, err := Parse(content)
	if err != nil {
		return nil, false
	}
	return n.Fingerprints(), true
}

func hash(s string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(s)) // A hash takes everything.
	return h.Sum64()
}

// Lost stands in a [Matching] for a cell that was changed or deleted, or that
// cannot be told from a copy of it.
const Lost = -1

// A Matching gives, for the index of each cell in one version of a notebook, the
// index of the same unchanged cell in a later version, or Lost.
type Matching []int

// Match finds the cells of before in after.
func Match(before, after []Fingerprint) Matching {
	m := Matching(slices.Repeat([]int{Lost}, len(before)))
	taken := make([]bool, len(after))
	pair := func(i, j int) {
		if m[i] == Lost && !taken[j] {
			m[i], taken[j] = j, true
		}
	}

	for i, j := range uniqueInBoth(before, after) {
		pair(i, j)
	}
	// A program may give all cells new ids. But a cell whose id is still there with
	// other content was changed, even if a copy of it was not.
	ids := map[uint64]bool{}
	for _, p := range after {
		ids[p.id] = p.id != 0
	}
	for i, j := range uniqueInBoth(withoutIDs(before), withoutIDs(after)) {
		if !ids[before[i].id] {
			pair(i, j)
		}
	}
	// Cells that have twins are known by their place: between the same two cells,
	// in a run that has not changed.
	from, afterFrom := 0, 0
	for to := 0; to <= len(before); to++ {
		afterTo := len(after)
		if to < len(before) {
			afterTo = m[to]
		}
		if afterTo == Lost {
			continue
		}
		if afterFrom <= afterTo && slices.Equal(before[from:to], after[afterFrom:afterTo]) {
			for k := range to - from {
				pair(from+k, afterFrom+k)
			}
		}
		from, afterFrom = to+1, afterTo+1
	}
	return m
}

func withoutIDs(prints []Fingerprint) []Fingerprint {
	prints = slices.Clone(prints)
	for i := range prints {
		prints[i].id = 0
	}
	return prints
}

// uniqueInBoth maps the index in a to the index in b, for each value that both have once.
func uniqueInBoth(a, b []Fingerprint) map[int]int {
	inB := uniqueIndexes(b)
	pairs := map[int]int{}
	for p, i := range uniqueIndexes(a) {
		if j, ok := inB[p]; ok && i != Lost && j != Lost {
			pairs[i] = j
		}
	}
	return pairs
}

// uniqueIndexes gives the index of each value, or Lost if it is there several times.
func uniqueIndexes(prints []Fingerprint) map[Fingerprint]int {
	indexes := make(map[Fingerprint]int, len(prints))
	for i, p := range prints {
		if _, repeated := indexes[p]; repeated {
			indexes[p] = Lost
		} else {
			indexes[p] = i
		}
	}
	return indexes
}

// Gap carries the place before index i, where a cell is to be inserted, into the
// later version. It returns Lost if neither neighbour shows where that is now.
func (m Matching) Gap(i int) int {
	if i == 0 {
		return 0
	}
	above, below := m[i-1], Lost
	if i < len(m) {
		below = m[i]
	}
	switch {
	case above != Lost && (below == above+1 || m.inOrder(i-1)):
		return above + 1
	case above == Lost && below != Lost && m.inOrder(i):
		return below
	}
	return Lost
}

// inOrder reports whether no cell has passed from one side of cell i to the other.
func (m Matching) inOrder(i int) bool {
	for k, j := range m {
		if j != Lost && (k < i) != (j < m[i]) {
			return false
		}
	}
	return true
}
