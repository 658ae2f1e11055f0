package nearmiss

import (
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/align"
)

// A merger carries the change from old to new text over to the file's lines.
type merger struct {
	*layout
	wanted      []string // the new text's lines
	nearby, far string   // the file around the region
	hasTrailing bool     // some line of the file ends in a space
	newSlips    bool     // some line is wrongly indented in the new text too
	indenter    *indenter
	indents     map[string]string
	used        map[string]bool
	out         []string
	doubted     bool
}

// fix returns what the edit meant the region to become, or nil if in any doubt.
func (l *layout) fix() *string {
	r := l.edit
	if r.doubtful || l.done || l.rows[0].phantom && !r.startsLine && !blank(align.SplitLines(r.new + "\n")[0]) {
		return nil
	}
	wanted, open := align.SplitLines(r.new), !strings.HasSuffix(r.old, "\n")
	if open {
		wanted = strings.Split(r.new, "\n")
	}
	sent := make([]string, len(l.rows))
	for i, row := range l.rows {
		sent[i] = row.sent
	}
	first := 0
	if l.midStart {
		first = 1
	}
	m := merger{layout: l, wanted: wanted, nearby: l.around(2048), far: l.around(1 << 16)}
	m.indents, m.used = make(map[string]string), make(map[string]bool)
	m.hasTrailing = strings.Contains(m.far, " \n") || strings.Contains(m.far, "\t\n")
	m.indenter = newIndenter(l.indents(first), m.nearby, slices.Concat(sent[first:], wanted[min(first, len(wanted)):]))
	lines := make(map[string]bool, len(wanted))
	for _, line := range trimmed(wanted) {
		lines[line] = true
	}
	m.newSlips = slices.ContainsFunc(l.rows, func(r row) bool {
		indent, body, _ := parts(r.sent)
		return indent != indentOf(r.has) && lines[indent+body]
	})
	if m.startIsUnclear() {
		return nil
	}
	// Repeated lines can be aligned in several ways; the two extremes must agree.
	a, b := trimmed(sent), trimmed(wanted)
	text := m.merge(align.Tokens(a, b))
	if m.blanksAreUnclear(a, b) || m.merge(alignFromEnd(a, b)) != text || m.doubted {
		return nil
	}
	if !open && len(m.out) > 0 && strings.HasSuffix(r.new, "\n") {
		text += "\n"
	}
	if text == l.text[l.start:l.end] {
		return nil
	}
	return &text
}

// around returns the whole lines within reach of the region.
func (l *layout) around(reach int) string {
	from, to := max(l.start-reach, 0), min(l.end+reach, len(l.text))
	if i := strings.IndexByte(l.text[from:l.start], '\n'); from > 0 && i >= 0 {
		from += i + 1
	}
	return l.text[from:to]
}

// startIsUnclear reports whether old text that starts inside the indentation
// may instead be text that lost it.
func (m *merger) startIsUnclear() bool {
	before := strings.TrimRightFunc(m.text[:m.start], inlineSpace)
	if !m.midStart || before != "" && !strings.HasSuffix(before, "\n") {
		return false
	}
	if len(m.wanted) == 0 || indentOf(m.wanted[0]) != indentOf(m.rows[0].sent) {
		return true
	}
	lost := m.start - len(before)
	return slices.ContainsFunc(m.wanted[1:], func(line string) bool {
		return !blank(line) && (line == m.rows[0].sent || len(m.indenter.pairs) == 0 && len(indentOf(line)) < lost)
	})
}

// blanksAreUnclear looks at each stretch between unchanged lines of text. If it
// has a blank line that the file lacks, there must be no other to take for it.
func (m *merger) blanksAreUnclear(sent, wanted []string) bool {
	if m.causes&BlankLines == 0 {
		return false
	}
	text := func(lines []string) (kept []string, at []int) {
		for i, line := range lines {
			if line != "" {
				kept, at = append(kept, line), append(at, i)
			}
		}
		return kept, append(append([]int{-1}, at...), len(lines))
	}
	a, atA := text(sent)
	b, atB := text(wanted)
	unclear := func(s align.Span) bool {
		from, to := atA[s.OldStart]+1, atA[s.OldEnd+1]
		oldBlanks := to - from - (s.OldEnd - s.OldStart)
		newBlanks := atB[s.NewEnd+1] - atB[s.NewStart] - 1 - (s.NewEnd - s.NewStart)
		phantoms := 0
		for _, r := range m.rows[from:to] {
			if r.phantom {
				phantoms++
			}
		}
		return phantoms > 0 && newBlanks > 0 && (newBlanks != phantoms || oldBlanks != phantoms) && !m.keepsBlanks(from, to, atB[s.NewStart]+1, atB[s.NewEnd+1])
	}
	return slices.ContainsFunc(align.Tokens(a, b), unclear)
}

