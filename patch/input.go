package patch

import (
	"bufio"
	"errors"
	"io"
	"math"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// maxHead is how much of a line is held before it is known to be part of
	// an edit: enough for a header with two paths, each byte escaped.
	maxHead = 40 << 10
	// maxAhead bounds a look past the present line.
	maxAhead = 1 << 20
	// chunkSize is the least that a window's buffer holds.
	chunkSize = 16 << 10
)

var errTooLarge = errors.New("input is too large")

// An input is a window on the text that has not been consumed. It reads only
// when asked for a byte that it lacks, so a parser blocks only where it must,
// and cannot tell how reads were split.
type input struct {
	text   string // what has arrived and is not consumed
	number int    // of the line that text starts in
	offset int64  // bytes consumed
	inLine bool   // some of that line has been consumed

	src  *bufio.Reader   // nil if text was given whole
	buf  strings.Builder // ends with text
	room int64           // bytes that may still arrive
	err  error           // why no more arrives; io.EOF is the clean end

	// While a patch is being read, these come off each of its lines.
	margin string
	crlf   bool
}

func readerInput(r io.Reader, maxBytes int64) *input {
	decoded := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	return &input{number: 1, src: bufio.NewReader(decoded), room: maxBytes}
}

func stringInput(text string, maxBytes int64) *input {
	switch {
	case int64(len(text)) > maxBytes:
		return oversizeInput()
	case text != "" && text[0] >= 0xEF: // as every byte order mark starts
		return readerInput(strings.NewReader(text), maxBytes)
	}
	return &input{number: 1, text: text, err: io.EOF}
}

func oversizeInput() *input { return &input{number: 1, err: errTooLarge} }

// fill makes the window longer, and reports whether it could.
func (in *input) fill() bool {
	if in.err != nil {
		return false
	}
	if _, in.err = in.src.Peek(1); in.err != nil {
		return false
	}
	if in.room == 0 {
		in.err = errTooLarge
		return false
	}
	// Neither Peek nor Discard can fail within what is buffered.
	chunk, _ := in.src.Peek(int(min(int64(in.src.Buffered()), in.room)))
	in.room -= int64(len(chunk))

	size := len(in.text) + len(chunk)
	if in.buf.Cap()-in.buf.Len() < len(chunk) {
		// Lines already handed out point into the old buffer, so it is left
		// to the collector. Doubling keeps one long line linear.
		in.buf.Reset()
		in.buf.Grow(max(size+int(min(int64(size), in.room)), chunkSize))
		in.buf.WriteString(in.text)
	}
	in.buf.Write(chunk)
	_, _ = in.src.Discard(len(chunk))
	in.text = in.buf.String()[in.buf.Len()-size:]
	return true
}

// failure returns what cut the input short, if it was not its own end.
func (in *input) failure() error {
	if in.err == io.EOF { //nolint:errorlint // a wrapped EOF is a reader's failure
		return nil
	}
	return in.err
}

// at returns the byte at offset i of the window, or false past the end.
func (in *input) at(i int) (byte, bool) {
	for i >= len(in.text) {
		if !in.fill() {
			return 0, false
		}
	}
	return in.text[i], true
}

// has reports whether s is at offset i. It reads no further than a difference.
func (in *input) has(i int, s string) bool {
	for j := range len(s) {
		if c, ok := in.at(i + j); !ok || c != s[j] {
			return false
		}
	}
	return true
}

// span returns the offset of the first byte from i on that is not in set, but
// looks at no more than maxHead bytes.
func (in *input) span(i int, set string) int {
	for end := i + maxHead; i < end; i++ {
		if c, ok := in.at(i); !ok || strings.IndexByte(set, c) < 0 {
			break
		}
	}
	return i
}

// skip consumes n bytes, of which only the last may be a line feed.
func (in *input) skip(n int) {
	if n == 0 {
		return
	}
	if in.inLine = in.text[n-1] != '\n'; !in.inLine {
		in.number++
	}
	in.text = in.text[n:]
	in.offset += int64(n)
}

// skipLine consumes the present line, of which l is the head.
func (in *input) skipLine(l line) {
	for in.skip(l.size); l.long; in.skip(l.size) {
		l = in.head()
	}
}

// forgive consumes the rest of a line that passed the limit, and takes it off
// the count, with everything else since the offset start.
func (in *input) forgive(start int64) {
	for {
		l := line{size: len(in.text)}
		if i := strings.IndexByte(in.text, '\n'); i >= 0 {
			l.size, l.ended = i+1, true
		}
		in.skip(l.size)
		in.room += in.offset - start
		start = in.offset
		if errors.Is(in.err, errTooLarge) {
			in.err = nil
		}
		if l.ended || !in.fill() {
			return
		}
	}
}

// keep returns s, a part of the window, in a form that does not pin a buffer.
func (in *input) keep(s string) string {
	if in.src == nil {
		return s
	}
	return strings.Clone(s)
}

// A line is a line of the input, or the start of a long one.
type line struct {
	text   string // without its ending or the margin
	number int
	start  int  // its offset in the window
	size   int  // bytes that it takes there; 0 at the end of the input
	ended  bool // by a line feed
	long   bool // only its start was read
}

func (l line) eof() bool { return l.size == 0 }

// last reports whether the input stops in or before l, which may so be cut.
func (l line) last() bool { return !l.ended && !l.long }

func (l line) trimmed() string { return strings.TrimSpace(l.text) }

// peek returns the present line, whole.
func (in *input) peek() line { return in.lineAt(0, in.number, math.MaxInt) }

// head returns the present line, or the start of a long one.
func (in *input) head() line { return in.lineAt(0, in.number, maxHead) }

// after returns the head of the line after l, consuming nothing.
func (in *input) after(l line) line { return in.lineAt(l.start+l.size, l.number+1, maxHead) }

// skipBlank consumes blank lines and returns the head of the next.
func (in *input) skipBlank() line {
	for {
		l := in.head()
		if l.eof() || l.trimmed() != "" {
			return l
		}
		in.skip(l.size)
	}
}

func (in *input) lineAt(start, number, limit int) line {
	l := line{number: number, start: start}
	for {
		rest := in.text[start:]
		rest = rest[:min(len(rest), limit)]
		if i := strings.IndexByte(rest[l.size:], '\n'); i >= 0 {
			l.text, l.size, l.ended = rest[:l.size+i], l.size+i+1, true
			break
		}
		l.size, l.long = len(rest), len(rest) == limit
		if l.long || !in.fill() {
			l.text = rest
			break
		}
	}
	if in.crlf {
		l.text = strings.TrimSuffix(l.text, "\r")
	}
	if in.margin != "" {
		if strings.HasPrefix(in.margin, l.text) {
			l.text = ""
		}
		l.text = strings.TrimPrefix(l.text, in.margin)
	}
	return l
}
