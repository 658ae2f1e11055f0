package lexer

import (
	"errors"
	"slices"
	"strings"
)

// Python checks Python 3, whose blocks are a matter of lines and indentation.
func Python(text string) error {
	p := &python{lexer: newLexer(dialect{lineComment: "#", literal: pythonLiteral}, text), blocks: []block{{}}}
	for p.skipBlankLines() {
		s, err := p.statement()
		if err != nil {
			return err
		}
		if err := p.place(s); err != nil {
			return err
		}
	}
	// The end closes every block, as a line with no indentation does.
	return p.place(statement{start: len(p.text)})
}

func pythonLiteral(rest string) (quoting, int) {
	n := wordLength(rest)
	if n > 2 || n == len(rest) || rest[n] != '"' && rest[n] != '\'' {
		return quoting{}, 0
	}
	prefix := strings.ToLower(rest[:n])
	if strings.Trim(prefix, "rbuft") != "" {
		return quoting{}, 0
	}
	// Even in a raw string, a backslash keeps a quote from closing it.
	form := quoting{closer: rest[n : n+1]}
	if runLength(rest[n:min(n+3, len(rest))], rest[n]) == 3 {
		form.closer, form.multiline = rest[n:n+3], true
	}
	if strings.ContainsAny(prefix, "ft") {
		form.hole, form.formats = "{", true
	}
	return form, n + len(form.closer)
}

type python struct {
	*lexer
	// blocks are those that hold the last statement, the module first.
	blocks []block
	last   statement
}

type block struct {
	indent string
	// last is the block's latest statement.
	last statement
}

// A statement is a logical line.
type statement struct {
	start  int
	indent string
	// keyword is the first word, without "async", or "@" for a decorator.
	keyword string
	// opensBlock is whether it ends in a colon.
	opensBlock bool
}

// skipBlankLines moves to the next line that has code, and reports whether there is one.
func (p *python) skipBlankLines() bool {
	for line := range strings.Lines(p.rest()) {
		code := strings.TrimSpace(line)
		if code != "" && code[0] != '#' {
			return true
		}
		p.pos += len(line)
	}
	return false
}

// statement reads a logical line.
func (p *python) statement() (statement, error) {
	code := strings.TrimLeft(p.rest(), " \t\f")
	indent := p.text[p.pos : len(p.text)-len(code)]
	p.pos += len(indent)
	s := statement{start: p.pos, indent: indent[strings.LastIndexByte(indent, '\f')+1:], keyword: keywordOf(code)}
	hasColon := false
	for !p.atEnd() && (p.text[p.pos] != '\n' || len(p.open) > 0) {
		rest := p.rest()
		if strings.HasPrefix(rest, "\\\n") {
			p.pos += 2
			continue
		}
		if c := rest[0]; c != ' ' && c != '\t' && c != '#' {
			s.opensBlock = c == ':' && len(p.open) == 0
			hasColon = hasColon || s.opensBlock
		}
		if rest[0] == '\\' {
			return s, p.errorAt(p.pos, "a backslash outside a string must end its line")
		}
		if err := p.token(); err != nil {
			return s, err
		}
	}
	if err := p.finish(); err != nil {
		return s, err
	}
	switch compound := isCompound(s.keyword); {
	case compound && !hasColon:
		return s, p.errorAt(s.start, "this %q has no colon", s.keyword)
	case s.opensBlock && !compound && s.keyword != "match" && s.keyword != "case":
		return s, p.errorAt(s.start, "this line ends in a colon, but starts no block")
	}
	return s, nil
}

func keywordOf(code string) string {
	if strings.HasPrefix(code, "@") {
		return "@"
	}
	if code[:wordLength(code)] == "async" {
		code = strings.TrimLeft(code[len("async"):], " \t")
	}
	return code[:wordLength(code)]
}

func isCompound(keyword string) bool {
	switch keyword {
	case "if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def", "class":
		return true
	}
	return false
}

// place finds the block that s is in, and checks that it may stand there.
func (p *python) place(s statement) error {
	previous := p.last
	p.last = s
	current := p.blocks[len(p.blocks)-1].indent
	deeper := len(s.indent) > len(current) && strings.HasPrefix(s.indent, current)
	switch {
	case !strings.HasPrefix(s.indent, current) && !strings.HasPrefix(current, s.indent):
		return p.errorAt(s.start, "this line mixes tabs and spaces in another way than the line before")
	case previous.opensBlock && !deeper:
		return p.errorAt(s.start, "expected an indented block after the %q of line %d", previous.keyword, p.lineOf(previous.start))
	case deeper && !previous.opensBlock:
		return p.errorAt(s.start, "unexpected indent")
	case deeper && len(p.blocks) == maxDepth:
		return errors.ErrUnsupported
	case deeper:
		p.blocks = append(p.blocks, block{indent: s.indent})
	}
	for len(p.blocks[len(p.blocks)-1].indent) > len(s.indent) {
		if err := p.mayFollow(p.blocks[len(p.blocks)-1].last, statement{start: s.start}); err != nil {
			return err
		}
		p.blocks = p.blocks[:len(p.blocks)-1]
	}
	b := &p.blocks[len(p.blocks)-1]
	if b.indent != s.indent {
		return p.errorAt(s.start, "this indentation matches no outer block")
	}
	sibling := b.last
	b.last = s
	return p.mayFollow(sibling, s)
}

// mayFollow checks two statements that are next to each other in one block.
func (p *python) mayFollow(first, second statement) error {
	var needs []string // what must come before second
	switch second.keyword {
	case "elif":
		needs = []string{"if", "elif"}
	case "else":
		needs = []string{"if", "elif", "for", "while", "except"}
	case "except":
		needs = []string{"try", "except"}
	case "finally":
		needs = []string{"try", "except", "else"}
	}
	switch {
	case first.keyword == "try" && second.keyword != "except" && second.keyword != "finally":
		return p.errorAt(second.start, `the "try" of line %d has no "except" or "finally"`, p.lineOf(first.start))
	case first.keyword == "@" && !slices.Contains([]string{"@", "def", "class"}, second.keyword):
		return p.errorAt(first.start, "this decorator has no function or class after it")
	case needs != nil && !slices.Contains(needs, first.keyword):
		return p.errorAt(second.start, "this %q follows no %q at its indentation", second.keyword, needs[0])
	}
	return nil
}
