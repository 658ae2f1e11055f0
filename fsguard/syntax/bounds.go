package syntax

import (
	"errors"
	"sync/atomic"
	"time"
)

// The limits of the parsers that build a tree.
//
// Those recurse, and Go cannot recover from a stack overflow. The limit on brackets
// turns most deep texts away, but misses "a=a=a=…" and is misled by strings. Every
// level takes a token, so it is the limit on tokens that bounds the stack.
const (
	scriptTokens = 60_000
	otherTokens  = 200_000
	maxBrackets  = 500
	maxBytes     = 2 << 20
	maxTime      = 2 * time.Second
)

// bounded returns a parser that passes over a text that is past a limit.
func bounded(p parser, maxTokens int) parser {
	timed := &timedParser{parse: p, limit: maxTime}
	return func(text string) error {
		if len(text) > maxBytes || countTokens(text) > maxTokens || bracketDepth(text) > maxBrackets {
			return errors.ErrUnsupported
		}
		return timed.run(text)
	}
}

// bracketDepth estimates how deeply text nests. It knows no strings or comments.
func bracketDepth(text string) (deepest int) {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '(', '[', '{':
			depth++
			deepest = max(deepest, depth)
		case ')', ']', '}':
			depth = max(depth-1, 0)
		}
	}
	return deepest
}

// countTokens counts the words and the punctuation marks of text.
func countTokens(text string) (n int) {
	inWord := false
	for i := range len(text) {
		c := text[i]
		letter := c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '_'
		// Outside ASCII, a character's first byte counts as a mark: it may be a space.
		mark := !letter && c > ' ' && (c < 0x80 || c >= 0xC0)
		if mark || letter && !inWord {
			n++
		}
		inWord = letter
	}
	return n
}

// A timedParser stops waiting for a parser that takes too long. A parser cannot
// be interrupted, so no other parse starts until that one has ended: hostile texts
// cannot pile up.
type timedParser struct {
	parse   parser
	limit   time.Duration
	overdue atomic.Int32
}

func (t *timedParser) run(text string) error {
	if t.overdue.Load() > 0 {
		return errors.ErrUnsupported
	}
	verdict := make(chan error, 1)
	go func() {
		defer func() {
			if recover() != nil {
				verdict <- errors.ErrUnsupported
			}
		}()
		verdict <- t.parse(text)
	}()
	select {
	case err := <-verdict:
		return err
	case <-time.After(t.limit):
	}
	t.overdue.Add(1)
	go func() {
		<-verdict
		t.overdue.Add(-1)
	}()
	return errors.ErrUnsupported
}