// keepsBlanks reports whether the old lines i to j and the new lines k to l are
// as many, and blank in the same places.
func (m *merger) keepsBlanks(i, j, k, l int) bool {
	return slices.EqualFunc(m.rows[i:j], m.wanted[k:l], func(r row, line string) bool { return blank(r.sent) == blank(line) })
}

func trimmed(lines []string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		_, _, trail := parts(line)
		out[i] = line[:len(line)-len(trail)]
	}
	return out
}

func alignFromEnd(a, b []string) []align.Span {
	a, b = slices.Clone(a), slices.Clone(b)
	slices.Reverse(a)
	slices.Reverse(b)
	spans := align.Tokens(a, b)
	for i, s := range spans {
		spans[i] = align.Span{OldStart: len(a) - s.OldEnd, OldEnd: len(a) - s.OldStart, NewStart: len(b) - s.NewEnd, NewEnd: len(b) - s.NewStart}
	}
	slices.Reverse(spans)
	return spans
}

func (m *merger) doubt() string {
	m.doubted = true
	return ""
}

func (m *merger) merge(spans []align.Span) string {
	m.out = m.out[:0]
	i, k := 0, 0
	for _, s := range append(spans, align.Span{OldStart: len(m.rows), OldEnd: len(m.rows), NewStart: len(m.wanted), NewEnd: len(m.wanted)}) {
		for ; i < s.OldStart; i, k = i+1, k+1 {
			m.carry(i, k)
		}
		if m.causes&Misremembered != 0 && slices.ContainsFunc(m.rows[s.OldStart:s.OldEnd], func(r row) bool { return r.phantom || r.sent != r.has }) {
			m.doubt()
		}
		if m.slidesToGap(s) {
			m.doubt()
		}
		for _, p := range m.rewordings(s) {
			m.replace(i, p.old, k, p.new)
			m.carry(p.old, p.new)
			i, k = p.old+1, p.new+1
		}
		m.replace(i, s.OldEnd, k, s.NewEnd)
		i, k = s.OldEnd, s.NewEnd
	}
	return strings.Join(m.out, "\n")
}

// slidesToGap reports whether a change that repeats the lines next to it could
// as well be taken to lie beyond them, at a blank line that was left out.
func (m *merger) slidesToGap(s align.Span) bool {
	if m.causes&BlankLines == 0 {
		return false
	}
	repeats := func(i int) bool {
		same := func(line string) bool { return strings.TrimSpace(line) == strings.TrimSpace(m.rows[i].sent) }
		return slices.ContainsFunc(m.wanted[s.NewStart:s.NewEnd], same) ||
			slices.ContainsFunc(m.rows[s.OldStart:s.OldEnd], func(r row) bool { return same(r.sent) })
	}
	const reach = 16
	for i := s.OldEnd; i < min(len(m.rows), s.OldEnd+reach) && repeats(i); i++ {
		if m.unsure[i+1] {
			return true
		}
	}
	for i := s.OldStart - 1; i >= max(s.OldStart-reach, 0) && repeats(i); i-- {
		if m.unsure[i] {
			return true
		}
	}
	return false
}

