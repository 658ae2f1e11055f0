package explain

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/patchkit/patchkit/edits/internal/place"
	"github.com/patchkit/patchkit/internal/listing"
	"github.com/patchkit/patchkit/internal/nearmiss"
	"github.com/patchkit/patchkit/internal/quote"
)

// leastForRegion is the room that the closest text keeps, whatever else there is to say.
const leastForRegion = 550

// correction says what to send for a close miss, in what is left of size bytes.
// It starts in lower case.
func (r *report) correction(c *place.Closest, size int) string {
	const copyLines = "copy the lines from the file exactly, without the numbers."
	intro := ""
	if c.Astray {
		intro = "that is " + r.at(c.Region) + ", not where the " + r.edit.hunkNoun() + " points. If you meant it all the same, "
	} else if c.Causes == 0 || c.Causes&nearmiss.Misremembered != 0 {
		intro = "if that is the place you meant, "
	}
	if offer := r.offerFix(size - leastForRegion); offer != "" {
		if r.edit.Amend != "" {
			offer += " It makes your change, and leaves the other lines as the file has them."
		}
		return intro + offer
	}
	if c.Reindent != (nearmiss.Reindent{}) && c.Total == 0 {
		return intro + "make that change to the old lines, and see that the new lines are indented to suit."
	}
	if c.Reindent != (nearmiss.Reindent{}) {
		return intro + copyLines + " See that the new lines are indented to suit."
	}
	if r.edit.Amend != "" {
		return intro + copyLines + " Unchanged lines that are not needed to find the place can be left out of both texts."
	}
	return intro + copyLines
}

// offerFix says how to take the fix, in at most size bytes, or returns "".
func (r *report) offerFix(size int) string {
	switch {
	case r.Fix == nil:
		return ""
	case r.edit.Amend != "":
		return "take the fix that is ready for this: use " + r.edit.Amend + ` with the action "accept".`
	}
	if spelled := r.edit.spell(*r.Fix); spelled != "" && len(spelled) <= size {
		return "send this in its place:\n" + spelled
	}
	return ""
}

// closest completes a refusal with the closest region, every way in which it
// differs, and the advice.
func (r *report) closest(s string, c *place.Closest, advice string) string {
	tail := "\n" + capital(advice)
	if facts := r.aboutDifferences(c); facts != "" {
		tail = "\n" + facts + tail
	}
	const forTitle = 220
	shown := r.selection(r.focuses(c), MaxMessage-reserved-forTitle-len(s)-len(tail))
	omitsRuns := slices.ContainsFunc(c.Differences, func(d nearmiss.Difference) bool { return d.Kind == nearmiss.Omitted && d.Count > 1 })
	if shown.Shown >= c.Total && !omitsRuns && r.rules(c) == "" {
		shown.GapRemark = ", as you sent them"
	}
	if strings.Contains(shown.String(), "<U+") {
		tail = "\nEach <U+…> stands for that one character." + tail
	}
	if r.Fix == nil && !utf8.ValidString(r.doc.Slice(c.Region.Start, c.Region.End)) {
		tail = strings.TrimSuffix(tail, capital(advice)) + "The file is not UTF-8. Each <0x…> is a byte that you cannot send, so match only the text before it or after it."
	}
	return s + " " + r.title(c, shown.Shown) + "\n" + shown.String() + tail
}

// title says how many differences are marked, of how many.
func (r *report) title(c *place.Closest, marked int) string {
	const intro = "The closest text"
	besides := ""
	if r.rules(c) != "" {
		besides = " other"
	}
	switch {
	case c.Total == 0:
		return intro + " is:"
	case c.Total == 1:
		return intro + ", with the only" + besides + " difference marked ^, is:"
	case c.Total == 2 && marked >= 2:
		return intro + ", with both" + besides + " differences marked ^, is:"
	case marked >= c.Total:
		return fmt.Sprintf("%s, with all %d%s differences marked ^, is:", intro, c.Total, besides)
	}
	next := r.doc.Number(max(c.Differences[min(marked, len(c.Differences)-1)].At, 0))
	return fmt.Sprintf("%s differs in %d%s places. The first %d are marked ^, and the rest are from line %d on:", intro, c.Total, besides, marked, next)
}

// focuses returns each difference with its remark, and then the ends of the region.
func (r *report) focuses(c *place.Closest) (focuses []listing.Focus) {
	const neighbours = 2
	for _, d := range c.Differences {
		f := listing.Focus{Above: neighbours, Below: neighbours, Pos: d.At, Remark: r.remark(d)}
		if d.At >= 0 {
			f.Line = min(r.doc.Line(d.At), r.doc.LineCount())
		}
		switch {
		case d.Kind == nearmiss.Omitted:
			f.Below += d.Count - 1
		// Past either end, the lines that the model had in mind may be further on.
		case d.Kind == nearmiss.Extra && d.At < c.Region.Start:
			f.Above += d.Count
		case d.Kind == nearmiss.Extra && d.At >= c.Region.End-1:
			f.Below += d.Count
		}
		focuses = append(focuses, f)
	}
	first, last := r.linesOf(c.Region)
	inward := 4
	if c.Total == 0 {
		inward = 8
	}
	inward = min(inward, last-first)
	return append(focuses, listing.Focus{Line: first, Above: 1, Below: inward, Pos: c.Region.Start}, listing.Focus{Line: last, Below: 1})
}

