// Package place finds where an edit goes in a document. It returns the splices
// to make, or each [Miss] as data. It changes no text and words nothing.
package place

import (
	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/nearmiss"
	"github.com/patchkit/patchkit/internal/rope"
	"github.com/patchkit/patchkit/internal/text"
)

// Options are those of edits.Options that bear on placing.
type Options struct {
	AcceptFixes, FirstMatch bool
	// CanAmend says that the model can take a fix by its number, without copying
	// it. One is then offered for any edit of which only the context is wrong.
	CanAmend bool
	// MaxGrowth limits the bytes that edits of many places add. Negative is no limit.
	MaxGrowth int64
}

// A Matcher places the edits of a list, and holds the limits that they share.
type Matcher struct {
	Options
	// Budget bounds the work spent on misses.
	Budget Budget
	// Grown is the bytes that have counted against MaxGrowth.
	Grown int64

	// These are reused, so an Outcome is valid until the next edit is placed.
	splices []rope.Splice
	spans   []align.Span
	// Most edits need no more than these.
	spliceRoom [3]rope.Splice
	spanRoom   [3]align.Span
}

// An Outcome is what to do for an edit, unless there are Misses.
type Outcome struct {
	text.Action
	Notes  []Note
	Misses []Miss
}

func missed(m Miss) Outcome { return Outcome{Misses: []Miss{m}} }

// MaxCandidates is how many places of an ambiguous edit are reported.
const MaxCandidates = 100

// MaxNotes bounds the notes on one edit, and on one file.
const MaxNotes = 20

// A Note is something that was not plain about an edit that was placed.
type Note struct {
	Kind NoteKind
	// Hunk counts from 1, and is zero for the edit as a whole.
	Hunk int
	// Line is where the edit went.
	Line int
	// Named is the line that it named, for Moved, or its other match, for FirstInBlock.
	Named int
	// Within is the line that heads the block where it went, for BeyondAnchor.
	Within string
	// Causes are what was corrected, for Corrected.
	Causes nearmiss.Causes
}

// A NoteKind is a kind of [Note].
type NoteKind int

// The kinds of note.
const (
	TookFirst    NoteKind = iota // it fits several places, and the host takes the first
	Appended                     // it has no old lines, and the host appends such a hunk
	Moved                        // its one match is not at the line that it named
	Corrected                    // the host accepted its fix
	Repeats                      // it inserts the lines that are next to it already
	BeyondAnchor                 // its match is past the end of its anchor's block
	FirstInBlock                 // its anchor's block has another match
)

func (o *Outcome) note(n Note) {
	// One more than the limit shows that there were more.
	if len(o.Notes) <= MaxNotes {
		o.Notes = append(o.Notes, n)
	}
}

// A Budget bounds the work that goes into misses. Success never touches it.
type Budget struct {
	// Refused counts the refusals of the edits before the present one.
	Refused int

	searched int // bytes, for near misses
	latest   *view
}

const (
	// maxDetailed is how many refusals of a list are worked out in full; the text
	// that goes to the model has room for no more.
	maxDetailed = 32
	// maxSearched is the bytes after which no more near misses are looked for.
	maxSearched = 256 << 20
)

// Allows reports whether one more miss is worth the work of describing it, after
// the given number of the present edit's.
func (b *Budget) Allows(misses int) bool { return b.Refused+misses < maxDetailed }
