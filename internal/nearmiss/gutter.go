package nearmiss

import (
	"slices"
	"strconv"
	"strings"

	"github.com/patchkit/patchkit/internal/align"
)

// A gutter is the line numbers that were pasted in with old text.
type gutter struct {
	separator   string
	first, last int
	width       int  // the most bytes before a separator
	aligned     bool // some number has spaces before it
}

// CutNumber splits a line such as "  12\ttext" or "12 | text". The separator is
// empty if the line ends after the number.
func CutNumber(line string) (number int, separator, rest string, ok bool) {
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
	return number, "", "", align.IsBlank(rest)
}

// unnumbered returns the readings of r without its gutter, if it has one. There
// are two if a space after each separator may be the gutter's or the text's.
func unnumbered(r reading) (readings []*reading) {
	old := strings.Split(r.old, "\n")
	g, padded := gutter{first: -1, last: -1}, true
	for i, line := range old {
		if align.IsBlank(line) {
			continue
		}
		number, sep, rest, ok := CutNumber(line)
		otherSeparator := sep != "" && g.separator != "" && sep != g.separator
		if !ok || number <= g.last || otherSeparator {
			return nil
		}
		if g.first < 0 {
			g.first = number
		}
		g.last, old[i] = number, rest
		if sep != "" {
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
		number, sep, rest, ok := CutNumber(line)
		ok = ok && (sep == g.separator || sep == "")
		switch {
		case ok && g.fits(number, len(strings.TrimRight(line[:len(line)-len(rest)-len(sep)], " ")), len(updated)):
			stripped[i] = strings.TrimPrefix(rest, pad)
			numbered, separated = numbered+1, separated+min(len(sep), 1)
		case ok:
			misfits++
		case !align.IsBlank(line):
			bare++
			r.doubtful = r.doubtful || g.mayStart(line)
		}
	}
	// Where few new lines have a number, it may be a part of their text.
	fewAreNumbered := bare > 0 && numbered < min(len(old)/2, bare)
	firstIsStripped := !align.IsBlank(old[0]) && updated[0] == old[0]
	numbersInDoubt := numbered > 0 && (misfits > 0 || separated == 0 || fewAreNumbered || firstIsStripped)
	r.doubtful = r.doubtful || numbersInDoubt || misfits > 0 && bare == 0
	r.old, r.new = strings.Join(old, "\n"), strings.Join(stripped, "\n")
	r.causes, r.startsLine = r.causes|LineNumbers, true
	return &r
}

// mayStart reports whether a line may start with this gutter, with no number in
// it. That cannot be told from indentation.
func (g gutter) mayStart(line string) bool {
	rest := strings.TrimLeft(line, " +")
	if g.separator == "\t" {
		return rest != line && strings.HasPrefix(rest, "\t")
	}
	return rest != line && strings.HasPrefix(rest, strings.TrimSpace(g.separator))
}

// fits reports whether a number, so wide, could be this gutter's in a new text
// of so many lines.
func (g gutter) fits(number, width, lines int) bool {
	inRange := g.first-lines <= number && number <= g.last+lines
	unpadded := width == len(strconv.Itoa(number))
	return inRange && (unpadded || width == g.width || g.aligned && width < g.width)
}
