package preview

import (
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/text"
)

// A site is the lines of a file that a body's text replaces.
type site struct {
	path string
	line int    // of the first; zero if unknown
	old  string // the lines
	// head and tail are the parts of the first and last line that stay around the text.
	head, tail string
}

// locate finds the site in a plan that was made with the placeholder for a body.
// earlier is the plan of the edits before that one, if any.
func locate(plan, earlier *edits.Plan, f form) (site, bool) {
	for _, c := range plan.Changes() {
		above, below, found := strings.Cut(shown(c, c.After), placeholder)
		if !found {
			continue
		}
		if strings.Contains(below, placeholder) {
			break // it goes to several places
		}
		s := site{path: c.After.Path, line: strings.Count(above, "\n") + 1}
		lineStart := strings.LastIndexByte(above, '\n') + 1
		above, s.head = above[:lineStart], above[lineStart:]
		tail, below, hasNewline := strings.Cut(below, "\n")
		if f == inlineText && hasNewline {
			s.tail = tail + "\n"
		} else {
			s.tail = tail
		}

		// A last line gets its newline when lines are added below it.
		rest, hasAbove := strings.CutPrefix(text.Terminated(textBefore(c, earlier)), above)
		old, hasBelow := strings.CutSuffix(rest, text.Terminated(below))
		s.old = old
		return s, hasAbove && hasBelow
	}
	return site{}, false
}

// textBefore returns the text of a change's file once the earlier edits are made.
func textBefore(c edits.Change, earlier *edits.Plan) string {
	for _, other := range earlier.Changes() {
		if other.After.Path == c.After.Path {
			return shown(other, other.After)
		}
	}
	return shown(c, c.Before)
}

// shown returns one side of a change as a model sees it, or "" if it is not text.
func shown(c edits.Change, side edits.File) string {
	decoded, err := text.Shown(side.Data, c.Encoding)
	if err != nil {
		return ""
	}
	return decoded
}
