// Package lexer finds the breaks that show without a grammar: a string, comment or
// bracket that is not closed, and in Python a block that is out of place.
//
// Each function returns nil, a [*parse.Error], or [errors.ErrUnsupported] for a
// text that is nested too deeply. Time is linear in the text.
package lexer

import (
	"errors"
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/fsguard/internal/parse"
)

// maxDepth bounds the open brackets, and with them the recursion into strings.
const maxDepth = 1000

// A dialect is what tells one language's tokens from another's.
type dialect struct {
	lineComment string
	// blockComments is whether "/*" starts a comment, and nestedComments whether
	// it does so inside one.
	blockComments, nestedComments bool
	// directives is whether a line that starts with "#" is the preprocessor's.
	directives bool
	// literal returns the form of the string that rest starts with, and the length
	// of its opening. That is zero if none starts there.
	literal func(rest string) (form quoting, opening int)
}

type lexer struct {
	dialect
	text string
	pos  int
	// open has the offsets of the brackets that are not closed yet.
	open []int
	// conditions has the "#if" directives that are not closed yet.
	conditions []condition
}

func newLexer(d dialect, text string) *lexer {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	return &lexer{dialect: d, text: text}
}

// check lexes a text whose layout has no meaning.
func check(d dialect, text string) error {
	l := newLexer(d, text)
	for !l.atEnd() {
		if err := l.token(); err != nil {
			return err
		}
	}
	return l.finish()
}

func (l *lexer) atEnd() bool  { return l.pos >= len(l.text) }
func (l *lexer) rest() string { return l.text[l.pos:] }

func (l *lexer) errorAt(offset int, format string, args ...any) error {
	return parse.ErrorAt(l.text, offset, fmt.Sprintf(format, args...))
}

func (l *lexer) lineOf(offset int) int { return strings.Count(l.text[:offset], "\n") + 1 }

// finish reports what is still open at the end of the text.
func (l *lexer) finish() error {
	if n := len(l.open); n > 0 {
		return l.errorAt(l.open[n-1], "this %q is never closed", l.text[l.open[n-1]])
	}
	if n := len(l.conditions); n > 0 {
		return l.errorAt(l.conditions[n-1].start, "this #if has no #endif")
	}
	return nil
}

// token passes one token, comment or space.
func (l *lexer) token() error {
	rest := l.rest()
	switch c := rest[0]; {
	case c == ' ' || c == '\t' || c == '\n':
		l.pos++
		return nil
	case c == '(' || c == '[' || c == '{':
		return l.openBracket()
	case c == ')' || c == ']' || c == '}':
		return l.closeBracket()
	case strings.HasPrefix(rest, l.lineComment):
		l.skipLine()
		return nil
	case l.blockComments && strings.HasPrefix(rest, "/*"):
		return l.blockComment()
	case l.directives && c == '#' && l.startsLine():
		return l.directive()
	case isDigit(c):
		l.pos += numberLength(rest)
		return nil
	case l.startsConflict():
		return l.errorAt(l.pos, "this is the marker of a merge conflict or of an edit block")
	}
	form, opening := l.literal(rest)
	if opening > 0 {
		return l.quoted(form, opening)
	}
	l.pos += max(wordLength(rest), repeatLength(rest))
	return nil
}

func (l *lexer) openBracket() error {
	if len(l.open) == maxDepth {
		return errors.ErrUnsupported
	}
	l.open = append(l.open, l.pos)
	l.pos++
	return nil
}

func (l *lexer) closeBracket() error {
	closer := l.text[l.pos]
	if len(l.open) == 0 {
		return l.errorAt(l.pos, "this %q closes nothing", closer)
	}
	start := l.open[len(l.open)-1]
	opener := l.text[start]
	if strings.IndexByte("([{", opener) != strings.IndexByte(")]}", closer) {
		return l.errorAt(l.pos, "this %q does not match the %q of line %d", closer, opener, l.lineOf(start))
	}
	l.open = l.open[:len(l.open)-1]
	l.pos++
	return nil
}

// skipLine moves to the end of the line.
func (l *lexer) skipLine() {
	line, _, _ := strings.Cut(l.rest(), "\n")
	l.pos += len(line)
}

func (l *lexer) blockComment() error {
	start, depth := l.pos, 0
	for !l.atEnd() {
		switch rest := l.rest(); {
		case strings.HasPrefix(rest, "/*") && (depth == 0 || l.nestedComments):
			depth++
			l.pos += 2
		case strings.HasPrefix(rest, "*/"):
			depth--
			l.pos += 2
		default:
			l.pos++
		}
		if depth == 0 {
			return nil
		}
	}
	return l.errorAt(start, "this comment is never closed")
}

// startsLine reports whether only indentation comes before the position.
func (l *lexer) startsLine() bool {
	before := strings.TrimRight(l.text[:l.pos], " \t")
	return before == "" || before[len(before)-1] == '\n'
}

func (l *lexer) startsConflict() bool {
	rest := l.rest()
	isMarker := strings.HasPrefix(rest, "<<<<<<< ") || strings.HasPrefix(rest, "=======\n")
	return isMarker && (l.pos == 0 || l.text[l.pos-1] == '\n')
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isWordByte(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || isDigit(c) || c == '_' || c >= 0x80
}

func wordLength(s string) (n int) {
	for n < len(s) && isWordByte(s[n]) {
		n++
	}
	return n
}

// repeatLength counts the first byte of s, and for "#" and "$" its repeats. Those
// may open a string, and looking for the quote again from each would be quadratic.
func repeatLength(s string) int {
	if s[0] != '#' && s[0] != '$' {
		return 1
	}
	return runLength(s, s[0])
}

func runLength(s string, c byte) (n int) {
	for n < len(s) && s[n] == c {
		n++
	}
	return n
}

// numberLength takes in the digit separators of C++, as in 1'000.
func numberLength(s string) int {
	n := wordLength(s)
	for n+1 < len(s) && s[n] == '\'' && isWordByte(s[n+1]) {
		n += 1 + wordLength(s[n+1:])
	}
	return n
}
