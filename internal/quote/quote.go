// Package quote puts users' text into messages: bounded in size, and with
// nothing in it that is invisible or that a terminal would obey.
package quote

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Visible escapes what a reader could not see or a terminal would obey: control,
// format and bidirectional characters, spaces other than U+0020, and bytes that
// are not UTF-8. Tabs stay.
func Visible(s string) string {
	var b strings.Builder
	done := 0
	for i := 0; i < len(s); {
		r, size := utf8.DecodeRuneInString(s[i:])
		var escape string
		switch {
		case r == utf8.RuneError && size == 1:
			escape = fmt.Sprintf("<0x%02X>", s[i])
		case r == '\r':
			escape = "<CR>"
		case r != '\t' && !unicode.IsPrint(r):
			escape = fmt.Sprintf("<U+%04X>", r)
		}
		if escape != "" {
			b.WriteString(s[done:i])
			b.WriteString(escape)
			done = i + size
		}
		i += size
	}
	if done == 0 {
		return s
	}
	return b.String() + s[done:]
}

// JSON returns encoded JSON with a \u escape for each character that is not plain.
func JSON(encoded string, plain func(rune) bool) string {
	var b strings.Builder
	for _, r := range encoded {
		if plain(r) {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}

// Clip cuts s to at most limit bytes, between characters, and marks the cut.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	const mark = "…"
	n := max(limit-len(mark), 0)
	for back := 0; n > 0 && back < utf8.UTFMax-1 && !utf8.RuneStart(s[n]); back++ {
		n--
	}
	return s[:n] + mark
}

// Line is [Visible] within limit bytes.
func Line(s string, limit int) string {
	return Clip(Visible(Clip(s, limit)), limit)
}

// Path is [Line] with the limit for a file's name.
func Path(name string) string { return Line(name, 260) }

// List joins at most limit paths with commas, and counts the rest.
func List(names []string, limit int) string {
	var shown []string
	for _, name := range names[:min(len(names), limit)] {
		shown = append(shown, Path(name))
	}
	s := strings.Join(shown, ", ")
	if rest := len(names) - len(shown); rest > 0 {
		s += fmt.Sprintf(" and %d more", rest)
	}
	return s
}

// Count reads "1 line" or "3 lines".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
