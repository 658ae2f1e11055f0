package preview

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A tokenKind is one of the things in JSON that matter to a preview.
type tokenKind int

const (
	objectStart tokenKind = iota + 1
	objectEnd
	key
	literal     // a number, true, false or null
	stringStart // of a value
	stringLine  // a line of that string, with its newline
	stringEnd   // with what follows the last newline
	malformed
)

type token struct {
	kind       tokenKind
	text       string // decoded
	start, end int    // in the input
	depth      int    // the objects and lists around it; a brace counts its own object
}

// An expectation is what the grammar allows next.
type expectation int

const (
	wantValue expectation = iota
	wantValueOrEnd
	wantKey
	wantKeyOrEnd
	wantColon
	wantCommaOrEnd
	inKey
	inString
	inLiteral
	inPlainText
	wantNothing
)

// A lexer reads JSON that arrives in pieces. A JSON library will not do, since it
// hands out a string only once that is whole. This one only finds where things
// start and end: the library decodes them, and the tool judges them.
type lexer struct {
	input   []byte
	pos     int // of the next byte to look at
	start   int // of the key, literal or line being read
	want    expectation
	closers []byte // of the open objects and lists, outermost first
	// takesPlainText lets input that is no JSON be read as if it were one string.
	takesPlainText bool
}

// next returns the next token, if the input has all of it.
func (l *lexer) next() (token, bool) {
	for l.pos < len(l.input) {
		switch l.want {
		case wantNothing:
			return token{}, false
		case inKey, inString:
			return l.scanString()
		case inLiteral:
			return l.scanLiteral()
		case inPlainText:
			return l.scanPlainLine()
		}
		if t := l.step(); t.kind != 0 {
			return t, true
		}
	}
	return token{}, false
}

// step consumes one byte between values. Most of those make no token.
func (l *lexer) step() token {
	c := l.input[l.pos]
	l.start = l.pos
	l.pos++
	mayEnd := l.want == wantValueOrEnd || l.want == wantKeyOrEnd || l.want == wantCommaOrEnd
	switch {
	case strings.IndexByte(" \t\r\n", c) >= 0:
	case mayEnd && c == l.innermost():
		return l.close()
	case l.want == wantValue || l.want == wantValueOrEnd:
		return l.startValue(c)
	case c == '"' && (l.want == wantKey || l.want == wantKeyOrEnd):
		l.want, l.start = inKey, l.pos
	case c == ':' && l.want == wantColon:
		l.want = wantValue
	case c == ',' && l.want == wantCommaOrEnd && l.innermost() == '}':
		l.want = wantKey
	case c == ',' && l.want == wantCommaOrEnd:
		l.want = wantValue
	default:
		return l.fail()
	}
	return token{}
}

func (l *lexer) startValue(c byte) token {
	switch {
	case c == '{':
		l.want, l.closers = wantKeyOrEnd, append(l.closers, '}')
		return l.token(objectStart, "")
	case len(l.closers) == 0 && l.takesPlainText && c != '[' && c != '"':
		l.want, l.pos = inPlainText, l.start
		return l.token(stringStart, "")
	case len(l.closers) == 0:
		return l.fail()
	case c == '[':
		l.want, l.closers = wantValueOrEnd, append(l.closers, ']')
	case c == '"':
		l.want, l.start = inString, l.pos
		return l.token(stringStart, "")
	default:
		l.want, l.pos = inLiteral, l.start
	}
	return token{}
}

func (l *lexer) innermost() byte { return l.closers[len(l.closers)-1] }

func (l *lexer) close() token {
	var t token
	if l.innermost() == '}' {
		t = l.token(objectEnd, "")
	}
	l.want, l.closers = wantCommaOrEnd, l.closers[:len(l.closers)-1]
	if len(l.closers) == 0 {
		l.want = wantNothing
	}
	return t
}

func (l *lexer) scanLiteral() (token, bool) {
	length := bytes.IndexAny(l.input[l.pos:], " \t\r\n,]}")
	if length < 0 {
		l.pos = len(l.input)
		return token{}, false
	}
	l.pos += length
	value := jsontext.Value(l.input[l.start:l.pos])
	if !value.IsValid() {
		l.pos++ // with the delimiter, it cannot be taken for a value that is cut off
		return l.fail(), true
	}
	l.want = wantCommaOrEnd
	return l.token(literal, string(value)), true
}

// scanString reads to the end of a string, or of a line in a value.
func (l *lexer) scanString() (token, bool) {
	for l.pos < len(l.input) {
		rest := l.input[l.pos:]
		switch c := rest[0]; {
		case c == '"':
			return l.endString(), true
		case c < ' ':
			l.pos++
			return l.fail(), true
		case c != '\\':
			l.pos++
			continue
		}
		size := len(`\n`)
		if bytes.HasPrefix(rest, []byte(`\u`)) {
			size = len(`\u000a`)
		}
		if len(rest) < size {
			break
		}
		l.pos += size
		isNewline := rest[1] == 'n' || bytes.EqualFold(rest[:size], []byte(`\u000a`))
		if isNewline && l.want == inString {
			t := l.decoded(stringLine, l.pos)
			l.start = l.pos
			return t, true
		}
	}
	return token{}, false
}

func (l *lexer) endString() token {
	l.pos++
	if l.want == inKey {
		l.want = wantColon
		return l.decoded(key, l.pos-1)
	}
	l.want = wantCommaOrEnd
	return l.decoded(stringEnd, l.pos-1)
}

// decoded returns a token for the part of a string from l.start to end.
func (l *lexer) decoded(kind tokenKind, end int) token {
	text, err := jsontext.AppendUnquote(nil, `"`+string(l.input[l.start:end])+`"`)
	if err != nil {
		return l.fail()
	}
	return l.token(kind, string(text))
}

func (l *lexer) scanPlainLine() (token, bool) {
	length := bytes.IndexByte(l.input[l.pos:], '\n')
	if length < 0 {
		l.pos = len(l.input)
		return token{}, false
	}
	l.pos += length + 1
	t := l.token(stringLine, string(l.input[l.start:l.pos]))
	l.start = l.pos
	return t, true
}

func (l *lexer) token(kind tokenKind, text string) token {
	return token{kind: kind, text: text, start: l.start, end: l.pos, depth: len(l.closers)}
}

func (l *lexer) fail() token {
	l.want = wantNothing
	return l.token(malformed, "")
}

// brackets returns what closes the objects and lists that are open.
func (l *lexer) brackets() []byte {
	closing := make([]byte, len(l.closers))
	for i, c := range l.closers {
		closing[len(closing)-1-i] = c
	}
	return closing
}

// endingWith returns what completes the input, if the string being read is to end in text.
func (l *lexer) endingWith(text string) []byte {
	if l.want == inPlainText {
		return []byte(text)
	}
	quoted, _ := jsontext.AppendQuote(nil, text) // the text is ours, and valid
	return append(quoted[1:], l.brackets()...)
}
