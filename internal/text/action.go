package text

import "github.com/patchkit/patchkit/internal/rope"

// An Action is what one edit does to a document.
type Action struct {
	// Splices are in order and disjoint, and count in the text before the action.
	Splices []rope.Splice
	// Literal says that their line endings may not be the file's.
	Literal bool
	// ExactEnd says that they decide whether the file has a final newline.
	ExactEnd bool
	// Untraceable says that they take in unchanged lines, whose numbers in the
	// base can then no longer be told exactly.
	Untraceable bool
}

// Perform makes an action's splices.
func (d *Document) Perform(a Action) {
	if len(a.Splices) == 0 {
		return
	}
	if a.Literal {
		d.endings = Mixed
	}
	d.untraceable = d.untraceable || a.Untraceable
	end := a.Splices[len(a.Splices)-1].To
	changesEnd := end > d.Size() || end == d.Len() || a.ExactEnd
	growth := 0
	for _, s := range a.Splices {
		s.From, s.To = s.From+growth, s.To+growth
		d.splice(s)
		growth += len(s.Text) - (s.To - s.From)
	}
	if a.ExactEnd {
		d.end = fileEnd{}
	}
	if changesEnd {
		d.addVirtualNewline()
	}
	d.revision++
	d.Versions.add(d.end)
}

func (d *Document) splice(s rope.Splice) {
	lo, hi := d.Apply(s)
	d.indexes.update(d, s, Range{lo, hi})
	d.Versions.record(s)
}

// addVirtualNewline makes the document end in a newline, and notes how much of
// that is not the file's.
func (d *Document) addVirtualNewline() {
	n := d.Len()
	switch {
	case d.Empty():
		d.end.virtual = 0
	case d.ByteAt(n-1) != '\n':
		newline := "\n"
		if d.ByteAt(n-1) == '\r' || d.CRLFAt(n) {
			newline = "\r\n"
		}
		d.splice(rope.Splice{From: n, To: n, Text: newline, Tie: rope.Last})
		d.end = fileEnd{noNewline: true, virtual: len(newline)}
	case d.end.noNewline && n >= 2 && d.ByteAt(n-2) == '\r':
		d.end.virtual = 2
	case d.end.noNewline:
		d.end.virtual = 1
	}
}

// DropEmptyLastLine removes a virtual newline that has come to be a line by
// itself. Frames must not call it: they count lines in an earlier version,
// where that line was real.
func (d *Document) DropEmptyLastLine() {
	size := d.Size()
	if !d.end.noNewline || !d.StartsLine(size) {
		return
	}
	if size < d.Len() {
		d.splice(rope.Splice{From: size, To: d.Len(), Tie: rope.Last})
	}
	d.end = fileEnd{}
	d.Versions.add(d.end)
}
