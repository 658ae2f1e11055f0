package explain

import (
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/edits/internal/place"
	"github.com/patchkit/patchkit/internal/listing"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/internal/text"
)

func (r *report) noAnchor(cause place.NoAnchor) string {
	s := "no line of the file has its anchor, " + code(cause.Anchor, 200) + "."
	if cause.Closest != nil {
		first, last := r.linesOf(*cause.Closest)
		s += " The closest is:\n" + r.lines(first, last, 400)
	}
	const cure = "\nAn anchor is text copied from one line above the change."
	switch {
	case len(cause.Matches) == 1:
		return s + "\nThe old lines occur only " + r.at(cause.Matches[0]) + "." + cure + " If that is the place, leave the anchor out."
	case len(cause.Matches) > 1:
		s += "\nThe old lines occur at " + lineList(place.Numbers(r.doc, cause.Matches)) + "."
		return s + r.candidates(cause.Matches, 800) + cure
	}
	return s + r.outline(800) + cure
}

func (r *report) unplaceable(cause place.Unplaceable) string {
	s := "it only adds lines, and nothing says where. Put in the same hunk, as context, the unchanged line that they go after."
	if cause.Start > 0 {
		s = fmt.Sprintf("it only adds lines, after line %d, but the file has %s. Give a line that the file has.", cause.Start-1, quote.Count(r.doc.LineCount(), "line"))
	} else if r.edit.Terms.AtEOF != "" {
		s += " To append, give the hunk " + r.edit.Terms.AtEOF + "."
	}
	if r.edit.Amend != "" {
		s += " Or use " + r.edit.Amend + ` with the action "replace", no texts, and the line that they go before.`
	}
	s += r.neighbours()
	if len(cause.Context) > 0 {
		_, last := r.linesOf(cause.Context[0])
		s += " The context before it ends at the line marked ^:\n" + r.selection([]listing.Focus{{Line: last, Above: 3, Below: 10, Remark: "^"}}, 500).String() + "\n"
	} else {
		s += " "
	}
	s += "The file ends:\n" + r.lastLines(3, 400)
	if len(cause.Context) == 0 && r.doc.LineCount() > 10 {
		s += r.outline(700)
	}
	return s
}

func (r *report) misplaced(lead string, cause place.Misplaced) string {
	where, cure := "below its anchor", "Correct the anchor, or leave it out."
	switch {
	case cause.NoNewline && !r.doc.LacksFinalNewline():
		where, cure = "before a missing final newline: the file has one", `Leave out "\ No newline at end of file" after the old lines.`
	case cause.AtEnd:
		where, cure = "at the end of the file, as it is marked", "Leave the mark out, or use the file's last lines:\n"+r.lastLines(4, 800)
	case cause.After > 0:
		where = fmt.Sprintf("below hunk %d, which has only context and so says where to start looking", cause.After)
		cure = "Leave that hunk out, or give it lines from above this one."
	}
	at := "at " + lineList(place.Numbers(r.doc, cause.Matches))
	if len(cause.Matches) == 1 {
		at = r.at(cause.Matches[0])
	}
	s := lead + fmt.Sprintf("its old lines are %s, but not %s.", at, where)
	if cause.Closest == nil {
		return s + " " + cure
	}
	return r.closest(s, cause.Closest, "If you meant the text shown, copy its lines exactly. If you meant the other place, "+strings.ToLower(cure))
}

func (r *report) outOfOrder(lead string, cause place.OutOfOrder) string {
	s := lead + fmt.Sprintf("its old lines are %s, which is out of order with hunk %d. In order with that hunk, the file has nearly the same lines.", r.at(cause.Exact), cause.Other)
	exact := fmt.Sprintf("If you meant line %d, send the hunks in the order of the file.", r.doc.Number(cause.Exact.Start))
	if cause.Other == 0 {
		s = lead + fmt.Sprintf("its old lines are %s, but at the line that it names the file has nearly the same lines.", r.at(cause.Exact))
		exact = fmt.Sprintf("If you meant line %d, name that line.", r.doc.Number(cause.Exact.Start))
	}
	if r.edit.Amend != "" {
		exact = fmt.Sprintf(`If you meant line %d, use %s with the action "accept" and that line.`, r.doc.Number(cause.Exact.Start), r.edit.Amend)
	}
	loose := r.offerFix(MaxMessage - reserved - leastForRegion - len(s) - len(exact))
	if loose == "" {
		loose = "copy its lines exactly."
	}
	return r.closest(s, cause.Loose, exact+" If you meant the text shown, "+loose)
}

