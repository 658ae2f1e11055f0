package nearmiss

import (
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/align"
)

// An indentPair is a line's indentation in the edit and in the file.
type indentPair struct{ sent, has string }

// A Reindent is a way that the edit's indentation may relate to the file's:
// Drop a prefix, change the unit From for the unit To, and Add a prefix.
type Reindent struct {
	Drop, From, To, Add string
}

func (h Reindent) shifts() bool { return h.Drop != "" || h.Add != "" }

// width is the number of spaces that a tab stands for.
func (h Reindent) width() int { return max(len(h.From), len(h.To)) }

func (h Reindent) convert(indent string) string {
	levels := 0
	for ; h.From != "" && strings.HasPrefix(indent, h.From); levels++ {
		indent = indent[len(h.From):]
	}
	return strings.Repeat(h.To, levels) + indent
}

func (h Reindent) apply(indent string) (string, bool) {
	rest, ok := strings.CutPrefix(indent, h.Drop)
	return h.Add + h.convert(rest), ok
}

// reindents returns all that account for every pair.
func reindents(pairs []indentPair) (all []Reindent) {
	if len(pairs) == 0 {
		return []Reindent{{}}
	}
	least := slices.MinFunc(pairs, func(a, b indentPair) int { return len(a.sent) - len(b.sent) })
	units := []Reindent{{}, {From: "  ", To: "    "}, {From: "    ", To: "  "}}
	for _, width := range []int{2, 3, 4, 8} {
		spaces := strings.Repeat(" ", width)
		units = append(units, Reindent{From: spaces, To: "\t"}, Reindent{From: "\t", To: spaces})
	}
	for _, unit := range units {
		h, ok := unit.shiftedFor(least)
		// Two slips at once, of which one is already unlikely, are not believed.
		rescalesAndShifts := len(h.From) > 1 && len(h.To) > 1 && h.shifts()
		if ok && !rescalesAndShifts && h.accountsFor(pairs) {
			all = append(all, h)
		}
	}
	return all
}

// shiftedFor adds to a change of unit the prefix to drop or add that fits one pair.
func (h Reindent) shiftedFor(p indentPair) (_ Reindent, ok bool) {
	for n := 0; n <= min(len(p.sent), 256); n++ {
		h.Drop = p.sent[:n]
		h.Add, ok = strings.CutSuffix(p.has, h.convert(p.sent[n:]))
		if ok && (h.Drop == "" || h.Add == "") {
			return h, true
		}
	}
	return h, false
}

func (h Reindent) accountsFor(pairs []indentPair) bool {
	return !slices.ContainsFunc(pairs, func(p indentPair) bool {
		has, ok := h.apply(p.sent)
		return !ok || has != p.has
	})
}

// An indenter gives new lines the indentation that the file would have.
type indenter struct {
	pairs     []indentPair
	reindents []Reindent
	exact     bool // the old lines show no slip
	shown     bool // some are indented so deep that a slip of tabs against spaces would show
	// What indents the nearby lines, and their usual step and the edit's, in spaces.
	tabs, spaces       bool
	fileStep, editStep int
}

func newIndenter(pairs []indentPair, nearby string, edit []string) *indenter {
	in := &indenter{pairs: pairs, reindents: reindents(pairs), editStep: step(edit)}
	in.exact = !slices.ContainsFunc(pairs, func(p indentPair) bool { return p.sent != p.has })
	lines := align.SplitLines(nearby)
	in.fileStep = step(lines)
	for _, line := range lines {
		indent := indentOf(line)
		in.tabs = in.tabs || strings.Contains(indent, "\t")
		in.spaces = in.spaces || strings.Contains(indent, "  ")
	}
	in.shown = slices.ContainsFunc(pairs, func(p indentPair) bool {
		return strings.Contains(p.has, "\t") || strings.Contains(p.has, "    ")
	})
	in.reindents = slices.DeleteFunc(in.reindents, func(h Reindent) bool { return !in.plausible(h, edit) })
	return in
}

