package jsonread

import (
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/patchkit/patchkit/patch/internal/lines"
)

// separators are what may stand between two tokens.
const separators = " \t\r\n,:"

// maxDepth is how deeply values may nest.
const maxDepth = 64

// LineEnded is the problem of a value that should be on one line, and is not.
const LineEnded = "ends before its frame is complete"

// TooLong is the problem of a token that passes Decoder.MaxToken.
const TooLong = "has a JSON value that is too long"

// A Decoder reads one JSON value from a line reader, and consumes each token as it
// returns it. So the reader's line is that of the last token, and whatever follows
// the value, or a fault, is left for prose. Its errors are of type *Fault.
type Decoder struct {
	// OneLine makes the end of the line a fault.
	OneLine bool
	// MaxToken, if not zero, bounds the bytes that are held for the next token.
	MaxToken int

	in    *lines.Reader
	start int64 // the reader's offset where the value starts
	fed   int64 // bytes of it that were given to json
	// lineFed is the reader's offset after the last line feed among those.
	lineFed int64
	json    jsontext.Decoder
}

// Start makes d read the value that in starts with.
func (d *Decoder) Start(in *lines.Reader) {
	d.OneLine, d.MaxToken = false, 0
	d.in, d.start, d.fed, d.lineFed = in, in.Offset(), 0, 0
	// The caller finds repeated keys, also those under two names.
	d.json.Reset((*feeder)(d), jsontext.AllowDuplicateNames(true))
}

// inWindow returns where an offset in the value is in the reader's window.
func (d *Decoder) inWindow(offset int64) int { return int(max(d.start+offset-d.in.Offset(), 0)) }

// Most values in prose are short, and what is copied beyond them is wasted.
const firstRead, largestRead = 256, 4096

// A feeder gives jsontext the reader's text without consuming it. It stops before
// each line feed, so that OneLine can be set in the middle of a line.
type feeder Decoder

func (f *feeder) Read(p []byte) (int, error) {
	i := (*Decoder)(f).inWindow(f.fed)
	size := int(min(max(f.fed, firstRead), largestRead))
	if f.MaxToken > 0 {
		size = min(size, f.MaxToken-i)
	}
	if i < longToken {
		size = min(size, longToken-i)
	}
	switch c, ok := f.in.At(i); {
	case !ok, i == longToken && !f.endsWithinLimit(i):
		return 0, io.EOF
	case c == '\n' && f.OneLine:
		return 0, &Fault{Problem: LineEnded, Offset: f.fed}
	case size <= 0:
		return 0, &Fault{Problem: TooLong, Offset: f.json.InputOffset()}
	}
	text := f.in.Window()[i:]
	text = text[:min(len(text), len(p), size)]
	if end := strings.IndexByte(text[1:], '\n'); end >= 0 {
		text = text[:1+end]
	}
	if text[0] == '\n' {
		f.lineFed = f.start + f.fed + 1
	}
	f.fed += int64(len(text))
	return copy(p, text), nil
}

// longToken is the size from which a token is seen to end before more of it is
// given to jsontext, whose buffer would grow to several times the input's limit.
const longToken = 1 << 20

// endsWithinLimit reads on from offset i to the end of a string or a line, and
// reports whether the reader got there without a failure.
func (f *feeder) endsWithinLimit(i int) bool {
	escaped := false
	ends := func(chunk []byte) bool {
		for _, c := range chunk {
			if c == '\n' || c == '"' && !escaped {
				return true
			}
			escaped = c == '\\' && !escaped
		}
		return false
	}
	// Start before any backslashes, so that each escape is seen whole.
	window := f.in.Window()
	for rest := window[len(strings.TrimRight(window[:i], `\`)):]; rest != ""; rest = rest[min(len(rest), largestRead):] {
		if ends([]byte(rest[:min(len(rest), largestRead)])) {
			return true
		}
	}
	return f.in.ReadUntil(ends) || f.in.Failure() == nil
}

// done consumes the token that was just read, or returns the fault that err is.
func (d *Decoder) done(err error) error {
	switch {
	case err == nil && d.onSameLine():
		d.in.Skip(d.inWindow(d.json.InputOffset()))
		return nil
	case err == nil:
		d.in.SkipLines(d.inWindow(d.json.InputOffset()))
		return nil
	}
	if fault, ok := errors.AsType[*Fault](err); ok {
		return fault
	}
	if fault := Explain(err); fault != nil {
		return fault
	}
	return err
}

// onSameLine reports whether jsontext has seen nothing past the reader's line.
func (d *Decoder) onSameLine() bool { return d.lineFed <= d.in.Offset() }

// Peek returns the first byte of the next token, or '0' for any number.
func (d *Decoder) Peek() (byte, error) {
	if kind := d.json.PeekKind(); kind != 0 {
		return byte(kind), nil
	}
	_, err := d.json.ReadToken()
	return 0, d.done(err)
}

// NextLine returns the line of the token that Peek has found.
func (d *Decoder) NextLine() int {
	return d.in.Number() + strings.Count(d.in.Window()[:d.in.Span(0, separators)], "\n")
}

// Text consumes a string, a number, true, false or null. It returns the string's
// value, or the other token as it was written.
func (d *Decoder) Text() (string, error) {
	token, err := d.json.ReadToken()
	if err != nil {
		return "", d.done(err)
	}
	return token.String(), d.done(nil)
}

// Raw is Text for a token as it was written, quotes and escapes included. The
// result is valid until the next call.
func (d *Decoder) Raw() ([]byte, error) {
	value, err := d.json.ReadValue()
	return value, d.done(err)
}

// Key consumes the key of an object's next member.
func (d *Decoder) Key() (string, error) {
	key, err := d.Text()
	if fault, ok := errors.AsType[*Fault](err); ok && fault.Problem == ValueExpected {
		fault.Problem = keyExpected
	}
	return key, err
}

// Each consumes a list or an object, and calls item at the start of each item.
func (d *Decoder) Each(item func() error) error {
	if d.json.StackDepth() == maxDepth {
		return &Fault{Problem: tooDeep, Offset: d.json.InputOffset()}
	}
	if err := d.bracket(); err != nil {
		return err
	}
	for {
		// Any fault is found again when the item is read.
		if kind := d.json.PeekKind(); kind == ']' || kind == '}' {
			return d.bracket()
		}
		if err := item(); err != nil {
			return err
		}
	}
}

func (d *Decoder) bracket() error {
	_, err := d.json.ReadToken()
	return d.done(err)
}

// At returns the rest of the line from the place of a fault, consuming nothing.
func (d *Decoder) At(f *Fault) lines.Line { return d.in.From(d.faultInWindow(f)) }

// SkipTo consumes up to the place of a fault.
func (d *Decoder) SkipTo(f *Fault) { d.in.SkipLines(d.faultInWindow(f)) }

func (d *Decoder) faultInWindow(f *Fault) int { return min(d.inWindow(f.Offset), len(d.in.Window())) }

// FaultAtNext returns a fault at the token that Peek has found.
func (d *Decoder) FaultAtNext(problem string) *Fault {
	return &Fault{Problem: problem, Offset: d.in.Offset() - d.start + int64(d.in.Span(0, separators))}
}
