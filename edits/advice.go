package edits

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/patchkit/patchkit/internal/quote"
)

// words returns the edit's dialect, with neutral words where it has none.
func (j *job) words() Dialect {
	var w Dialect
	if j.dialect != nil {
		w = *j.dialect
	}
	w.Noun, w.Old, w.New = cmp.Or(w.Noun, "edit"), cmp.Or(w.Old, "the old text"), cmp.Or(w.New, "the new text")
	return w
}

// subject names the edit, or one of its hunks, at the start of a message. An
// edit that is a file's section of a patch goes by the file's name.
func (j *job) subject(hunk int) string {
	name := cmp.Or(quote.Path(j.name), "no path")
	noun, number := j.words().Noun, j.added
	switch e := j.edit.(type) {
	case Replace:
	case Frame:
		noun, number = "frame", e.Seq
	default:
		if hunk == 0 {
			return name
		}
		if number = hunk; noun == "edit" {
			noun = "hunk"
		}
	}
	initial, size := utf8.DecodeRuneInString(noun)
	return fmt.Sprintf("%c%s %d (%s)", unicode.ToUpper(initial), noun[size:], number, name)
}

func (j *job) refusal(kind Kind) *Refusal { return &Refusal{Kind: kind, Path: j.name} }

func (j *job) refuse(kind Kind, text string) *Refusal {
	r := j.refusal(kind)
	r.Message = j.subject(0) + ": " + text
	return r
}

