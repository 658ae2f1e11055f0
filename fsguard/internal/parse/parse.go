// Package parse finds the first syntax error of Go and JSON, and holds the error
// type that the parsers of other languages share with them.
//
// A parser returns nil, an [*Error], or [errors.ErrUnsupported] for a text that
// is too large or too deeply nested to judge.
package parse

import (
	"errors"
	"fmt"
	"go/parser"
	"go/scanner"
	"go/token"
	"strings"

	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// An Error is the first syntax error of a text.
type Error struct {
	// Line counts from 1. Column counts the bytes before the error in that line.
	Line, Column int
	Reason       string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

// ErrorAt returns the error at an offset of text. The end of the text counts as
// its last line.
func ErrorAt(text string, offset int, reason string) error {
	before := text[:max(min(offset, len(text)-1), 0)]
	return &Error{
		Line:   strings.Count(before, "\n") + 1,
		Column: len(before) - (strings.LastIndexByte(before, '\n') + 1),
		Reason: reason,
	}
}

// maxGoBytes bounds the memory of a Go file's syntax tree.
const maxGoBytes = 8 << 20

// Go parses a Go source file.
func Go(text string) error {
	if len(text) > maxGoBytes {
		return errors.ErrUnsupported
	}
	_, err := parser.ParseFile(token.NewFileSet(), "", tree.Bytes(text), parser.SkipObjectResolution)
	list, ok := errors.AsType[scanner.ErrorList](err)
	switch {
	case !ok || len(list) == 0:
		return err
	case list[0].Msg == "exceeded max nesting depth":
		return errors.ErrUnsupported
	}
	return ErrorAt(text, list[0].Pos.Offset, list[0].Msg)
}
