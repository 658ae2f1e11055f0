package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/edits/internal/place"
	"github.com/patchkit/patchkit/internal/listing"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/internal/text"
)

func (r report) ambiguous(cause place.Ambiguous) string {
	if r.Hunk > 0 {
		return "it fits at " + lineList(r.Candidates) + "." + r.candidates(cause.Matches) + "\n" + r.hunkChoice(cause.Matches)
	}
	times := quote.Count(len(cause.Matches), "time")
	if len(cause.Matches) > place.MaxCandidates {
		times = fmt.Sprintf("more than %d times", place.MaxCandidates)
	}
	s := fmt.Sprintf("%s occurs %s, at %s", r.edit.oldText(), times, lineList(r.Candidates))
	switch {
	case cause.Count > 1:
		s += fmt.Sprintf(", not %d times", cause.Count)
	case cause.Line > 0:
		s += fmt.Sprintf(", and line %d does not single one out", cause.Line)
	}
	return s + "." + r.candidates(cause.Matches) + "\n" + r.replacementChoice(cause)
}

// replacementChoice says how a replacement can pick among its matches.
func (r report) replacementChoice(cause place.Ambiguous) string {
	terms, lines := r.edit.Terms, r.Candidates
	s := fmt.Sprintf("Add the surrounding text of the one that you mean to both %s and %s.", r.edit.oldText(), r.edit.newText())
	aLineCanPick := lines[0] != lines[1] || lines[len(lines)-2] != lines[len(lines)-1]
	if terms.Line != "" && cause.Count <= 1 && aLineCanPick {
		s += fmt.Sprintf(" Or set %s to the line where it starts.", terms.Line)
	}
	if terms.All != "" {
		s += fmt.Sprintf(" To change them all, set %s to true.", terms.All)
	} else if terms.Count != "" && len(cause.Matches) <= place.MaxCandidates {
		s += fmt.Sprintf(" To change them all, set %s to %d.", terms.Count, len(cause.Matches))
	}
	return s
}

// hunkChoice says how a hunk can pick among its matches.
func (r report) hunkChoice(matches []text.Range) string {
	terms := r.edit.Terms
	s := "Add the surrounding lines of the one that you mean as context."
	if terms.Anchor != "" {
		s += " Or give the hunk " + terms.Anchor + "."
	}
	if terms.Line == "" {
		return s
	}
	s += " Or set " + terms.Line + " to the line where it starts"
	present := make([]int, len(r.Candidates))
	for i := range present {
		present[i] = r.doc.Line(matches[i].Start)
	}
	// A hunk counts in the text that it is applied to, as in a series of commits.
	if !slices.Equal(present, r.Candidates) {
		s += " once the earlier changes to this file are made, which moves these to " + lineList(present)
	}
	return s + "."
}

// candidates shows the first few matches, each with the least context that
// tells it from the others.
func (r report) candidates(matches []text.Range) string {
	if r.Brief {
		return ""
	}
	const size, most = 1100, 6
	around := make([]surrounding, len(matches))
	for i, m := range matches {
		around[i] = surroundingOf(r.doc, m)
	}
	shown := min(len(matches), most)
	var b strings.Builder
	for i, m := range matches[:shown] {
		entry := fmt.Sprintf("\nAt line %d, %s", r.doc.Number(m.Start), r.candidate(m, around, i, max(size/shown-50, 120)))
		if b.Len()+len(entry) > size && i > 0 {
			break
		}
		if !strings.HasSuffix(b.String(), entry) {
			b.WriteString(entry)
		}
	}
	return b.String()
}

func (r report) candidate(m text.Range, around []surrounding, i, size int) string {
	first, last := r.linesOf(m)
	list := func(first, last, focus int) string {
		return listing.Listing{First: first, Last: last, Focus: focus, Size: size, Pos: m.Start}.Of(r.doc)
	}
	up, down, ok := leastContext(around, i)
	sets := "sets"
	if up+down > 1 {
		sets = "set"
	}
	switch {
	case !ok:
		return fmt.Sprintf("the %d lines on either side are the same as at another:\n%s", maxContext, list(first, first, first))
	case up+down == 0 && strings.HasPrefix(around[i].after, "\n") && !around[i].endsLine:
		return "the whole line, with its newline, sets it apart:\n" + list(first, last, first)
	case up+down == 0:
		return "the rest of the line sets it apart:\n" + list(first, last, first)
	case down == 0:
		return fmt.Sprintf("%s above %s it apart:\n%s", quote.Count(up, "line"), sets, list(first-up, first, first-up))
	case up == 0:
		return fmt.Sprintf("%s below %s it apart:\n%s", quote.Count(down, "line"), sets, list(last, last+down, last+down))
	}
	return fmt.Sprintf("%s above and %d below set it apart:\n%s\n%s", quote.Count(up, "line"), down, list(first-up, first-up, first-up), list(last+down, last+down, last+down))
}
