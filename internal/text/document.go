package text

import (
	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/rope"
)

// A Document is a file's text while it is being edited. Its base is the text
// before any edit.
//
// Unless it is empty, it ends in a newline. If the file has none, the document
// has a virtual one, so that the last line matches like any other. Len counts
// the virtual newline; Size and Data leave it out.
type Document struct {
	*rope.Rope
	Codec Codec
	// Versions is nil unless the document comes from [NewVersioned].
	Versions *Versions

	endings     Endings
	end         fileEnd
	revision    int
	untraceable bool
	invalidUTF8 *bool // nil until it has mattered
	indexes     indexes
	scratch     []byte // for searches
}

// A fileEnd says how a document ends.
type fileEnd struct {
	noNewline bool // the file has no final newline
	virtual   int  // the length of the newline that stands in for it
}

// A Range is the bytes of a document from Start up to End.
type Range struct{ Start, End int }

// Overlaps reports whether the ranges share a byte.
func (r Range) Overlaps(other Range) bool { return r.Start < other.End && other.Start < r.End }

// New returns a document for decoded text.
func New(decoded string, codec Codec) *Document {
	d := &Document{Rope: rope.New(decoded), Codec: codec, endings: EndingsOf(decoded)}
	d.addVirtualNewline()
	return d
}

// NewVersioned is [New] for a document that keeps its [Versions].
func NewVersioned(decoded string, codec Codec) *Document {
	d := &Document{Rope: rope.New(decoded), Codec: codec, endings: EndingsOf(decoded)}
	d.Versions = &Versions{doc: d}
	d.addVirtualNewline()
	d.Versions.add(d.end)
	return d
}

// Part returns a range as a document of its own, to be searched as d would be.
func (d *Document) Part(at Range) *Document {
	return &Document{Rope: rope.New(d.Slice(at.Start, at.End)), Codec: d.Codec, endings: d.endings}
}

// Endings returns the document's line endings. After a literal edit they count as Mixed.
func (d *Document) Endings() Endings { return d.endings }

// Revision counts the edits made.
func (d *Document) Revision() int { return d.revision }

// LacksFinalNewline reports whether the file ends without a newline.
func (d *Document) LacksFinalNewline() bool { return d.end.noNewline }

// Top returns where the first line starts: after any byte order mark.
func (d *Document) Top() int {
	if d.HasAt(0, BOM) {
		return len(BOM)
	}
	return 0
}

// Empty reports whether the document has nothing but perhaps a byte order mark.
func (d *Document) Empty() bool { return d.Len() <= len(BOM) && d.Len() == d.Top() }

// Size returns the length of the text without a virtual newline.
func (d *Document) Size() int { return d.Len() - d.end.virtual }

// ByteAt returns the byte at pos, which must be below Len.
func (d *Document) ByteAt(pos int) byte { return d.Run(pos)[0] }

// From returns the range from pos to the end.
func (d *Document) From(pos int) Range { return Range{pos, d.Len()} }

// Shown returns text as a model sees it: with no byte order mark, and LF endings.
func (d *Document) Shown(from, to int) string {
	s := d.Slice(from, to)
	switch {
	case from == 0:
		return Plain(s)
	case d.endings != AllLF:
		return ToLF(s)
	}
	return s
}

// Data returns the file's bytes.
func (d *Document) Data() (string, error) { return d.Codec.Encode(d.Slice(0, d.Size())) }

// Spans returns what differs between a document's base and its text.
func Spans[S ~struct{ OldStart, OldEnd, NewStart, NewEnd int }](d *Document) []S {
	spans := make([]S, 0, min(2*d.revision, 64)+1)
	size, baseSize := d.Size(), len(d.Base())
	var last align.Span
	for c := range d.Changes() {
		if c.From > size {
			break
		}
		last = align.Span{OldStart: c.Lo, OldEnd: c.Hi, NewStart: c.From, NewEnd: min(c.To, size)}
		spans = append(spans, S(last))
	}
	// Leaving out the virtual newline may cut into the base's own bytes.
	rest := size - last.NewEnd
	switch {
	case last.OldEnd+rest == baseSize:
	case rest == 0 && len(spans) > 0:
		last.OldEnd = baseSize
		spans[len(spans)-1] = S(last)
	default:
		last = align.Span{OldStart: last.OldEnd + rest, OldEnd: baseSize, NewStart: size, NewEnd: size}
		spans = append(spans, S(last))
	}
	lastIsEmpty := last.OldStart == last.OldEnd && last.NewStart == last.NewEnd
	if len(spans) > 0 && lastIsEmpty {
		spans = spans[:len(spans)-1]
	}
	return spans
}
