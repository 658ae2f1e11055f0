package fsguard

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/elision"
	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/quote"
)

// CheckPlaceholders fails a change that puts a comment such as "rest of the code
// unchanged" in place of code. It knows English, and the usual comment marks.
func CheckPlaceholders(c edits.Change) error {
	if !editsText(c) {
		return nil
	}
	before, after, runs := changedRuns(c)
	for _, s := range joinNear(runs, after) {
		removed, added := before[s.OldStart:s.OldEnd], after[s.NewStart:s.NewEnd]
		if line := newPlaceholder(strings.TrimPrefix(removed, byteOrderMark), strings.TrimPrefix(added, byteOrderMark)); line != "" {
			first := strings.Count(before[:s.OldStart], "\n") + 1
			return fmt.Errorf("the comment\n    %s\nwould be written as it stands, and the code that it stands for (from line %d) would be lost. "+
				"Write that code out in full, or make the edit smaller so that it leaves the code alone", quote.Line(line, 200), first)
		}
	}
	return nil
}

// joinNear joins spans with no word between them: a blank line or a bracket that
// happens to match may part a placeholder from the code that it replaces.
func joinNear(spans []align.Span, after string) []align.Span {
	var joined []align.Span
	for _, s := range spans {
		if n := len(joined); n > 0 && !strings.ContainsFunc(after[joined[n-1].NewEnd:s.NewStart], unicode.IsLetter) {
			joined[n-1].OldEnd, joined[n-1].NewEnd = s.OldEnd, s.NewEnd
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

// newPlaceholder returns a placeholder in added that removed lacks, if code goes missing.
func newPlaceholder(removed, added string) string {
	var found []string
	for line := range strings.Lines(added) {
		if removed != "" && elision.Is(line) {
			found = append(found, strings.TrimSpace(line))
		}
	}
	if len(found) == 0 {
		return ""
	}
	old, kept := trimmedLines(removed), trimmedLines(added)
	at := slices.IndexFunc(found, func(line string) bool { return !old[line] })
	for line := range old {
		if at >= 0 && !kept[line] && elision.IsCode(line) {
			return found[at]
		}
	}
	return ""
}

func trimmedLines(text string) map[string]bool {
	set := map[string]bool{}
	for line := range strings.Lines(text) {
		set[strings.TrimSpace(line)] = true
	}
	return set
}
