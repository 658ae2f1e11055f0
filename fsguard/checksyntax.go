package fsguard

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/parse"
	"github.com/patchkit/patchkit/internal/quote"
)

// CheckGo fails a change after which a .go file that parsed no longer does.
func CheckGo(c edits.Change) error { return goCheck(parse.Go)(c) }

// CheckJSON fails a change after which a .json file or a notebook that parsed no
// longer does. Comments and trailing commas are allowed in a file that has some
// already, and in those known to take them, such as tsconfig.json.
func CheckJSON(c edits.Change) error { return jsonCheck(parse.JSON)(c) }

// CheckSyntax returns a check that a file which parser accepted is still accepted.
// It judges the files that match glob, in any letter case; a glob with no slash
// matches the name in any folder.
//
// A break may be the first half of a change, so it is written, with a note in the
// [Result]. [Options.StrictSyntax] makes it a refusal. A new file that does not
// parse always gets a note.
//
// The parser gets decoded text, and may be called concurrently. Its verdict must
// depend on the text alone, since a text that passed is not parsed again. It
// passes a text over by returning [errors.ErrUnsupported], or by a panic.
func CheckSyntax(glob string, parser func(text string) error) Check {
	files := fileGlob(glob)
	if err := files.validate(); err != nil {
		return func(edits.Change) error { return err }
	}
	if parser == nil {
		return nil // Open rejects a nil check
	}
	parser = parse.Remembering(withoutPanics(parser))
	return func(c edits.Change) error {
		if !files.matches(c.After.Path) || !writesText(c) {
			return nil
		}
		before, after := sourceTexts(c)
		err := parser(after)
		switch {
		case !isSyntaxError(err):
			return nil
		case c.Before.Exists && parser(before) == nil:
			return &syntaxError{description: describe(err, after)}
		case before == "":
			return &syntaxError{description: describe(err, after), newFile: true}
		}
		return nil
	}
}

// A syntaxError is a finding of [CheckSyntax]. The root makes a note or a refusal of it.
type syntaxError struct {
	description string
	newFile     bool
}

func (e *syntaxError) Error() string {
	if e.newFile {
		return "the new file does not parse: " + e.description
	}
	return "it parsed before this change, and does not with it: " + e.description
}

func goCheck(parser func(string) error) Check {
	return func(c edits.Change) error {
		if !strings.EqualFold(path.Ext(c.After.Path), ".go") || !editsText(c) {
			return nil
		}
		before, after := sourceTexts(c)
		err := parser(after)
		if isSyntaxError(err) && parser(before) == nil {
			return noLongerValid("Go", err, after)
		}
		return nil
	}
}

func jsonCheck(strict func(string) error) Check {
	return func(c edits.Change) error {
		if !parse.IsJSON(c.After.Path) || !editsText(c) {
			return nil
		}
		before, after := sourceTexts(c)
		err := strict(after)
		if !isSyntaxError(err) {
			return nil
		}
		if !parse.AllowsComments(c.After.Path) && strict(before) == nil {
			return noLongerValid("JSON", err, after)
		}
		err = parse.JSONC(after)
		if isSyntaxError(err) && parse.JSONC(before) == nil {
			return noLongerValid("JSON with comments", err, after)
		}
		return nil
	}
}

func noLongerValid(language string, err error, text string) error {
	return fmt.Errorf("it is valid %s now, and would not be: %s\nLook for a bracket, quote or comma that the edit drops or adds",
		language, describe(err, text))
}

// writesText reports whether c creates a regular file with content, or edits one.
func writesText(c edits.Change) bool {
	creates := !c.Before.Exists && c.After.Mode.IsRegular() && c.After.Data != ""
	return creates || editsText(c)
}

// sourceTexts returns c's content as a parser takes it.
func sourceTexts(c edits.Change) (before, after string) {
	before, after = decoded(c)
	return strings.TrimPrefix(before, byteOrderMark), strings.TrimPrefix(after, byteOrderMark)
}

func isSyntaxError(err error) bool { return err != nil && !errors.Is(err, errors.ErrUnsupported) }

// withoutPanics passes over a text that makes parser panic. That says nothing of
// the text, and a model's input must not end the host.
func withoutPanics(parser func(string) error) func(string) error {
	return func(text string) (err error) {
		defer func() {
			if recover() != nil {
				err = errors.ErrUnsupported
			}
		}()
		return parser(text)
	}
}

// describe words a parser's error, and quotes its line if that is known.
func describe(err error, text string) string {
	fault, ok := errors.AsType[*parse.Error](err)
	if !ok {
		return err.Error()
	}
	return fmt.Sprintf("line %d: %s. The changed file reads:\n%s", fault.Line, quote.Line(fault.Reason, 200), linesUpTo(text, fault))
}

// linesUpTo quotes the line of an error, and the two before it.
func linesUpTo(text string, fault *parse.Error) string {
	const shown, width = 3, 160
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	var quoted []string
	number := 0
	for line := range strings.Lines(text) {
		number++
		if number <= fault.Line-shown {
			continue
		}
		line = strings.TrimRight(line, "\r\n")
		skip := min(fault.Column, len(line)) - width/2
		if number == fault.Line && len(line) > width && skip > 0 {
			line = "…" + strings.ToValidUTF8(line[skip:min(skip+width, len(line))], "")
		}
		quoted = append(quoted, fmt.Sprintf("%6d | %s", number, quote.Line(line, width)))
		if number == fault.Line {
			break
		}
	}
	return strings.Join(quoted, "\n")
}
