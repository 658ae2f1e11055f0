package syntax

import (
	"errors"
	"strings"

	gotoml "github.com/pelletier/go-toml/v2"

	"github.com/patchkit/patchkit/fsguard/internal/parse"
)

func parseTOML(text string) error {
	var document map[string]any
	err := gotoml.Unmarshal([]byte(text), &document)
	fault, ok := errors.AsType[*gotoml.DecodeError](err)
	if !ok {
		return err
	}
	reason := strings.TrimPrefix(fault.Error(), "toml: ")
	if strings.Contains(reason, "nested more than") {
		return errors.ErrUnsupported
	}
	line, column := fault.Position()
	return &parse.Error{Line: line, Column: column - 1, Reason: reason}
}
