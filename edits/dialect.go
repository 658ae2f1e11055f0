package edits

import (
	"github.com/patchkit/patchkit/edits/internal/explain"
	"github.com/patchkit/patchkit/edits/internal/place"
)

// A Dialect holds the words of the format or tool schema that a model used, so
// that a refusal never tells it to send something that its tool lacks. Leave
// empty what the format cannot say. A nil Dialect gives neutral advice.
type Dialect struct {
	// Noun is what one edit is called, if not "edit".
	Noun string
	// Old and New name the two texts: "old_string", "the SEARCH section".
	Old, New string
	// Line, Count and All name what sets those fields of a [Replace]. Line
	// also stands for [Hunk.Start]. Each is used as in "set ... to 7".
	Line, Count, All string
	// Anchor and AtEOF complete "give the hunk ...".
	Anchor, AtEOF string
	// Create and Delete complete "to create (delete) a file, use ...".
	Create, Delete string
	// Spell writes a fix as the model should send it, or returns "" if it
	// cannot. If nil, a fix is written as JSON with Old and New as its keys.
	Spell func(fix Replace) string
}

// terms returns the dialect, which may be nil, for the messages about one file.
func (d *Dialect) terms(name string) explain.Terms {
	if d == nil {
		return explain.Terms{}
	}
	t := explain.Terms{
		Noun: d.Noun, Old: d.Old, New: d.New, Line: d.Line, Count: d.Count, All: d.All,
		Anchor: d.Anchor, AtEOF: d.AtEOF, Create: d.Create, Delete: d.Delete,
	}
	if d.Spell != nil {
		t.Spell = func(fix place.Fix) string { return d.Spell(replaceOf(fix, name)) }
	}
	return t
}
