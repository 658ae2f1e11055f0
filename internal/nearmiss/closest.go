package nearmiss

import (
	"cmp"
	"slices"

	"github.com/patchkit/patchkit/internal/align"
)

const (
	maxRated = 256  // lines by which guesses are ranked
	finalist = 4    // guesses that are rated with care
	asClose  = 0.02 // the difference in score that does not tell two guesses apart
	// omittedLines is how many lines the old text may have left out, and still be
	// compared with the file's lines on the far side of them.
	omittedLines = 60
)

// closest reports on the region that is most like the old text.
func (t *Text) closest(e Edit, readings []*reading) Report {
	guesses := t.guesses(e, readings)
	if len(guesses) == 0 {
		return Report{}
	}
	byScore := func(a, b guess) int {
		return cmp.Or(cmp.Compare(b.score, a.score), t.distance(e, a.start())-t.distance(e, b.start()))
	}
	slices.SortStableFunc(guesses, byScore)
	guesses = guesses[:min(len(guesses), finalist)]
	for i := range guesses {
		guesses[i].rate(ratio)
	}
	slices.SortStableFunc(guesses, byScore)
	best := guesses[0]
	report := t.reportOn(best, readings[0], e)
	if report.End == 0 {
		return report
	}
	if l := t.misremembered(best); l != nil {
		if fix := l.fix(); fix != nil && t.unrivalled(best, e.From) {
			report.Start, report.End, report.Causes, report.Fix, report.Close = l.start, l.end, l.causes, fix, true
			return report
		}
	}
	// An edit that names the line has said which of several it means.
	if named := e.Placed && align.LineStart(t.text, report.Start) == e.At; !named {
		report.Rivals = rivals(guesses, report)
	}
	onlyContextMayDiffer := report.Close && report.pairs != nil && report.Reindent == (Reindent{})
	if e.AnyContext && onlyContextMayDiffer && report.Rivals == nil {
		t.fixContext(&report, readings[0], report.pairs)
	}
	return report
}

// rivals returns the starts of the guesses that are as good as the first, which
// the report is about, if there are any beside it.
func rivals(guesses []guess, report Report) (starts []int) {
	best := guesses[0]
	for _, g := range guesses[1:] {
		elsewhere := g.start() < report.Start-len(best.edit.old) || g.start() >= report.End
		if g.edit == best.edit && elsewhere && best.score-g.score <= asClose {
			starts = append(starts, g.start())
		}
	}
	if starts == nil {
		return nil
	}
	return slices.Sorted(slices.Values(append(starts, report.Start)))
}

// guesses returns the places worth rating: where the edit says that it goes, and
// where votes put it, both as it was sent and with all wrapping taken off.
func (t *Text) guesses(e Edit, readings []*reading) (guesses []guess) {
	skipped := t.reduced(e.From)
	for _, r := range slices.Compact([]*reading{readings[0], readings[len(readings)-1]}) {
		sent := slices.DeleteFunc(align.SplitLines(r.old), align.IsBlank)
		sent = sent[:min(len(sent), maxRated)]
		var starts []int
		if e.Placed && e.At >= e.From {
			starts = append(starts, e.At)
		}
		if e.Anchored {
			starts = append(starts, e.From)
		}
		for _, at := range vote(t.skeleton[skipped:], t.folder.skeleton(r.old[:min(len(r.old), 8*maxVoter)])) {
			start, _ := t.offset(skipped + at)
			starts = append(starts, start)
		}
		for _, start := range starts {
			g := t.guessAt(r, sent, start, e)
			if g.score == 0 {
				continue
			}
			isKnown := slices.ContainsFunc(guesses, func(other guess) bool { return other.edit == r && other.start() == g.start() })
			if !isKnown {
				guesses = append(guesses, g)
			}
		}
	}
	return guesses
}

// reportOn compares all of the old text with the file around a guess, where e
// allows. The report is empty unless they have something in common that is not chance.
func (t *Text) reportOn(best guess, asSent *reading, e Edit) Report {
	r := best.edit
	// Escapes that may be the file's own are compared as they were sent.
	if r.causes == Escaping && align.CountLines(r.old) == align.CountLines(asSent.old) {
		r = asSent
	}
	sent := slices.DeleteFunc(align.SplitLines(r.old), align.IsBlank)
	if len(sent) == 0 {
		return Report{}
	}
	floor := e.From
	if e.SkipTo <= best.start() {
		floor = max(floor, e.SkipTo)
	}
	g, here := t.windowAt(r, sent, max(best.start()-4*reach, floor), best.start(), omittedLines)
	if best.start() < e.SkipFrom {
		g.window = slices.DeleteFunc(g.window, func(l line) bool { return l.at >= e.SkipFrom })
	}
	g.shift = here + min(best.shift, 0)
	pairs, landmarks := g.pairs()
	isClose := isClose(sent, pairs)
	if !isClose && landmarks == 0 {
		return Report{}
	}
	report := t.compare(r, pairs)
	report.Close, report.score = isClose, best.score
	if r == asSent && landmarks > 0 {
		report.pairs = pairs
	}
	return report
}
