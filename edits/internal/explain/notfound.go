package explain

import (
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/edits/internal/place"
	"github.com/patchkit/patchkit/internal/listing"
	"github.com/patchkit/patchkit/internal/outline"
	"github.com/patchkit/patchkit/internal/quote"
)

func (r *report) notFound(lead string, cause place.NotFound) string {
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
	case cause.Applied:
		s += fmt.Sprintf(" But the result is there, at line %d, so this change seems to have been made already.", r.doc.Number(cause.Result.Start))
	}
	s += r.hint(cause.Hint) + r.neighbours()
	isClose := cause.Closest != nil && cause.Closest.Close
	if cause.Applied && !isClose {
		first, last := r.linesOf(*cause.Result)
		return s + "\n" + r.lines(first-2, last+2, 1100) + "\nIf it has been made, leave it out. Otherwise read the file before you edit it."
	}
	if !isClose {
		return r.nothingClose(s, cause)
	}
	advice := r.correction(cause.Closest, MaxMessage-reserved-len(s)-100)
	switch {
	case cause.Applied:
		advice = "If it has been made, leave it out. Otherwise, " + advice
	case cause.Result != nil && !cause.Result.Overlaps(cause.Closest.Region):
		advice = fmt.Sprintf("The new text is at line %d; if that is this very change, leave it out. Otherwise, %s", r.doc.Number(cause.Result.Start), advice)
	case cause.ContextOnly:
		advice += " This " + r.edit.noun() + " changes nothing, so it can also be left out."
	}
	return r.closest(s, cause.Closest, advice)
}

func (r *report) hint(h place.Hint) string {
	switch h {
	case place.OldSpellsCR:
		return " It spells out carriage returns or a byte order mark that the file does not have there. Leave them out: the file's own are kept."
	case place.NewSpellsCR:
		return " Since " + r.edit.newText() + " spells out carriage returns, line endings are matched to the byte. Leave them out: the file's own are kept."
	case place.ChangedEarlier:
		return " It was there, but an earlier " + r.edit.noun() + " changed it. Each sees the result of those before it."
	case place.PartOfLine:
		return " Only whole lines match, and it has just a part of one."
	}
	return ""
}

// neighbours says where the hunks on either side fit, which tells the model
// where this one belongs.
func (r *report) neighbours() string {
	var parts []string
	for _, n := range r.Neighbours {
		parts = append(parts, fmt.Sprintf("%s %d fits at line %d", r.edit.hunkNoun(), n.Hunk, n.Line))
	}
	if len(parts) == 0 {
		return ""
	}
	return " (" + capital(strings.Join(parts, ", and ")) + ".)"
}

// nothingClose completes a refusal with whatever may lead the model to the code
// that it meant. It never offers a look-alike to be copied.
func (r *report) nothingClose(s string, cause place.NotFound) string {
	s += " Nothing in it is close." + r.absentWords(cause)
	advice := "If the code that you mean is shown, send an edit of it as it stands. If not, it may be in another file or under another name: look for it first."
	if cause.ContextOnly {
		advice = "This " + r.edit.noun() + " changes nothing, so leave it out, or give it lines that the file has."
	}
	room := MaxMessage - reserved - len(s) - len(advice) - 100
	total := r.doc.LineCount()
	if r.doc.Len()+4*total < room {
		return s + " The whole file is:\n" + r.lines(1, total, room) + "\n" + advice
	}
	s += " It has " + quote.Count(total, "line") + "."
	if title, focuses := r.leads(cause); len(focuses) > 0 {
		leads := r.selection(focuses, room).String()
		s, room = s+" "+title+"\n"+leads, room-len(title)-len(leads)
	}
	return s + r.outline(room) + "\n" + advice
}

