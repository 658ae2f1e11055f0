package syntax

import (
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/patchkit/patchkit/fsguard/internal/parse"
)

// A script is a dialect of JavaScript, which esbuild parses.
type script struct {
	loader api.Loader
	// ambient is for a .d.ts file, whose constants have no value.
	ambient bool
}

func (s script) parse(text string) error {
	if isFlow(text) || strings.HasPrefix(text, "<?xml") { // Qt's translations end in .ts too
		return errors.ErrUnsupported
	}
	if s.loader != api.LoaderJSX && len(doubtfulArrow().FindAllStringIndex(text, maxDoubtfulArrows+1)) > maxDoubtfulArrows {
		return errors.ErrUnsupported
	}
	result := api.Transform(text, api.TransformOptions{
		Loader:   s.loader,
		JSX:      api.JSXPreserve,
		LogLevel: api.LogLevelSilent,
		// Angular and NestJS put decorators on parameters.
		TsconfigRaw: `{"compilerOptions": {"experimentalDecorators": true}}`,
		// The output is dropped. Indenting it would cost the square of the nesting.
		MinifyWhitespace: true,
	})
	for _, e := range result.Errors {
		switch {
		case e.Location == nil || strings.HasPrefix(e.Text, "panic:"):
			return errors.ErrUnsupported
		case s.ambient && isRightWhenAmbient(e.Text):
			continue
		}
		return &parse.Error{Line: e.Location.Line, Column: e.Location.Column, Reason: e.Text}
	}
	return nil
}

// doubtfulArrow matches TypeScript's "a ? (b) : c => d", in which c may be a return
// type. esbuild tries both readings, so each one that is nested doubles its time.
var doubtfulArrow = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\?\s*(?:async\s*)?\([^;?]*?\)\s*:[^;?(=]*=>`)
})

const maxDoubtfulArrows = 8

// isFlow reports whether text says that it has Flow's types, which esbuild does not read.
func isFlow(text string) bool {
	const header = 1 << 10
	return strings.Contains(text[:min(len(text), header)], "@flow")
}

// isRightWhenAmbient reports whether an error is one only because esbuild reads a
// file of declarations as if it were to run.
func isRightWhenAmbient(message string) bool {
	return strings.HasSuffix(message, "must be initialized") || strings.HasSuffix(message, "is not declared in this file")
}
