package lines

import (
	"strconv"
	"strings"
)

// A Line is a line of the input, or the start of a long one.
type Line struct {
	Text      string // without its ending or the margin
	Number    int
	Start     int  // its offset in the window
	Size      int  // bytes that it takes there; 0 at the end of the input
	Ended     bool // by a line feed
	Long      bool // only its start was read
	Continued bool // it is not the start of a line, but more of a long one
}

// EOF reports whether l stands for the end of the input.
func (l Line) EOF() bool { return l.Size == 0 }

// Last reports whether the input stops in or before l, which may so be cut.
func (l Line) Last() bool { return !l.Ended && !l.Long }

// Trimmed returns the text without the white space around it.
func (l Line) Trimmed() string { return strings.TrimSpace(l.Text) }

// IsStartOf reports whether whole, cut short, could have become part.
func IsStartOf(part, whole string) bool { return strings.HasPrefix(whole, part) }

// Indentation returns the spaces and tabs that text starts with.
func Indentation(text string) string { return text[:len(text)-len(strings.TrimLeft(text, " \t"))] }

// IsAmong reports whether word is one of the words in list.
func IsAmong(word, list string) bool {
	for other := range strings.SplitSeq(list, " ") {
		if word == other {
			return true
		}
	}
	return false
}

// CutNumber takes a number off s, small enough that sums of it cannot overflow.
func CutNumber(s string) (n int, rest string, ok bool) {
	i := 0
	for i < len(s) && '0' <= s[i] && s[i] <= '9' {
		i++
	}
	u, err := strconv.ParseUint(s[:i], 10, 30)
	return int(u), s[i:], err == nil
}

// IsEmpty reports whether a line has nothing but its ending.
func IsEmpty(text string) bool { return text == "" || text == "\r" }

// IsBody reports whether text could be a line of a hunk.
func IsBody(text string) bool {
	return IsEmpty(text) || text[0] == ' ' || HasSign(text) || text == `\` || strings.HasPrefix(text, `\ `)
}

// HasSign reports whether text starts as a removed or an added line does.
func HasSign(text string) bool { return text != "" && (text[0] == '-' || text[0] == '+') }

// IsChange reports whether text is a changed line that could not as well be a
// Markdown list item or rule.
func IsChange(text string) bool { return HasSign(text) && !IsListItem(text) && !IsRule(text) }

// IsListItem reports whether text is a sign, one space and more.
func IsListItem(text string) bool {
	if len(text) < 3 || text[1] != ' ' || !HasSign(text) {
		return false
	}
	// A line of a block comment has one space before its star.
	comment := strings.HasPrefix(text[2:], "* ") || strings.HasPrefix(text[2:], "*/")
	return text[2] != ' ' && text[2] != '\t' && !comment
}

// IsRule reports whether text is a line of dashes.
func IsRule(text string) bool { return len(text) > 1 && strings.Trim(text, "- \r") == "" }

// IsFileLine reports whether text starts as the lines that name a diff's file do.
func IsFileLine(text string) bool {
	return strings.HasPrefix(text, "--- ") || strings.HasPrefix(text, "+++ ")
}
