package nearmiss

import (
	"slices"
	"strconv"
	"strings"
)

// A gutter is the line numbers that were pasted in with old text.
type gutter struct {
	separator   string
	first, last int
	width       int  // the most bytes before a separator
	aligned     bool // some number has spaces before it
}

// cutNumber splits a line such as "  12\ttext" or "12 | text". The separator is
// empty if the line ends after the number.
func cutNumber(line string) (number int, separator, rest string, ok bool) {
	digits := strings.TrimLeft(line, " ")
	rest = strings.TrimLeft(digits, "0123456789")
	number, err := strconv.Atoi(digits[:len(digits)-len(rest)])
	if err != nil {
		return 0, "", line, false
	}
	for _, separator := range []string{"\t", "→", "|", " |", ":", "│", " │"} {
		if after, ok := strings.CutPrefix(rest, separator); ok {
			return number, separator, after, true
		}
	}
	return number, "", "", blank(rest)
}

// unnumbered returns the readings of r without its gutter, if it has one. There
// are two if a space after each separator may be the gutter's or the text's.
func unnumbered(r reading) (readings []*reading) {
	old := strings.Split(r.old, "\n")
	g, padded := gutter{first: -1, last: -1}, true
	for i, line := range old {
		if blank(line) {
			continue
		}
		number, sep, rest, ok := cutNumber(line)
		if !ok || number <= g.last || sep != "" && g.separator != "" && sep != g.separator {
			return nil
		}
		if g.first < 0 {
			g.first = number
		}
		if g.last, old[i] = number, rest; sep != "" {
			g.separator, g.width = sep, max(g.width, len(line)-len(rest)-len(sep))
		}
		g.aligned = g.aligned || line[0] == ' '
		padded = padded && (rest == "" || rest[0] == ' ')
	}
	if g.separator == "" {
		return nil
	}
	if padded && g.separator != "\t" && g.separator != "→" {
		readings = append(readings, g.remove(r, old, " "))
	}
	return append(readings, g.remove(r, old, ""))
}

// remove makes a reading of the old lines, whose numbers are off already.
func (g gutter) remove(r reading, old []string, pad string) *reading {
	old = slices.Clone(old)
	for i, line := range old {
		old[i] = strings.TrimPrefix(line, pad)
	}
	updated := strings.Split(r.new, "\n")
	stripped := slices.Clone(updated)
	numbered, separated, bare, misfits := 0, 0, 0, 0
	for i, line := range updated {
		number, sep, rest, ok := cutNumber(line)
		ok = ok && (sep == g.separator || sep == "")
		switch {
		case ok && g.fits(number, len(strings.TrimRight(line[:len(line)-len(rest)-len(sep)], " ")), len(updated)):
			stripped[i] = strings.TrimPrefix(rest, pad)
			numbered, separated = numbered+1, separated+min(len(sep), 1)
		case ok:
			misfits++
		case !blank(line):
			bare++
			// A gutter with no number in it cannot be told from indentation.
			rest := strings.TrimLeft(line, " +")
			r.doubtful = r.doubtful || rest != line && strings.HasPrefix(rest, strings.TrimSpace(g.separator)) && (g.separator != "\t" || strings.HasPrefix(rest, "\t"))
		}
	}
	// Where few new lines have a number, it may be a part of their text.
	r.doubtful = r.doubtful || numbered > 0 && (misfits > 0 || separated == 0 || bare > 0 && numbered < min(len(old)/2, bare)) ||
		misfits > 0 && bare == 0 || numbered > 0 && !blank(old[0]) && updated[0] == old[0]
	r.old, r.new = strings.Join(old, "\n"), strings.Join(stripped, "\n")
	r.causes, r.startsLine = r.causes|LineNumbers, true
	return &r
}

// fits reports whether a number, so wide, could be this gutter's in a new text
// of so many lines.
func (g gutter) fits(number, width, lines int) bool {
	return g.first-lines <= number && number <= g.last+lines && (width == len(strconv.Itoa(number)) || width == g.width || g.aligned && width < g.width)
}
