package nearmiss

import (
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/align"
)

// A Difference is one place at which old text and a region part.
type Difference struct {
	Kind DifferenceKind
	// At is an offset in the file's line. For Extra lines it is in the line that
	// they come after, or -1 if they come before the file's first.
	At int
	// Sent is the old line as it was sent, or the first of the Extra ones.
	Sent string
	// Has is the file's line, or the part of it that stands against Sent.
	Has string
	// Count is how many lines are Extra or Omitted.
	Count int
	// Elsewhere, for Extra lines, is the one other place that has Sent, or -1.
	Elsewhere int
}

// A DifferenceKind is a kind of [Difference].
type DifferenceKind int

// The kinds of difference.
const (
	Changed DifferenceKind = iota // the line is there, but not as it was sent
	Extra                         // the file has nothing like these old lines there
	Omitted                       // the old text lacks these lines of the file
)

// maxLookedUp is how many runs of extra lines are looked for in the rest of the file.
const maxLookedUp = 3

// A comparison lists the differences between a reading and the lines paired with it.
type comparison struct {
	*Text
	edit     *reading
	lines    []line   // the reading's lines that are not blank
	asSent   []string // the same lines before any slip was taken off
	reindent Reindent
	found    []Difference
	lookedUp int
}

// compare reports on the region that some pairs, at least one, span.
func (t *Text) compare(r *reading, pairs []pair) Report {
	c := comparison{Text: t, edit: r, lines: textLines(r.old, 0)}
	c.asSent = slices.DeleteFunc(align.SplitLines(r.sent), align.IsBlank)
	if len(c.asSent) != len(c.lines) {
		c.asSent = slices.DeleteFunc(align.SplitLines(r.old), align.IsBlank)
	}
	c.reindent = c.sharedReindent(pairs)
	first, last := pairs[0], pairs[len(pairs)-1]
	c.above(first)
	for i, p := range pairs {
		if i > 0 {
			c.between(pairs[i-1], p)
		}
		c.within(p)
	}
	c.below(last)
	return Report{Start: first.has.at, End: last.has.end(), Differences: c.found, Reindent: c.reindent, Wrapping: r.causes}
}

// textLines returns the lines of s that are not blank. It starts at the offset at.
func textLines(s string, at int) (lines []line) {
	for text := range strings.Lines(s) {
		if !align.IsBlank(text) {
			lines = append(lines, line{strings.TrimSuffix(text, "\n"), at})
		}
		at += len(text)
	}
	return lines
}

// sharedReindent returns the one change that gives several old lines, and all of
// them, the file's indentation. It is the zero value if there is none.
func (c *comparison) sharedReindent(pairs []pair) Reindent {
	var indents []indentPair
	for _, p := range pairs {
		if align.StartsLine(c.text, p.has.at) {
			indents = append(indents, indentPair{indentOf(c.lines[p.sent].text), indentOf(p.has.text)})
		}
	}
	all := reindents(indents)
	if len(indents) < 2 || len(all) == 0 {
		return Reindent{}
	}
	// One step is likelier than two, and easier to follow.
	oneStep := slices.IndexFunc(all, func(h Reindent) bool { return h.From == "" || !h.shifts() })
	return all[max(oneStep, 0)]
}

func (c *comparison) within(p pair) {
	sent := c.lines[p.sent].text
	if align.StartsLine(c.text, p.has.at) {
		indent, _ := c.reindent.apply(indentOf(sent))
		sent = indent + sent[len(indentOf(sent)):]
	}
	// Old text that ends inside a line need not have the rest of it.
	endsInside := p.sent == len(c.lines)-1 && c.lines[p.sent].end() == len(c.edit.old)
	if sent == p.has.text || endsInside && strings.HasPrefix(p.has.text, sent) {
		return
	}
	at := p.has.at + align.Prefix(p.has.text[:len(p.has.text)-1], sent)
	c.found = append(c.found, Difference{Kind: Changed, At: at, Sent: c.asSent[p.sent], Has: p.has.text})
}

