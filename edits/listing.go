package edits

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/quote"
)

// lineWidth is the most bytes that are quoted of one line.
const lineWidth = 240

// baseNumber returns what a present line was numbered before the list.
func (d *document) baseNumber(line int) int {
	pos, _ := d.LineStart(line)
	return d.number(pos)
}

// quote lists the lines that a range touches.
func (d *document) quote(at extent) string {
	first := min(d.Line(at.start), d.lineCount())
	return d.listing(first, max(d.Line(max(at.end-1, 0)), first), first, 800, d.baseNumber)
}

// listing quotes the present lines first to last with their numbers, in about
// size bytes. If they do not all fit, it keeps those nearest to focus.
func (d *document) listing(first, last, focus, size int, number func(line int) int) string {
	return d.listingAt(first, last, focus, size, number, -1)
}

// listingAt is listing that shows a long line around the byte at pos.
func (d *document) listingAt(first, last, focus, size int, number func(line int) int, pos int) string {
	first, last = max(first, 1), min(last, d.lineCount())
	if first > last {
		return "(no lines)"
	}
	width := len(strconv.Itoa(number(last)))
	row := func(line int) string {
		from, _ := d.lineStart(line)
		to, _ := d.LineStart(line + 1)
		lead := ""
		if to-from > lineWidth && from+lineWidth/2 < pos && pos < to {
			for from, lead = pos-lineWidth/3, "…"; from < pos && !utf8.RuneStart(d.byteAt(from)); {
				from++
			}
		}
		text := strings.TrimSuffix(d.seen(from, min(to, from+2*lineWidth)), "\n")
		return fmt.Sprintf("%*d|%s%s", width, number(line), lead, quote.Line(text, lineWidth))
	}
	lo := min(max(focus, first), last)
	hi, rows := lo, row(lo)
	for grew := true; grew; {
		grew = false
		if hi < last {
			if below := row(hi + 1); len(rows)+len(below) < size {
				hi, rows, grew = hi+1, rows+"\n"+below, true
			}
		}
		if lo > first {
			if above := row(lo - 1); len(rows)+len(above) < size {
				lo, rows, grew = lo-1, above+"\n"+rows, true
			}
		}
	}
	if lo > first {
		rows = "(" + plural(lo-first, "more line") + ")\n" + rows
	}
	if hi < last {
		rows += "\n(" + plural(last-hi, "more line") + ")"
	}
	return rows
}

// contrast sets a line that was sent over the file's, so that the difference
// can be seen: in quotes, with tabs spelled out, and cut to where they part.
func contrast(sent, has string) string {
	const width = 150
	same, _ := align.Common(sent, has)
	lead := ""
	if same > width/2 && max(len(sent), len(has)) > width {
		cut := same - width/3
		for cut < same && !utf8.RuneStart(sent[cut]) {
			cut++
		}
		sent, has, lead = sent[cut:], has[cut:], "…"
	}
	show := func(s string) string {
		return "`" + lead + quote.Clip(strings.ReplaceAll(quote.Line(s, width), "\t", "<TAB>"), width) + "`"
	}
	text := "  you sent: " + show(sent) + "\n  file has: " + show(has)
	same, _ = align.Common(sent, has)
	a, _ := utf8.DecodeRuneInString(sent[same:])
	b, _ := utf8.DecodeRuneInString(has[same:])
	if same < len(sent) && same < len(has) && max(a, b) >= utf8.RuneSelf && a != utf8.RuneError && b != utf8.RuneError {
		text += fmt.Sprintf("\n  (%U where the file has %U)", a, b)
	}
	return text
}
