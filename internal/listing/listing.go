// Package listing quotes a document's lines with their numbers, within a size.
package listing

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/internal/text"
)

// LineWidth is the most bytes that are quoted of one line.
const LineWidth = 240

// A Listing names lines of a document to quote. They count in its present text.
type Listing struct {
	First, Last int
	// Size is about the most bytes to write. If the lines do not all fit, those
	// nearest to Focus are kept; zero stands for First.
	Size, Focus int
	// Pos, if it is far inside a long line, makes that line start near it.
	Pos int
	// PresentNumbers numbers the lines as they are now, and not as in the base.
	PresentNumbers bool
}

// Of returns the rows, with no final newline.
func (l Listing) Of(d *text.Document) string {
	first, last := max(l.First, 1), min(l.Last, d.LineCount())
	if first > last {
		return "(no lines)"
	}
	width := max(len(l.label(d, first)), len(l.label(d, last)))
	row := func(line int) string {
		return fmt.Sprintf("%*s|%s", width, l.label(d, line), Text(d, line, l.Pos))
	}
	lo := min(max(l.Focus, first), last)
	hi, rows := lo, row(lo)
	for grew := true; grew; {
		grew = false
		if hi < last {
			if below := row(hi + 1); len(rows)+len(below) < l.Size {
				hi, rows, grew = hi+1, rows+"\n"+below, true
			}
		}
		if lo > first {
			if above := row(lo - 1); len(rows)+len(above) < l.Size {
				lo, rows, grew = lo-1, above+"\n"+rows, true
			}
		}
	}
	if lo > first {
		rows = "(" + quote.Count(lo-first, "more line") + ")\n" + rows
	}
	if hi < last {
		rows += "\n(" + quote.Count(last-hi, "more line") + ")"
	}
	return rows
}

func (l Listing) label(d *text.Document, line int) string {
	if l.PresentNumbers {
		return strconv.Itoa(line)
	}
	return baseLabel(d, line)
}

// baseLabel returns a present line's number in the base, or "+" for a line that
// an edit added, and that would only repeat the number of the next.
func baseLabel(d *text.Document, line int) string {
	pos, _ := d.LineStart(line)
	number, kept := d.BaseLine(pos)
	if !kept && line < d.LineCount() && d.NumberOfLine(line+1) == number {
		return "+"
	}
	return strconv.Itoa(number)
}

// Text quotes one line. A long one is cut, and starts near pos if that is far inside it.
func Text(d *text.Document, line, pos int) string {
	from, _ := d.TextStart(line)
	to, _ := d.LineStart(line + 1)
	lead := ""
	posIsFarInside := from+LineWidth/2 < pos && pos < to
	if to-from > LineWidth && posIsFarInside {
		from, lead = pos-LineWidth/3, "…"
		for from < pos && !utf8.RuneStart(d.ByteAt(from)) {
			from++
		}
	}
	shown := strings.TrimSuffix(d.Shown(from, min(to, from+2*LineWidth)), "\n")
	return lead + quote.Line(shown, LineWidth)
}

// ForFrame tells the sender of a refused frame what it needs to send it again:
// the present lines near the count of them from line on, and the present hash.
func ForFrame(d *text.Document, line, count int, hash string) string {
	shown := "The file is now empty."
	if last := d.LineCount(); last > 0 {
		line = min(max(line, 1), last)
		near := Listing{First: line - 2, Last: line + count + 2, Focus: line, Size: 1100, PresentNumbers: true}
		shown = fmt.Sprintf("The file now has %s, among them:\n%s", quote.Count(last, "line"), near.Of(d))
	}
	return shown + "\nSend the frame again with the same seq, counting lines as shown, and the present hash as baseSha: " + hash
}