func (r *report) appliedAtNumber(cause place.AppliedAtNumber) string {
	first, last := r.linesOf(cause.At)
	s := "its result is at the line that it names, so this change seems to have been made already:\n" + r.lines(first, last, 900) +
		"\nIf it has been made, leave it out. "
	if cause.OldIsThere {
		return s + "If you mean to add the same lines again, add them below the ones that are there."
	}
	return s + "If you meant another place, give that one's line number."
}

func (r *report) staleNumber(cause place.StaleNumber) string {
	around := listing.Focus{Line: min(max(cause.Start-1, 1), r.doc.LineCount()), Above: 10, Below: 10}
	return `it has only its line number to go by, and the "index" line shows that the diff was made for another version of the file. There the file now has:` +
		"\n" + r.selection([]listing.Focus{around}, 1100).String() + "\nGive the hunk the unchanged lines around it as context."
}

func (r *report) headingDisagrees(cause place.HeadingDisagrees) string {
	heading := fmt.Sprintf("its heading, %s, is at line %d", code(cause.Heading, 100), r.doc.Number(cause.HeadingAt.Start))
	s := "its line number and its heading disagree. By its number it goes " + r.at(cause.Place) + ", but " + heading
	focuses := []listing.Focus{{Line: r.doc.Line(cause.Place.Start), Above: 2, Below: 2}, {Line: r.doc.Line(cause.HeadingAt.Start), Below: 5}}
	if cause.Named != nil {
		first, last := r.linesOf(*cause.Named)
		focuses = append(focuses, listing.Focus{Line: first, Above: 1, Below: last - first + 1})
		return "its old lines are only " + r.at(cause.Place) + ", but " + heading + ", and its number points below that too:\n" + r.selection(focuses, 1000).String() +
			"\nIf you meant the place that it points to, copy the lines that are there. If not, correct the number and the heading."
	}
	if len(cause.Under) > 0 {
		s += ", and below that it fits at " + lineList(place.Numbers(r.doc, cause.Under))
		focuses = append(focuses, listing.Focus{Line: r.doc.Line(cause.Under[0].Start), Above: 2, Below: 2})
	}
	s += ":\n" + r.selection(focuses, 1000).String() + "\n"
	if r.edit.Amend != "" {
		return s + r.pickByAmend()
	}
	return s + "Correct the one that is wrong."
}

// collision shows both hunks in their context, since the model may have meant two places.
func (r *report) collision(cause place.Collision) string {
	span := func(number int, at text.Range) string {
		first, last := r.linesOf(at)
		if first == last {
			return fmt.Sprintf("hunk %d matches line %d", number, r.doc.NumberOfLine(first))
		}
		return fmt.Sprintf("hunk %d matches lines %d to %d", number, r.doc.NumberOfLine(first), r.doc.NumberOfLine(last))
	}
	first, last := r.linesOf(text.Range{Start: min(cause.Earlier.Start, cause.Later.Start), End: max(cause.Earlier.End, cause.Later.End)})
	both := listing.Focus{Line: cause.First, Above: cause.First - first + 2, Below: last - cause.First + 2, Remark: "^ both change the file here"}
	s := fmt.Sprintf("it changes the same lines as hunk %d, %s. %s, and %s:\n%s\n", cause.With, r.at(r.lineRange(cause.First)),
		capital(span(cause.With, cause.Earlier)), span(r.Hunk, cause.Later), r.selection([]listing.Focus{both}, 600))
	s += "Hunks all match the file as it was, not each other's results. If you meant one place, merge the two into one."
	if cause.Elsewhere == nil {
		return s + " If you meant two, the other is not in the file as you sent it."
	}
	other := r.selection(r.focuses(cause.Elsewhere), MaxMessage-reserved-len(s)-250)
	return s + " If you meant two, the other may be this one, " + r.at(cause.Elsewhere.Region) + ". Copy its lines exactly:\n" + other.String()
}
