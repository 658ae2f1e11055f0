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
	if pos < 0 {
		return pos // it stands for no place
	}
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
	e.After, e.SkipFrom, e.SkipTo = v.lineStart(a.after), v.lineStart(a.skip.Start), v.lineStart(a.skip.End)
	return e
}

// lineStart returns where the line that has an offset of the document starts in the view.
func (v *view) lineStart(raw int) int {
	start, _ := v.shown.LineStart(v.doc.Line(raw))
	return start
}

// closest returns a report in the terms of the document, or nil if nothing is close.
func (v *view) closest(report nearmiss.Report) *Closest {
	if report.End == 0 {
		return nil
	}
	c := &Closest{
		Region: text.Range{Start: v.raw(report.Start), End: v.raw(report.End)},
		Close:  report.Close, Total: len(report.Differences),
		Reindent: report.Reindent, Wrapping: report.Wrapping, Causes: report.Causes,
	}
	const most = 100 // more than a message has room for
	for _, d := range report.Differences[:min(c.Total, most)] {
		d.At, d.Elsewhere = v.raw(d.At), v.raw(d.Elsewhere)
		c.Differences = append(c.Differences, d)
	}
	for _, start := range report.Rivals {
		c.Rivals = append(c.Rivals, v.doc.Number(v.raw(start)))
	}
	return c
}

// correction returns the fix that a report has.
func (v *view) correction(report nearmiss.Report) *correction {
	c := &correction{at: text.Range{Start: v.raw(report.Start), End: v.raw(report.End)}, causes: report.Causes}
	c.old.Text, c.new = v.shown.Slice(report.Start, report.End), *report.Fix
	return c
}

// rareWords returns the rare words of s, with offsets that count in the document.
func (v *view) rareWords(s string) []nearmiss.Word {
	words := v.RareWords(s)
	for _, w := range words {
		for i, at := range w.At {
			w.At[i] = v.raw(at)
		}
	}
	return words
}
