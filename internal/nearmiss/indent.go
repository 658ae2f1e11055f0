package nearmiss

import (
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/align"
)

// An indentPair is a line's indentation in the edit and in the file.
type indentPair struct{ sent, has string }

// A hypothesis is a way that the edit's indentation may relate to the file's:
// drop a prefix, change one unit for another, add a prefix.
type hypothesis struct {
	drop, from, to, add string
}

func (h hypothesis) shifts() bool { return h.drop != "" || h.add != "" }

// width is the number of spaces that a tab stands for.
func (h hypothesis) width() int { return max(len(h.from), len(h.to)) }

func (h hypothesis) convert(indent string) string {
	levels := 0
	for ; h.from != "" && strings.HasPrefix(indent, h.from); levels++ {
		indent = indent[len(h.from):]
	}
	return strings.Repeat(h.to, levels) + indent
}

func (h hypothesis) apply(indent string) (string, bool) {
	rest, ok := strings.CutPrefix(indent, h.drop)
	return h.add + h.convert(rest), ok
}

// hypotheses returns all that account for every pair.
func hypotheses(pairs []indentPair) (all []hypothesis) {
	if len(pairs) == 0 {
		return []hypothesis{{}}
	}
	least := slices.MinFunc(pairs, func(a, b indentPair) int { return len(a.sent) - len(b.sent) })
	units := []hypothesis{{}, {from: "  ", to: "    "}, {from: "    ", to: "  "}}
	for _, width := range []int{2, 3, 4, 8} {
		spaces := strings.Repeat(" ", width)
		units = append(units, hypothesis{from: spaces, to: "\t"}, hypothesis{from: "\t", to: spaces})
	}
	for _, h := range units {
		ok := false
		for n := 0; n <= min(len(least.sent), 256) && !ok; n++ {
			h.drop = least.sent[:n]
			h.add, ok = strings.CutSuffix(least.has, h.convert(least.sent[n:]))
			ok = ok && (n == 0 || h.add == "")
		}
		rescales := len(h.from) > 1 && len(h.to) > 1
		if ok && (!rescales || !h.shifts()) && !slices.ContainsFunc(pairs, func(p indentPair) bool {
			has, ok := h.apply(p.sent)
			return !ok || has != p.has
		}) {
			all = append(all, h)
		}
	}
	return all
}

// An indenter gives new lines the indentation that the file would have.
type indenter struct {
	pairs      []indentPair
	hypotheses []hypothesis
	exact      bool // the old lines show no slip
	shown      bool // some are indented so deep that a slip of tabs against spaces would show
	// What indents the nearby lines, and their usual step and the edit's, in spaces.
	tabs, spaces       bool
	fileStep, editStep int
}

func newIndenter(pairs []indentPair, nearby string, edit []string) *indenter {
	in := &indenter{pairs: pairs, hypotheses: hypotheses(pairs), editStep: step(edit)}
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
	// A change of unit must make sense of every line of the edit.
	in.hypotheses = slices.DeleteFunc(in.hypotheses, func(h hypothesis) bool {
		return h.width() == 3 && in.editStep != 3 && in.fileStep != 3 || h.from != "" && slices.ContainsFunc(edit, func(line string) bool {
			has, ok := h.apply(indentOf(line))
			return !blank(line) && (!ok || in.foreign(has))
		})
	})
	return in
}

// step returns the commonest rise, in spaces, from one line's indentation to the next.
func step(lines []string) (best int) {
	var counts [9]int
	last := -1
	for _, line := range lines {
		if blank(line) {
			continue
		}
		width := strings.Count(indentOf(line), " ")
		if rise := max(width-last, last-width); last >= 0 && 1 < rise && rise < len(counts) {
			if counts[rise]++; counts[rise] > counts[best] {
				best = rise
			}
		}
		last = width
	}
	return best
}

// foreign reports whether an indentation is of a kind that nearby lines do not use.
func (in *indenter) foreign(indent string) bool {
	return in.tabs && !in.spaces && strings.Contains(indent, "  ") || in.spaces && !in.tabs && strings.Contains(indent, "\t") ||
		strings.Contains(indent, " \t")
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
	if len(seen) == 1 && (len(in.hypotheses) > 0 || in.orderly()) {
		return seen[0], true
	}
	if in.exact {
		return sent, in.shown || in.native(sent)
	}
	// One slip is likelier than two, so a plain shift or a plain change of unit
	// decides, unless a usual tab width says otherwise.
	var unshifted, usual, all []string
	for _, h := range in.hypotheses {
		has, ok := h.apply(sent)
		if h.from == "" {
			// A hunk's context that lacks its prefix is one space short, but its new lines are not.
			ok = ok && (h.add != " " || len(sent)%2 == 1)
			return has, ok && !in.foreign(has) && (in.shown || in.native(has)) && !in.rescalesBetter(sent, has)
		}
		if all = append(all, has); !h.shifts() {
			unshifted = append(unshifted, has)
		}
		if h.to == "\t" && h.width() == in.editStep || h.from == "\t" && (h.width() == in.fileStep || h.width() == 4) {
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

// rescalesBetter reports whether a shift leaves a line between the file's
// levels, while another unit of indentation would also explain the old lines.
func (in *indenter) rescalesBetter(sent, shifted string) bool {
	return !in.onGrid(shifted) && slices.ContainsFunc(in.hypotheses, func(h hypothesis) bool {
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
