// Package explain words refusals and notes for the model, in the terms of the
// format or tool that it used. It decides nothing: packages place and overlay
// have found out what is wrong, and what the fix is.
package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/patchkit/patchkit/edits/internal/place"
	"github.com/patchkit/patchkit/internal/quote"
)

// MaxMessage is the most bytes that one refusal has.
const MaxMessage = 1800

// reserved is the room in a message for the remarks that may be added at its end.
const reserved = len(unwrittenRemark) + len(followsRemark)

const (
	unwrittenRemark = "\nThe lines shown have the earlier edits of this call in them, which are not written either."
	followsRemark   = "\nThis may only follow from the earlier refusal for this file."
)

// Terms are the words of a format or tool schema. They are those of edits.Dialect.
type Terms struct {
	Noun, Old, New   string
	Line, Count, All string
	Anchor, AtEOF    string
	Create, Delete   string
	// Spell, unless nil, writes a fix as the model should send it, or returns "".
	Spell func(place.Fix) string
}

// An Edit is the edit that is spoken of.
type Edit struct {
	Terms Terms
	Path  string
	Form  Form
	// Number is a replacement's place in the list, or a frame's seq.
	Number int
	// Amend is the name of the tool that corrects a refused call, if the model has one.
	Amend string
	// Unwritten says that the document has earlier edits in it that are not written.
	Unwritten bool
}

// A Form is a kind of edit, as far as messages tell them apart.
type Form int

// The forms.
const (
	Section Form = iota // a file's section of a patch, which goes by the file's name
	Replacement
	Frame
	Deletion
)

func (e Edit) noun() string    { return cmp.Or(e.Terms.Noun, "edit") }
func (e Edit) oldText() string { return cmp.Or(e.Terms.Old, "the old text") }
func (e Edit) newText() string { return cmp.Or(e.Terms.New, "the new text") }

// subject names the edit, or one of its hunks, at the start of a message.
func (e Edit) subject(hunk int) string {
	name := cmp.Or(quote.Path(e.Path), "no path")
	noun, number := e.noun(), e.Number
	switch {
	case e.Form == Frame:
		noun = "frame"
	case e.Form == Replacement:
	case hunk == 0:
		return name
	default:
		noun, number = e.hunkNoun(), hunk
	}
	return fmt.Sprintf("%s %d (%s)", capital(noun), number, name)
}

// hunkNoun is what a part of a section is called.
func (e Edit) hunkNoun() string {
	if e.Form == Section && e.noun() == "edit" {
		return "hunk"
	}
	return e.noun()
}

func capital(s string) string {
	initial, size := utf8.DecodeRuneInString(s)
	return string(unicode.ToUpper(initial)) + s[size:]
}

// code quotes some of the model's or the file's text, in at most limit bytes.
func code(s string, limit int) string { return "`" + quote.Line(s, limit) + "`" }

// aboutQuoted adds to a message that quotes the file whatever is to be said of that text.
func (e Edit) aboutQuoted(message string) string {
	if !e.Unwritten {
		return message
	}
	return quote.Clip(message, MaxMessage-reserved) + unwrittenRemark
}

// say starts a message about the edit as a whole.
func (e Edit) say(format string, args ...any) string {
	return e.subject(0) + ": " + fmt.Sprintf(format, args...)
}

// Follows adds to a message that an earlier refusal may have caused it.
func Follows(message string) string {
	return quote.Clip(message, MaxMessage-len(followsRemark)) + followsRemark
}

// lineList reads "line 3" or "lines 3, 9 and 12".
func lineList(lines []int) string {
	const shown = 12
	var words []string
	lines = slices.Compact(slices.Clone(lines))
	for _, line := range lines[:min(len(lines), shown)] {
		words = append(words, strconv.Itoa(line))
	}
	if len(lines) > shown {
		words = append(words, "more")
	}
	if last := len(words) - 1; last > 0 {
		return "lines " + strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return "line " + strings.Join(words, "")
}