// absentWords names the edit's words that the file lacks, and says whether it has the new text.
func (r *report) absentWords(cause place.NotFound) string {
	var absent []string
	for _, w := range cause.Words {
		if len(w.At) == 0 && len(absent) < 4 {
			absent = append(absent, code(w.Text, 50))
		}
	}
	s := ""
	if len(absent) > 0 {
		s = " Nowhere does it have " + strings.Join(absent, " or ") + "."
	}
	switch {
	case cause.ContextOnly:
	case cause.Result != nil:
		s += fmt.Sprintf(" The new text is at line %d, but lines that were to go are still there.", r.doc.Number(cause.Result.Start))
	case cause.ResultIsAbsent:
		s += " The new text is not there either."
	}
	return s
}

// leads returns the places that have something to do with the edit, best first,
// and a title that says what.
func (r *report) leads(cause place.NotFound) (title string, focuses []listing.Focus) {
	var reasons []string
	extent := cause.Lines + 2
	if c := cause.Closest; c != nil {
		first, last := r.linesOf(c.Region)
		reasons = append(reasons, "a few of the old lines, in what may be other code")
		focuses = append(focuses, listing.Focus{Line: first, Above: extent, Below: last - first + extent, Pos: c.Region.Start})
	}
	if cause.Result != nil {
		first, last := r.linesOf(*cause.Result)
		reasons = append(reasons, "the new text")
		focuses = append(focuses, listing.Focus{Line: first, Above: 3, Below: last - first + extent})
	}
	if cause.Floor > 0 {
		reasons = append(reasons, "the place that the "+r.edit.hunkNoun()+" points to")
		focuses = append(focuses, listing.Focus{Line: min(cause.Floor, r.doc.LineCount()), Above: 1, Below: 40})
	}
	var words []string
	for _, w := range cause.Words {
		if len(w.At) == 0 || len(words) == 3 {
			continue
		}
		words = append(words, code(w.Text, 50))
		for _, at := range w.At {
			focuses = append(focuses, listing.Focus{Line: r.doc.Line(at), Above: 2, Below: extent / len(w.At), Pos: at})
		}
	}
	if len(words) > 0 {
		reasons = append(reasons, "each use of "+strings.Join(words, " and "))
	}
	if len(r.Neighbours) > 0 && len(focuses) == 0 {
		reasons = append(reasons, "the text next to the "+r.edit.hunkNoun()+"s that fit")
		focuses = append(focuses, r.betweenNeighbours())
	}
	return "Here it has " + strings.Join(reasons, "; ") + ":", focuses
}

// betweenNeighbours returns the stretch where the hunk belongs if the hunks are in order.
func (r *report) betweenNeighbours() listing.Focus {
	const most = 40
	first, last := r.Neighbours[0], r.Neighbours[len(r.Neighbours)-1]
	line := max(r.doc.PresentLine(first.Line), 1)
	switch {
	case first.Hunk > r.Hunk:
		return listing.Focus{Line: line, Above: most}
	case last.Line > first.Line:
		return listing.Focus{Line: line, Below: min(last.Line-first.Line, 2*most)}
	}
	return listing.Focus{Line: line, Below: most}
}

// outline lists the lines that head the file's parts, in about size bytes. If
// there is no room for all, they are taken evenly.
func (r *report) outline(size int) string {
	const width, least = 70, 250
	if size < least {
		return ""
	}
	lines := outline.Of(r.edit.Path, r.doc)
	if len(lines) == 0 {
		return "\nIt begins:\n" + r.lines(1, r.doc.LineCount(), min(size, 600))
	}
	for every := max(len(lines)*20/size, 1); ; every++ {
		var b strings.Builder
		for i := 0; i < len(lines); i += every {
			fmt.Fprintf(&b, "\nline %d: %s", r.doc.NumberOfLine(lines[i]), quote.Line(r.doc.LineText(lines[i], 2*width), width))
		}
		switch {
		case b.Len() > size:
		case every == 1:
			return "\nIts parts start at:" + b.String()
		default:
			return "\nSome of its parts start at:" + b.String()
		}
	}
}
