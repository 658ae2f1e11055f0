package edits

import (
	"strings"

	"github.com/patchkit/patchkit/edits/internal/overlay"
	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/text"
)

// An Excerpt is what one edit did. The data of its Change holds only the changed
// lines and at least three on either side, decoded.
type Excerpt struct {
	Change Change
	// LinesAbove is the number of the file's lines before the excerpt.
	LinesAbove int
}

// excerptContext is the lines that an excerpt has on either side of the change.
const excerptContext = 3

// performWithExcerpt performs an action on an open file, and returns the lines around it.
func performWithExcerpt(e *overlay.Entry, a text.Action) *Excerpt {
	d := e.Now.Doc
	if len(a.Splices) == 0 {
		return &Excerpt{Change: Change{Before: fileAt(e, ""), After: fileAt(e, "")}}
	}
	// One line more, since a final newline that goes takes its line into the diff.
	first := max(d.Line(a.Splices[0].From)-excerptContext-1, 1)
	from, _ := d.LineStart(first)
	to, _ := d.LineStart(d.Line(a.Splices[len(a.Splices)-1].To) + excerptContext + 2)
	below := d.Len() - to
	lines := func() File {
		end := max(min(d.Len()-below, d.Size()), from)
		return fileAt(e, strings.Clone(d.Slice(from, end)))
	}
	before := lines()
	justMade := !e.Before.Exists && e.Now.IsNew() && d.Revision() == 0 && d.Len() == 0
	if justMade {
		before = File{Path: e.Before.Path}
	}
	d.Perform(a)
	excerpt := excerptOf(before, lines())
	excerpt.LinesAbove = first - 1
	return excerpt
}

func excerptOf(before, after File) *Excerpt {
	return &Excerpt{Change: Change{Before: before, After: after, Spans: align.Narrow[Span](before.Data, after.Data)}}
}

// fileAt returns the file that is now at an entry, with the given data.
func fileAt(e *overlay.Entry, data string) File {
	return File{Path: e.Before.Path, Exists: true, Mode: e.Now.Mode, Data: data}
}

// describe sets the excerpt, if one is wanted, of an edit of a file as a whole.
func (s *step) describe(before, after File) {
	if s.host.streaming() {
		s.excerpt = excerptOf(before, after)
	}
}

// describeMove adds to the excerpt that the file has moved.
func (s *step) describeMove(from, to *overlay.Entry) {
	if s.excerpt == nil {
		s.describe(fileAt(to, ""), fileAt(to, ""))
	}
	if s.excerpt != nil {
		s.excerpt.Change.Before.Path, s.excerpt.Change.After.Path = from.Before.Path, to.Before.Path
	}
}
