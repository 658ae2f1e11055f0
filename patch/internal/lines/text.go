package lines

import "strings"

// pieceSize is the size from which a Text starts another piece.
const pieceSize = 64 << 10

// A Text gathers lines in about as much memory as they have bytes. A slice of
// them, or one growing buffer, would take several times that.
type Text struct {
	pieces []string // each of whole lines
	open   []byte   // the lines after those
	size   int
}

// Add appends a line, which is the prefix, the text and a line feed.
func (t *Text) Add(prefix, text string) {
	t.size += len(prefix) + len(text) + 1
	if len(t.open)+len(text) >= pieceSize {
		t.pieces = append(t.pieces, string(t.open)+prefix+text+"\n")
		t.open = t.open[:0]
		return
	}
	t.open = append(append(append(t.open, prefix...), text...), '\n')
}

// Len returns the bytes gathered.
func (t *Text) Len() int { return t.size }

// Reset empties t, and keeps its buffer for the next use.
func (t *Text) Reset() { *t = Text{open: t.open[:0]} }

// String returns all the lines.
func (t *Text) String() string {
	if t.pieces == nil {
		return string(t.open)
	}
	return strings.Join(append(t.pieces, string(t.open)), "")
}

// each calls f for every line, without its line feed.
func (t *Text) each(f func(line string)) {
	split := func(piece string) {
		for piece != "" {
			end := strings.IndexByte(piece, '\n')
			f(piece[:end])
			piece = piece[end+1:]
		}
	}
	for _, piece := range t.pieces {
		split(piece)
	}
	split(string(t.open))
}
