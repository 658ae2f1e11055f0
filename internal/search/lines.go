package search

import (
	"bytes"
	"hash/maphash"
	"strings"
)

// Lines are keys like those of [Keys], for patterns that are not known yet: the
// last MaxKey bytes of every line, without its ending. Lines may share an id.
type Lines struct {
	seed maphash.Seed
	ids  uint64
}

// NewLines returns keys that tell apart most lines of a text of size bytes.
func NewLines(size int) *Lines { return &Lines{maphash.MakeSeed(), uint64(size/32 + 1)} }

// Len returns the number of ids, which count from 0.
func (l *Lines) Len() int { return int(l.ids) }

// Of calls use with the id of each line that pattern has enough of. Its first
// line may be only the end of one.
func (l *Lines) Of(pattern string, use func(id int)) {
	first := strings.IndexByte(pattern, '\n')
	l.Scan([]byte(pattern), func(id, at int) {
		if at > first || at > MaxKey {
			use(id)
		}
	})
}

// Scan calls hit with the id of each line of text, and the offset of its LF.
func (l *Lines) Scan(text []byte, hit func(id, at int)) {
	for at := 0; ; at++ {
		n := bytes.IndexByte(text[at:], '\n')
		if n < 0 {
			return
		}
		line := bytes.TrimSuffix(text[at:at+n], []byte("\r"))
		at += n
		hit(int(maphash.Bytes(l.seed, line[max(len(line)-MaxKey, 0):])%l.ids), at)
	}
}
