// Package call holds what one tool call asks for, in a form that can be judged
// again and corrected, and keeps the calls that were refused.
package call

import (
	"iter"
	"slices"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/tool/internal/memory"
)

// A Call is one request to change files. It has Items, or Compute, or a Plan.
type Call struct {
	Items []Item
	// Compute works out the edits from the files as they are, with notes for the model.
	Compute func(edits.Source, *edits.Options) ([]edits.Edit, []string, error)
	// Plan is what a stream has resolved by itself.
	Plan *edits.Plan

	// Absolute lets paths be absolute, if they are under the root.
	Absolute bool
	// StrictSyntax refuses a change that breaks a file's syntax.
	StrictSyntax bool
	Wording      Wording
	// Confirmed are the objections of checks that the model has overruled.
	Confirmed []Objection
	// Started is the moment at which the call, or its last amendment, came in.
	Started memory.Stamp
	// Input is the size of the text that the items came from, which they may keep alive.
	Input int
}

// A Wording is the form of the answer to a call that lands.
type Wording int

// The wordings.
const (
	Plain       Wording = iota
	Codex               // what Codex's models expect
	WithBackups         // Plain, and where each file's backup is
)

// An Objection is what a check said about a file.
type Objection struct{ Path, Message string }

// An Item is one edit of a call: an Edit, or else Lines.
type Item struct {
	Edit  edits.Edit
	Lines *Lines
	// Write says what an [edits.Create] does to a file that has content.
	Write Write
	// Origins has an entry for each hunk of an update, and one for anything else.
	Origins []Origin
}

// A Write is a way to put text in a file that has content.
type Write int

// The ways. Only the write tool has the last two.
const (
	CreateOnly Write = iota
	Rewrite
	Append
)

// An Origin says in which version of its file a line number counts.
type Origin struct {
	// At is a moment: the number counts in what the model had last seen by then.
	At memory.Stamp
	// Exact keeps [Lines] from counting in any earlier version.
	Exact bool
}

// Lines replaces the lines Start to End, whose first and last are echoed.
type Lines struct {
	Path             string
	Start, End       int
	First, Last, New string
	Confirmed        bool
}

// Of returns a call with those edits.
func Of(list ...edits.Edit) *Call {
	c := &Call{Items: make([]Item, len(list))}
	for i, e := range list {
		c.Items[i].Edit = valueOf(e)
	}
	return c
}

// valueOf returns the edit that e is or points to. A nil pointer stays as it is,
// for package edits to reject.
func valueOf(e edits.Edit) edits.Edit {
	switch p := e.(type) {
	case *edits.Replace:
		return pointee(p, e)
	case *edits.Update:
		return pointee(p, e)
	case *edits.Frame:
		return pointee(p, e)
	case *edits.Create:
		return pointee(p, e)
	case *edits.Delete:
		return pointee(p, e)
	case *edits.Rename:
		return pointee(p, e)
	case *edits.Copy:
		return pointee(p, e)
	case *edits.Swap:
		return pointee(p, e)
	}
	return e
}

func pointee[E edits.Edit](p *E, otherwise edits.Edit) edits.Edit {
	if p == nil {
		return otherwise
	}
	return *p
}

// Paths returns the file that an item names, and its destination if it has one.
func (it Item) Paths() (path, destination string) {
	switch e := it.Edit.(type) {
	case edits.Replace:
		return e.Path, ""
	case edits.Update:
		return e.Path, e.MoveTo
	case edits.Frame:
		return e.Path, ""
	case edits.Create:
		return e.Path, ""
	case edits.Delete:
		return e.Path, ""
	case edits.Rename:
		return e.From, e.To
	case edits.Copy:
		return e.From, e.To
	case edits.Swap:
		return e.A, e.B
	}
	if it.Lines != nil {
		return it.Lines.Path, ""
	}
	return "", ""
}

func (it Item) hunks() []edits.Hunk {
	update, _ := it.Edit.(edits.Update)
	return update.Hunks
}

// parts returns the number of an item's pieces that can be corrected one by one.
func (it Item) parts() int { return max(len(it.hunks()), 1) }

// numbered yields the index of each part that has a line number.
func (it Item) numbered() iter.Seq[int] {
	return func(yield func(int) bool) {
		if replace, _ := it.Edit.(edits.Replace); replace.Line > 0 || it.Lines != nil {
			yield(0)
		}
		for i, h := range it.hunks() {
			if h.Start > 0 && !yield(i) {
				return
			}
		}
	}
}

// onlyNavigates reports whether a hunk is context alone, which leads to the next.
func onlyNavigates(h edits.Hunk) bool {
	return !slices.ContainsFunc(h.Lines, func(l edits.Line) bool { return l.Op != edits.Keep })
}

// HasSeveralParts reports whether sending the call again would repeat more than
// the one edit or hunk that was refused.
func (c *Call) HasSeveralParts() bool {
	return len(c.Items) > 1 || len(c.Items) == 1 && c.Items[0].parts() > 1
}

// Size returns about how many bytes the call keeps alive.
func (c *Call) Size() int {
	const perItem, perHunk, perLine = 256, 128, 32
	texts, structure := 0, 0
	for _, it := range c.Items {
		structure += perItem
		for part := range it.parts() {
			for s := range it.texts(part) {
				texts += len(s)
			}
		}
		for _, h := range it.hunks() {
			structure += perHunk + perLine*len(h.Lines)
		}
		if it.Lines != nil {
			texts += len(it.Lines.New)
		}
	}
	for _, o := range c.Confirmed {
		structure += len(o.Path) + len(o.Message)
	}
	return structure + max(texts, c.Input)
}

// texts yields the strings that tell one part of an item from any other.
func (it Item) texts(part int) iter.Seq[string] {
	path, destination := it.Paths()
	texts := []string{path, destination}
	switch e := it.Edit.(type) {
	case edits.Replace:
		texts = append(texts, e.Old, e.New)
	case edits.Create:
		texts = append(texts, e.Text)
	case edits.Frame:
		texts = slices.Concat(texts, e.Old, e.New)
	case edits.Delete:
		if e.Expect != nil {
			texts = append(texts, *e.Expect)
		}
	case edits.Update:
		if part < len(e.Hunks) {
			texts = append(texts, e.Hunks[part].Anchors...)
			for _, line := range e.Hunks[part].Lines {
				texts = append(texts, line.Text)
			}
		}
	}
	if it.Lines != nil {
		texts = append(texts, it.Lines.First, it.Lines.Last)
	}
	return slices.Values(texts)
}

// line returns the line number of one part of an item, or zero.
func (it Item) line(part int) int {
	if hunks := it.hunks(); part < len(hunks) {
		return hunks[part].Start
	}
	if it.Lines != nil {
		return it.Lines.Start
	}
	replace, _ := it.Edit.(edits.Replace)
	return replace.Line
}

// movedTo returns the range with another first line.
func (l Lines) movedTo(start int) *Lines {
	l.Start, l.End = start, start+l.End-l.Start
	return &l
}
