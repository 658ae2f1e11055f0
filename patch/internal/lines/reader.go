// Package lines has what all the grammars of package patch read with: a line
// reader that can look ahead, syntax errors that quote a line, and the bodies
// and headers of hunks.
package lines

import (
	"bufio"
	"errors"
	"io"
	"iter"
	"math"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MaxHead is how much of a line is held before it is known to be part of an
	// edit. It is enough for a header with two paths, each byte escaped.
	MaxHead = 40 << 10
	// MaxAhead bounds a look past the present line, in bytes.
	MaxAhead = 1 << 20
	// chunkSize is the least that a window's buffer holds.
	chunkSize = 16 << 10
)

// ErrTooLarge is the failure of a Reader whose input passed its limit.
var ErrTooLarge = errors.New("input is too large")

// A Reader is a window on the text that has not been consumed. It reads only
// when asked for a byte that it lacks, so a parser blocks only where it must.
type Reader struct {
	// File is the path of the edit being read, which syntax errors name.
	File string

	text    string // what has arrived and is not consumed
	number  int    // of the line that text starts in
	offset  int64  // bytes consumed
	midLine bool   // some of that line has been consumed
	key     string // of the JSON string that is the input, if it is one

	src  *bufio.Reader   // nil if text was given whole
	buf  strings.Builder // ends with text
	room int64           // bytes that may still arrive
	// dropped counts the bytes after text that ReadUntil let go.
	dropped int64
	err     error // why no more arrives; io.EOF is the clean end

	// While a patch is being read, these come off each of its lines.
	margin string
	crlf   bool
}

// NewReader returns a Reader of up to maxBytes of r.
func NewReader(r io.Reader, maxBytes int64) *Reader {
	decoded := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	return &Reader{number: 1, src: bufio.NewReader(decoded), room: maxBytes}
}

// FromString returns a Reader of text, which fails if text has over maxBytes.
func FromString(text string, maxBytes int64) *Reader {
	switch {
	case int64(len(text)) > maxBytes:
		return Oversized()
	case text != "" && text[0] >= 0xEF: // as every byte order mark starts
		return NewReader(strings.NewReader(text), maxBytes)
	}
	return &Reader{number: 1, text: text, err: io.EOF}
}

// FromJSON returns a Reader of the string that a JSON object has for key.
func FromJSON(key, text, file string) *Reader {
	return &Reader{File: file, number: 1, text: text, key: key, err: io.EOF}
}

// Oversized returns a Reader of input that is known to be too large.
func Oversized() *Reader { return &Reader{number: 1, err: ErrTooLarge} }

// Window returns the text that has arrived and is not consumed. Its length
// depends on how reads were split, so no result may depend on it.
func (in *Reader) Window() string { return in.text }

// Number returns the number of the present line, from 1.
func (in *Reader) Number() int { return in.number }

// Offset returns how many bytes were consumed.
func (in *Reader) Offset() int64 { return in.offset }

// MidLine reports whether some of the present line was consumed.
func (in *Reader) MidLine() bool { return in.midLine }

// StartLine makes the rest of the present line count as a whole one.
func (in *Reader) StartLine() { in.midLine = false }

// InJSON reports whether the input is a string from a JSON object.
func (in *Reader) InJSON() bool { return in.key != "" }

// StartPatch reads the lines to come as those of the patch that first opens.
// They lose margin, and lose a last CR if first has one.
func (in *Reader) StartPatch(first Line, margin string) {
	in.margin, in.crlf = margin, strings.HasSuffix(first.Text, "\r")
}

// EndPatch undoes StartPatch, and forgets the file.
func (in *Reader) EndPatch() { in.File, in.margin, in.crlf = "", "", false }

// Verbatim reports whether lines are returned as they are in the window.
func (in *Reader) Verbatim() bool { return in.margin == "" && !in.crlf }

// Failure returns what cut the input short, if it was not its own end.
func (in *Reader) Failure() error {
	if in.err == io.EOF { //nolint:errorlint // a wrapped EOF is a reader's failure
		return nil
	}
	return in.err
}

// At returns the byte at offset i of the window, or false past the end.
func (in *Reader) At(i int) (byte, bool) {
	for i >= len(in.text) {
		if !in.fill() {
			return 0, false
		}
	}
	return in.text[i], true
}

// Has reports whether s is at offset i. It reads no further than a difference.
func (in *Reader) Has(i int, s string) bool {
	for j := range len(s) {
		if c, ok := in.At(i + j); !ok || c != s[j] {
			return false
		}
	}
	return true
}

