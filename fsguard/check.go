package fsguard

import (
	"encoding/json"
	"errors"
	"fmt"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/quote"
)

// A Check judges one change. The text of its error goes to the model, as a
// refusal of kind [edits.CheckFailed] unless it is a refusal already.
type Check func(edits.Change) error

// DefaultChecks returns [CheckGo], [CheckJSON] and [CheckPlaceholders].
func DefaultChecks() []Check { return []Check{CheckGo, CheckJSON, CheckPlaceholders} }

// CheckGo fails a change after which a .go file that parsed no longer does.
func CheckGo(c edits.Change) error { return checkSyntax(c, ".go", "Go", parseGo) }

// CheckJSON fails a change after which a .json file that parsed no longer does.
func CheckJSON(c edits.Change) error { return checkSyntax(c, ".json", "JSON", parseJSON) }

// A flaw is the first syntax error of a text.
type flaw struct {
	offset int
	reason string
}

func checkSyntax(c edits.Change, ext, language string, parse func(string) *flaw) error {
	if !strings.EqualFold(path.Ext(c.After.Path), ext) || !editsText(c) {
		return nil
	}
	before, after := decoded(c)
	before, after = strings.TrimPrefix(before, byteOrderMark), strings.TrimPrefix(after, byteOrderMark)
	found := parse(after)
	if found == nil || parse(before) != nil {
		return nil
	}
	return fmt.Errorf("it is valid %s now, and would not be: %s. It would read:\n%s\nLook for a bracket, quote or comma that the edit drops or adds",
		language, quote.Line(found.reason, 200), linesUpTo(after, found.offset))
}

func parseGo(text string) *flaw {
	_, err := parser.ParseFile(token.NewFileSet(), "", tree.Bytes(text), parser.SkipObjectResolution)
	if list, ok := errors.AsType[scanner.ErrorList](err); ok && len(list) > 0 {
		return &flaw{list[0].Pos.Offset, list[0].Msg}
	}
	return nil
}

func parseJSON(text string) *flaw {
	data := tree.Bytes(text)
	if json.Valid(data) {
		return nil
	}
	if err, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(struct{}))); ok {
		return &flaw{int(err.Offset) - 1, err.Error()}
	}
	return &flaw{0, "malformed"}
}

// linesUpTo quotes the line of text that holds offset, and the two before it.
func linesUpTo(text string, offset int) string {
	const shown, width = 3, 160
	offset = max(min(offset, len(text)-1), 0)
	start := align.LineStart(text, offset)
	number := strings.Count(text[:start], "\n") + 1
	line, _, _ := strings.Cut(text[start:], "\n")
	if skip := offset - start - width/2; len(line) > width && skip > 0 {
		line = "…" + strings.ToValidUTF8(line[skip:min(skip+width, len(line))], "")
	}
	var quoted string
	for n := number; ; n-- {
		quoted = fmt.Sprintf("%6d | %s\n", n, quote.Line(strings.TrimSuffix(line, "\r"), width)) + quoted
		if n == 1 || number-n+1 == shown {
			return strings.TrimSuffix(quoted, "\n")
		}
		end := start - 1
		start = align.LineStart(text, end)
		line = text[start:end]
	}
}

// runChecks judges each change. Its notes go to [Result.Notes].
func (r *Root) runChecks(changes []edits.Change) (notes []string, err error) {
	var refused refusals
	for _, c := range changes {
		for _, check := range r.opts.Checks {
			if err := refused.add(check(c)); err != nil {
				refused = append(refused, checkFailed(c.After.Path, r.withoutHostPaths(err)))
			}
		}
	}
	return notes, refused.err()
}
