package lsp

import (
	"cmp"
	"errors"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// width returns how many columns r takes.
func (c Columns) width(r rune) uint32 {
	switch c {
	case UTF8:
		return uint32(utf8.RuneLen(r))
	case UTF16:
		return uint32(utf16.RuneLen(r))
	}
	return 1
}

func (p Position) compare(q Position) int {
	return cmp.Or(cmp.Compare(p.Line, q.Line), cmp.Compare(p.Character, q.Character))
}

// A cursor converts between offsets and positions in valid UTF-8. It only moves
// forward, so that any number of edits costs one pass over the text.
type cursor struct {
	text    string
	columns Columns
	offset  int
	at      Position
}

var errInsideCharacter = errors.New("inside a character")

// seek moves to p. As the protocol says, a column past the end of its line means
// that end, and a line past the last means the end of the text.
func (c *cursor) seek(p Position) error {
	for c.at.Line < p.Line && c.offset < len(c.text) {
		c.step()
	}
	for c.at.Character < p.Character && !c.atLineEnd() {
		c.step()
	}
	if c.at.Line == p.Line && c.at.Character > p.Character {
		return errInsideCharacter
	}
	return nil
}

// positionOf moves to offset, which is between characters and not inside a CRLF.
func (c *cursor) positionOf(offset int) Position {
	for c.offset < offset {
		c.step()
	}
	return c.at
}

func (c *cursor) atLineEnd() bool {
	return c.offset == len(c.text) || c.text[c.offset] == '\n' || c.text[c.offset] == '\r'
}

// step moves over one character or line ending.
func (c *cursor) step() {
	rest := c.text[c.offset:]
	r, size := utf8.DecodeRuneInString(rest)
	switch {
	case strings.HasPrefix(rest, "\r\n"):
		size, c.at = 2, Position{Line: c.at.Line + 1}
	case r == '\n' || r == '\r':
		c.at = Position{Line: c.at.Line + 1}
	default:
		c.at.Character += c.columns.width(r)
	}
	c.offset += size
}
