package edits

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/rope"
)

func (j *job) update(e Update) error {
	if len(e.Hunks) == 0 && e.Mode == 0 && e.MoveTo == "" {
		return j.refuse(NoChange, "there are no hunks, so there is nothing to do. Send the lines to change.")
	}
	file, err := j.existing()
	if err != nil {
		return err
	}
	var a action
	if len(e.Hunks) > 0 {
		d, err := j.document(file)
		if err != nil {
			return err
		}
		d.settle()
		if a, err = j.applyHunks(d, e.Hunks); err != nil {
			return err
		}
	}
	var move func()
	if e.MoveTo != "" {
		if move, err = j.prepareMove(e.MoveTo); err != nil {
			return err
		}
	}
	if len(e.Hunks) > 0 {
		if err := j.perform(file, a); err != nil {
			return err
		}
	} else {
		j.touch(file)
	}
	file.now.mode = withExecutable(file.now.mode, e.Mode)
	if move != nil {
		move()
	}
	return nil
}

// A hunk is a Hunk made ready for placing.
type hunk struct {
	*Hunk
	reading
	number int
	// guides are the hunks of context alone that come just before it.
	guides    []*hunk
	guide     bool // it is one itself
	loose     bool // as a guide, it matches only with its lines trimmed
	oldNoEOL  bool
	newNoEOL  bool
	at        extent   // where it goes
	fixed     []extent // its only candidates, if they are known up front
	refused   bool
	corrected bool // its fix stands in for it
}

func (j *job) applyHunks(d *document, list []Hunk) (action, error) {
	hunks := make([]hunk, len(list))
	var a action
	for i := range list {
		h := &hunks[i]
		h.Hunk, h.number = &list[i], i+1
		if err := h.prepare(); err != "" {
			return a, j.refuseHunk(h, Syntax, err)
		}
		h.reading = d.read(h.reading)
		a.literal = a.literal || h.literal
	}
	placed, err := j.place(d, hunks)
	if err != nil {
		return a, err
	}
	a.splices = j.splices[:0]
	for _, h := range placed {
		// A diff that spells out CRs means the LFs of its insertions too.
		h.literal = h.literal || a.literal && h.text == "" && !d.swapped
		a.splices = d.rewrite(a.splices, &h.reading, h.at)
		if h.oldNoEOL && d.tail.lent > 0 {
			a.splices = append(a.splices, rope.Splice{From: d.size(), To: d.Len(), Tie: rope.Last})
		}
		a.exactEnd = a.exactEnd || h.oldNoEOL || h.newNoEOL
	}
	j.splices = a.splices
	slices.SortStableFunc(a.splices, func(x, y rope.Splice) int { return cmp.Or(x.From-y.From, x.To-y.To) })
	return a, j.collision(d, placed, a.exactEnd)
}

// collision refuses hunks that share more than context. It goes by the lines
// that they mark as changed, even if some of those come back the same.
func (j *job) collision(d *document, hunks []*hunk, exactEnd bool) error {
	apart := !exactEnd
	for i := 1; i < len(hunks); i++ {
		apart = apart && hunks[i-1].at.end <= hunks[i].at.start
	}
	if apart {
		return nil
	}
	type claim struct {
		from, to int // lines
		hunk     *hunk
	}
	var claims []claim
	for _, h := range hunks {
		line, open := d.Line(h.at.start), false
		for _, l := range h.Lines {
			if h.corrected {
				claims = append(claims, claim{line, d.Line(h.at.end), h})
				break
			}
			if l.Op != Keep && !open {
				claims = append(claims, claim{line, line, h})
			}
			if open = l.Op != Keep; l.Op != Add {
				line++
			}
			if open {
				claims[len(claims)-1].to = line
			}
		}
	}
	slices.SortStableFunc(claims, func(x, y claim) int { return cmp.Or(x.from-y.from, x.to-y.to) })
	for i := 1; i < len(claims); i++ {
		a, b := claims[i-1], claims[i]
		twoInsertions := a.from == b.to && a.hunk.at.end > b.hunk.at.start
		if a.hunk != b.hunk && (b.from < a.to || twoInsertions || a.hunk.newNoEOL && b.to > d.lineCount()) {
			first, second := a.hunk, b.hunk
			if first.number > second.number {
				first, second = second, first
			}
			line := min(b.from, d.lineCount())
			return j.refuseHunk(second, Overlap, fmt.Sprintf("it changes the same lines as hunk %d, at line %d:\n%s\nHunks all match the file as it was, not each other's results. Merge the two into one.",
				first.number, d.baseNumber(line), d.listing(line, max(min(a.to, b.to)-1, line), line, 800, d.baseNumber)))
		}
	}
	return nil
}

// prepare builds the hunk's two texts, and the spans between its context lines.
func (h *hunk) prepare() (problem string) {
	lastOld, lastNew, oldSize, newSize := -1, -1, 0, 0
	h.guide = true
	for i, l := range h.Lines {
		if l.Op != Keep && l.Op != Remove && l.Op != Add || strings.IndexByte(l.Text, '\n') >= 0 {
			return "one of its lines has a line break inside, or is neither context, a removal nor an addition."
		}
		if l.Op != Add {
			lastOld, oldSize = i, oldSize+len(l.Text)+1
		}
		if l.Op != Remove {
			lastNew, newSize = i, newSize+len(l.Text)+1
		}
		h.guide = h.guide && l.Op == Keep
	}
	// An empty line with no newline is no line at all.
	h.oldNoEOL = lastOld >= 0 && h.Lines[lastOld].NoEOL && h.Lines[lastOld].Text != ""
	h.newNoEOL = lastNew >= 0 && h.Lines[lastNew].NoEOL && h.Lines[lastNew].Text != ""
	var oldText, newText strings.Builder
	oldText.Grow(oldSize)
	newText.Grow(newSize)
	var run align.Span
	endRun := func() {
		o, n := oldText.String()[run.OldStart:], newText.String()[run.NewStart:]
		if o == "" && n == "" {
			return
		}
		for _, s := range align.Lines(o, n) {
			h.spans = append(h.spans, align.Span{OldStart: run.OldStart + s.OldStart, OldEnd: run.OldStart + s.OldEnd,
				NewStart: run.NewStart + s.NewStart, NewEnd: run.NewStart + s.NewEnd})
		}
	}
	for i, l := range h.Lines {
		oldEOL, newEOL := i != lastOld || !h.oldNoEOL, i != lastNew || !h.newNoEOL
		context := l.Op == Keep && oldEOL == newEOL
		if context {
			endRun()
		}
		if l.Op != Add {
			writeLine(&oldText, l.Text, oldEOL)
		}
		if l.Op != Remove {
			writeLine(&newText, l.Text, newEOL)
		}
		if context {
			run = align.Span{OldStart: oldText.Len(), NewStart: newText.Len()}
		}
	}
	endRun()
	h.text, h.new, h.wholeLines = oldText.String(), newText.String(), true
	return ""
}

func writeLine(b *strings.Builder, text string, eol bool) {
	b.WriteString(text)
	if eol {
		b.WriteByte('\n')
	}
}

func (h *hunk) atEnd() bool { return h.AtEOF || h.oldNoEOL || h.newNoEOL }
