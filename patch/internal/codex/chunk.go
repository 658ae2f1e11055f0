package codex

import (
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/internal/lines"
)

// A chunk is a hunk of an envelope, as it is being read.
type chunk struct {
	*lines.Body
	header  lines.Line // the last "@@" line, if any
	ranges  lines.Ranges
	heading string
	anchors []string
	atEOF   bool
}

func (c *chunk) started() bool { return c.header.Number > 0 || c.Len > 0 }

// saysWhere reports whether the chunk has anything that places it.
func (c *chunk) saysWhere() bool { return c.atEOF || len(c.anchors) > 0 || c.ranges.Known }

func isChunkHeader(text string) bool {
	return lines.IsHunkHeader(text) || text == "@" || strings.HasPrefix(text, "@ ")
}

// chunks reads the hunks of an update, up to a line that is no part of them.
func (r *sectionReader) chunks() ([]edits.Hunk, error) {
	var hunks []edits.Hunk
	cost := 0
	for {
		r.body.Reset()
		c := chunk{Body: &r.body}
		err := r.readChunk(&c)
		if err == nil && r.strict {
			err = r.checkSmartChunk(&c)
		}
		cost += c.Cost()
		if err == nil {
			err = r.in.Reserve(cost)
		}
		switch {
		case err != nil:
			return nil, err
		case c.Len > 0:
			hunks = append(hunks, edits.Hunk{
				Lines: c.Lines(), Start: c.ranges.Position(c.Body), Heading: c.heading,
				Anchors: c.anchors, AtEOF: c.atEOF, BlanksAfter: c.Blanks,
			})
		case c.saysWhere() && r.atChunkEnd():
			return nil, r.in.Syntax(c.header, "starts a hunk with no lines", lines.PrefixAdvice)
		default:
			return hunks, nil
		}
	}
}

// atChunkEnd reports whether a chunk stopped at its end and not at a bad line.
func (r *sectionReader) atChunkEnd() bool {
	l := r.in.Head()
	return l.EOF() || markerOf(l) != "" || isChunkHeader(l.Text)
}

// readChunk reads one hunk with its headers. It stays empty if none is left.
func (r *sectionReader) readChunk(c *chunk) error {
	in := r.in
	for {
		l := in.Head()
		switch marker := r.markerIn(c, l); {
		case l.EOF():
			return nil
		case isChunkHeader(l.Text):
			if c.Len > 0 || r.strict && c.started() {
				return nil
			}
			c.takeHeader(in)
		case lines.IsEmpty(l.Text) && !c.started():
			in.Skip(l.Size)
		case marker == endOfFile && c.started():
			in.Skip(l.Size)
			c.atEOF = true
			return nil
		case marker != "" || !lines.IsBody(l.Text):
			return nil
		default:
			if err := r.checkSmartLine(c, l); err != nil {
				return err
			}
			if err := c.Take(in, l); err != nil {
				return err
			}
		}
	}
}

// takeHeader consumes an "@@" line: bare, with numbers, or with an anchor.
func (c *chunk) takeHeader(in *lines.Reader) {
	c.header, c.Blanks = in.Peek(), 0
	in.Skip(c.header.Size)
	if ranges, heading := lines.ParseHeader(c.header.Text); ranges.Known {
		c.ranges, c.heading = ranges, in.Keep(heading)
		return
	}
	anchor := strings.TrimSpace(strings.TrimSuffix(strings.TrimLeft(c.header.Trimmed(), "@"), " @@"))
	if anchor != "" && anchor != "..." {
		c.anchors = append(c.anchors, in.Keep(anchor))
	}
}

// markerIn returns the marker that l is, met while reading c. In a hunk, a
// marker with a space before it is context, except the envelope's last line.
func (r *sectionReader) markerIn(c *chunk, l lines.Line) string {
	if l.Text == "" || lines.HasSign(l.Text) {
		return ""
	}
	marker := markerOf(l)
	if l.Text[0] == ' ' && c.started() && (marker != endPatch || r.envelopeGoesOn(l)) {
		return ""
	}
	return marker
}

// envelopeGoesOn reports whether more of an envelope follows the line end.
func (r *sectionReader) envelopeGoesOn(end lines.Line) bool {
	next := r.in.After(end)
	if lines.IsChange(next.Text) || isChunkHeader(next.Text) {
		return true
	}
	for l := range r.in.Ahead(next) {
		switch marker := markerOf(l); {
		case marker == endPatch:
			return true
		case l.Text == BeginPatch, marker == "" && r.isBad(l.Text):
			return false
		}
	}
	return false
}
