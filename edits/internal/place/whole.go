package place

import (
	"strings"

	"github.com/patchkit/patchkit/internal/rope"
	"github.com/patchkit/patchkit/internal/text"
)

// Whole returns the action that gives a document new content. The file keeps its
// line endings and byte order mark, unless the content spells out its own.
func Whole(d *text.Document, content string) text.Action {
	s := rope.Splice{From: d.Top(), To: d.Len(), Text: content, Tie: rope.Last}
	literal := strings.Contains(content, "\r")
	switch {
	case literal && d.Codec.CROnly:
		s.Text = text.SwapEndings(content)
	case !literal && d.CRLFAt(0):
		s.Text = text.ToCRLF(content)
	}
	if strings.HasPrefix(content, text.BOM) {
		s.From = 0
	}
	return text.Action{Splices: []rope.Splice{s}, Literal: literal, ExactEnd: true}
}

// FirstDifferentLine returns the first line, from 1, of a that b does not have there.
func FirstDifferentLine(a, b string) int {
	number := 1
	for line := range strings.Lines(a) {
		rest, ok := strings.CutPrefix(b, line)
		if !ok {
			break
		}
		b, number = rest, number+1
	}
	return number
}
