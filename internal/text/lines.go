package text

import (
	"strings"

	"github.com/patchkit/patchkit/internal/align"
)

// LineCount returns the number of lines.
func (d *Document) LineCount() int { return d.Line(d.Len()) - 1 }

// StartsLine reports whether a line starts at pos.
func (d *Document) StartsLine(pos int) bool {
	return pos == 0 || d.ByteAt(pos-1) == '\n' || pos == len(BOM) && pos == d.Top()
}

// TextStart is LineStart, with the first line starting after a byte order mark.
func (d *Document) TextStart(line int) (pos int, ok bool) {
	if line == 1 {
		return d.Top(), true
	}
	return d.LineStart(line)
}

// LineAround returns the line that pos is in, with its newline.
func (d *Document) LineAround(pos int) Range {
	line := Range{pos, pos}
	for step := 64; line.Start > 0; step *= 2 {
		from := max(line.Start-step, 0)
		before := d.Slice(from, line.Start)
		line.Start = from + align.LineStart(before, len(before))
		if line.Start > from {
			break
		}
	}
	if line.Start == 0 {
		line.Start = d.Top()
	}
	for line.End < d.Len() {
		run := d.Run(line.End)
		if i := strings.IndexByte(run, '\n'); i >= 0 {
			return Range{line.Start, line.End + i + 1}
		}
		line.End += len(run)
	}
	return line
}

// LineText returns a line as a model sees it, without its newline. Of a long
// line it returns the first limit bytes.
func (d *Document) LineText(line, limit int) string {
	from, _ := d.TextStart(line)
	to, _ := d.LineStart(line + 1)
	return strings.TrimSuffix(d.Shown(from, min(max(to, from), from+limit)), "\n")
}

// CRLFAt reports whether the line at pos, or else the one before, ends in CRLF.
func (d *Document) CRLFAt(pos int) bool {
	if d.endings != Mixed {
		return d.endings == AllCRLF
	}
	// The line's end is usually near, which saves counting lines.
	run := d.Run(pos)
	if i := strings.IndexByte(run[:min(len(run), 256)], '\n'); i > 0 {
		return run[i-1] == '\r'
	}
	line := d.Line(pos)
	end, ok := d.LineStart(line + 1)
	if !ok {
		end, _ = d.LineStart(line)
	}
	return end >= 2 && d.ByteAt(end-2) == '\r'
}

// Number returns the line of the base that pos stands for. That is the number
// which the model knows.
func (d *Document) Number(pos int) int {
	line, _ := d.BaseLine(pos)
	return line
}

// NumberOfLine is Number for the start of a present line.
func (d *Document) NumberOfLine(line int) int {
	pos, _ := d.LineStart(line)
	return d.Number(pos)
}

// PresentLine returns where a line of the base is now, or zero.
func (d *Document) PresentLine(baseLine int) int {
	start, ok := d.BaseLineStart(baseLine)
	if !ok {
		return 0
	}
	pos, _ := d.Intact(start, start)
	return d.Line(pos)
}

// Traceable reports whether each line of the base can still be told exactly.
func (d *Document) Traceable() bool { return !d.untraceable }
