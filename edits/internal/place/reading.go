package place

import (
	"strings"

	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/rope"
	"github.com/patchkit/patchkit/internal/text"
)

// A reading is one way to take an edit's two texts. Most edits have just one,
// in which LF stands for whatever ends the file's lines.
type reading struct {
	old text.Pattern
	new string
	// spans are where the texts differ, by whole lines; nil until needed.
	spans []align.Span
}

func (r reading) mapped(f func(string) string, literal bool) reading {
	return reading{old: text.Pattern{Text: f(r.old.Text), Literal: literal, WholeLines: r.old.WholeLines}, new: f(r.new)}
}

// interpret picks the reading of an edit: to the byte if it spells out a CR or a
// byte order mark and matches so, and otherwise without those that say nothing.
func interpret(d *text.Document, sent reading) reading {
	sent.old.Literal = strings.IndexByte(sent.old.Text, '\r') >= 0 || strings.IndexByte(sent.new, '\r') >= 0
	bothMarked := strings.HasPrefix(sent.old.Text, text.BOM) && strings.HasPrefix(sent.new, text.BOM)
	if !sent.old.Literal && !bothMarked {
		return sent
	}
	readings := []reading{sent}
	if sent.old.Literal && onlyCRLF(sent.old.Text) && onlyCRLF(sent.new) {
		readings = append(readings, sent.mapped(text.ToLF, false))
	}
	// A CR inside a line is shown to the model, and says nothing of line endings.
	crIsText := strings.Contains(sent.old.Text, "\r") && !strings.Contains(sent.old.Text+sent.new, "\r\n")
	if crIsText && d.Endings() == text.Mixed {
		readings = append(readings, sent.mapped(text.ToLF, false))
	}
	if sent.old.Literal && d.Codec.CROnly {
		readings[0] = sent.mapped(text.SwapEndings, true)
	}
	for _, r := range readings {
		if bothMarked && r.old.Text != text.BOM {
			readings = append(readings, r.mapped(func(s string) string { return s[len(text.BOM):] }, r.old.Literal))
		}
	}
	last := len(readings) - 1
	for _, r := range readings[:last] {
		if r.old.Text == "" || d.Contains(r.old) {
			return r
		}
	}
	return readings[last]
}

func onlyCRLF(s string) bool {
	return !strings.ContainsAny(s, "\r\n") || text.EndingsOf(s) == text.AllCRLF
}

// appendSplices appends what turns the occurrence m into the new text. Lines
// that the edit leaves alone are in no splice, and so keep their bytes.
func (r *reading) appendSplices(splices []rope.Splice, d *text.Document, m text.Range) []rope.Splice {
	if r.spans == nil {
		r.spans = align.Lines(r.old.Text, r.new)
	}
	offsets := crCounter{start: m.Start}
	if m.End-m.Start > len(r.old.Text) {
		offsets.raw = d.Slice(m.Start, m.End)
	}
	mayNeedCRs := !r.old.Literal && d.Endings() != text.AllLF
	for _, s := range r.spans {
		added := r.new[s.NewStart:s.NewEnd]
		if mayNeedCRs && strings.Contains(added, "\n") && d.CRLFAt(m.Start) {
			added = text.ToCRLF(added)
		}
		from, to := offsets.position(s.OldStart), offsets.position(s.OldEnd)
		if from == len(text.BOM) && d.Top() > 0 {
			added = strings.TrimPrefix(added, text.BOM) // the file has its mark already
		}
		splices = append(splices, rope.Splice{From: from, To: to, Text: added, Tie: rope.Last})
	}
	return splices
}

// A crCounter maps rising offsets in old text to the document, where each CR
// that the match has in addition moves them by one.
type crCounter struct {
	start       int
	raw         string // the match, or "" if it has no such CR
	offset, crs int
}

func (c *crCounter) position(offset int) int {
	for ; c.raw != "" && c.offset < offset; c.offset++ {
		if strings.HasPrefix(c.raw[c.offset+c.crs:], "\r\n") {
			c.crs++
		}
	}
	return c.start + offset + c.crs
}
