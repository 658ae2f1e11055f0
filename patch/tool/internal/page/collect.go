package page

import (
	"bytes"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/patchkit/patchkit/edits"
)

// lineWidth is the most bytes shown of a line that shares its page with others.
const lineWidth = 8 << 10

// A collector takes a text in pieces of any size, and keeps the page.
type collector struct {
	req    Request
	ending byte
	// The bytes from start to start+width of each line are wanted.
	start, width int

	page Page
	rows []byte
	// next is the first line that is not on the page, and full is set when no
	// more will be added.
	next int
	full bool
	// tooShort is set if the line asked for ends before the column.
	tooShort bool

	// These describe the line that is not yet complete. kept is its wanted bytes,
	// with a margin in which to find the bounds of characters.
	length int
	last   byte
	kept   []byte
}

func newCollector(req Request, ending byte) *collector {
	c := &collector{req: req, ending: ending, start: max(req.Column-1, 0), width: lineWidth, next: req.Offset}
	if req.Limit == 1 {
		c.width = Room
	}
	return c
}

// wanted reports whether the line that is not yet complete may go on the page.
func (c *collector) wanted() bool { return !c.full && c.page.Total+1 >= c.req.Offset }

// keptFrom is where in the line kept starts.
func (c *collector) keptFrom() int { return max(c.start-utf8.UTFMax, 0) }

func (c *collector) add(text []byte) {
	// Lines that are not wanted are only counted, which is far quicker.
	if !c.wanted() {
		count := bytes.Count(text, []byte{c.ending})
		if count > 0 && (c.full || c.page.Total+count < c.req.Offset) {
			c.page.Total += count
			c.length, c.last = 0, 0
			text = text[bytes.LastIndexByte(text, c.ending)+1:]
		}
	}
	for len(text) > 0 {
		piece, rest, complete := bytes.Cut(text, []byte{c.ending})
		c.extendLine(piece)
		if complete {
			if c.last == '\r' {
				c.length--
			}
			c.endLine()
		}
		text = rest
	}
}

func (c *collector) extendLine(piece []byte) {
	if len(piece) == 0 {
		return
	}
	if c.wanted() {
		from := max(c.keptFrom()-c.length, 0)
		room := c.width + 2*utf8.UTFMax - len(c.kept)
		if from < len(piece) {
			c.kept = append(c.kept, piece[from:min(from+room, len(piece))]...)
		}
	}
	c.length += len(piece)
	c.last = piece[len(piece)-1]
}

func (c *collector) endLine() {
	if c.wanted() {
		c.addRow(c.page.Total + 1)
	}
	c.page.Total++
	c.length, c.last, c.kept = 0, 0, c.kept[:0]
}

// addRow puts the line that just ended on the page, if it fits.
func (c *collector) addRow(number int) {
	if c.start > 0 && c.start >= c.length {
		c.page.Parts = []Part{{Line: number, Length: c.length}}
		c.tooShort, c.full = true, true
		return
	}
	base := c.keptFrom()
	kept := c.kept[:min(len(c.kept), c.length-base)]
	from, to := Cut(kept, c.start-base, c.width)
	shown := Part{Line: number, From: base + from + 1, To: base + to, Length: c.length}

	rows := append(strconv.AppendInt(c.rows, int64(number), 10), '|')
	rows = append(append(rows, kept[from:to]...), '\n')
	switch {
	case shown.To < shown.Length:
		rows = fmt.Appendf(rows, "(Line %d is cut: these are bytes %d to %d of %d. For the rest, read with offset %d and column %d.)\n",
			number, shown.From, shown.To, shown.Length, number, shown.To+1)
	case shown.From > 1:
		rows = fmt.Appendf(rows, "(This is the end of line %d, from byte %d.)\n", number, shown.From)
	}
	if len(rows) > Room && number > c.req.Offset {
		c.full = true
		return
	}
	c.rows, c.next = rows, number+1
	c.full = c.next-c.req.Offset == c.req.Limit
	c.page.Record(shown)
}

// Cut returns the bounds of at most width bytes of text from start. Both are
// moved back to where a character begins.
func Cut[T string | []byte](text T, start, width int) (from, to int) {
	back := func(at int) int {
		for i := at; i < len(text) && i >= max(at-utf8.UTFMax+1, 0); i-- {
			if utf8.RuneStart(text[i]) {
				return i
			}
		}
		return at
	}
	from = back(start)
	return from, back(min(from+width, len(text)))
}

// finish returns the page, once all the text was added.
func (c *collector) finish(name string) (*Page, error) {
	if c.length > 0 {
		c.endLine()
	}
	total := c.page.Total
	switch {
	case total == 0 && c.req.Offset == 1:
		return &Page{Text: "The file is empty."}, nil
	case total == 0:
		return nil, Refuse(edits.Syntax, name, fmt.Sprintf("offset %d is past the end: the file is empty.", c.req.Offset))
	case c.req.Offset > total:
		return nil, Refuse(edits.Syntax, name, fmt.Sprintf("offset %d is past the end: the last line is %d.", c.req.Offset, total))
	case c.tooShort:
		return nil, Refuse(edits.Syntax, name, fmt.Sprintf("column %d is past the end of line %d, whose length is %d.", c.req.Column, c.req.Offset, c.page.Parts[0].Length))
	}
	if !utf8.Valid(c.rows) {
		c.rows = append(c.rows, "(Some bytes are not UTF-8, so their characters may look wrong. Leave those out of your edits.)\n"...)
	}
	if c.next <= total {
		c.rows = fmt.Appendf(c.rows, "(The file has %d lines. For more, read with offset %d.)\n", total, c.next)
	}
	c.page.Text = string(c.rows)
	return &c.page, nil
}
