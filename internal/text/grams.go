package text

import (
	"encoding/binary"
	"math/bits"
	"strings"
)

// gramSize is the length of the pieces of text that a gramSet records.
const gramSize = 8

// A gramSet shows, without a search, that most absent patterns are absent. It has a
// bit set for the hash of every gramSize bytes that the document has ever had, so a
// pattern with a piece whose bit is clear cannot be there. It takes from half to all
// of the document's size in memory.
type gramSet struct {
	words  []uint64
	shift  int // takes a hash down to the number of a bit
	buffer []byte
}

func newGramSet(d *Document) *gramSet {
	logBits := max(bits.Len(uint(d.Len()))+2, 6)
	g := &gramSet{words: make([]uint64, 1<<(logBits-6)), shift: 64 - logBits}
	const window = 1 << 16
	for from := 0; from < d.Len(); from += window {
		g.add(d, Range{from, from + window})
	}
	return g
}

// add records the pieces that overlap a range, or that span it if it is empty.
func (g *gramSet) add(d *Document, r Range) {
	g.buffer = d.Append(g.buffer[:0], max(r.Start-gramSize, 0), min(r.End+gramSize, d.Len()))
	for rest := g.buffer; len(rest) >= gramSize; rest = rest[1:] {
		word, mask := g.bit(rest)
		g.words[word] |= mask
	}
}

// rulesOut reports whether pattern is sure to be absent. Its line endings may
// match others than themselves, so only the pieces between them count.
func (g *gramSet) rulesOut(pattern string) bool {
	for line := range strings.FieldsFuncSeq(pattern, func(c rune) bool { return c == '\n' || c == '\r' }) {
		g.buffer = append(g.buffer[:0], line...)
		for rest := g.buffer; len(rest) >= gramSize; rest = rest[1:] {
			word, mask := g.bit(rest)
			if g.words[word]&mask == 0 {
				return true
			}
		}
	}
	return false
}

// bit returns the place of the piece that text starts with, by Fibonacci hashing.
func (g *gramSet) bit(text []byte) (word, mask uint64) {
	const goldenRatio = 0x9e3779b97f4a7c15
	n := binary.LittleEndian.Uint64(text) * goldenRatio >> g.shift
	return n / 64, 1 << (n % 64)
}