// remark words one difference, for the row below the file's line.
func (r *report) remark(d nearmiss.Difference) string {
	switch {
	case d.Kind == nearmiss.Changed:
		return contrastBelow(d.Sent, d.Has)
	case d.Kind == nearmiss.Omitted && d.Count == 1:
		return "^ you left this line out"
	case d.Kind == nearmiss.Omitted:
		return fmt.Sprintf("^ you left out %d lines, from this one on", d.Count)
	case d.Sent == "":
		return "^ next you sent " + quote.Count(d.Count, "blank line") + " that the file does not have"
	}
	s := "^ next you sent " + code(d.Sent, 120)
	if d.At < 0 {
		s = "^ before the file's first line you sent " + code(d.Sent, 120)
	}
	if d.Count > 1 {
		s += " and " + quote.Count(d.Count-1, "more line")
	}
	s += ", which the file does not have here"
	if d.Elsewhere >= 0 {
		s += fmt.Sprintf(" (that line is at %d)", r.doc.Number(d.Elsewhere))
	}
	return s
}

// aboutDifferences says what holds for the region as a whole.
func (r *report) aboutDifferences(c *place.Closest) string {
	var facts []string
	if rules := r.rules(c); rules != "" && c.Total == 0 {
		facts = append(facts, capital(rules)+". That is the only difference.")
	} else if rules != "" {
		facts = append(facts, "Throughout, "+rules+".")
	}
	said := c.Wrapping
	if c.Reindent != (nearmiss.Reindent{}) {
		said |= nearmiss.Indentation | nearmiss.Tabs
	}
	if c.Causes&^said != 0 {
		facts = append(facts, "The cause: "+describe(c.Causes&^said)+".")
	}
	if len(c.Rivals) > 0 {
		facts = append(facts, "It is about equally close at "+lineList(c.Rivals)+r.within(c.Rivals)+". To pick one, add enough context to tell them apart.")
	}
	return strings.Join(facts, " ")
}

// within names the block that each of a few lines of the base is in, if they differ.
func (r *report) within(lines []int) string {
	var names []string
	for _, line := range lines[:min(len(lines), 4)] {
		pos, _ := r.doc.LineStart(r.doc.PresentLine(line))
		name := r.enclosing(pos)
		if name == "" {
			return ""
		}
		names = append(names, name)
	}
	if len(slices.Compact(slices.Clone(names))) == 1 {
		return ""
	}
	return " (" + strings.Join(names, "; ") + ")"
}

// rules words the differences that every line has.
func (r *report) rules(c *place.Closest) string {
	var rules []string
	if c.Wrapping != 0 {
		rules = append(rules, describe(c.Wrapping))
	}
	if c.Reindent != (nearmiss.Reindent{}) {
		rules = append(rules, "the indentation differs: "+reindentRule(c.Reindent))
	}
	return strings.Join(rules, ", and ")
}

func reindentRule(h nearmiss.Reindent) string {
	var steps []string
	if h.Drop != "" {
		steps = append(steps, whiteSpace(h.Drop, "")+" less")
	}
	if h.From != "" {
		steps = append(steps, whiteSpace(h.To, "")+" for each "+strings.TrimPrefix(whiteSpace(h.From, ""), "one "))
	}
	if h.Add != "" {
		steps = append(steps, whiteSpace(h.Add, "more "))
	}
	return "every line needs " + strings.Join(steps, ", and then ")
}

func describe(causes nearmiss.Causes) string {
	var list []string
	for _, known := range []struct {
		cause nearmiss.Causes
		words string
	}{
		{nearmiss.LineNumbers, "line numbers were pasted in with the text"},
		{nearmiss.Escaping, "the text was escaped once too often"},
		{nearmiss.Indentation, "the indentation differs"},
		{nearmiss.Tabs, "tabs and spaces differ"},
		{nearmiss.TrailingSpace, "trailing spaces differ"},
		{nearmiss.BlankLines, "blank lines differ"},
		{nearmiss.Typography, "typographic quotes, dashes or spaces differ"},
		{nearmiss.Normalization, "accents are in another Unicode normalisation form"},
		{nearmiss.Misremembered, "some unchanged lines were misremembered"},
	} {
		if causes&known.cause != 0 {
			list = append(list, known.words)
		}
	}
	return strings.Join(list, ", and ")
}
