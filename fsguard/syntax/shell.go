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
	if err == nil {
		return nil
	}
	fault, ok := errors.AsType[sh.ParseError](err)
	if !ok || strings.HasPrefix(fault.Text, "nesting is deeper") {
		return errors.ErrUnsupported // the other errors are features of other shells
	}
	return parse.ErrorAt(text, int(fault.Pos.Offset()), fault.Text)
}
