package recall

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch/tool/internal/call"
	"github.com/patchkit/patchkit/patch/tool/internal/linemap"
	"github.com/patchkit/patchkit/patch/tool/internal/memory"
)

// This file places a range of lines of which the model echoes only the first and the last.

// A rangeEdit is one such range in its file.
type rangeEdit struct {
	call.Lines
	*resolver
	file *file
	sent linemap.Range
}

// A reading is what a range means in one version of the file.
type reading struct {
	// place is where its lines are now. If they have changed, it is what took their place.
	place   linemap.Range
	changed bool
	// ends spans its first and its last line as they are now. It is zero if either cannot be told.
	ends linemap.Range
	// unseen says that the model has not seen all the lines between the echoed two.
	unseen bool
}

func (rs *resolver) lines(l call.Lines, origin call.Origin, f *file) edits.Edit {
	e := &rangeEdit{Lines: l, resolver: rs, file: f, sent: linemap.Range{Start: l.Start, End: l.End + 1}}
	e.First, e.Last = trimEnd(l.First), trimEnd(l.Last)
	if !f.hasText() {
		// Package edits says why the file cannot be edited, whatever the old text is.
		return edits.Replace{Path: l.Path, Old: l.First + "\n", New: l.New, WholeLines: true}
	}
	switch {
	case l.Start < 1 || l.End < l.Start:
		e.refuse(edits.Syntax, `"start" counts from 1, and "end" is the last line to replace, so it cannot be less. To insert, replace a neighbouring line and repeat it in "new_text".`)
	case strings.Contains(e.First+e.Last, "\n"):
		e.refuse(edits.Syntax, `"first_line" and "last_line" are one line each.`)
	default:
		place, placed := e.place(origin)
		if placed {
			e.claim(place)
			return e.replacement(place)
		}
	}
	return nil
}

// trimEnd drops what a model cannot see at the end of a line. Indentation stays,
// since it is what tells one closing brace from the next.
func trimEnd(line string) string { return strings.TrimRight(line, " \t\r\n") }

func (e *rangeEdit) refuse(kind edits.Kind, message string) {
	e.reject(e.file, kind, message)
}

func (e *rangeEdit) replacement(place linemap.Range) edits.Replace {
	old := strings.Join(e.file.lines()[place.Start-1:place.End-1], "\n") + "\n"
	return edits.Replace{
		Path: e.Path, Old: old, New: e.New, Line: place.Start, WholeLines: true, Confirmed: e.Confirmed,
		Dialect: &edits.Dialect{Old: "the range", New: "new_text"},
	}
}

func (e *rangeEdit) fits(lines []string, r linemap.Range) bool {
	return r.End-1 <= len(lines) && trimEnd(lines[r.Start-1]) == e.First && trimEnd(lines[r.End-2]) == e.Last
}

func interior(r linemap.Range) linemap.Range {
	return linemap.Range{Start: r.Start + 1, End: r.End - 1}
}

// readings returns what the range means in each version that its echoes fit, newest first.
func (e *rangeEdit) readings(origin call.Origin) (found []reading) {
	versions := e.memory().UpTo(e.file.Path, origin.At)
	if len(versions) == 0 {
		// The numbers come from elsewhere, such as a search, and can only count in the present.
		all := linemap.Set{}.With(e.file.content().All())
		versions = []memory.Version{{Content: e.file.content(), Unseen: all}}
	}
	if origin.Exact {
		versions = versions[:1]
	}
	for _, v := range versions {
		p := e.file.past(v)
		if p.HasText && e.fits(p.lines(), e.sent) {
			found = append(found, e.readingIn(p))
		}
	}
	return found
}

func (e *rangeEdit) readingIn(p *past) reading {
	unseen := p.Unseen.Overlaps(interior(e.sent))
	if place, ok := p.carry(e.sent); ok {
		return reading{place: place, ends: place, unseen: unseen}
	}
	r := reading{place: p.near(e.sent), changed: true, unseen: unseen}
	first, hasFirst := p.carry(linemap.Line(e.Start))
	last, hasLast := p.carry(linemap.Line(e.End))
	if hasFirst && hasLast {
		r.ends = linemap.Range{Start: first.Start, End: last.End}
	}
	return r
}

// place returns the present lines that the range means, or refuses it.
func (e *rangeEdit) place(origin call.Origin) (linemap.Range, bool) {
	readings := e.readings(origin)
	var places []linemap.Range
	for _, r := range readings {
		if !r.changed && !slices.Contains(places, r.place) {
			places = append(places, r.place)
		}
	}
	// Lines that changed are no rival to the very lines that they became.
	leadsElsewhere := func(r reading) bool { return r.ends != places[0] }
	seen := func(r reading) bool { return !r.changed && !r.unseen }
	switch {
	case len(readings) == 0:
		e.mismatch()
	case len(places) == 0:
		e.refuse(edits.Stale, fmt.Sprintf("lines %d to %d have changed since you saw them. In their place the file now has:\n%s\nSend the range as it counts in these, and keep what was added.",
			e.Start, e.End, e.quote(readings[0].place, 2, quoteSize)))
	case slices.ContainsFunc(readings, leadsElsewhere):
		e.ambiguous(places, readings)
	case !slices.ContainsFunc(readings, seen):
		e.refuse(edits.Stale, fmt.Sprintf("you have not seen all of the lines that it replaces. They are:\n%s\nRead any that are not shown. Then send the range again, with whatever of them is needed.",
			e.quote(places[0], 0, quoteSize)))
	default:
		return places[0], true
	}
	return linemap.Range{}, false
}

