package lexer

import (
	"errors"
	"slices"
	"strings"
)

// A condition is an "#if" whose "#endif" has not come yet.
//
// Its branches often open the same bracket each in their own way, so each starts
// from the brackets that were open at the "#if", and the first one counts.
type condition struct {
	start int
	// atStart has the brackets that were open at the "#if".
	atStart []int
	// afterFirst has those that were open after the first branch, once that is counted.
	afterFirst []int
	counted    bool
	// disabled is set within the first branch of "#if 0", which does not count.
	disabled bool
}

// directive passes a line of the preprocessor. Its brackets and quotes need no partner.
func (l *lexer) directive() error {
	start := l.pos
	line := strings.TrimLeft(l.rest()[1:], " \t")
	name := line[:wordLength(line)]
	if err := l.skipDirective(); err != nil {
		return err
	}
	switch name {
	case "if", "ifdef", "ifndef":
		return l.startCondition(start, line[len(name):])
	case "else", "elif", "elifdef", "elifndef", "endif":
		if len(l.conditions) == 0 {
			return l.errorAt(start, "this #%s has no #if", name)
		}
		l.endBranch(name == "endif")
	}
	return nil
}

func (l *lexer) startCondition(start int, expression string) error {
	// Each condition holds a copy of the open brackets, so both are kept small.
	const maxCopied = 100
	if len(l.conditions) == maxDepth || len(l.open) > maxCopied {
		return errors.ErrUnsupported
	}
	c := condition{start: start, atStart: slices.Clone(l.open)}
	expression = strings.TrimLeft(expression, " \t")
	c.disabled = expression[:wordLength(expression)] == "0"
	l.conditions = append(l.conditions, c)
	if c.disabled {
		l.skipBranch()
	}
	return nil
}

func (l *lexer) endBranch(last bool) {
	c := &l.conditions[len(l.conditions)-1]
	if !c.counted && !c.disabled {
		c.afterFirst, c.counted = slices.Clone(l.open), true
	}
	c.disabled = false
	if !last {
		l.open = slices.Clone(c.atStart)
		return
	}
	if c.counted {
		l.open = c.afterFirst
	}
	l.conditions = l.conditions[:len(l.conditions)-1]
}

// skipBranch passes what "#if 0" disables, which may be any text.
func (l *lexer) skipBranch() {
	depth := 0
	for line := range strings.Lines(l.rest()) {
		after, isDirective := strings.CutPrefix(strings.TrimLeft(line, " \t"), "#")
		name := strings.TrimLeft(after, " \t")
		switch {
		case !isDirective:
		case strings.HasPrefix(name, "if"):
			depth++
		case depth == 0 && (strings.HasPrefix(name, "el") || strings.HasPrefix(name, "endif")):
			return
		case strings.HasPrefix(name, "endif"):
			depth--
		}
		l.pos += len(line)
	}
}

// skipDirective moves to the end of a directive, which a backslash or a comment
// may carry over several lines.
func (l *lexer) skipDirective() error {
	var quote byte
	for !l.atEnd() && l.text[l.pos] != '\n' {
		switch rest := l.rest(); {
		case rest[0] == '\\' && len(rest) > 1:
			l.pos += 2
		case quote == 0 && strings.HasPrefix(rest, "//"):
			l.skipLine()
		case quote == 0 && strings.HasPrefix(rest, "/*"):
			if err := l.blockComment(); err != nil {
				return err
			}
		case quote == 0 && (rest[0] == '"' || rest[0] == '\''):
			quote = rest[0]
			l.pos++
		case rest[0] == quote:
			quote = 0
			l.pos++
		default:
			l.pos++
		}
	}
	return nil
}
