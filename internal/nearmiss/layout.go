package nearmiss

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/patchkit/patchkit/internal/align"
)

// A layout pairs the lines of an edit's old text with those of a region.
type layout struct {
	*Text
	edit       *reading
	start, end int
	rows       []row
	// unsure[i] says that new lines before rows[i] could go on either side of a
	// blank line that the edit left out.
	unsure []bool
	// midStart and midEnd say that the region starts or ends inside a line.
	midStart, midEnd bool
	applied          bool // the new text is around it already, slips aside
	causes           Causes
	slips            slips
}

// A row is one line of the old text.
type row struct {
	sent, has string
	at        int      // where has starts
	invented  bool     // a blank line that the file lacks
	above     []string // the file's blank lines that were left out before it
}

// parts splits a line into indentation, body and trailing space.
func parts(line string) (indent, body, trail string) {
	rest := strings.TrimLeftFunc(line, unicode.IsSpace)
	if rest == "" {
		return "", "", line
	}
	body = strings.TrimRightFunc(rest, unicode.IsSpace)
	return line[:len(line)-len(rest)], body, rest[len(body):]
}

func indentOf(line string) string {
	indent, _, _ := parts(line)
	return indent
}

func inlineSpace(r rune) bool { return r != '\n' && unicode.IsSpace(r) }

// splitsWord reports whether pos is inside a word.
func splitsWord(s string, pos int) bool {
	before, _ := utf8.DecodeLastRuneInString(s[:pos])
	after, _ := utf8.DecodeRuneInString(s[pos:])
	// Scripts without spaces have no word ends to go by.
	return isWord(before) && isWord(after) && before < 0x2E80
}

func isWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// layOut pairs the old text with the region whose first and last visible
// characters start at start and end at end. It returns nil if their lines differ
// in number, blank ones aside, or if the region's ends do not suit the text's.
func (t *Text) layOut(r *reading, start, end int) *layout {
	sent := align.SplitLines(r.old)
	first, last := 0, len(sent)-1
	for align.IsBlank(sent[first]) {
		first++
	}
	for align.IsBlank(sent[last]) {
		last--
	}
	l := layout{Text: t, edit: r, causes: r.causes}
	text := t.text
	indent, _, _ := parts(sent[first])
	_, _, trail := parts(sent[last])
	l.start = len(strings.TrimRightFunc(text[:start], inlineSpace))
	l.midStart = !align.StartsLine(text, l.start)
	if l.midStart {
		mayStartInside := !r.startsLine && first == 0
		if !mayStartInside || !strings.HasSuffix(text[:start], indent) || splitsWord(text, start) {
			return nil
		}
		l.start = start - len(indent)
	}
	l.end = len(text) - len(strings.TrimLeftFunc(text[end:], inlineSpace))
	l.midEnd = l.end < len(text) && text[l.end] != '\n'
	if l.midEnd {
		if strings.HasSuffix(r.old, "\n") || !strings.HasPrefix(text[end:], trail) || splitsWord(text, end) {
			return nil
		}
		l.end = end + len(trail)
	}
	moreAbove, moreBelow := l.widen(first, len(sent)-1-last)
	if !l.fillRows(sent) {
		return nil
	}
	if strings.HasSuffix(r.old, "\n") {
		l.end = min(l.end+1, len(text))
	}
	// Where blank lines were left out, those at the edges may have been too.
	for _, row := range l.rows {
		if row.above != nil {
			l.unsure[0] = l.unsure[0] || moreAbove
			l.unsure[len(l.rows)] = l.unsure[len(l.rows)] || moreBelow
		}
	}
	return &l
}

// widen takes in up to so many blank lines, and reports whether more are there.
func (l *layout) widen(above, below int) (moreAbove, moreBelow bool) {
	for !l.midStart && l.start > 0 {
		start := len(strings.TrimRightFunc(l.text[:l.start-1], inlineSpace))
		moreAbove = align.StartsLine(l.text, start)
		if !moreAbove || above == 0 {
			break
		}
		l.start, above, moreAbove = start, above-1, false
	}
	for !l.midEnd && l.end+1 < len(l.text) {
		end := len(l.text) - len(strings.TrimLeftFunc(l.text[l.end+1:], inlineSpace))
		moreBelow = end < len(l.text) && l.text[end] == '\n'
		if !moreBelow || below == 0 {
			break
		}
		l.end, below, moreBelow = end, below-1, false
	}
	return moreAbove, moreBelow
}

