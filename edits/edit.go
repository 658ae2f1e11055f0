package edits

import "io/fs"

// An Edit is a [Replace], [Update], [Frame], [Create], [Delete], [Rename], [Copy]
// or [Swap].
type Edit interface {
	target() (path string, dialect *Dialect)
}

// Replace puts New in place of Old, which must occur exactly once unless
// Count, All or Line says otherwise. An empty Old creates the file.
type Replace struct {
	Path string `json:"path"`
	Old  string `json:"old_text"`
	New  string `json:"new_text"`
	// Count is how often Old must occur. Zero means once.
	Count int `json:"count,omitempty"`
	// Line picks the occurrence that starts there, counting from 1 in the
	// file as it was before the list.
	Line int `json:"line,omitempty"`
	// All replaces every occurrence; there must be at least one.
	All bool `json:"-"`
	// WholeLines makes Old match complete lines only. Old may then equal New.
	WholeLines bool     `json:"-"`
	Dialect    *Dialect `json:"-"`
	// Confirmed exempts the edit from [Options.CheckNewText].
	Confirmed bool `json:"-"`
}

// Update applies hunks, which all match the file as it was before the Update.
type Update struct {
	Path  string
	Hunks []Hunk
	// MoveTo, if set, renames the file once the hunks are applied.
	MoveTo string
	// Mode, if set, says whether the file is executable: 0o755 or 0o644.
	Mode    fs.FileMode
	Dialect *Dialect
	// Base, if set, is the git blob id, or its first digits, of the version that
	// the hunks were made for. In any other version, a hunk that only its line
	// number places is stale.
	Base string
	// OrCreate says that a missing file is to be created from the added lines.
	OrCreate bool
	// Confirmed exempts the edit from [Options.CheckNewText].
	Confirmed bool
}

// A Hunk changes a run of whole lines. A hunk of context alone changes
// nothing: the next hunk takes the first match after it.
type Hunk struct {
	Lines []Line
	// Start is the line, from 1, where the old lines are expected. With no
	// old lines, the new ones go before it. Zero means unknown.
	Start int
	// Anchors are lines, or parts of lines, above the hunk, outermost first.
	Anchors []string
	// AtEOF makes the hunk match only at the end of the file.
	AtEOF bool
	// Heading is the text after the numbers of a hunk header, which names the
	// function that the hunk is in. It settles a choice between places if Start
	// does not, and a hunk whose Start it contradicts is refused.
	Heading string
	// BlanksAfter counts the empty lines after the hunk that may be either its
	// context or a gap. A hunk that they would put elsewhere is refused.
	BlanksAfter int
}

// A Line is one line of a hunk.
type Line struct {
	// Text has no LF, unless it is Joined. A CR at its end is matched and written as it stands.
	Text string
	Op   Op
	// NoEOL says that the line ends the file with no newline.
	NoEOL bool
	// Joined says that Text is several lines with an LF between them, which takes
	// less memory than a Line for each. NoEOL is then about the last.
	Joined bool
}

// An Op is what a hunk does with a line. Its value is the line's prefix in a diff.
type Op byte

// The operations on a line.
const (
	Keep   Op = ' '
	Remove Op = '-'
	Add    Op = '+'
)

// Frame replaces lines at an exact position in a named version of a file.
type Frame struct {
	Path string
	// Base is the SHA-1 or git blob id, in hex, of the version that Start
	// counts in. That of empty content also names a file that does not exist.
	Base string
	// Seq identifies the frame. A frame repeated unchanged is skipped.
	Seq int
	// Start is the line, from 1, where Old is. With no Old, New goes before it.
	Start int
	// Old and New are lines without their endings.
	Old, New []string
	Dialect  *Dialect
}

// Create makes a file and its parent folders, or fills an empty file.
type Create struct {
	Path, Text string
	// Mode, if set, says whether the file is executable: 0o755 or 0o644.
	Mode    fs.FileMode
	Dialect *Dialect
	// Confirmed exempts the edit from [Options.CheckNewText].
	Confirmed bool
}

// Delete removes a file, or a symbolic link itself.
type Delete struct {
	Path string
	// Expect, if set, is the text that the file must have.
	Expect  *string
	Dialect *Dialect
}

// Rename moves a file, or a symbolic link itself.
type Rename struct {
	From, To string
	Dialect  *Dialect
}

// Copy makes a new file with the content and mode that another has.
type Copy struct {
	From, To string
	Dialect  *Dialect
}

// Swap makes two files, or symbolic links themselves, change places.
type Swap struct {
	A, B    string
	Dialect *Dialect
}

func (e Copy) target() (string, *Dialect)    { return e.From, e.Dialect }
func (e Swap) target() (string, *Dialect)    { return e.A, e.Dialect }
func (e Replace) target() (string, *Dialect) { return e.Path, e.Dialect }
func (e Update) target() (string, *Dialect)  { return e.Path, e.Dialect }
func (e Frame) target() (string, *Dialect)   { return e.Path, e.Dialect }
func (e Create) target() (string, *Dialect)  { return e.Path, e.Dialect }
func (e Delete) target() (string, *Dialect)  { return e.Path, e.Dialect }
func (e Rename) target() (string, *Dialect)  { return e.From, e.Dialect }

// value returns the edit that e is or points to, or nil.
func value(e Edit) Edit {
	switch e := e.(type) {
	case Replace, Update, Frame, Create, Delete, Rename, Copy, Swap:
		return e
	case *Replace:
		return pointee(e)
	case *Update:
		return pointee(e)
	case *Frame:
		return pointee(e)
	case *Create:
		return pointee(e)
	case *Delete:
		return pointee(e)
	case *Rename:
		return pointee(e)
	case *Copy:
		return pointee(e)
	case *Swap:
		return pointee(e)
	}
	return nil
}

func pointee[E Edit](e *E) Edit {
	if e == nil {
		return nil
	}
	return *e
}

func isFrame(e Edit) bool {
	_, ok := value(e).(Frame)
	return ok
}

// movesTo returns the path that an edit moves its file to, or "".
func movesTo(e Edit) string {
	switch e := e.(type) {
	case Update:
		return e.MoveTo
	case Rename:
		return e.To
	}
	return ""
}

// otherPath returns the second path that an edit changes, or "".
func otherPath(e Edit) string {
	switch e := e.(type) {
	case Copy:
		return e.To
	case Swap:
		return e.B
	}
	return movesTo(e)
}