// carry writes new line k, which is old line i kept or reworded. Whatever the
// edit left as it was keeps the file's bytes.
func (m *merger) carry(i, k int) {
	r := m.rows[i]
	m.out = append(m.out, r.above...)
	if r.phantom {
		return
	}
	sentIndent, sent, sentTrail := parts(r.sent)
	indent, body, trail := parts(m.wanted[k])
	hasIndent, has, hasTrail := parts(r.has)
	switch {
	case m.midStart && (i == 0) != (k == 0):
		m.out = append(m.out, m.fresh(k))
		return
	case indent == sentIndent:
		indent = hasIndent
	case indent == hasIndent && sentIndent != hasIndent && !m.newSlips:
		m.doubt() // perhaps only the old text has the slip
	default:
		indent = m.indent(k)
	}
	if trail == sentTrail || m.slips.trailing && trail != "" || sentTrail != hasTrail && m.slips.trailing {
		trail = hasTrail
	}
	m.out = append(m.out, indent+m.mergeBody(sent, body, has)+trail)
}

// replace writes the new lines k to l in place of the old lines i to j.
func (m *merger) replace(i, j, k, l int) {
	if k < l && (j-i != l-k && (m.unsure[i] || m.unsure[j]) || j > i && slices.Contains(m.unsure[i+1:j], true)) {
		m.doubt()
	}
	for n := i; n < j; n++ {
		// Removing a blank line says nothing sure of a gap that was miscounted.
		if blank(m.rows[n].sent) && m.unsure[n] {
			m.doubt()
		}
	}
	if i < j {
		m.out = append(m.out, m.rows[i].above...)
	}
	for ; k < l; k++ {
		m.out = append(m.out, m.fresh(k))
	}
}

// fresh returns new line k without the slips that the old lines have.
func (m *merger) fresh(k int) string {
	line := m.wanted[k]
	_, body, trail := parts(line)
	last := k == len(m.wanted)-1 && (m.midEnd || !strings.HasSuffix(m.edit.new, "\n") && strings.HasSuffix(m.edit.old, "\n"))
	if trail != "" && (m.slips.trailing || body == "" && m.causes&(Indentation|Tabs) != 0) {
		// They may mean something: text follows, or the file has them too, as in Markdown.
		if last || m.hasTrailing && (body != "" || !m.slips.trailing) {
			m.doubt()
		}
		trail = ""
	}
	if body == "" {
		return trail
	}
	return m.indent(k) + m.cleanBody(body) + trail
}

func (m *merger) indent(k int) string {
	sent := indentOf(m.wanted[k])
	if k == 0 && m.midStart || m.causes&Misremembered != 0 {
		return sent
	}
	has, ok := m.indents[sent]
	if !ok {
		if has, ok = m.indenter.indent(sent); !ok || len(m.indents) > 64 {
			m.doubt()
		}
		m.indents[sent] = has
	}
	return has
}

// A rewording is an old line and the new line that it became.
type rewording struct{ old, new int }

// rewordings pairs the similar lines of a changed run, in order.
func (m *merger) rewordings(s align.Span) (pairs []rewording) {
	rows, lines := m.rows[s.OldStart:s.OldEnd], m.wanted[s.NewStart:s.NewEnd]
	if len(rows)*len(lines) > 1<<16 {
		m.doubt()
		return nil
	}
	score := func(i, k int) float64 {
		if share := sharedEnds(strings.TrimSpace(rows[i].sent), strings.TrimSpace(lines[k])); share >= 0.4 {
			return share
		}
		return 0
	}
	best := make([][]float64, len(rows)+1) // the most that rows[i:] and lines[k:] can score
	for i := len(rows); i >= 0; i-- {
		best[i] = make([]float64, len(lines)+1)
		for k := len(lines) - 1; k >= 0 && i < len(rows); k-- {
			best[i][k] = max(best[i+1][k], best[i][k+1], best[i+1][k+1]+score(i, k))
		}
	}
	for i, k := 0, 0; best[i][k] > 0; {
		switch share := score(i, k); {
		case share > 0 && best[i][k] == best[i+1][k+1]+share:
			pairs = append(pairs, rewording{s.OldStart + i, s.NewStart + k})
			i, k = i+1, k+1
		case best[i][k] == best[i+1][k]:
			i++
		default:
			k++
		}
	}
	return pairs
}

// sharedEnds returns the share of two texts that they start and end with alike.
func sharedEnds(a, b string) float64 {
	if a == "" || b == "" {
		return 0
	}
	head, tail := align.Common(a, b)
	return float64(2*(head+tail)) / float64(len(a)+len(b))
}
