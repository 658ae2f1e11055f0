package lexer

import (
	"errors"
	"strings"
)

// A quoting is the form of a string or character literal.
type quoting struct {
	closer string
	// multiline is whether a line may end inside it.
	multiline bool
	// raw is whether a backslash is an ordinary character.
	raw bool
	// doubling is whether the closer, written twice, stands for itself.
	doubling bool
	// greedy is whether, in a longer run of quotes, the last ones are the closer.
	greedy bool
	// hole, if set, starts code inside the string, and ends in the bracket that opens it.
	hole string
	// formats is whether a colon in a hole starts a format, which is text again.
	formats bool
}

// quoted passes a literal whose opening has that length.
func (l *lexer) quoted(form quoting, opening int) error {
	// The closer and the hole are compared at every byte, so they must be short.
	const maxDelimiter = 256
	if opening > maxDelimiter {
		return errors.ErrUnsupported
	}
	start := l.pos
	l.pos += opening
	for !l.atEnd() && (form.multiline || l.text[l.pos] != '\n') {
		rest := l.rest()
		closes := strings.HasPrefix(rest, form.closer)
		switch {
		case closes && form.doubling && strings.HasPrefix(rest[1:], form.closer):
			l.pos += 2
		case closes && form.greedy && strings.HasPrefix(rest[1:], form.closer):
			l.pos++
		case closes:
			l.pos += len(form.closer)
			return nil
		case form.hole == "{" && strings.HasPrefix(rest, "{{"):
			l.pos += 2
		case form.hole != "" && strings.HasPrefix(rest, form.hole):
			l.pos += len(form.hole) - 1
			if err := l.hole(form); err != nil {
				return err
			}
		case rest[0] == '\\' && !form.raw:
			l.pos += escapeLength(rest, form)
		default:
			l.pos++
		}
	}
	return l.errorAt(start, "this string is never closed")
}

// escapeLength is how much to pass at a backslash. Where a brace starts a hole, a
// backslash does not hide it.
func escapeLength(rest string, form quoting) int {
	if len(rest) == 1 || form.hole == "{" && rest[1] == '{' {
		return 1
	}
	return 2
}

// hole passes the code inside a string, from its opening bracket to its closing one.
func (l *lexer) hole(form quoting) error {
	outside := len(l.open)
	if err := l.openBracket(); err != nil {
		return err
	}
	inFormat := false
	for len(l.open) > outside {
		if l.atEnd() {
			return l.finish()
		}
		c, atTop := l.text[l.pos], len(l.open) == outside+1
		inFormat = inFormat || form.formats && atTop && c == ':'
		if inFormat && atTop && c != '{' && c != '}' {
			l.pos++
			continue
		}
		if err := l.token(); err != nil {
			return err
		}
	}
	return nil
}

// simpleLiteral reads a string or character in one line, with backslash escapes.
func simpleLiteral(rest string) (quoting, int) {
	if rest[0] != '"' && rest[0] != '\'' {
		return quoting{}, 0
	}
	return quoting{closer: rest[:1]}, 1
}
