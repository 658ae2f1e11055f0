package syntax

import (
	"errors"
	"strings"

	gotoml "github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/patchkit/patchkit/fsguard/internal/parse"
)

// maxDecodedTokens bounds the texts that are decoded. The decoder finds repeated
// keys and malformed numbers, but its time is the square of a table's keys.
const maxDecodedTokens = 10_000

func parseTOML(text string) error {
	if countTokens(text) > maxDecodedTokens {
		return parseTOMLGrammar(text)
	}
	var document map[string]any
	err := gotoml.Unmarshal([]byte(text), &document)
	fault, ok := errors.AsType[*gotoml.DecodeError](err)
	if !ok {
		return err
	}
	line, column := fault.Position()
	return &parse.Error{Line: line, Column: column - 1, Reason: strings.TrimPrefix(fault.Error(), "toml: ")}
}

func parseTOMLGrammar(text string) error {
	var p unstable.Parser
	p.Reset([]byte(text))
	for more := true; more; {
		more = p.NextExpression()
	}
	if fault, ok := errors.AsType[*unstable.ParserError](p.Error()); ok {
		return parse.ErrorAt(text, int(p.Range(fault.Highlight).Offset), fault.Message)
	}
	return p.Error()
}
