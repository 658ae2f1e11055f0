package place

import (
	"github.com/patchkit/patchkit/edits/internal/newtext"
	"github.com/patchkit/patchkit/internal/nearmiss"
	"github.com/patchkit/patchkit/internal/text"
)

// A Miss is why an edit, or one of its hunks, has no place. Its ranges count in
// the document as it is, which a miss leaves unchanged.
type Miss struct {
	Cause Cause
	// Hunk counts from 1, and is zero for the edit as a whole.
	Hunk int
	// Line is the line of the base where the closest text starts, or zero.
	Line int
	// Candidates are the lines of the base where the edit fits.
	Candidates []int
	// Fix, if set, does what the edit meant.
	Fix *Fix
	// Follows says that the miss of another hunk may have caused this one.
	Follows bool
	// Brief says that the budget is spent, so the cause has no details.
	Brief bool
	// Neighbours are the hunks before and after it that do have a place.
	Neighbours []Neighbour
}

// Confirmable reports whether the edit has a place, and only its new text is in doubt.
func (m Miss) Confirmable() bool {
	switch cause := m.Cause.(type) {
	case Slip:
		return true
	case AppliedAtNumber:
		return cause.OldIsThere
	}
	return false
}

// A Neighbour is a hunk that fits at a line of the base.
type Neighbour struct{ Hunk, Line int }

// A Fix is an exact replacement whose old text occurs once.
type Fix struct {
	Old, New   string
	WholeLines bool
}

// A Cause is one of the types below.
type Cause interface{ cause() }

// NotFound is old text that is not in the file.
type NotFound struct {
	// Closest is nil if no region has anything in common with it.
	Closest *Closest
	// Result, if set, is the one place that has the new text.
	Result *text.Range
	// Applied says that the lines to be removed are gone from there too.
	Applied bool
	// ResultIsAbsent says that the new text is not blank, and is nowhere.
	ResultIsAbsent bool
	// Lines is how many the old text has.
	Lines int
	// Words are its rare words, if nothing is close. Their offsets count in the document.
	Words []nearmiss.Word
	// Floor is the present line of its anchor or context, or the one that it names, or zero.
	Floor int
	Hint  Hint
	// ContextOnly says that the hunk changes nothing.
	ContextOnly bool
}

// Closest is the region that is most like an edit's old text. Its fields are those
// of nearmiss.Report, with offsets that count in the document.
type Closest struct {
	Region text.Range
	Close  bool
	// Astray says that the hunk's anchors, heading or marks point elsewhere.
	Astray bool
	// Differences are the first of them, and Total is how many there are.
	Differences      []nearmiss.Difference
	Total            int
	Reindent         nearmiss.Reindent
	Wrapping, Causes nearmiss.Causes
	// Rivals are lines of the base.
	Rivals []int
}

// A Hint is a reason for a miss that lies outside the lines themselves.
type Hint int

// The hints.
const (
	NoHint         Hint = iota
	OldSpellsCR         // the old text has a CR or a byte order mark that the file lacks
	NewSpellsCR         // the new text has a CR, so line endings are matched to the byte
	ChangedEarlier      // an earlier edit of the list changed the text
	PartOfLine          // the text is there, but not as whole lines
)

// Ambiguous is an edit or hunk that fits several places.
type Ambiguous struct {
	// Matches has one more than MaxCandidates if there are more than that.
	Matches []text.Range
	// Count and Line are what the edit stated, or zero.
	Count, Line int
	// ByBlankLine says that the empty line after the hunk would choose the second match.
	ByBlankLine bool
	// StaleNumber says that its line number would choose, but is from another version.
	StaleNumber bool
}

// Slip is an edit that matches, but whose new text would damage the file.
type Slip struct {
	newtext.Slip
	// At is the match, or nil if the file is written whole.
	At *text.Range
	// OneOfSeveral says that the edit has other matches too.
	OneOfSeveral bool
}

// AppliedAtNumber is a hunk whose new lines are at the line that it names.
type AppliedAtNumber struct {
	At text.Range
	// OldIsThere says that they start with its old lines, so it could be applied again.
	OldIsThere bool
}

