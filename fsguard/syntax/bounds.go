package syntax

import (
	"errors"
	"sync/atomic"
	"time"
)

// The limits of the parsers that build a tree. Those recurse, and Go cannot recover
// from a stack overflow. Each level takes at least one token, so a limit on tokens
// bounds the stack whatever the text is; counting brackets would miss "a=a=a=…",
// and be misled by strings.
const (
	scriptTokens = 60_000
	shellTokens  = 100_000
	dataTokens   = 200_000
	maxBytes     = 2 << 20
	maxTime      = 2 * time.Second
)

// bounded returns a parser that passes over a text of more than maxTokens, or one
// that takes longer than maxTime.
func bounded(p parser, maxTokens int) parser {
	timed := &timedParser{parse: p, limit: maxTime}
	return func(text string) error {
		if len(text) > maxBytes || countTokens(text) > maxTokens {
			return errors.ErrUnsupported
		}
		return timed.run(text)
	}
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
