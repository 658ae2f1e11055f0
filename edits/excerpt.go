package edits

import (
	"strings"

	"github.com/patchkit/patchkit/internal/align"
)

// An Excerpt is what one edit did. The data of its Change holds only the changed
// lines and at least three on either side, decoded.
type Excerpt struct {
	Change Change
	// LinesAbove is the number of the file's lines before the excerpt.
	LinesAbove int
}

// stepContext is the lines that an excerpt has on either side of the change.
const stepContext = 3

// excerpt performs an action, and if a step is wanted, notes the lines around it.
func (j *job) excerpt(e *entry, a action) {
	d := e.now.doc
	if !j.stepping {
		d.perform(a)
		return
	}
	file := File{Path: e.before.Path, Exists: true, Mode: e.now.mode}
	j.step = &Excerpt{Change: Change{Before: file, After: file}}
	if len(a.splices) == 0 {
		return
	}
	// One line more, since a final newline that goes takes its line into the diff.
	first := max(d.Line(a.splices[0].From)-stepContext-1, 1)
	from, _ := d.LineStart(first)
	to, _ := d.LineStart(d.Line(a.splices[len(a.splices)-1].To) + stepContext + 2)
	below := d.Len() - to
	cut := func() string { return strings.Clone(d.Slice(from, max(min(d.Len()-below, d.size()), from))) }
	c := &j.step.Change
	c.Before.Data = cut()
	if !e.before.Exists && e.now.origin == nil && d.revision == 0 && d.Len() == 0 {
		c.Before = File{Path: file.Path}
	}
	d.perform(a)
	c.After.Data = cut()
	c.Spans, j.step.LinesAbove = align.Narrow[Span](c.Before.Data, c.After.Data), first-1
}

func (j *job) wholeStep(before, after File) {
	if j.stepping {
		j.step = &Excerpt{Change: Change{Before: before, After: after, Spans: align.Narrow[Span](before.Data, after.Data)}}
	}
}

func (j *job) moveStep(from, to *entry) {
	if j.step == nil {
		j.wholeStep(File{Exists: true, Mode: to.now.mode}, File{Exists: true, Mode: to.now.mode})
	}
	if j.stepping {
		j.step.Change.Before.Path, j.step.Change.After.Path = from.before.Path, to.before.Path
	}
}