func sortedByHunk(refusals []*Refusal) []*Refusal {
	slices.SortStableFunc(refusals, func(a, b *Refusal) int { return a.Hunk - b.Hunk })
	return refusals
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// lineList reads "line 3" or "lines 3, 9 and 12".
func lineList(lines []int) string {
	const shown = 12
	var words []string
	lines = slices.Compact(slices.Clone(lines))
	for _, line := range lines[:min(len(lines), shown)] {
		words = append(words, strconv.Itoa(line))
	}
	if len(lines) > shown {
		words = append(words, "more")
	}
	if last := len(words) - 1; last > 0 {
		return "lines " + strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return "line " + strings.Join(words, "")
}

func (d *document) numbers(matches []extent) []int {
	lines := make([]int, min(len(matches), maxCandidates))
	for i := range lines {
		lines[i] = d.number(matches[i].start)
	}
	return lines
}

func (j *job) unchanged() *Refusal {
	w := j.words()
	return j.refuse(NoChange, fmt.Sprintf("%s and %s are the same, so it does nothing. Put the changed text in %s, or leave this %s out.", w.Old, w.New, w.New, w.Noun))
}

func (j *job) missing() *Refusal {
	text := "there is no such file."
	if j.file != nil && j.file.before.Exists {
		text = "the file is gone: an earlier change deleted or moved it."
	} else if similar := j.similarPaths(); len(similar) > 0 {
		text += " Did you mean " + quote.List(similar, len(similar)) + "?"
	} else {
		text += " Paths are relative to the project root."
	}
	if _, deletes := j.edit.(Delete); deletes {
		text += " If it is gone already, leave the deletion out."
	} else if how := j.words().Create; how != "" {
		text += " To create the file, use " + how + "."
	}
	return j.refuse(Missing, text)
}

// exists refuses to create a file over d, which is nil if the file is not text.
func (j *job) exists(d *document, wanted string) *Refusal {
	w := j.words()
	text := "the file exists and has content, which would be lost."
	if d != nil && d.Len() <= 2*len(wanted)+len(bom) && d.seen(0, d.size()) == wanted {
		return j.refuse(Exists, "the file exists and has exactly this content already. Leave it out.")
	} else if d != nil {
		text = fmt.Sprintf("the file exists, and its %s would be lost. It begins:\n%s", plural(d.lineCount(), "line"), d.listing(1, min(d.lineCount(), 8), 1, 700, d.baseNumber))
	}
	text += "\nTo change the file, send the part to replace and what replaces it. For a new file, choose another name."
	if w.Delete != "" {
		text += " To start the file afresh, delete it first with " + w.Delete + "."
	}
	return j.refuse(Exists, text)
}

func (j *job) tooFew(d *document, matches []extent, found, wanted int) *Refusal {
	w, lines := j.words(), d.numbers(matches)
	r := j.refuse(NotFound, fmt.Sprintf("%s occurs %s, at %s, not %d times. If those are all that you meant, set %s to %d. Any other place differs from it, and needs its own %s.",
		w.Old, plural(found, "time"), lineList(lines), wanted, cmp.Or(w.Count, "the count"), found, w.Noun))
	r.Candidates = lines
	return r
}

func (j *job) unplaceable(d *document, h *hunk) *Refusal {
	w := j.words()
	text := "it only adds lines, and nothing says where. Put in the same hunk, as context, the unchanged line that they go after."
	if h.Start > 0 {
		text = fmt.Sprintf("it only adds lines, after line %d, but the file has %s. Give a line that the file has.", h.Start-1, plural(d.lineCount(), "line"))
	} else if w.AtEOF != "" {
		text += " To append, give the hunk " + w.AtEOF + "."
	}
	last := d.lineCount()
	return j.refuseHunk(h, Ambiguous, text+" The file ends:\n"+d.listing(max(last-2, 1), last, last, 600, d.baseNumber))
}

// misplaced refuses a hunk whose lines are in the file, but not where it says.
func (j *job) misplaced(d *document, m miss, matches []extent) *Refusal {
	h := m.hunk
	where, cure := "below its anchor", "Correct the anchor, or leave it out."
	switch last := d.lineCount(); {
	case h.atEnd():
		where = "at the end of the file, as it is marked"
		cure = "Leave the mark out, or use the file's last lines:\n" + d.listing(max(last-3, 1), last, last, 800, d.baseNumber)
		if h.oldNoEOL && !d.tail.bare {
			where, cure = "before a missing final newline: the file has one", `Leave out "\ No newline at end of file" after the old lines.`
		}
	case len(h.guides) > 0:
		where = fmt.Sprintf("below hunk %d, which has only context and so says where to start looking", h.guides[len(h.guides)-1].number)
		cure = "Leave that hunk out, or give it lines from above this one."
	}
	r := j.refuseHunk(h, NotFound, fmt.Sprintf("its old lines are at %s, but not %s.", lineList(d.numbers(matches)), where))
	if p := j.portrait(d, m.refused); p != nil && m.floor > 0 && !h.atEnd() {
		if report := p.Explain(p.edit(m)); report.End > 0 && p.Line(report.Start) >= m.floor {
			r.Line = d.number(p.raw(report.Start))
			r.Message = j.tell(r.Message+" If you meant that place, "+strings.ToLower(cure)+" If not, look below.", p, report, nil, m)
			return r
		}
	}
	r.Message, r.Line = r.Message+" "+cure, d.number(matches[0].start)
	return r
}

func (j *job) deletionDiffers(d *document, listed string) *Refusal {
	has := d.seen(0, d.Len())
	line := min(firstDifferentLine(listed, has), max(d.lineCount(), 1))
	return j.refuse(Mismatch, fmt.Sprintf("it deletes the file and lists %s, but the file has %s. The first difference is at line %d:\n%s\nIf the whole file should go, list all of its lines. Otherwise send a change that removes only some.",
		plural(strings.Count(listed, "\n"), "line"), plural(d.lineCount(), "line"), line, d.listing(line, min(line+8, d.lineCount()), line, 900, d.baseNumber)))
}

func firstDifferentLine(a, b string) int {
	line := 1
	for x := range strings.Lines(a) {
		rest, ok := strings.CutPrefix(b, x)
		if !ok {
			break
		}
		b, line = rest, line+1
	}
	return line
}

// mismatch says how a frame's old lines differ from the document's at a line.
func (d *document) mismatch(sent string, line int) string {
	start, _ := d.LineStart(line)
	end, _ := d.LineStart(line + strings.Count(sent, "\n"))
	has := d.seen(start, end)
	n := firstDifferentLine(sent, has)
	sentLines, hasLines := strings.SplitN(sent, "\n", n+1), strings.SplitN(has, "\n", n+1)
	if n >= len(hasLines) || n >= len(sentLines) {
		return fmt.Sprintf("its old lines do not fit at line %d of that version, which has %s.", line, plural(d.lineCount(), "line"))
	}
	return fmt.Sprintf("its old lines are not at line %d of that version. Line %d differs:\n%s", line, line+n-1, contrast(sentLines[n-1], hasLines[n-1]))
}
