package place

import (
	"strings"

	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/text"
)

// A Hunk is an edits.Hunk as two texts.
type Hunk struct {
	Old, New string
	// Changed are the runs of lines that it marks as removed or added, even if
	// some come back the same. A hunk with none is context alone.
	Changed []align.Span
	// Growth is how many more lines it leaves than it finds.
	Growth int
	// OldNoEOL and NewNoEOL say that a text ends the file with no newline.
	OldNoEOL, NewNoEOL bool
	Start              int
	Anchors            []string
	AtEOF              bool
	Heading            string
	BlanksAfter        int
}

func (h *Hunk) contextOnly() bool { return len(h.Changed) == 0 }

func (h *Hunk) atEnd() bool { return h.AtEOF || h.OldNoEOL || h.NewNoEOL }

// AppendPatterns appends the texts that placing the hunk will search for.
func (h *Hunk) AppendPatterns(patterns []string) []string {
	if h.Old != "" {
		lines, longest := trimmedLines(h.Old)
		patterns = append(patterns, lines[longest])
	}
	patterns = append(patterns, h.Old)
	if h.Heading != "" {
		patterns = append(patterns, strings.TrimSpace(h.Heading))
	}
	for _, anchor := range h.Anchors {
		patterns = append(patterns, strings.TrimSpace(anchor))
	}
	return patterns
}

// A hunk is a Hunk while it is being placed.
type hunk struct {
	*Hunk
	reading
	number int
	// linesAddedBefore is the net number of lines that the hunks before it add.
	linesAddedBefore int
	// numberIsStale says that its number counts in another version, and so chooses nothing.
	numberIsStale bool
	// after are the hunks of context alone that come just before it.
	after []*hunk
	// afterMissed says that one of those has no place.
	afterMissed bool
	// trimmed says that this hunk of context alone matches only with its lines trimmed.
	trimmed bool
	// pinned, unless nil, are its only candidates: no search is needed.
	pinned    []text.Range
	at        text.Range // where it goes
	missed    bool
	byHeading bool // its number missed, and its heading chose among its matches
	corrected bool // its fix stands in for it
}

func newHunk(d *text.Document, h *Hunk, number int) hunk {
	r := reading{old: text.Pattern{Text: h.Old, WholeLines: true}, new: h.New, spans: h.Changed}
	if d.Endings() == text.Mixed {
		r.spans = withoutEqualLines(h)
	}
	return hunk{Hunk: h, reading: interpret(d, r), number: number}
}

// withoutEqualLines takes out of the changed runs the lines that are removed and
// added again, whose endings must stay their own.
func withoutEqualLines(h *Hunk) []align.Span {
	spans := make([]align.Span, 0, len(h.Changed))
	for _, run := range h.Changed {
		for _, s := range align.Lines(h.Old[run.OldStart:run.OldEnd], h.New[run.NewStart:run.NewEnd]) {
			spans = append(spans, s.Shift(run.OldStart, run.NewStart))
		}
	}
	return spans
}

// onlyAdds reports whether the hunk has no old lines.
func (h *hunk) onlyAdds() bool { return h.old.Text == "" }

// hasLandmarks reports whether anchors or hunks of context say where to look for it.
func (h *hunk) hasLandmarks() bool { return len(h.Anchors)+len(h.after) > 0 }
