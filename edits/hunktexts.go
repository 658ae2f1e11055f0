package edits

import (
	"strings"

	"github.com/patchkit/patchkit/edits/internal/place"
	"github.com/patchkit/patchkit/internal/align"
)

// hunkTexts turns each hunk's lines into an old and a new text. If a hunk has a
// line that is not one, it returns only that hunk's number.
func hunkTexts(list []Hunk) (hunks []place.Hunk, malformed int) {
	hunks = make([]place.Hunk, len(list))
	runs := make([]align.Span, 0, 2*len(list)) // shared, to spare allocations
	for i, given := range list {
		h := &hunks[i]
		*h = place.Hunk{Start: given.Start, Anchors: given.Anchors, AtEOF: given.AtEOF, Heading: given.Heading, BlanksAfter: given.BlanksAfter}
		shape, ok := shapeOf(given.Lines)
		if !ok {
			return nil, i + 1
		}
		h.OldNoEOL, h.NewNoEOL = endsWithoutEOL(given.Lines, shape.lastOld), endsWithoutEOL(given.Lines, shape.lastNew)
		h.Growth = shape.newLines - shape.oldLines
		var both strings.Builder
		both.Grow(shape.size)
		h.Old = writeSide(&both, given.Lines, Add, h.OldNoEOL)
		h.New = writeSide(&both, given.Lines, Remove, h.NewNoEOL)
		if strings.Count(both.String(), "\n") != shape.oldLines+shape.newLines {
			return nil, i + 1
		}
		start := len(runs)
		runs = appendChangedRuns(runs, h, given.Lines, shape)
		h.Changed = runs[start:len(runs):len(runs)]
	}
	return hunks, 0
}

// A hunkShape measures a hunk's two sides.
type hunkShape struct {
	lastOld, lastNew   int // the index of each side's last line, or -1
	size               int // of both sides together
	oldLines, newLines int
}

func shapeOf(lines []Line) (s hunkShape, ok bool) {
	s.lastOld, s.lastNew = -1, -1
	for i, l := range lines {
		if l.Op != Keep && l.Op != Remove && l.Op != Add {
			return s, false
		}
		count := 1
		if l.Joined {
			count += strings.Count(l.Text, "\n")
		}
		if l.Op != Add {
			s.lastOld, s.oldLines, s.size = i, s.oldLines+count, s.size+len(l.Text)+1
		}
		if l.Op != Remove {
			s.lastNew, s.newLines, s.size = i, s.newLines+count, s.size+len(l.Text)+1
		}
	}
	return s, true
}

func endsWithoutEOL(lines []Line, last int) bool {
	// An empty line with no newline is no line at all.
	return last >= 0 && lines[last].NoEOL && lines[last].Text != "" && !strings.HasSuffix(lines[last].Text, "\n")
}

// writeSide writes the lines but those with one operation, and returns that text.
func writeSide(b *strings.Builder, lines []Line, without Op, noEOL bool) string {
	start := b.Len()
	for _, l := range lines {
		if l.Op != without {
			b.WriteString(l.Text)
			b.WriteByte('\n')
		}
	}
	if noEOL {
		return b.String()[start : b.Len()-1]
	}
	return b.String()[start:]
}

// appendChangedRuns appends the spans of h's texts that lie between context lines.
func appendChangedRuns(runs []align.Span, h *place.Hunk, lines []Line, shape hunkShape) []align.Span {
	oldPos, newPos, inRun := 0, 0, false
	for i, l := range lines {
		// A context line changes if it has a newline on one side only.
		newlineChanges := (i == shape.lastOld && h.OldNoEOL) != (i == shape.lastNew && h.NewNoEOL)
		changed := l.Op != Keep || newlineChanges
		if changed && !inRun {
			runs = append(runs, align.Span{OldStart: oldPos, NewStart: newPos})
		}
		if l.Op != Add {
			oldPos = min(oldPos+len(l.Text)+1, len(h.Old))
		}
		if l.Op != Remove {
			newPos = min(newPos+len(l.Text)+1, len(h.New))
		}
		if changed {
			runs[len(runs)-1].OldEnd, runs[len(runs)-1].NewEnd = oldPos, newPos
		}
		inRun = changed
	}
	return runs
}
