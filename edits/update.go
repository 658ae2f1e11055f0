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
	lostGuide bool // one of them was refused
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
	spans := make([]align.Span, 0, 2*len(list))
	for i := range list {
		h := &hunks[i]
		h.Hunk, h.number = &list[i], i+1
		if h.spans = spans[len(spans):]; !h.prepare() {
			return a, j.refuseHunk(h, Syntax, "one of its lines has a line break inside, or is neither context, a removal nor an addition.")
		}
		if len(spans)+len(h.spans) <= cap(spans) {
			spans = spans[:len(spans)+len(h.spans)]
		}
		if d.endings == mixed {
			h.refine()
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
// It reports whether the hunk is well formed.
func (h *hunk) prepare() bool {
	lastOld, lastNew, size := -1, -1, 0
	h.guide = true
	for i, l := range h.Lines {
		switch size += len(l.Text) + 1; l.Op {
		case Keep:
			lastOld, lastNew, size = i, i, size+len(l.Text)+1
		case Remove:
			lastOld, h.guide = i, false
		case Add:
			lastNew, h.guide = i, false
		default:
			return false
		}
	}
	// An empty line with no newline is no line at all.
	h.oldNoEOL = lastOld >= 0 && h.Lines[lastOld].NoEOL && h.Lines[lastOld].Text != ""
	h.newNoEOL = lastNew >= 0 && h.Lines[lastNew].NoEOL && h.Lines[lastNew].Text != ""
	var both strings.Builder
	both.Grow(size)
	newlines := 0
	side := func(without Op, noEOL bool) string {
		start := both.Len()
		for _, l := range h.Lines {
			if l.Op != without {
				both.WriteString(l.Text)
				both.WriteByte('\n')
				newlines++
			}
		}
		if noEOL {
			return both.String()[start : both.Len()-1]
		}
		return both.String()[start:]
	}
	h.text, h.new, h.wholeLines = side(Add, h.oldNoEOL), side(Remove, h.newNoEOL), true
	before, after, open := 0, 0, false
	for i, l := range h.Lines {
		changed := l.Op != Keep || (i == lastOld && h.oldNoEOL) != (i == lastNew && h.newNoEOL)
		if changed && !open {
			h.spans = append(h.spans, align.Span{OldStart: before, NewStart: after})
		}
		if l.Op != Add {
			before = min(before+len(l.Text)+1, len(h.text))
		}
		if l.Op != Remove {
			after = min(after+len(l.Text)+1, len(h.new))
		}
		if open = changed; open {
			h.spans[len(h.spans)-1].OldEnd, h.spans[len(h.spans)-1].NewEnd = before, after
		}
	}
	return strings.Count(both.String(), "\n") == newlines
}

// refine takes out of the spans the lines that are removed and added again,
// whose endings must stay their own.
func (h *hunk) refine() {
	runs := h.spans
	h.spans = make([]align.Span, 0, len(runs))
	for _, run := range runs {
		for _, s := range align.Lines(h.text[run.OldStart:run.OldEnd], h.new[run.NewStart:run.NewEnd]) {
			h.spans = append(h.spans, s.Shift(run.OldStart, run.NewStart))
		}
	}
}

func (h *hunk) atEnd() bool { return h.AtEOF || h.oldNoEOL || h.newNoEOL }
