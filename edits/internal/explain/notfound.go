package explain

import (
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/edits/internal/place"
	"github.com/patchkit/patchkit/internal/listing"
	"github.com/patchkit/patchkit/internal/nearmiss"
	"github.com/patchkit/patchkit/internal/quote"
)

const copyLines = "Copy the lines from the file exactly, without the numbers."

func (r report) notFound(lead string, cause place.NotFound) string {
	s := lead + r.edit.oldText() + " is not in the file."
	if r.Hunk > 0 {
		s = lead + "its old lines are not in the file."
	}
	switch {
	case r.doc.Empty() && r.Hunk > 0:
		return s + " The file is empty, so a hunk for it has only added lines."
	case r.doc.Empty():
		return s + " The file is empty. To fill it, leave " + r.edit.oldText() + " empty."
	case r.Brief:
		return s
	case cause.Applied != nil:
		s += fmt.Sprintf(" But the result is there, at line %d, so this change seems to have been made already. If so, leave it out.", r.doc.Number(cause.Applied.Start))
	}
	s += r.hint(cause.Hint)
	advice := copyLines
	if cause.ContextOnly {
		advice += " This " + r.edit.noun() + " changes nothing, so it can also be left out."
	}
	switch {
	case cause.Closest != nil:
		return r.closest(s, cause.Closest, advice)
	case r.doc.Len() < 900:
		return s + " Nothing in it is close. The file is:\n" + r.lines(1, r.doc.LineCount(), 1100) + "\n" + advice
	}
	return s + " Nothing in it is close. It has " + quote.Count(r.doc.LineCount(), "line") + ". Check the path, and read the file again before you edit it."
}

func (r report) hint(h place.Hint) string {
	switch h {
	case place.OldSpellsCR:
		return " It spells out carriage returns or a byte order mark that the file does not have there. Leave them out: the file's own are kept."
	case place.NewSpellsCR:
		return " Since " + r.edit.newText() + " spells out carriage returns, line endings are matched to the byte. Leave them out: the file's own are kept."
	case place.ChangedEarlier:
		return " It was there, but an earlier " + r.edit.noun() + " changed it. Each sees the result of those before it, as shown here."
	case place.PartOfLine:
		return " Only whole lines match, and it has just a part of one."
	}
	return ""
}

// closest completes a refusal with the closest region, how it differs, and what to send.
func (r report) closest(s string, c *place.Closest, advice string) string {
	first, last := r.linesOf(c.Region)
	pos, after := c.Region.Start, ""
	if diff := c.Difference; diff != nil {
		pos, after = diff.At, "\n"+difference(diff, r.doc.Number(diff.At))
		if strings.Contains(quote.Visible(diff.Has), "<U+") {
			advice += " Each <U+…> stands for that one character."
		}
	}
	if c.Causes != 0 {
		after += "\nThe cause: " + describe(c.Causes) + "."
	}
	if len(c.Rivals) > 0 {
		after += " That aside, it fits at " + lineList(c.Rivals) + ", so add enough context to tell them apart."
	}
	s += " The closest text is:\n"
	const least = 400 // for the region
	room := MaxMessage - 120 - len(s) - len(after)
	if r.Fix != nil {
		intro := "Send this in its place:\n"
		if c.Causes&nearmiss.Misremembered != 0 {
			intro = "If that is the place you meant, send this instead:\n"
		}
		if spelled := r.edit.spell(*r.Fix); spelled != "" && len(intro)+len(spelled) <= room-least {
			advice = intro + spelled
		}
	}
	region := listing.Listing{First: first - 1, Last: last + 1, Focus: r.doc.Line(pos), Pos: pos, Size: room - len(advice)}
	return s + region.Of(r.doc) + after + "\n" + advice
}

func difference(d *nearmiss.Difference, line int) string {
	switch {
	case d.Extra && strings.TrimSpace(d.Sent) == "":
		return fmt.Sprintf("First difference: you sent a blank line at line %d, where the file has none.", line)
	case d.Extra:
		return fmt.Sprintf("First difference: near line %d, the file does not have your line `%s`.", line, quote.Line(d.Sent, 150))
	case d.Omitted:
		return fmt.Sprintf("First difference: you left out line %d.", line)
	}
	return fmt.Sprintf("First difference, at line %d:\n%s", line, contrast(d.Sent, d.Has))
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
