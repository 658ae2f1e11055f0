package edits

import (
	"strings"

	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/rope"
)

// A reading is one way to take an edit's two texts. Most edits have just one,
// in which LF stands for whatever ends the file's lines.
type reading struct {
	pattern
	new string
	// spans are where the texts differ, by whole lines; nil until needed.
	spans []align.Span
}

// read picks the reading of an edit: to the byte if it spells out a CR or a
// byte order mark and matches so, and otherwise without those that say nothing.
func (d *document) read(rd reading) reading {
	rd.literal = strings.IndexByte(rd.text, '\r') >= 0 || strings.IndexByte(rd.new, '\r') >= 0
	marked := strings.HasPrefix(rd.text, bom) && strings.HasPrefix(rd.new, bom)
	if !rd.literal && !marked {
		return rd
	}
	readings := []reading{rd}
	if rd.literal && onlyCRLF(rd.text) && onlyCRLF(rd.new) {
		readings = append(readings, reading{pattern{toLF(rd.text), false, rd.wholeLines}, toLF(rd.new), nil})
	}
	if rd.literal && d.swapped {
		readings[0] = reading{pattern{swapEndings(rd.text), true, rd.wholeLines}, swapEndings(rd.new), nil}
	}
	for _, r := range readings {
		if marked && r.text != bom {
			r.text, r.new, r.spans = r.text[len(bom):], r.new[len(bom):], nil
			readings = append(readings, r)
		}
	}
	last := len(readings) - 1
	for _, r := range readings[:last] {
		if r.text == "" {
			return r
		}
		if _, ok := d.first(r.pattern, d.from(0)); ok {
			return r
		}
	}
	return readings[last]
}

func onlyCRLF(s string) bool {
	return !strings.Contains(s, "\n") && !strings.Contains(s, "\r") || endingsOf(s) == allCRLF
}

// rewrite appends the splices that turn the occurrence m into the new text.
// Lines that the edit leaves alone are in no splice, and so keep their bytes.
func (d *document) rewrite(splices []rope.Splice, rd *reading, m extent) []rope.Splice {
	if rd.spans == nil {
		rd.spans = align.Lines(rd.text, rd.new)
	}
	// Offsets in the pattern move by one for each CR that the file has in addition.
	raw, at, skew := "", 0, 0
	if m.end-m.start > len(rd.text) {
		raw = d.Slice(m.start, m.end)
	}
	locate := func(offset int) int {
		for ; raw != "" && at < offset; at++ {
			if raw[at+skew] == '\r' {
				skew++
			}
		}
		return m.start + offset + skew
	}
	for _, s := range rd.spans {
		text := rd.new[s.NewStart:s.NewEnd]
		if !rd.literal && d.endings != allLF && strings.Contains(text, "\n") && d.crlfAt(m.start) {
			text = toCRLF(text)
		}
		from, to := locate(s.OldStart), locate(s.OldEnd)
		if from == len(bom) && strings.HasPrefix(text, bom) && d.top() > 0 {
			text = text[len(bom):] // the file has its mark already
		}
		splices = append(splices, rope.Splice{From: from, To: to, Text: text, Tie: rope.Last})
	}
	return splices
}

// repeatsNeighbour reports whether a splice only inserts lines that are next to
// it already, which is how an edit looks that was sent twice.
func (d *document) repeatsNeighbour(s rope.Splice) bool {
	grown := len(s.Text) - (s.To - s.From)
	if grown <= 0 || strings.IndexByte(s.Text, '\n') < 0 {
		return false
	}
	head, tail := align.Common(d.Slice(s.From, s.To), s.Text)
	added, pos := s.Text[head:len(s.Text)-tail], s.From+head
	if len(added) != grown || !worthNoting(added) {
		return false
	}
	return pos+grown <= d.Len() && d.Slice(pos, pos+grown) == added || pos >= grown && d.Slice(pos-grown, pos) == added
}

// worthNoting leaves out blank lines and closing brackets, which often repeat.
func worthNoting(added string) bool {
	return strings.Contains(added, "\n") && strings.TrimLeft(added, " \t\r\n()[]{};,") != ""
}