// StaleNumber is an insertion that only its number places, in another version of the file.
type StaleNumber struct{ Start int }

// HeadingDisagrees is a hunk that fits at a Place which is not under its heading.
type HeadingDisagrees struct {
	Heading          string
	HeadingAt, Place text.Range
	// Under are its matches under the heading.
	Under []text.Range
	// Named, unless it is nil and Place is at its number, is the text at its number.
	Named *text.Range
}

// OutOfOrder is a hunk that matches exactly on the wrong side of the Other hunk,
// and loosely on the right side. If Other is zero, the loose match is at its number.
type OutOfOrder struct {
	Exact text.Range
	Other int
	Loose *Closest
}

// TooFew is old text that occurs less often than the edit says.
type TooFew struct{ Found, Wanted int }

// SelfOverlap is an edit of several occurrences, of which two overlap.
type SelfOverlap struct{ At text.Range }

// TooMuchGrowth is an edit of several occurrences that would add more than Limit bytes.
type TooMuchGrowth struct{ Limit int64 }

// NoAnchor is a hunk with an anchor that names no line.
type NoAnchor struct {
	Anchor string
	// Closest is the line most like it, or nil.
	Closest *text.Range
	// Matches are some of the places where the hunk's old lines are.
	Matches []text.Range
}

// AnchorsOutOfOrder is an insertion whose anchors are all there, but not in their order.
type AnchorsOutOfOrder struct{}

// Unplaceable is a hunk that only adds lines, and does not say where.
type Unplaceable struct {
	// Start is the line that it named, which the file does not have, or zero.
	Start int
	// Context is where the hunk of context before it matches, if there is one.
	Context []text.Range
}

// Misplaced is a hunk whose old lines are in the file, but not where it says.
type Misplaced struct {
	Matches []text.Range
	// AtEnd says that it is marked as the file's end, and NoNewline that its old
	// lines are marked as lacking the final newline.
	AtEnd, NoNewline bool
	// After is the hunk of context alone that it must follow, or zero.
	After int
	// Closest is the text most like its old lines where it says, or nil.
	Closest *Closest
}

// Collision is a hunk that changes lines which an earlier one changes too.
type Collision struct {
	With int
	// First and Last are the present lines that both claim.
	First, Last int
	// Earlier and Later are where the two hunks match.
	Earlier, Later text.Range
	// Elsewhere is other text that is close to the later one's old lines, or nil.
	Elsewhere *Closest
}

// FrameMiss is a frame that does not fit.
type FrameMiss struct {
	Reason FrameReason
	// Start is the line that it named, in a version of so many Lines.
	Start, Lines int
	// Near and Count are the present lines where it aimed.
	Near, Count int
	// Differs is the first line at which Sent is not what the version Has, or
	// zero if the version ends first.
	Differs   int
	Sent, Has string
	// Hash is the SHA-1 of the file as it is now.
	Hash string
}

// A FrameReason is a kind of [FrameMiss].
type FrameReason int

// The reasons.
const (
	UnknownVersion FrameReason = iota // its hash names no known version
	NoSuchLine                        // that version does not have its first line
	OtherLines                        // other lines are there
	ChangedSince                      // an earlier frame changed them
)

func (NotFound) cause()          {}
func (Ambiguous) cause()         {}
func (Slip) cause()              {}
func (AppliedAtNumber) cause()   {}
func (StaleNumber) cause()       {}
func (HeadingDisagrees) cause()  {}
func (OutOfOrder) cause()        {}
func (TooFew) cause()            {}
func (SelfOverlap) cause()       {}
func (TooMuchGrowth) cause()     {}
func (NoAnchor) cause()          {}
func (AnchorsOutOfOrder) cause() {}
func (Unplaceable) cause()       {}
func (Misplaced) cause()         {}
func (Collision) cause()         {}
func (FrameMiss) cause()         {}

// Numbers returns the lines of the base where matches start, up to MaxCandidates.
func Numbers(d *text.Document, matches []text.Range) []int {
	lines := make([]int, min(len(matches), MaxCandidates))
	for i := range lines {
		lines[i] = d.Number(matches[i].Start)
	}
	return lines
}
