package fsguard

import (
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/parse"
	"github.com/patchkit/patchkit/internal/quote"
)

// A Check judges one change. The text of its error goes to the model, as a
// refusal of kind [edits.CheckFailed] that is [edits.Refusal.Confirmable]. An
// error that is a refusal already is passed on as it is.
type Check func(edits.Change) error

// DefaultChecks returns checks that judge as [CheckGo], [CheckJSON] and
// [CheckPlaceholders] do. They remember which texts parsed, so that a commit does
// not repeat the work of its dry run.
func DefaultChecks() []Check {
	return []Check{
		goCheck(parse.Remembering(parse.Go)),
		jsonCheck(parse.Remembering(parse.JSON)),
		CheckPlaceholders,
	}
}

// maxCheckNotes bounds the notes that the checks of one commit give.
const maxCheckNotes = 10

// runChecks runs every check on every change, so that the model learns of all
// objections at once.
func (r *Root) runChecks(changes []edits.Change) (notes []string, err error) {
	var refused refusals
	for _, c := range changes {
		for _, check := range r.opts.Checks {
			err := refused.add(check(c))
			if err == nil {
				continue
			}
			if errors.Is(err, errBadGlob) {
				return nil, err // the host's mistake, which no model can correct
			}
			why := r.withoutHostPaths(err)
			if r.onlyNotes(err) {
				notes = append(notes, quote.Path(c.After.Path)+": "+excerpt(why))
				continue
			}
			refusal := checkFailed(c.After.Path, why)
			refusal.Confirmable = true
			refused = append(refused, refusal)
		}
	}
	if len(refused) > 0 {
		return nil, refused.err()
	}
	if more := len(notes) - maxCheckNotes; more > 0 {
		notes = append(notes[:maxCheckNotes], fmt.Sprintf("%d more syntax errors are not shown.", more))
	}
	return notes, nil
}

// onlyNotes reports whether a check's error lets the change through.
func (r *Root) onlyNotes(err error) bool {
	// An error that is wrapped, or joined to others, may say more than the parser did.
	broken, ok := err.(*syntaxError) //nolint:errorlint // as explained
	return ok && (broken.newFile || !r.opts.StrictSyntax)
}

// A fileGlob selects the files of a check or a step, in any letter case. With no
// slash it matches a file's name in any folder, as in .gitignore.
type fileGlob string

var errBadGlob = errors.New("a check or step has a malformed glob")

func (g fileGlob) validate() error {
	if g == "" || !doublestar.ValidatePattern(string(g)) {
		return fmt.Errorf("%w: %q", errBadGlob, string(g))
	}
	return nil
}

func (g fileGlob) matches(name string) bool {
	glob := string(g)
	if !strings.Contains(glob, "/") {
		name = path.Base(name)
	}
	glob = strings.TrimPrefix(strings.TrimPrefix(glob, "./"), "/")
	if strings.HasSuffix(glob, "/") {
		glob += "**"
	}
	return doublestar.MatchUnvalidated(strings.ToLower(glob), strings.ToLower(name))
}
