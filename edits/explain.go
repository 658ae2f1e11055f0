package edits

import (
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/internal/nearmiss"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/internal/rope"
)

// An explainer holds what refusals may spend and share. Success never touches it.
type explainer struct {
	refused int      // refusals so far
	spent   int      // bytes searched for near misses
	paths   []string // the source's files, once one was missing
	latest  *portrait
}

const (
	// maxExplained is how many refusals of a list are explained in full; the
	// text of an Error has room for no more.
	maxExplained = 32
	// maxSpent is the bytes after which no more near misses are looked for.
	maxSpent = 256 << 20
)

// explains reports whether one more refusal, after those of earlier edits and
// the given number of this edit's, is worth the work.
func (x *explainer) explains(refused int) bool { return x.refused+refused < maxExplained }

// A portrait is a document as the model sees it. It has the same lines.
type portrait struct {
	*nearmiss.Text
	*rope.Rope
	of       *document
	revision int
}

func (x *explainer) portrait(d *document, refused int) *portrait {
	if !x.explains(refused) || x.spent > maxSpent {
		return nil
	}
	x.spent += d.Len()
	if p := x.latest; p == nil || p.of != d || p.revision != d.revision {
		text := d.seen(0, d.Len())
		x.latest = &portrait{nearmiss.NewText(text), rope.New(text), d, d.revision}
	}
	return x.latest
}

// raw maps an offset of the portrait to its document.
func (p *portrait) raw(pos int) int {
	line := p.Line(pos)
	start, _ := p.LineStart(line)
	rawStart, _ := p.of.lineStart(line)
	return rawStart + pos - start
}

// A miss is old text that is not in the file.
type miss struct {
	reading
	hunk    *hunk
	refused int               // the Update's refusals so far
	noFix   bool              // no one Replace could stand for the edit
	allows  func(extent) bool // whether the hunk's anchors let it go there
	// Present lines, or zero: the one that it names, and the first that it can start at.
	line, floor int
}

// edit returns a miss in the terms of the portrait.
func (p *portrait) edit(m miss) nearmiss.Edit {
	e := nearmiss.Edit{Old: m.seen(m.text), New: m.seen(m.new), WholeLines: m.wholeLines, Anchored: m.floor > 0}
	e.From, _ = p.LineStart(m.floor)
	e.At, e.Placed = p.LineStart(m.line)
	return e
}

// notFound explains a miss. If the host accepts fixes and there is one to
// accept, it returns that in place of a refusal.
func (j *job) notFound(d *document, m miss) (*Refusal, *correction) {
	r, text := j.refusal(NotFound), j.words().Old+" is not in the file."
	if m.hunk != nil {
		r.Hunk, text = m.hunk.number, "its old lines are not in the file."
	}
	text = j.subject(r.Hunk) + ": " + text
	p := j.portrait(d, m.refused)
	if p == nil || d.empty() {
		if r.Message = text; d.empty() {
			r.Message += " " + j.emptyAdvice(m)
		}
		return r, nil
	}
	report := p.Explain(p.edit(m))
	region := extent{p.raw(report.Start), p.raw(report.End)}
	applied, isApplied := p.applied(m)
	var fix *correction
	if report.Fix != nil && !m.noFix && !m.literal && !strings.HasPrefix(m.text, bom) && (m.allows == nil || m.allows(region)) &&
		(!isApplied || report.Causes&nearmiss.Misremembered == 0 && (applied.end <= region.start || region.end <= applied.start)) {
		fix = &correction{reading{pattern: pattern{text: p.Slice(report.Start, report.End)}, new: *report.Fix}, region}
	}
	if fix != nil && j.opts.AcceptFixes && !isApplied && report.Causes&nearmiss.Misremembered == 0 {
		j.note(r.Hunk, "corrected to fit line %d, since %s", d.number(region.start), describe(report.Causes))
		return nil, fix
	}
	if fix != nil {
		r.Fix = d.standalone(fix, j.name)
	}
	if isApplied {
		r.Kind = AlreadyApplied
		text += fmt.Sprintf(" But the result is there, at line %d, so this change seems to have been made already. If so, leave it out.", d.number(applied.start))
	} else {
		text += j.hint(d, m)
	}
	if report.End > 0 {
		r.Line = d.number(region.start)
	}
	r.Message = j.tell(text, p, report, r.Fix, m)
	return r, nil
}

// seen returns one of an edit's texts in the form of a portrait.
func (miss) seen(text string) string { return toLF(strings.TrimPrefix(text, bom)) }

func (j *job) emptyAdvice(m miss) string {
	if m.hunk != nil {
		return "The file is empty, so a hunk for it has only added lines."
	}
	return fmt.Sprintf("The file is empty. To fill it, leave %s empty.", j.words().Old)
}

// applied returns where the new text is, if it is there once and is more than
// a part of the old.
func (p *portrait) applied(m miss) (extent, bool) {
	d := p.of
	if strings.TrimSpace(m.new) == "" || p.PartOf(m.new, m.text) {
		return extent{}, false
	}
	found := d.findUpTo(nil, pattern{m.new, m.literal, m.wholeLines}, d.from(0), 2)
	if len(found) != 1 {
		return extent{}, false
	}
	return found[0], true
}

