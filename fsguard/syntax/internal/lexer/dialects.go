package lexer

import (
	"strings"
	"unicode/utf8"
)

const tripleQuote = `"""`

// C checks C, C++ and Objective-C.
func C(text string) error {
	return check(dialect{lineComment: "//", blockComments: true, directives: true, literal: cLiteral}, text)
}

// cLiteral knows the raw strings of C++, as in R"tag(text)tag".
func cLiteral(rest string) (quoting, int) {
	const maxTag = 16
	n := wordLength(rest)
	switch rest[:n] {
	case "R", "LR", "uR", "UR", "u8R":
		head, quoted := strings.CutPrefix(rest[n:], `"`)
		tag, _, found := strings.Cut(head[:min(len(head), maxTag+1)], "(")
		if quoted && found {
			return quoting{closer: ")" + tag + `"`, multiline: true, raw: true}, n + len(tag) + 2
		}
	}
	return simpleLiteral(rest)
}

// Java checks Java.
func Java(text string) error {
	return check(dialect{lineComment: "//", blockComments: true, literal: javaLiteral}, text)
}

func javaLiteral(rest string) (quoting, int) {
	if strings.HasPrefix(rest, tripleQuote) {
		return quoting{closer: tripleQuote, multiline: true}, 3
	}
	return simpleLiteral(rest)
}

// Protobuf checks a schema of Protocol Buffers.
func Protobuf(text string) error {
	return check(dialect{lineComment: "//", blockComments: true, literal: simpleLiteral}, text)
}

// Rust checks Rust.
func Rust(text string) error {
	return check(dialect{lineComment: "//", blockComments: true, nestedComments: true, literal: rustLiteral}, text)
}

func rustLiteral(rest string) (quoting, int) {
	n := wordLength(rest)
	switch prefix := rest[:n]; {
	case prefix == "r" || prefix == "br" || prefix == "cr":
		hashes := runLength(rest[n:], '#')
		if strings.HasPrefix(rest[n+hashes:], `"`) {
			return quoting{closer: `"` + rest[n:n+hashes], multiline: true, raw: true}, n + hashes + 1
		}
	case rest[0] == '"':
		return quoting{closer: `"`, multiline: true}, 1
	case rest[0] == '\'' && !isLifetime(rest):
		return simpleLiteral(rest)
	}
	return quoting{}, 0
}

// isLifetime tells 'a, a lifetime or a label, from the character 'a'.
func isLifetime(rest string) bool {
	first, size := utf8.DecodeRuneInString(rest[1:])
	return first != '\\' && !strings.HasPrefix(rest[1+size:], "'")
}

// Kotlin checks Kotlin.
func Kotlin(text string) error {
	return check(dialect{lineComment: "//", blockComments: true, nestedComments: true, literal: kotlinLiteral}, text)
}

func kotlinLiteral(rest string) (quoting, int) {
	// Dollars before a string say how many it takes to start a hole.
	dollars := runLength(rest, '$')
	hole := rest[:dollars] + "{"
	if dollars == 0 {
		hole = "${"
	}
	switch body := rest[dollars:]; {
	case strings.HasPrefix(body, tripleQuote):
		return quoting{closer: tripleQuote, multiline: true, raw: true, greedy: true, hole: hole}, dollars + 3
	case strings.HasPrefix(body, `"`):
		return quoting{closer: `"`, hole: hole}, dollars + 1
	case rest[0] == '`':
		return quoting{closer: "`", raw: true}, 1
	}
	return simpleLiteral(rest)
}

// Swift checks Swift.
func Swift(text string) error {
	return check(dialect{lineComment: "//", blockComments: true, nestedComments: true, literal: swiftLiteral}, text)
}

func swiftLiteral(rest string) (quoting, int) {
	n := runLength(rest, '#')
	hashes, body := rest[:n], rest[n:]
	switch {
	case strings.HasPrefix(body, tripleQuote+"\n"):
		return quoting{closer: tripleQuote + hashes, multiline: true, raw: n > 0, hole: `\` + hashes + "("}, n + 3
	case strings.HasPrefix(body, `"`):
		return quoting{closer: `"` + hashes, raw: n > 0, hole: `\` + hashes + "("}, n + 1
	case n > 0 && strings.HasPrefix(body, "/"): // a regular expression
		return quoting{closer: "/" + hashes, multiline: true, raw: true}, n + 1
	case rest[0] == '`':
		return quoting{closer: "`", raw: true}, 1
	}
	return quoting{}, 0
}

// CSharp checks C#.
func CSharp(text string) error {
	return check(dialect{lineComment: "//", blockComments: true, directives: true, literal: csharpLiteral}, text)
}

func csharpLiteral(rest string) (quoting, int) {
	n := runLength(rest, '$')
	if strings.HasPrefix(rest, "@$") || strings.HasPrefix(rest, "$@") {
		n = 2
	} else if rest[0] == '@' {
		n = 1
	}
	prefix, quotes := rest[:n], runLength(rest[n:], '"')
	verbatim := strings.Contains(prefix, "@")
	switch {
	case quotes == 0:
		return simpleLiteral(rest)
	case quotes >= 3 && !verbatim:
		return quoting{closer: rest[n : n+quotes], multiline: true, raw: true}, n + quotes
	}
	form := quoting{closer: `"`, multiline: verbatim, raw: verbatim, doubling: verbatim}
	if strings.Contains(prefix, "$") {
		form.hole, form.formats = "{", true
	}
	return form, n + 1
}
