package place

import (
	"github.com/patchkit/patchkit/internal/nearmiss"
	"github.com/patchkit/patchkit/internal/rope"
	"github.com/patchkit/patchkit/internal/text"
)

// A view is a document as the model sees it, made ready for finding near misses.
// It has the same lines, but no CRs and no byte order mark, so offsets differ.
type view struct {
	*nearmiss.Text
	shown    *rope.Rope
	doc      *text.Document
	revision int
}

// view returns the view of d, or nil if the budget is spent. The present edit
// has had so many misses.
func (b *Budget) view(d *text.Document, misses int) *view {
	if !b.Allows(misses) || b.searched > maxSearched {
		return nil
	}
	b.searched += d.Len()
	upToDate := b.latest != nil && b.latest.doc == d && b.latest.revision == d.Revision()
	if !upToDate {
		shown := d.Shown(0, d.Len())
		b.latest = &view{nearmiss.NewText(shown), rope.New(shown), d, d.Revision()}
	}
	return b.latest
}

// raw maps an offset of the view to its document.
func (v *view) raw(pos int) int {
	line := v.shown.Line(pos)
	start, _ := v.shown.LineStart(line)
	rawStart, _ := v.doc.TextStart(line)
	return rawStart + pos - start
}

// edit returns absent old text in the terms of the view.
func (v *view) edit(a absent) nearmiss.Edit {
	e := nearmiss.Edit{Old: text.Plain(a.old.Text), New: text.Plain(a.new), WholeLines: a.old.WholeLines, Anchored: a.floor > 0}
	e.From, _ = v.shown.LineStart(a.floor)
	e.At, e.Placed = v.shown.LineStart(a.line)
	return e
}

// closest returns a report in the terms of the document, or nil if nothing is close.
func (v *view) closest(report nearmiss.Report) *Closest {
	if report.End == 0 {
		return nil
	}
	c := &Closest{Region: text.Range{Start: v.raw(report.Start), End: v.raw(report.End)}, Causes: report.Causes}
	if report.Difference != nil {
		c.Difference = new(*report.Difference)
		c.Difference.At = v.raw(c.Difference.At)
	}
	for _, start := range report.Rivals {
		c.Rivals = append(c.Rivals, v.doc.Number(v.raw(start)))
	}
	return c
}
