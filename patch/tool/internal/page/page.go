// Package page cuts a file into pages of numbered lines for a model to read.
//
// The text is what edits.Read gives, so that what the model copies will match.
// A page takes one pass over the file, and memory for the page alone.
package page

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/internal/text"
)

// The most that a page holds. These keep one call from filling a model's context.
const (
	MaxLines = 2000
	MaxBytes = 64 << 10
)

// Room is the part of MaxBytes that is for the file's text. The rest is for what
// the page says about itself.
const Room = MaxBytes - 1024

// A Request says which page is wanted. A zero field is the default.
type Request struct {
	// Offset is the first line, from 1, and Limit the number of lines.
	Offset, Limit int
	// A Column past 1 asks for the first line alone, from that byte on. It is the
	// way to the rest of a line that was cut.
	Column int
}

// A Page is a part of a file as the model is shown it.
type Page struct {
	// Text is the whole answer: the lines, and how to ask for more.
	Text string
	// Total is the number of lines in the file.
	Total int
	// Whole are the lines that were shown whole, and Parts the others.
	Whole []Range
	Parts []Part
}

// A Range is the lines First to Last, counting from 1.
type Range struct{ First, Last int }

// A Part is the bytes From to To, counting from 1, of a line of Length bytes.
type Part struct{ Line, From, To, Length int }

// Record notes that a line, or a part of it, is on the page. Lines come in order.
func (p *Page) Record(shown Part) {
	last := len(p.Whole) - 1
	switch {
	case shown.From > 1 || shown.To < shown.Length:
		p.Parts = append(p.Parts, shown)
	case last >= 0 && p.Whole[last].Last == shown.Line-1:
		p.Whole[last].Last = shown.Line
	default:
		p.Whole = append(p.Whole, Range{shown.Line, shown.Line})
	}
}

// WithDefaults returns the request with Offset and Limit set and within bounds.
// It refuses a negative number.
func (r Request) WithDefaults(name string) (Request, error) {
	if min(r.Offset, r.Limit, r.Column) < 0 {
		return r, Refuse(edits.Syntax, name, `"offset", "limit" and "column" count from 1 and cannot be negative. Leave them out to read from the top.`)
	}
	r.Offset, r.Limit = max(r.Offset, 1), min(cmp.Or(r.Limit, MaxLines), MaxLines)
	if r.Column > 1 {
		r.Limit = 1
	}
	return r, nil
}

// Refuse returns a refusal about the file name.
func Refuse(kind edits.Kind, name, message string) error {
	return &edits.Error{Refusals: []*edits.Refusal{{Kind: kind, Path: name, Message: quote.Path(name) + ": " + message}}}
}

// Read returns a page of the file that r holds, and reads r to its end unless it
// fails. named is the file's encoding, or nil. An error that is for the model is
// an [*edits.Error].
func Read(name string, r io.Reader, named encoding.Encoding, req Request) (*Page, error) {
	req, err := req.WithDefaults(name)
	if err != nil {
		return nil, err
	}
	lines := &splitter{byLF: newCollector(req, '\n'), byCR: newCollector(req, '\r')}
	used, err := decode(lines, r, named)
	switch {
	case errors.Is(err, text.ErrBinary):
		return nil, Refuse(edits.Binary, name, "the file is binary (it has a NUL byte), so it cannot be shown as text.")
	case errors.Is(err, text.ErrEncoding):
		return nil, Refuse(edits.BadEncoding, name, fmt.Sprintf("the file is not valid %v, so it cannot be shown as text.", used))
	case err != nil:
		return nil, err
	}
	return cmp.Or(lines.byCR, lines.byLF).finish(name)
}

// A splitter takes a file's text. A CR alone ends a line only in a file with no
// LF, which is not known until its end, so both readings are kept until then.
type splitter struct {
	byLF *collector
	// byCR is nil once there was an LF.
	byCR *collector
}

func (s *splitter) Write(piece []byte) (int, error) {
	if bytes.IndexByte(piece, 0) >= 0 {
		return 0, text.ErrBinary
	}
	if bytes.IndexByte(piece, '\n') >= 0 {
		s.byCR = nil
	}
	if s.byCR != nil {
		s.byCR.add(piece)
	}
	s.byLF.add(piece)
	return len(piece), nil
}