// hint names a cause that lies outside the lines themselves.
func (j *job) hint(d *document, m miss) string {
	has := func(d *document, text string) bool {
		_, ok := d.first(pattern{text: text, wholeLines: m.wholeLines}, d.from(0))
		return ok
	}
	switch seen := m.seen(m.text); {
	case seen != m.text && seen != "" && has(d, seen):
		return " It spells out carriage returns or a byte order mark that the file does not have there. Leave them out: the file's own are kept."
	case m.literal && seen == m.text && seen != "" && has(d, seen):
		return " Since " + j.words().New + " spells out carriage returns, line endings are matched to the byte. Leave them out: the file's own are kept."
	case d.revision > 0 && has(newDocument(d.Base(), d.codec, false), m.text):
		return " It was there, but an earlier " + j.words().Noun + " changed it. Each sees the result of those before it, as shown here."
	case m.wholeLines && strings.TrimSpace(seen) != "":
		seen = strings.TrimSpace(seen)
		if at, ok := d.first(pattern{text: seen}, d.from(0)); ok && strings.TrimSpace(d.seen(d.lineAround(at.start).start, d.lineAround(at.end-1).end)) != seen {
			return " Only whole lines match, and it has just a part of one."
		}
	}
	return ""
}

// tell completes a refusal with the closest region, how it differs, and what to send.
func (j *job) tell(text string, p *portrait, report nearmiss.Report, fix *Replace, m miss) string {
	d, w := p.of, j.words()
	copyFrom := "Copy the lines from the file exactly, without the numbers."
	if m.hunk != nil && m.hunk.guide {
		copyFrom += " This " + w.Noun + " changes nothing, so it can also be left out."
	}
	if report.End == 0 {
		text += " Nothing in it is close."
		if d.Len() < 900 {
			return text + " The file is:\n" + d.listing(1, d.lineCount(), 1, 1100, d.baseNumber) + "\n" + copyFrom
		}
		return text + " It has " + plural(d.lineCount(), "line") + ". Check the path, and read the file again before you edit it."
	}
	first, last := p.Line(report.Start), p.Line(report.End-1)
	focus, pos, after := first, p.raw(report.Start), ""
	if diff := report.Difference; diff != nil {
		focus, pos = p.Line(diff.At), p.raw(diff.At)
		after = "\n" + difference(diff, d.number(pos))
	}
	if report.Causes != 0 {
		after += "\nThe cause: " + describe(report.Causes) + "."
	}
	if len(report.Rivals) > 0 {
		var lines []int
		for _, start := range report.Rivals {
			lines = append(lines, d.number(p.raw(start)))
		}
		after += " That aside, it fits at " + lineList(lines) + ", so add enough context to tell them apart."
	}
	if diff := report.Difference; diff != nil && strings.Contains(quote.Visible(diff.Has), "<U+") {
		copyFrom += " Each <U+…> stands for that one character."
	}
	text += " The closest text is:\n"
	const least = 400 // for the region
	room := maxMessage - 120 - len(text) - len(after)
	advice := copyFrom
	if fix != nil {
		intro := "Send this in its place:\n"
		if report.Causes&nearmiss.Misremembered != 0 {
			intro = "If that is the place you meant, send this instead:\n"
		}
		if spelled := j.spell(*fix); spelled != "" && len(intro)+len(spelled) <= room-least {
			advice = intro + spelled
		}
	}
	return text + d.listingAt(first-1, last+1, focus, room-len(advice), d.baseNumber, pos) + after + "\n" + advice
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
	for i, words := range []string{ // in the order of the constants
		"line numbers were pasted in with the text",
		"the text was escaped once too often",
		"the indentation differs",
		"tabs and spaces differ",
		"trailing spaces differ",
		"blank lines differ",
		"typographic quotes, dashes or spaces differ",
		"accents are in another Unicode normalisation form",
		"some unchanged lines were misremembered",
	} {
		if causes&(1<<i) != 0 {
			list = append(list, words)
		}
	}
	return strings.Join(list, ", and ")
}

func (j *job) noAnchor(d *document, h *hunk, anchor string, refused int) *Refusal {
	text := fmt.Sprintf("no line of the file has its anchor, `%s`.", quote.Line(anchor, 200))
	line := 0
	if p := j.portrait(d, refused); p != nil {
		if report := p.Explain(nearmiss.Edit{Old: strings.TrimSpace(anchor)}); report.End > 0 {
			at := extent{p.raw(report.Start), p.raw(report.End)}
			text, line = text+" The closest is:\n"+d.quote(at)+"\n", d.number(at.start)
		}
	}
	if !strings.HasSuffix(text, "\n") {
		text += " "
	}
	text += "An anchor is text copied from one line above the change."
	if h.text != "" {
		if found := d.findUpTo(nil, h.pattern, d.from(0), 13); len(found) == 1 {
			text += fmt.Sprintf(" The old lines occur only at line %d; if that is the place, leave the anchor out.", d.number(found[0].start))
		} else if len(found) > 1 {
			text += " The old lines occur at " + lineList(d.numbers(found)) + "."
		}
	}
	r := j.refuseHunk(h, NotFound, text)
	r.Line = line
	return r
}
