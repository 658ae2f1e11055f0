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

func (r *report) ambiguous(cause place.Ambiguous) string {
	if r.Hunk > 0 {
		s := "it fits at " + lineList(r.Candidates) + "."
		if cause.ByBlankLine {
			s += " It goes to the second if the empty line after it is context, and to the first if that is only a gap."
		} else if cause.StaleNumber {
			s += ` Its number cannot choose, since the "index" line shows that the diff was made for another version of the file.`
		}
		return s + r.candidates(cause.Matches, 1100) + "\n" + r.hunkChoice(cause)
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
	return s + "." + r.candidates(cause.Matches, 1150) + "\n" + r.replacementChoice(cause)
}

// replacementChoice says how a replacement can pick among its matches.
func (r *report) replacementChoice(cause place.Ambiguous) string {
	terms, lines := r.edit.Terms, r.Candidates
	s := fmt.Sprintf("Add the surrounding text of the one that you mean to both %s and %s.", r.edit.oldText(), r.edit.newText())
	aLineCanPick := lines[0] != lines[1] || lines[len(lines)-2] != lines[len(lines)-1]
	switch {
	case cause.Count > 1 || !aLineCanPick || slices.Contains(lines, cause.Line):
	case r.edit.Amend != "":
		s = r.pickByAmend()
	case terms.Line != "":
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
func (r *report) hunkChoice(cause place.Ambiguous) string {
	if r.edit.Amend != "" {
		return r.pickByAmend()
	}
	terms := r.edit.Terms
	s := "Add the surrounding lines of the one that you mean as context."
	if cause.ByBlankLine {
		return s + " End the hunk with a line that is not empty."
	}
	if terms.Anchor != "" && cause.Matches[0].Start < cause.Matches[0].End { // an insertion that fits has one already
		s += " Or give the hunk " + terms.Anchor + "."
	}
	if terms.Line == "" || cause.StaleNumber {
		return s
	}
	s += " Or set " + terms.Line + " to the line where it starts"
	present := make([]int, len(r.Candidates))
	for i := range present {
		present[i] = r.doc.Line(cause.Matches[i].Start)
	}
	// A hunk counts in the text that it is applied to, as in a series of commits.
	if !slices.Equal(present, r.Candidates) {
		s += " once the earlier changes to this file are made, which moves these to " + lineList(present)
	}
	return s + "."
}

func (r *report) pickByAmend() string {
	return "To pick one, use " + r.edit.Amend + ` with the action "accept" and the line where it starts.`
}

// candidates shows the first few matches and the last, in about size bytes: what
// each is in, and as room allows, the context that tells it from the others.
func (r *report) candidates(matches []text.Range, size int) string {
	if r.Brief {
		return ""
	}
	around := make([]surrounding, len(matches))
	for i, m := range matches {
		around[i] = surroundingOf(r.doc, m)
	}
	shown, titles := r.titles(matches, size)
	const leastForLines = 150
	room := (size - len(strings.Join(titles, ""))) / len(shown)
	var b strings.Builder
	for k, i := range shown {
		entry := titles[k] + r.tellingLine(matches[i], around, i, room)
		if room >= leastForLines {
			entry = titles[k] + ", " + r.candidate(matches, around, i, room-50)
		}
		// Matches in one short line would each show the same.
		if !strings.HasSuffix(b.String(), entry) {
			b.WriteString(entry)
		}
	}
	return b.String()
}

// titles says where each match is, for as many as fit in size bytes. The last
// match is always among them. It also returns their indexes.
func (r *report) titles(matches []text.Range, size int) (indexes []int, titles []string) {
	const most = 12
	last, previous := len(matches)-1, ""
	// A name is not repeated for the next match that is in the same block.
	title := func(m text.Range) string {
		s, name := fmt.Sprintf("\nAt line %d", r.doc.Number(m.Start)), r.enclosing(m.Start)
		switch name {
		case "":
		case previous:
			s += " (there too)"
		default:
			s += " (" + name + ")"
		}
		previous = name
		return s
	}
	size -= len(r.at(matches[last]))
	for i, m := range matches[:min(last, most-1)] {
		next := title(m)
		size -= len(next)
		if size < 0 && i > 0 {
			previous = ""
			break
		}
		indexes, titles = append(indexes, i), append(titles, next)
	}
	return append(indexes, last), append(titles, title(matches[last]))
}

// tellingLine quotes, in about size bytes, the one line that best sets match i apart.
func (r *report) tellingLine(m text.Range, around []surrounding, i, size int) string {
	const least = 30
	up, down, ok := leastContext(around, i)
	if !ok || size < least {
		return "."
	}
	first, last := r.linesOf(m)
	relation, line := "in", first
	if up > 0 {
		relation, line = "after", first-up
	} else if down > 0 {
		relation, line = "before", last+down
	}
	r.quoted = true
	return ", " + relation + " " + code(strings.TrimSpace(r.doc.LineText(line, 1024)), size-len(relation)-5)
}

// candidate says what sets match i apart, and shows that.
func (r *report) candidate(matches []text.Range, around []surrounding, i, size int) string {
	m := matches[i]
	first, last := r.linesOf(m)
	up, down, ok := leastContext(around, i)
	var what string
	switch {
	case !ok:
		what = fmt.Sprintf("the %d lines on either side are the same as at another", maxContext)
	case up+down == 0 && strings.HasPrefix(around[i].after, "\n") && !around[i].endsLine:
		what = "the whole line, with its newline, sets it apart"
	case up+down == 0:
		what = "the rest of the line sets it apart"
	case up > 0 && down > 0:
		what = fmt.Sprintf("%s above and %d below set it apart", quote.Count(up, "line"), down)
	case up+down == 1:
		what = "1 line " + side(up) + " sets it apart"
	default:
		what = fmt.Sprintf("%d lines %s set it apart", up+down, side(up))
	}
	// The model knows the match itself, so the lines beside it come first.
	top := listing.Focus{Line: max(first-up, 1), Below: up, Pos: m.Start}
	bottom := listing.Focus{Line: min(last+down, r.doc.LineCount()), Above: down, Pos: m.Start}
	if up == 0 && down > 0 {
		top, bottom = bottom, top
	}
	// More neighbours are shown if there is room, short of the next match.
	above, below := 2, 2
	if i > 0 {
		_, previous := r.linesOf(matches[i-1])
		above = min(above, first-previous-1)
	}
	if i+1 < len(matches) {
		below = min(below, r.doc.Line(matches[i+1].Start)-last-1)
	}
	shown := r.selection([]listing.Focus{top, bottom, {Line: first, Above: above}, {Line: last, Below: below}}, size)
	isLastLine := r.doc.Line(matches[len(matches)-1].Start) == first
	if isLastLine && shown.Has(r.doc.LineCount()) {
		return what + ":\n" + shown.String() + "\n(end of the file)"
	}
	return what + ":\n" + shown.String()
}

func side(up int) string {
	if up > 0 {
		return "above"
	}
	return "below"
}