// fillRows sets each old line against one of the region's. A gap is the blank lines
// between two lines of text, and is uneven if the two sides have different numbers.
func (l *layout) fillRows(sent []string) bool {
	has := strings.Split(l.text[l.start:l.end], "\n")
	l.rows, l.unsure = make([]row, len(sent)), make([]bool, len(sent)+1)
	at, gap, gapHasBlank, uneven := l.start, 0, false, false
	closeGap := func(i int) {
		for ; gap <= i; gap++ {
			l.unsure[gap] = uneven && gapHasBlank
		}
		if uneven {
			l.causes |= BlankLines
		}
		gapHasBlank, uneven = false, false
	}
	take := func() string {
		line := has[0]
		has, at, gapHasBlank = has[1:], at+len(line)+1, gapHasBlank || align.IsBlank(line)
		return line
	}
	for i, line := range sent {
		r := &l.rows[i]
		r.sent = line
		if !align.IsBlank(line) {
			for len(has) > 0 && align.IsBlank(has[0]) {
				r.above, uneven = append(r.above, take()), true
			}
			closeGap(i)
			if len(has) == 0 {
				return false
			}
		}
		r.at = at
		if len(has) == 0 || align.IsBlank(has[0]) != align.IsBlank(line) {
			r.at, r.invented, uneven = min(at, l.end), true, true
		} else {
			r.has = take()
		}
	}
	closeGap(len(sent))
	return len(has) == 0
}

// mechanical reports whether slips account for every difference, and notes which.
func (l *layout) mechanical() bool {
	l.startInIndent()
	for i, r := range l.rows {
		if r.invented {
			l.slips.trailing = l.slips.trailing || r.sent != ""
			continue
		}
		sentIndent, sent, sentTrail := parts(r.sent)
		hasIndent, has, hasTrail := parts(r.has)
		if sent != has && !l.slips.compare(sent, has) {
			return false
		}
		open := i == len(l.rows)-1 && !strings.HasSuffix(l.edit.old, "\n") && strings.HasPrefix(hasTrail, sentTrail)
		if sentTrail != hasTrail && !open {
			l.causes |= TrailingSpace
			l.slips.trailing = l.slips.trailing || sentTrail != ""
		}
		switch {
		case sentIndent == hasIndent:
		case strings.Map(plain, sentIndent) == strings.Map(plain, hasIndent):
			l.causes |= Typography
		case sentIndent != "" && hasIndent != "" && strings.Contains(sentIndent, "\t") != strings.Contains(hasIndent, "\t"):
			l.causes |= Tabs
		default:
			l.causes |= Indentation
		}
	}
	if !strings.HasPrefix(l.text[l.end:], l.edit.nextIndent) {
		l.causes, l.slips.trailing = l.causes|TrailingSpace, true
	}
	l.causes |= l.slips.causes
	return true
}

// simplerThan reports whether l, another reading of the same region, takes fewer
// slips, or else finds the indentation exactly as it was sent.
func (l *layout) simplerThan(other *layout) bool {
	if l.causes != other.causes {
		return l.causes&^other.causes == 0
	}
	return l.causes&Indentation == 0 && other.midStart && !l.midStart
}

// startInIndent moves the region's start into the first line's indentation, if
// the other lines show that this is where the old text starts.
func (l *layout) startInIndent() {
	first := &l.rows[0]
	sent, has := indentOf(first.sent), indentOf(first.has)
	if l.edit.startsLine || align.IsBlank(first.sent) || sent == has || !strings.HasSuffix(has, sent) {
		return
	}
	others := l.indents(1)
	for _, p := range others {
		if p.sent != p.has && (sent != "" || len(reindents(l.indents(0))) > 0) {
			return
		}
	}
	if len(others) > 0 || sent == "" {
		cut := len(has) - len(sent)
		l.start, first.at, first.has, l.midStart = l.start+cut, first.at+cut, first.has[cut:], true
	}
}

// indents returns the indentation of the rows from the given one on.
func (l *layout) indents(from int) (pairs []indentPair) {
	for _, r := range l.rows[from:] {
		if !align.IsBlank(r.sent) {
			pairs = append(pairs, indentPair{indentOf(r.sent), indentOf(r.has)})
		}
	}
	return pairs
}

func (l *layout) report() Report {
	var pairs []pair
	for _, r := range l.rows {
		if !align.IsBlank(r.sent) {
			pairs = append(pairs, pair{len(pairs), line{r.has, r.at}, 1})
		}
	}
	report := l.compare(l.edit, pairs)
	report.Start, report.End, report.Causes, report.Close, report.score = l.start, l.end, l.causes, true, 1
	return report
}
