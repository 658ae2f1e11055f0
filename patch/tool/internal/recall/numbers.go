package recall

import (
	"slices"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/text"
	"github.com/patchkit/patchkit/patch/tool/internal/call"
	"github.com/patchkit/patchkit/patch/tool/internal/linemap"
)

const (
	// maxQuoted is how many refusals of a call quote lines. An answer has room for no more.
	maxQuoted = 32
	// quoteSize is the room for the lines in one refusal.
	quoteSize = 1300
)

// A number is a line number as the model sent it, with the text that it places.
type number struct {
	// lines are those that the old text covers. An insertion covers none.
	lines      linemap.Range
	old        string
	wholeLines bool
	origin     call.Origin
	hunk       int
	// afterEdits says that it counts in the file as earlier items have left it.
	afterEdits bool
}

func (rs *resolver) carryLine(e edits.Replace, origin call.Origin, f *file) int {
	old := text.Plain(e.Old)
	count := strings.Count(strings.TrimSuffix(old, "\n"), "\n") + 1
	return rs.carry(f, number{lines: linemap.Range{Start: e.Line, End: e.Line + count}, old: old, wholeLines: e.WholeLines, origin: origin})
}

func (rs *resolver) carryHunks(e edits.Update, origins []call.Origin, f *file) edits.Update {
	if !slices.ContainsFunc(e.Hunks, func(h edits.Hunk) bool { return h.Start > 0 }) || !rs.remembers(f) {
		return e
	}
	// A diff that names the present version was not written from what the model last saw.
	if isBaseOf(e, f.Data) {
		return e
	}
	e.Hunks = slices.Clone(e.Hunks)
	for i, h := range e.Hunks {
		if h.Start <= 0 {
			continue
		}
		n := number{lines: linemap.Range{Start: h.Start, End: h.Start}, wholeLines: true, origin: origins[i], hunk: i + 1, afterEdits: f.edited}
		var old strings.Builder
		for _, line := range h.Lines {
			if line.Op != edits.Add {
				old.WriteString(line.Text + "\n")
			}
		}
		n.old = text.Plain(old.String())
		n.lines.End += strings.Count(n.old, "\n")
		e.Hunks[i].Start = rs.carry(f, n)
	}
	// Numbers that were carried from the diff's own version now count in the present one.
	if p := rs.countedIn(f, origins[0]); p != nil && p.HasText && isBaseOf(e, p.Text) {
		e.Base = ""
	}
	return e
}

func isBaseOf(e edits.Update, data string) bool {
	return e.Base != "" && strings.HasPrefix(text.BlobID(data), e.Base)
}

func (rs *resolver) remembers(f *file) bool {
	_, ok := rs.memory().Last(f.Path)
	return ok && f.hasText()
}

// countedIn returns the version in which a number counts, or nil if that is gone.
func (rs *resolver) countedIn(f *file, origin call.Origin) *past {
	v, ok := rs.memory().At(f.Path, origin.At)
	if !ok {
		return nil
	}
	return f.past(v)
}

// carry returns a number as it counts in the present file. If it cannot be carried
// and the text has no need of it, that is zero. Otherwise the item is refused.
func (rs *resolver) carry(f *file, n number) int {
	if !rs.remembers(f) {
		return n.lines.Start
	}
	p := rs.countedIn(f, n.origin)
	if p == nil {
		p = &past{file: f} // It has no text, so nothing can be carried from it.
	}
	if now, ok := p.carryNumber(n); ok {
		return now
	}
	// If the text was in several places, the one that is left may be the wrong one.
	needsNumber := n.old == "" || !p.HasText || p.mayRepeat(n)
	if !needsNumber {
		return 0
	}
	message := "its line number cannot be trusted, since the file has changed there since you last saw it."
	if len(rs.Own) < maxQuoted {
		message += " The lines there are now:\n" + f.quote(p.near(n.lines), 4, quoteSize) + "\nSend it with the line as it counts in these."
	}
	rs.rejectWith(f, edits.Refusal{Kind: edits.Stale, Hunk: n.hunk, Message: message})
	return 0
}

func (p *past) carryNumber(n number) (int, bool) {
	countsInUnknownText := n.afterEdits && !p.same
	if countsInUnknownText || !p.isSureOf(n.lines) {
		return 0, false
	}
	now, ok := p.carry(n.lines)
	if !ok || p.same || n.old == "" {
		return now.Start, ok
	}
	// A number that misses its text settles nothing. If a place with that text has
	// gone since, the one that is left would be taken, and may be the wrong one.
	hits := strings.Contains(strings.Join(p.file.lines()[now.Start-1:now.End-1], "\n")+"\n", n.old)
	return now.Start, hits || !p.mayRepeat(n) || !p.mayHaveLost(n.old)
}

// isSureOf reports whether the model knew the number of the first of those lines,
// or for an insertion that of either neighbour.
func (p *past) isSureOf(r linemap.Range) bool {
	knows := func(line int) bool { return line >= 1 && line <= p.Lines && !p.Unsure.Overlaps(linemap.Line(line)) }
	return len(p.Unsure) == 0 || knows(r.Start) || r.Len() == 0 && knows(r.Start-1)
}

// maxSearched bounds the bytes that are searched in one version, so that the cost
// of many edits stays linear. Past it, the answer is the one that refuses.
const maxSearched = 1 << 30

func (p *past) maySearch() bool {
	p.searched += len(p.Text)
	return p.searched <= maxSearched
}

// mayRepeat reports whether the old text could be in several places of the version.
func (p *past) mayRepeat(n number) bool {
	lines := align.SplitLines(n.old)
	if !n.wholeLines {
		// The first and the last may be parts of longer lines. The text is not empty.
		lines = lines[1:max(len(lines)-1, 1)]
	}
	if slices.ContainsFunc(lines, p.hasAtMostOnce) {
		return false
	}
	return !p.maySearch() || n.repeatsIn(p.Text)
}

func (p *past) hasAtMostOnce(line string) bool {
	if p.counts == nil {
		p.counts = map[string]int{}
		for _, each := range p.lines() {
			p.counts[each]++
		}
	}
	return p.counts[line] <= 1
}

// mayHaveLost reports whether the present file could have old less often than the version.
func (p *past) mayHaveLost(old string) bool {
	return !p.maySearch() || strings.Count(p.file.content().Text, old) < strings.Count(p.Text, old)
}

// repeatsIn reports whether the old text occurs more than once in a file's text.
func (n number) repeatsIn(file string) bool {
	old := n.old
	if n.wholeLines {
		old = "\n" + text.Terminated(old)
		if strings.HasPrefix(file, old[1:]) {
			return strings.Contains(file, old)
		}
	}
	first := strings.Index(file, old)
	return first >= 0 && strings.Contains(file[first+1:], old)
}
