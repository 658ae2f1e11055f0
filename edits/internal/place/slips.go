package place

import (
	"strings"

	"github.com/patchkit/patchkit/edits/internal/newtext"
	"github.com/patchkit/patchkit/internal/text"
)

// A Check asks for an edit's new text to be searched for slips.
type Check struct {
	On bool
	// Path is the file's, whose extension says what may be its own text.
	Path string
}

func (c Check) edit(d *text.Document, r *reading, at text.Range) newtext.Edit {
	return newtext.Edit{Path: c.Path, Old: text.Plain(r.old.Text), New: text.Plain(r.new), Doc: d, At: at, WholeLines: r.old.WholeLines}
}

// slip returns the miss of an edit that matches at a range, if its new text has a slip.
func (c Check) slip(d *text.Document, r *reading, at text.Range) (Miss, bool) {
	if !c.On {
		return Miss{}, false
	}
	e := c.edit(d, r, at)
	slip := newtext.Find(e)
	if slip == nil {
		return Miss{}, false
	}
	miss := slipAt(d, slip, at)
	// A fix is worked out without CRs, and on lines that end in a newline.
	endsInsideLine := r.old.WholeLines && !strings.HasSuffix(e.New, "\n")
	if slip.Fix != nil && *slip.Fix != e.Old && !r.old.Literal && !endsInsideLine {
		fix := correction{reading: reading{old: text.Pattern{Text: e.Old}, new: *slip.Fix}, at: at}
		miss.Fix = fix.standalone(d)
	}
	return miss, true
}

// slipAmong is slip for an edit of several matches, for which no one fix can stand.
func (c Check) slipAmong(d *text.Document, r *reading, matches []text.Range) (Miss, bool) {
	miss, slipped := c.slip(d, r, matches[0])
	for i := 1; c.On && !r.old.WholeLines && !slipped && i < len(matches); i++ {
		if slip := newtext.AtMatch(c.edit(d, r, matches[i])); slip != nil {
			miss, slipped = slipAt(d, slip, matches[i]), true
		}
	}
	if cause, ok := miss.Cause.(Slip); ok && len(matches) > 1 {
		cause.OneOfSeveral = true
		miss.Cause, miss.Fix = cause, nil
	}
	return miss, slipped
}

func slipAt(d *text.Document, slip *newtext.Slip, at text.Range) Miss {
	return Miss{Cause: Slip{Slip: *slip, At: &at}, Line: d.Number(at.Start)}
}

// Content returns the miss of a file's whole new content, if that has a slip.
// The file had the text d before. The fix has no old text.
func (c Check) Content(d *text.Document, content string) (Miss, bool) {
	slip := newtext.Find(newtext.Edit{Path: c.Path, New: content, Doc: d})
	if slip == nil {
		return Miss{}, false
	}
	miss := Miss{Cause: Slip{Slip: *slip}}
	if slip.Fix != nil && survivesSending(*slip.Fix) {
		miss.Fix = &Fix{New: *slip.Fix}
	}
	return miss, true
}