// Span returns the offset of the first byte from i on that is not in set, but
// looks at no more than MaxHead bytes.
func (in *Reader) Span(i int, set string) int {
	for end := i + MaxHead; i < end; i++ {
		if c, ok := in.At(i); !ok || strings.IndexByte(set, c) < 0 {
			break
		}
	}
	return i
}

// Skip consumes n bytes, of which only the last may be a line feed.
func (in *Reader) Skip(n int) {
	if n == 0 {
		return
	}
	in.midLine = in.text[n-1] != '\n'
	if !in.midLine {
		in.number++
	}
	in.text = in.text[n:]
	in.offset += int64(n)
}

// SkipLines consumes n bytes, which may be several lines.
func (in *Reader) SkipLines(n int) {
	if n > 0 {
		in.number += strings.Count(in.text[:n-1], "\n")
		in.Skip(n)
	}
}

// SkipLine consumes the present line, of which l is the head.
func (in *Reader) SkipLine(l Line) {
	in.Skip(l.Size)
	for l.Long {
		l = in.Head()
		in.Skip(l.Size)
	}
}

// SkipBlank consumes blank lines and returns the head of the next.
func (in *Reader) SkipBlank() Line {
	for {
		l := in.Head()
		if l.EOF() || l.Trimmed() != "" {
			return l
		}
		in.Skip(l.Size)
	}
}

// SkipUncounted consumes the rest of a line that passed the limit. Neither it
// nor anything else since the offset start counts towards the limit.
func (in *Reader) SkipUncounted(start int64) {
	for {
		rest, _, ended := strings.Cut(in.text, "\n")
		in.Skip(min(len(rest)+1, len(in.text)))
		in.room += in.offset - start + in.dropped
		start, in.dropped = in.offset, 0
		if errors.Is(in.err, ErrTooLarge) {
			in.err = nil
		}
		if ended || !in.fill() {
			return
		}
	}
}

// Keep returns s, a part of the window, in a form that does not pin a buffer.
func (in *Reader) Keep(s string) string {
	if in.IsString() {
		return s
	}
	return strings.Clone(s)
}

// IsString reports whether the whole input is one string, whose parts may be kept.
func (in *Reader) IsString() bool { return in.src == nil }

// Peek returns the present line, whole.
func (in *Reader) Peek() Line { return in.lineAt(0, in.number, math.MaxInt) }

// Head returns the present line, or the start of a long one.
func (in *Reader) Head() Line { return in.lineAt(0, in.number, MaxHead) }

// After returns the head of the line after l, consuming nothing. After a long
// line, that is more of the same line. The window must not have moved since l.
func (in *Reader) After(l Line) Line {
	if l.Long {
		next := in.lineAt(l.Start+l.Size, l.Number, MaxHead)
		next.Continued = true
		return next
	}
	return in.lineAt(l.Start+l.Size, l.Number+1, MaxHead)
}

// From returns enough to quote of the line that has offset i, from there on.
func (in *Reader) From(i int) Line {
	return in.lineAt(i, in.number+strings.Count(in.text[:i], "\n"), 2*MaxQuote)
}

// Ahead yields l and the lines after it, as far as MaxAhead, consuming nothing.
// It leaves out the rest of a long line.
func (in *Reader) Ahead(l Line) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		for ; !l.EOF() && l.Start < MaxAhead; l = in.After(l) {
			if !l.Continued && !yield(l) {
				return
			}
		}
	}
}

func (in *Reader) lineAt(start, number, limit int) Line {
	l := Line{Number: number, Start: start}
	for {
		rest := in.text[start:]
		rest = rest[:min(len(rest), limit)]
		if i := strings.IndexByte(rest[l.Size:], '\n'); i >= 0 {
			l.Text, l.Size, l.Ended = rest[:l.Size+i], l.Size+i+1, true
			break
		}
		l.Size, l.Long = len(rest), len(rest) == limit
		if l.Long || !in.fillLine(len(rest)) {
			l.Text = rest
			break
		}
	}
	if in.crlf {
		l.Text = strings.TrimSuffix(l.Text, "\r")
	}
	if in.margin != "" {
		if strings.HasPrefix(in.margin, l.Text) {
			l.Text = ""
		}
		l.Text = strings.TrimPrefix(l.Text, in.margin)
	}
	return l
}
