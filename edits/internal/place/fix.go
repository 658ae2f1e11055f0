package place

import (
	"strings"
	"unicode/utf8"

	"github.com/patchkit/patchkit/internal/nearmiss"
	"github.com/patchkit/patchkit/internal/text"
)

// A correction is what a refused edit meant, and where.
type correction struct {
	reading
	at     text.Range
	causes nearmiss.Causes
}

func (c *correction) note(d *text.Document, hunk int) Note {
	return Note{Kind: Corrected, Hunk: hunk, Line: d.Number(c.at.Start), Causes: c.causes}
}

// What a fix may take in beyond the text that it corrects.
const (
	maxLineRest     = 480 // bytes, to make its lines whole
	maxContextLines = 12
	maxContextBytes = 8 << 10
)

// standalone turns a correction into a fix that any tool can send: whole lines,
// if they are short enough, with the context to be unique by itself.
func (c *correction) standalone(d *text.Document) *Fix {
	at := c.at
	if d.Empty() {
		return &Fix{New: c.new}
	}
	// An insertion takes in the line before it, or at the top the line after.
	last := d.LineAround(max(at.End-1, d.Top()))
	lines := text.Range{Start: min(d.LineAround(at.Start).Start, last.Start), End: last.End}
	if size(lines)-size(at) < maxLineRest || size(at) == 0 {
		at = lines
	}
	for added := 0; added <= maxContextLines && size(at)-size(c.at) < maxContextBytes; added++ {
		before, after := d.Shown(at.Start, c.at.Start), d.Shown(c.at.End, at.End)
		fix := &Fix{Old: before + c.old.Text + after, New: before + c.new + after}
		if !survivesSending(fix.Old) || !survivesSending(fix.New) {
			return nil
		}
		if len(d.FindUpTo(nil, text.Pattern{Text: fix.Old}, d.From(0), 2)) == 1 {
			fix.WholeLines = d.StartsLine(at.Start) && d.StartsLine(at.End) && fix.New == text.Terminated(fix.New)
			return fix
		}
		// Lines are added above and below by turns.
		if at.Start > d.Top() && (added%2 == 0 || at.End == d.Len()) {
			at.Start = d.LineAround(at.Start - 1).Start
		} else if at.End < d.Len() {
			at.End = d.LineAround(at.End).End
		}
	}
	return nil
}

// survivesSending reports whether s means the same once a model has sent it.
func survivesSending(s string) bool { return !strings.Contains(s, "\r") && utf8.ValidString(s) }

func size(r text.Range) int { return r.End - r.Start }
