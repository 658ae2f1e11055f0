package nearmiss

import (
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/search"
)

// resembles is the ratio from which a line counts as misremembered.
const resembles = 0.6

// misremembered lays out a guess that only has some context wrong. Whether the
// changed lines are among the right ones is for the fix to see.
func (t *Text) misremembered(g guess) *layout {
	asSent := g.edit.causes == 0 && !g.edit.doubtful
	mostlyEqual := 2*g.equal > len(g.sent) && len(g.sent)-g.equal <= maxRatios
	ratedWhole := len(g.sent) == len(textLines(g.edit.old, 0))
	if !asSent || !ratedWhole || !mostlyEqual {
		return nil
	}
	if !g.resembles() || g.alignsBetterWithGaps() {
		return nil
	}
	first, last := g.facing(0, g.shift), g.facing(len(g.sent)-1, g.shift+len(g.sent)-1)
	_, _, trail := parts(last.text)
	l := t.layOut(g.edit, first.at+len(indentOf(first.text)), last.at+len(last.text)-len(trail))
	if l == nil {
		return nil
	}
	l.startInIndent()
	exact := 0
	for _, r := range l.rows {
		if !align.IsBlank(r.sent) && indentOf(r.sent) != indentOf(r.has) {
			return nil
		}
		if !align.IsBlank(r.sent) && r.sent == r.has {
			exact++
		}
	}
	l.causes |= Misremembered
	if 2*exact <= len(g.sent) {
		return nil
	}
	return l
}

// resembles reports whether every line that differs is still like the file's.
func (g *guess) resembles() bool {
	if g.shift < 0 || g.shift+len(g.sent) > len(g.window) {
		return false
	}
	for i, sent := range g.sent {
		a, b := strings.TrimSpace(sent), strings.TrimSpace(g.facing(i, g.shift+i).text)
		if a != b && ratio(a, b) < resembles {
			return false
		}
	}
	return true
}

// alignsBetterWithGaps reports whether several lines differ only because the old
// text has a line more or less than the file.
func (g *guess) alignsBetterWithGaps() bool {
	var sent, has []string
	for _, line := range g.sent {
		sent = append(sent, strings.TrimSpace(line))
	}
	for _, l := range g.window[max(g.shift-slack, 0):min(g.shift+len(sent)+slack, len(g.window))] {
		has = append(has, strings.TrimSpace(l.text))
	}
	equal := len(sent)
	for _, s := range align.Tokens(sent, has) {
		equal -= s.OldEnd - s.OldStart
	}
	return equal > g.equal && g.equal < len(sent)-1
}

// unrivalled reports whether no other region from floor on has as many of the old
// lines as best. Votes can miss one, so it is looked for: if best has n lines
// wrong, a rival has one of any n+1 right.
func (t *Text) unrivalled(best guess, floor int) bool {
	order := make([]int, len(best.sent))
	for i := range order {
		order[i] = i
	}
	size := func(i int) int { return len(strings.TrimSpace(best.sent[i])) }
	slices.SortStableFunc(order, func(a, b int) int { return size(b) - size(a) }) // long lines are rare
	budget := 1 << 22
	for _, i := range order[:len(order)-best.equal+1] {
		var finder search.Finder
		finder.Init(strings.TrimSpace(best.sent[i]), len(t.text)-floor)
		if !search.Each(&finder, t.text[floor:], func(at int) bool {
			pos := floor + at
			from := max(pos-2*len(best.edit.old)-reach, floor)
			g, here := t.windowAt(best.edit, best.sent, from, pos, 2*slack)
			g.shift = here - i
			g.rate(sharedEnds)
			budget -= 2 * (pos - from + len(best.edit.old))
			return budget > 0 && (g.equal < best.equal || g.sameLine(best, i))
		}) {
			return false
		}
	}
	return true
}

// sameLine reports whether two guesses set old line i against one line of the file.
func (g *guess) sameLine(other guess, i int) bool {
	a, b := g.window[g.shift+i], other.window[other.shift+i]
	return a.at < b.end() && b.at < a.end()
}
