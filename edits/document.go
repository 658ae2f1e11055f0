package edits

import (
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/rope"
)

// A document is a file's text while it is being edited. Unless it is empty, it
// ends in a newline: a missing one is lent to it and taken back at the end, so
// that the last line matches like any other.
type document struct {
	*rope.Rope
	codec
	endings  endings
	tail     tail
	revision int   // counts the edits made
	blurred  bool  // its lines can no longer be traced exactly
	invalid  *bool // whether the file is not UTF-8, once that has mattered

	upcoming          func() []string // the patterns that are still to be searched for
	streamed          bool            // those are the present edit's alone
	byPattern, byLine lazyIndex
	scratch           []byte
	history           *history // nil unless frames may come
}

// A tail says how a document ends.
type tail struct {
	bare bool // the file has no final newline
	lent int  // the length of the newline that stands in for it
}

func newDocument(text string, c codec, versioned bool) *document {
	d := &document{Rope: rope.New(text), codec: c, endings: endingsOf(text)}
	if versioned {
		d.history = &history{}
	}
	d.lendNewline()
	d.history.mark(d.tail)
	return d
}

// top returns where the first line starts: after any byte order mark.
func (d *document) top() int {
	if d.Len() >= len(bom) && d.Slice(0, len(bom)) == bom {
		return len(bom)
	}
	return 0
}

func (d *document) empty() bool { return d.Len() <= len(bom) && d.Len() == d.top() }

// size returns the length of the text without a lent newline.
func (d *document) size() int { return d.Len() - d.tail.lent }

func (d *document) lineCount() int { return d.Line(d.Len()) - 1 }

func (d *document) byteAt(pos int) byte { return d.Run(pos)[0] }

func (d *document) startsLine(pos int) bool {
	return pos == 0 || d.byteAt(pos-1) == '\n' || pos == len(bom) && pos == d.top()
}

// lineStart is LineStart, with the first line starting after a mark.
func (d *document) lineStart(line int) (pos int, ok bool) {
	if line == 1 {
		return d.top(), true
	}
	return d.LineStart(line)
}

// crlfAt reports whether the line at pos, or else the one before, ends in CRLF.
func (d *document) crlfAt(pos int) bool {
	if d.endings != mixed {
		return d.endings == allCRLF
	}
	if run := d.Run(pos); run != "" && run[0] != '\n' {
		if i := strings.IndexByte(run[:min(len(run), 256)], '\n'); i > 0 {
			return run[i-1] == '\r'
		}
	}
	line := d.Line(pos)
	end, ok := d.LineStart(line + 1)
	if !ok {
		end, _ = d.LineStart(line)
	}
	return end >= 2 && d.byteAt(end-2) == '\r'
}

func (d *document) splice(s rope.Splice) {
	lo, hi := d.Apply(s)
	d.byPattern.update(d, s, lo, hi)
	d.byLine.update(d, s, lo, hi)
	d.history.record(s)
}

// An action is what one edit does to a document.
type action struct {
	splices  []rope.Splice // in order, and disjoint
	literal  bool          // their line endings may not be the file's
	exactEnd bool          // they say for themselves whether there is a final newline
}

func (d *document) perform(a action) {
	if len(a.splices) == 0 {
		return
	}
	if a.literal {
		d.endings = mixed
	}
	atEnd := a.splices[len(a.splices)-1].To > d.size()
	for _, s := range slices.Backward(a.splices) {
		d.splice(s)
	}
	if a.exactEnd {
		d.tail = tail{}
	}
	if atEnd || d.tail.lent == 0 {
		d.lendNewline()
	}
	d.revision++
	d.history.mark(d.tail)
}

func (d *document) lendNewline() {
	n := d.Len()
	switch {
	case d.empty():
		d.tail.lent = 0
	case d.byteAt(n-1) != '\n':
		newline := "\n"
		if d.byteAt(n-1) == '\r' || d.crlfAt(n) {
			newline = "\r\n"
		}
		d.splice(rope.Splice{From: n, To: n, Text: newline, Tie: rope.Last})
		d.tail = tail{bare: true, lent: len(newline)}
	case d.tail.bare && n >= 2 && d.byteAt(n-2) == '\r':
		d.tail.lent = 2
	case d.tail.bare:
		d.tail.lent = 1
	}
}

// onlyLent reports whether a match needs more of a lent newline than that it
// ends the last line: it is that newline alone, or stops inside it.
func (d *document) onlyLent(m extent) bool {
	n := d.size()
	return m.end > n && (m.start >= n || m.end < d.Len()) && !d.startsLine(n)
}

// settle drops a lent newline that has come to be a line by itself. Frames do
// not call it: they count lines in an earlier version, where that line was real.
func (d *document) settle() {
	if n := d.size(); d.tail.bare && d.startsLine(n) {
		if n < d.Len() {
			d.splice(rope.Splice{From: n, To: d.Len(), Tie: rope.Last})
		}
		d.tail = tail{}
		d.history.mark(d.tail)
	}
}

// data returns the file's bytes.
func (d *document) data() (string, error) { return d.encode(d.Slice(0, d.size())) }

// spans returns what differs between the base and the file's bytes.
func (d *document) spans() []Span {
	spans := make([]Span, 0, 8)
	size := d.size()
	for c := range d.Changes() {
		if c.From > size {
			break
		}
		spans = append(spans, Span{c.Lo, c.Hi, c.From, min(c.To, size)})
	}
	// Taking back the newline may cut into the base's own bytes.
	var last Span
	if len(spans) > 0 {
		last = spans[len(spans)-1]
	}
	if rest := size - last.NewEnd; last.OldEnd+rest != len(d.Base()) {
		if rest == 0 && len(spans) > 0 {
			spans[len(spans)-1].OldEnd = len(d.Base())
		} else {
			spans = append(spans, Span{last.OldEnd + rest, len(d.Base()), size, size})
		}
	}
	if n := len(spans) - 1; n >= 0 && spans[n].OldStart == spans[n].OldEnd && spans[n].NewStart == spans[n].NewEnd {
		spans = spans[:n]
	}
	return spans
}

// seen returns the text as a model sees it: with no mark, and LF endings.
func (d *document) seen(from, to int) string {
	s := d.Slice(from, to)
	if from == 0 {
		s = strings.TrimPrefix(s, bom)
	}
	if d.endings != allLF {
		s = toLF(s)
	}
	return s
}
