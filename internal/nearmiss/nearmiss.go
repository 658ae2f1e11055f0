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
	// Start and End bound the closest region. End is 0 if nothing is close.
	Start, End int
	Difference *Difference
	// Causes is 0 unless they account for the whole difference.
	Causes Causes
	// Rivals are the starts of the regions that fit, if several do.
	Rivals []int
	// Fix, if set, is the text to put in place of the region.
	Fix *string

	score float64 // how well the region fits, up to 1
}

// A Difference is the first line at which old text and a region part.
type Difference struct {
	At        int // an offset in the file's line
	Sent, Has string
	// Extra says that the file has no line for Sent, and Omitted that the old
	// text has none for Has.
	Extra, Omitted bool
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
		return t.closest(e, []*reading{{old: e.Old, startsLine: e.WholeLines, doubtful: true}})
	}
	readings := unwrap(e)
	var fits []*layout
	complete := true
	for _, r := range readings {
		found, all := t.fits(r, e.From)
		complete = complete && all
		for _, l := range found {
			i := slices.IndexFunc(fits, func(f *layout) bool { return f.start < l.end && l.start < f.end && f.edit != l.edit })
			if i < 0 {
				fits = append(fits, l)
			} else if l.simplerThan(fits[i]) {
				fits[i] = l
			}
		}
	}
	if len(fits) == 0 {
		return t.closest(e, readings)
	}
	named := slices.IndexFunc(fits, func(l *layout) bool { return t.names(e, l.start) })
	report := fits[max(named, 0)].report()
	if len(fits) > 1 {
		for _, l := range fits {
			report.Rivals = append(report.Rivals, l.start)
		}
	} else if complete {
		report.Fix = fits[0].fix()
	}
	return report
}

// names reports whether e says that it starts in the line of pos.
func (t *Text) names(e Edit, pos int) bool {
	return e.Placed && e.At <= pos && !strings.Contains(t.text[e.At:pos], "\n")
}

// fits returns the regions, from an offset on, that differ from the old text
// only mechanically, and whether those are all of them.
func (t *Text) fits(r *reading, from int) (fits []*layout, complete bool) {
	wanted := t.folder.skeleton(r.old)
	if wanted == "" {
		return nil, true
	}
	var finder search.Finder
	finder.Init(wanted, len(t.skeleton))
	// Most hits of a short text are inside longer lines, and cost little.
	budget := 1 << 22
	skipped, result := t.reduced(from), t.folder.skeleton(r.new)
	complete = search.Each(&finder, t.skeleton[skipped:], func(at int) bool {
		at += skipped
		start, end := t.locate(at, at+len(wanted))
		if l := t.layOut(r, start, end); l != nil && l.mechanical() {
			if more := len(result) - len(wanted); more > 0 {
				l.done = strings.Contains(t.skeleton[max(at-more, 0):min(at+len(result), len(t.skeleton))], result)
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
