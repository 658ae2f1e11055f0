package patch

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// encoding/json's decoder reads past the value that it returns, counts no
// lines, and puts U+FFFD in place of what it cannot decode, which would then
// be written to a file. Hence these tokens.

// A jsonError is a place where the input is not JSON. Most are met in prose and
// dropped, so the message is put together only when one is refused.
type jsonError struct {
	problem string // completes "line 6 of your input ..."
	cut     bool   // the input ended first
}

func (e *jsonError) Error() string { return e.problem }

// A lexer reads JSON tokens. It consumes nothing of one that is malformed,
// except in a string, which never passes the end of its line.
type lexer struct {
	in      *input
	oneLine bool // a line feed is not white space
}

// next consumes white space, and returns the byte after it.
func (x *lexer) next() (byte, error) {
	for {
		c, ok := x.in.at(0)
		switch {
		case !ok:
			return 0, &jsonError{cut: true}
		case c == '\n' && x.oneLine:
			return 0, &jsonError{problem: unfinishedFrame}
		case c != ' ' && c != '\t' && c != '\r' && c != '\n':
			return c, nil
		}
		x.in.skip(1)
	}
}

// expect consumes the next byte, which must be in set.
func (x *lexer) expect(set, what string) (byte, error) {
	c, err := x.next()
	if err != nil {
		return 0, err
	}
	if strings.IndexByte(set, c) < 0 {
		return 0, expected(what)
	}
	x.in.skip(1)
	return c, nil
}

func expected(what string) error {
	return &jsonError{problem: "is not valid JSON: " + what + " should come here"}
}

// each consumes a list or an object, and calls item at the start of each item.
func (x *lexer) each(closer byte, item func() error) error {
	x.in.skip(1)
	c, err := x.next()
	if err == nil && c == closer {
		x.in.skip(1)
	}
	set, what := ",]", `"," or "]"`
	if closer == '}' {
		set, what = ",}", `"," or "}"`
	}
	for err == nil && c != closer {
		if err = item(); err == nil {
			c, err = x.expect(set, what)
		}
	}
	return err
}

// key consumes a key and its colon.
func (x *lexer) key() (string, error) {
	if c, err := x.next(); err != nil {
		return "", err
	} else if c != '"' {
		return "", expected("a key in double quotes")
	}
	key, err := x.text(maxQuote)
	if err == nil {
		_, err = x.expect(":", `":"`)
	}
	return key, err
}

// literal consumes a number, true, false or null.
func (x *lexer) literal() (string, error) {
	n := 0
	for ; n < maxQuote; n++ {
		c, ok := x.in.at(n)
		if !ok {
			x.in.skip(n)
			return "", &jsonError{cut: true}
		}
		if strings.IndexByte("0123456789+-.Eaeflnrstu", c) < 0 {
			break
		}
	}
	word := x.in.text[:n]
	if !json.Valid([]byte(word)) {
		return "", expected("a value")
	}
	x.in.skip(n)
	return word, nil
}

// text consumes a string and returns it, or only its start if it has more
// than limit bytes. It holds no more of the string than it returns.
func (x *lexer) text(limit int) (string, error) {
	in := x.in
	in.skip(1)
	var b strings.Builder
	for {
		n := 0
		for n < len(in.text) && in.text[n] >= ' ' && in.text[n] != '"' && in.text[n] != '\\' {
			n++
		}
		run := in.text[:min(n, max(limit-b.Len(), 0))]
		in.skip(n)
		c, ok := in.at(0)
		if c == '"' && b.Len() == 0 {
			in.skip(1)
			return checkUTF8(in.keep(run), limit)
		}
		b.WriteString(run)
		switch {
		case !ok:
			return "", &jsonError{cut: true}
		case c == '"':
			in.skip(1)
			return checkUTF8(b.String(), limit)
		case c == '\\':
			r, err := x.escape()
			if err != nil {
				return "", err
			}
			if b.Len() < limit {
				b.WriteRune(r)
			}
		case c == '\n' || c == '\r':
			return "", &jsonError{problem: `ends inside a JSON string; in a string, write a line break as \n and a quote as \"`}
		case c < ' ':
			return "", &jsonError{problem: `has a raw tab or control character in a JSON string; write it as \t or \u00XX`}
		}
	}
}

func checkUTF8(s string, limit int) (string, error) {
	if len(s) < limit && !utf8.ValidString(s) {
		return "", &jsonError{problem: "has a JSON string that is not UTF-8, just before this"}
	}
	return s, nil
}

// escape consumes a backslash and what it escapes.
func (x *lexer) escape() (rune, error) {
	c, _ := x.in.at(1)
	if i := strings.IndexByte(`"\/bfnrt`, c); i >= 0 {
		x.in.skip(2)
		return rune("\"\\/\b\f\n\r\t"[i]), nil
	}
	r, err := x.codeUnit(0, `has an invalid escape in a JSON string; write a backslash as \\`)
	if err != nil {
		return 0, err
	}
	size := unitSize
	if utf16.IsSurrogate(r) {
		const problem = "has half of a surrogate pair in a JSON string; write the character itself"
		low, err := x.codeUnit(unitSize, problem)
		if err != nil {
			return 0, err
		}
		if r, size = utf16.DecodeRune(r, low), 2*unitSize; r == unicode.ReplacementChar {
			return 0, &jsonError{problem: problem}
		}
	}
	x.in.skip(size)
	return r, nil
}

const unitSize = len(`\u0000`)

// codeUnit returns the value of the \u escape at offset i.
func (x *lexer) codeUnit(i int, problem string) (rune, error) {
	const hex = "0123456789abcdefABCDEF"
	for j, set := range [unitSize]string{`\`, "u", hex, hex, hex, hex} {
		if c, ok := x.in.at(i + j); !ok || strings.IndexByte(set, c) < 0 {
			return 0, &jsonError{problem: problem, cut: !ok}
		}
	}
	n, err := strconv.ParseUint(x.in.text[i+2:i+unitSize], 16, 16)
	return rune(n), err
}
