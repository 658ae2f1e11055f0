// Package nearmiss explains why an edit's old text is not in a file: where it
// was probably meant to go, how it differs, and, if nothing is left to guess,
// what the edit should have been. A wrong fix is far worse than none, so every
// doubt ends in no fix.
//
// Texts have LF endings. The cost is a few passes over the file, plus work
// that is bounded by the size of the edit.
package nearmiss

import (
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/search"
)

// An Edit is a replacement whose old text did not match.
type Edit struct {
	Old, New   string
	WholeLines bool
	// If Anchored, it says that it is the first such text from the offset From on.
	// If Placed, it says that it starts in the line at the offset At.
	From, At         int
	Anchored, Placed bool
	// After is where the hunk before it ends. Of regions that are as close, the
	// first from there on is shown.
	After int
	// No region is considered that overlaps the bytes SkipFrom up to SkipTo.
	SkipFrom, SkipTo int
	// AnyContext allows a fix however wrong the context is, if the changed lines are exact.
	AnyContext bool
}

func (e Edit) skips(start, end int) bool { return start < e.SkipTo && e.SkipFrom < end }

// distance ranks regions that are as close, by where they start. Less is better.
func (t *Text) distance(e Edit, start int) int {
	switch {
	case e.Placed:
		return max(start-e.At, e.At-start)
	case start < e.After:
		return start + len(t.text)
	}
	return start
}

// Causes is a set of ways in which old text differs from the file.
type Causes uint

// The causes. All but Misremembered are mechanical.
const (
	LineNumbers Causes = 1 << iota
	Escaping
	Indentation
	Tabs
	TrailingSpace
	BlankLines
	Typography
	Normalization
	Misremembered
)

// A Report says what became of an edit.
type Report struct {
	// Start and End bound the region that is most like the old text. End is 0 if
	// there is none.
	Start, End int
	// Close says that the region has most of the old text. Otherwise it only has
	// some lines of it.
	Close bool
	// Differences are all that there are, in order, beside Reindent and Wrapping.
	Differences []Difference
	// Reindent, unless it is zero, gives every old line the file's indentation.
	Reindent Reindent
	// Wrapping is the line numbers or the escaping that every old line has.
	Wrapping Causes
	// Causes is 0 unless they account for the whole difference.
	Causes Causes
	// Rivals are the starts of the regions that are as close, if there are several.
	Rivals []int
	// Fix, if set, is the text to put in place of the region.
	Fix *string

	pairs []pair  // of the old lines as they were sent, if some tie them to the file
	score float64 // how well the region fits, up to 1
}

const (
	maxFits  = 64        // regions that are examined line by line
	maxFixed = 256 << 10 // bytes of either text of an edit that gets a fix
)

// Explain finds what e was meant to match.
func (t *Text) Explain(e Edit) Report {
	report := t.explain(e)
	if report.score < 0.5 && e.From > 0 {
		// The anchor may be what is wrong.
		e.From, e.Anchored = 0, false
		if other := t.explain(e); other.score > report.score {
			other.Fix = nil
			return other
		}
	}
	return report
}

func (t *Text) explain(e Edit) Report {
	if max(len(e.Old), len(e.New)) > maxFixed {
		return t.closest(e, []*reading{{old: e.Old, sent: e.Old, startsLine: e.WholeLines, doubtful: true}})
	}
	readings := unwrap(e)
	if report := t.mechanical(e, readings); report.End > 0 {
		return report
	}
	return t.closest(e, readings)
}

// Loose is [Text.Explain] that considers only regions which differ from the old
// text by mechanical slips alone.
func (t *Text) Loose(e Edit) Report {
	if max(len(e.Old), len(e.New)) > maxFixed {
		return Report{}
	}
	return t.mechanical(e, unwrap(e))
}

// mechanical reports on the region that slips alone keep from matching, if any.
func (t *Text) mechanical(e Edit, readings []*reading) Report {
	var fits []*layout
	complete := true
	for _, r := range readings {
		found, all := t.fits(r, e)
		complete = complete && all
		for _, l := range found {
			sameRegion := slices.IndexFunc(fits, func(other *layout) bool {
				return other.edit != l.edit && other.start < l.end && l.start < other.end
			})
			if sameRegion < 0 {
				fits = append(fits, l)
			} else if l.simplerThan(fits[sameRegion]) {
				fits[sameRegion] = l
			}
		}
	}
	if len(fits) == 0 {
		return Report{}
	}
	nearest := slices.MinFunc(fits, func(a, b *layout) int { return t.distance(e, a.start) - t.distance(e, b.start) })
	report := nearest.report()
	if len(fits) > 1 {
		for _, l := range fits {
			report.Rivals = append(report.Rivals, l.start)
		}
	} else if complete {
		report.Fix = nearest.fix()
	}
	return report
}

// fits returns the regions that differ from a reading of e only mechanically,
// and whether those are all of them.
func (t *Text) fits(r *reading, e Edit) (fits []*layout, complete bool) {
	wanted := t.folder.skeleton(r.old)
	if wanted == "" {
		return nil, true
	}
	var finder search.Finder
	finder.Init(wanted, len(t.skeleton))
	// Most hits of a short text are inside longer lines, and cost little.
	budget := 1 << 22
	skipped, result := t.reduced(e.From), t.folder.skeleton(r.new)
	complete = search.Each(&finder, t.skeleton[skipped:], func(at int) bool {
		at += skipped
		start, end := t.locate(at, at+len(wanted))
		if l := t.layOut(r, start, end); l != nil && !e.skips(start, end) && l.mechanical() {
			if growth := len(result) - len(wanted); growth > 0 {
				around := t.skeleton[max(at-growth, 0):min(at+len(result), len(t.skeleton))]
				l.applied = strings.Contains(around, result)
			}
			fits = append(fits, l)
		}
		budget -= end - start + checkpoint
		return len(fits) < maxFits && budget > 0
	})
	return fits, complete
}

// PartOf reports whether part is in text, white space and typography aside.
func (t *Text) PartOf(part, text string) bool {
	if strings.Contains(text, part) {
		return true
	}
	p, s := t.folder.skeleton(part), t.folder.skeleton(text)
	return len(p) < len(s) && strings.Contains(s, p)
}
