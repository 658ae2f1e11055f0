package syntax

import (
	"errors"
	"strings"

	sh "mvdan.cc/sh/v3/syntax"

	"github.com/patchkit/patchkit/fsguard/internal/parse"
)

// parseShell reads every script as Bash: that takes what POSIX does, and many a
// "#!/bin/sh" is run by it.
func parseShell(text string) error {
	_, err := sh.NewParser(sh.Variant(sh.LangBash)).Parse(strings.NewReader(text), "")
	if fault, ok := errors.AsType[sh.ParseError](err); ok {
		return parse.ErrorAt(text, int(fault.Pos.Offset()), fault.Text)
	}
	if err != nil {
		return errors.ErrUnsupported // a feature of another shell
	}
	return nil
}