// plausible reports whether a change of unit makes sense of every line of the edit.
func (in *indenter) plausible(h Reindent, edit []string) bool {
	if h.From == "" {
		return true
	}
	if h.width() == 3 && in.editStep != 3 && in.fileStep != 3 {
		return false
	}
	return !slices.ContainsFunc(edit, func(line string) bool {
		has, ok := h.apply(indentOf(line))
		return !align.IsBlank(line) && (!ok || in.foreign(has))
	})
}

// step returns the commonest rise, in spaces, from one line's indentation to the next.
func step(lines []string) (best int) {
	var counts [9]int
	last := -1
	for _, line := range lines {
		if align.IsBlank(line) {
			continue
		}
		width := strings.Count(indentOf(line), " ")
		if rise := max(width-last, last-width); last >= 0 && 1 < rise && rise < len(counts) {
			counts[rise]++
			if counts[rise] > counts[best] {
				best = rise
			}
		}
		last = width
	}
	return best
}

// foreign reports whether an indentation is of a kind that nearby lines do not use.
func (in *indenter) foreign(indent string) bool {
	spacesAmongTabs := in.tabs && !in.spaces && strings.Contains(indent, "  ")
	tabsAmongSpaces := in.spaces && !in.tabs && strings.Contains(indent, "\t")
	return spacesAmongTabs || tabsAmongSpaces || strings.Contains(indent, " \t")
}

// native reports whether an indentation is of the one kind that nearby lines use.
func (in *indenter) native(indent string) bool {
	return indent == "" || indent == " " || in.tabs != in.spaces && !in.foreign(indent)
}

// indent returns the file's indentation for the edit's, unless it is in doubt.
func (in *indenter) indent(sent string) (string, bool) {
	var seen []string
	for _, p := range in.pairs {
		if p.sent == sent && !slices.Contains(seen, p.has) {
			seen = append(seen, p.has)
		}
	}
	if len(seen) == 1 && (len(in.reindents) > 0 || in.orderly()) {
		return seen[0], true
	}
	if in.exact {
		return sent, in.shown || in.native(sent)
	}
	// One slip is likelier than two, so a plain shift or a plain change of unit
	// decides, unless a usual tab width says otherwise.
	var unshifted, usual, all []string
	for _, h := range in.reindents {
		has, ok := h.apply(sent)
		if h.From == "" {
			return has, ok && in.shiftIsSure(h, sent, has)
		}
		all = append(all, has)
		if !h.shifts() {
			unshifted = append(unshifted, has)
		}
		if in.hasUsualTabWidth(h) {
			usual = append(usual, has)
		}
	}
	if len(unshifted) > 0 {
		all = slices.Concat(unshifted, usual)
	}
	if len(slices.Compact(all)) != 1 {
		return "", false
	}
	return all[0], true
}

// shiftIsSure reports whether a plain shift, which turns sent into has, can be trusted.
func (in *indenter) shiftIsSure(h Reindent, sent, has string) bool {
	// A hunk's context that lacks its prefix is one space short, but its new lines are not.
	if h.Add == " " && len(sent)%2 == 0 {
		return false
	}
	suitsFile := !in.foreign(has) && (in.shown || in.native(has))
	return suitsFile && !in.rescalesBetter(sent, has)
}

func (in *indenter) hasUsualTabWidth(h Reindent) bool {
	if h.To == "\t" {
		return h.width() == in.editStep
	}
	return h.From == "\t" && (h.width() == in.fileStep || h.width() == 4)
}

// rescalesBetter reports whether a shift leaves a line between the file's
// levels, while another unit of indentation would also explain the old lines.
func (in *indenter) rescalesBetter(sent, shifted string) bool {
	return !in.onGrid(shifted) && slices.ContainsFunc(in.reindents, func(h Reindent) bool {
		has, _ := h.apply(sent)
		return !h.shifts() && has != shifted
	})
}

func (in *indenter) onGrid(indent string) bool {
	return in.fileStep == 0 || strings.Count(indent, " ")%in.fileStep == 0
}

// orderly reports whether each indentation of the edit stands for just one of the file.
func (in *indenter) orderly() bool {
	means := make(map[string]string)
	for _, p := range in.pairs {
		if has, ok := means[p.sent]; ok && has != p.has {
			return false
		}
		means[p.sent] = p.has
	}
	return true
}
