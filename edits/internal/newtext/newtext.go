// Package newtext finds the slips in an edit's new text that would damage a file
// even though the edit matches. Each test looks for something that right edits
// almost never have, and passes it if the file already has the like.
package newtext

import (
	"path"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/text"
)

// An Edit puts New in place of Old, which is at the range At of Doc. For a file
// that is written whole, Old is empty and Doc is what the file had before.
type Edit struct {
	Path     string
	Old, New string // with LF endings
	Doc      *text.Document
	At       text.Range
	// WholeLines says that the format makes both texts whole lines.
	WholeLines bool
}

// A Slip is what is wrong with new text.
type Slip struct {
	Kind Kind
	// Sample is the text that shows it.
	Sample string
	// Fix, unless nil, is the new text without it.
	Fix *string
}

// A Kind is a kind of [Slip].
type Kind int

// The kinds of slip.
const (
	NUL         Kind = iota // it has a NUL, which makes the file binary
	CallTags                // it ends with the closing tags of a tool call
	LineNumbers             // its lines have a viewer's numbers
	DiffSigns               // its lines have a diff's signs
	JoinsLines              // it drops a newline that the old text starts or ends with
	Repeated                // the line has the result already
	Shallow                 // its later lines lack indentation that the match leaves out
	Doubled                 // its first line has indentation that the match leaves in place
)

// Find returns the first slip of an edit, or nil.
func Find(e Edit) *Slip {
	if slip := e.pasted(); slip != nil || e.WholeLines || e.Old == "" {
		return slip
	}
	return AtMatch(e)
}

// pasted finds text that is no part of the file: it came from the call or a viewer.
func (e Edit) pasted() *Slip {
	if slip := e.nul(); slip != nil {
		return slip
	}
	if slip := e.callTags(); slip != nil {
		return slip
	}
	if slip := e.lineNumbers(); slip != nil {
		return slip
	}
	return e.diffSigns()
}

// AtMatch is [Find] for only the slips that depend on the text beside the match.
func AtMatch(e Edit) *Slip {
	if slip := e.joinsLines(); slip != nil {
		return slip
	}
	if slip := e.repeated(); slip != nil {
		return slip
	}
	if slip := e.doubled(); slip != nil {
		return slip
	}
	return e.shallow()
}

// nearby returns the file's text around the edit, from the start of a line.
func (e Edit) nearby() string {
	const reach = 4096
	from := max(e.At.Start-reach, 0)
	return e.Doc.Shown(from, min(e.At.End+reach, e.Doc.Len()))
}

func (e Edit) hasExtension(extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(e.Path)))
}

// lineSet returns the lines of s, without their newlines.
func lineSet(s string) map[string]bool {
	set := make(map[string]bool)
	for line := range strings.SplitSeq(s, "\n") {
		set[line] = true
	}
	return set
}

// anyLine reports whether is holds for a line of s, which comes without its newline.
func anyLine(s string, is func(line string) bool) bool {
	for line := range strings.SplitSeq(s, "\n") {
		if is(line) {
			return true
		}
	}
	return false
}