func (e *rangeEdit) quote(r linemap.Range, around, size int) string {
	if len(e.Own) >= maxQuoted {
		return "(not shown)"
	}
	return e.file.quote(r, around, size)
}

func (e *rangeEdit) ambiguous(places []linemap.Range, readings []reading) {
	const most = 3
	message := "its numbers fit several versions of the file that you saw, and mean other lines in each."
	var starts []int
	for i, place := range places {
		starts = append(starts, place.Start)
		if i < most {
			message += fmt.Sprintf("\nNow at line %d:\n%s", place.Start, e.quote(place, 2, quoteSize/(most+1)))
		}
	}
	if i := slices.IndexFunc(readings, func(r reading) bool { return r.changed && r.ends != places[0] }); i >= 0 {
		message += "\nChanged since:\n" + e.quote(readings[i].place, 1, quoteSize/(most+1))
	}
	slices.Sort(starts)
	message += "\nUse the present numbers of the lines that you mean."
	e.rejectWith(e.file, edits.Refusal{Kind: edits.Ambiguous, Message: message, Candidates: starts})
}

// claim refuses a range that shares lines with an earlier one of the call.
func (e *rangeEdit) claim(place linemap.Range) {
	claimed := e.file.claimed
	i := sort.Search(len(claimed), func(i int) bool { return claimed[i].End > place.Start })
	if i < len(claimed) && claimed[i].Start < place.End {
		e.refuse(edits.Overlap, fmt.Sprintf("it shares line %d with edit %d. Ranges all count in the file as it was before the call: merge the two into one.",
			max(place.Start, claimed[i].Start), claimed[i].item+1))
		return
	}
	e.file.claimed = slices.Insert(claimed, i, claim{place, e.item})
}

// mismatch refuses a range whose echoes fit no version, and shows the right numbers.
func (e *rangeEdit) mismatch() {
	message := fmt.Sprintf(`the range from line %d to %d does not start with "first_line" and end with "last_line".`, e.Start, e.End)
	if total := e.file.content().Lines; e.End > total {
		message = fmt.Sprintf("the range ends at line %d, but the file has %s.", e.End, quote.Count(total, "line"))
	}
	if len(e.Own) >= maxQuoted {
		e.refuse(edits.Mismatch, message)
		return
	}
	first, firstIsClear := nearest(e.file.lines(), e.First, e.Start, 1)
	last, lastIsClear := nearest(e.file.lines(), e.Last, e.End+shiftOf(first, e.Start), max(first, 1))
	if first == 0 && last == 0 && strings.HasPrefix(strings.TrimSpace(e.First), fmt.Sprint(e.Start, "|")) {
		message += fmt.Sprintf(` Leave out the "%d|": it is not part of the line.`, e.Start)
	} else {
		message += whereIs("first_line", first) + whereIs("last_line", last)
	}
	top, bottom := linemap.Line(e.Start+shiftOf(first, e.Start)), linemap.Line(e.End+shiftOf(last, e.End))
	if whole := (linemap.Range{Start: top.Start, End: bottom.End}); whole.Len() > 0 && whole.Len() <= 8 {
		message += " The file has:\n" + e.quote(whole, 2, quoteSize-200)
	} else {
		message += " The file has:\n" + e.quote(top, 2, quoteSize/2-100) + "\n…\n" + e.quote(bottom, 2, quoteSize/2-100)
	}
	r := edits.Refusal{Kind: edits.Mismatch, Message: message, Line: first}

	meant := linemap.Range{Start: first, End: last + 1}
	known, remembered := e.memory().Last(e.file.Path)
	knowsLines := remembered && known.Same(e.file.content()) && !known.Unseen.Overlaps(interior(meant))
	if firstIsClear && lastIsClear && knowsLines {
		r.Fix = new(e.replacement(meant))
		r.Message += fmt.Sprintf("\nIf you mean lines %d to %d, ", first, last)
		if e.options.Amend != "" {
			r.Message += "use " + e.options.Amend + ` with the action "accept".`
		} else {
			r.Message += `set "start" and "end" to those.`
		}
	}
	e.rejectWith(e.file, r)
}

// shiftOf returns how far an echoed line is from where it was said to be, if it was found.
func shiftOf(found, sent int) int {
	if found == 0 {
		return 0
	}
	return found - sent
}

func whereIs(key string, line int) string {
	if line == 0 {
		return fmt.Sprintf(" No line there is %q, indentation included.", key)
	}
	return fmt.Sprintf(" The nearest line that is %q is %d.", key, line)
}

// nearest returns the line from floor on that has the text and is closest to line,
// or zero. It is clear if it is that very line, or the only one close by.
func nearest(lines []string, text string, line, floor int) (found int, isClear bool) {
	const closeBy = 3
	distance := func(n int) int { return max(n-line, line-n) }
	near := 0
	for n := floor; n <= len(lines); n++ {
		if trimEnd(lines[n-1]) != text {
			continue
		}
		if found == 0 || distance(n) < distance(found) {
			found = n
		}
		if distance(n) <= closeBy {
			near++
		}
	}
	return found, found == line || near == 1
}