// between compares what lies between two pairs.
func (c *comparison) between(upper, lower pair) {
	from := align.LineEnd(c.text, upper.has.end())
	to := max(align.LineStart(c.text, lower.has.at), from)
	sent, has := c.edit.old[c.lines[upper.sent].end()+1:c.lines[lower.sent].at], c.text[from:to]
	extra := lower.sent - upper.sent - 1
	if extra == 0 && align.IsBlank(has) {
		c.blankLines(sent, has, from)
		return
	}
	if !align.IsBlank(has) {
		// The blank lines that both have at either end were not left out.
		head, tail := align.CommonEnds(align.SplitLines(sent), align.SplitLines(has))
		if count := align.CountLines(has) - head - tail; count > 0 {
			c.found = append(c.found, Difference{Kind: Omitted, At: from + sizeOfLines(has, head), Count: count})
		}
	}
	if extra > 0 {
		c.extra(upper.sent+1, lower.sent, to-1)
	}
}

// sizeOfLines returns the bytes of the first n lines of s.
func sizeOfLines(s string, n int) (size int) {
	for range n {
		size = align.LineEnd(s, size)
	}
	return size
}

// above compares what the old text has before its first pair.
func (c *comparison) above(first pair) {
	start := align.LineStart(c.text, first.has.at)
	if first.sent > 0 {
		c.extra(0, first.sent, start-1)
		return
	}
	sent := c.edit.old[:c.lines[0].at]
	// Text that starts with a newline takes only the end of the line before.
	if !c.edit.startsLine && strings.HasSuffix(c.text[:start], sent) {
		return
	}
	from := start
	for range strings.Count(sent, "\n") {
		if previous := align.LineStart(c.text, max(from-1, 0)); align.IsBlank(c.text[previous:from]) {
			from = previous
		}
	}
	c.blankLines(sent, c.text[from:start], from)
}

// below compares what the old text has after its last pair.
func (c *comparison) below(last pair) {
	end := align.LineEnd(c.text, last.has.end())
	if last.sent < len(c.lines)-1 {
		c.extra(last.sent+1, len(c.lines), end-1)
		return
	}
	sent := c.edit.old[align.LineEnd(c.edit.old, c.lines[last.sent].at):]
	if strings.HasPrefix(c.text[end:], sent) {
		return
	}
	to := end
	for range align.CountLines(sent) {
		if next := align.LineEnd(c.text, to); align.IsBlank(c.text[to:next]) {
			to = next
		}
	}
	c.blankLines(sent, c.text[end:to], end)
}

// blankLines compares two runs of them. The file's starts at the offset at.
func (c *comparison) blankLines(sentText, hasText string, at int) {
	sent, has := align.SplitLines(sentText), align.SplitLines(hasText)
	for i := range min(len(sent), len(has)) {
		if sent[i] != has[i] {
			c.found = append(c.found, Difference{Kind: Changed, At: at, Sent: sent[i], Has: has[i]})
		}
		at += len(has[i]) + 1
	}
	switch surplus := len(sent) - len(has); {
	case surplus > 0:
		c.found = append(c.found, Difference{Kind: Extra, At: at - 1, Count: surplus, Elsewhere: -1})
	case surplus < 0:
		c.found = append(c.found, Difference{Kind: Omitted, At: at, Count: -surplus})
	}
}

// extra notes the old lines from up to to, which come after the file's line at.
func (c *comparison) extra(from, to, at int) {
	d := Difference{Kind: Extra, At: at, Sent: c.asSent[from], Count: to - from, Elsewhere: -1}
	if wanted := strings.TrimSpace(c.lines[from].text); len(wanted) >= minLandmark && c.lookedUp < maxLookedUp {
		c.lookedUp++
		if places := c.occurrences(wanted, 2); len(places) == 1 {
			d.Elsewhere = places[0]
		}
	}
	c.found = append(c.found, d)
}

// isClose reports whether the pairs account for most of the old lines, by size.
func isClose(sent []string, pairs []pair) bool {
	const share, maxWeight = 0.6, 60
	weight := func(line string) float64 { return float64(min(len(strings.TrimSpace(line)), maxWeight)) }
	var total, paired float64
	for _, line := range sent {
		total += weight(line)
	}
	for _, p := range pairs {
		paired += weight(sent[p.sent]) * p.likeness
	}
	return paired >= share*total
}
