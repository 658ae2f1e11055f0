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
	newSlips    bool     // the new text has the old text's wrong indentation too
	inString    int      // the first new line that may be inside a new string
	indenter    *indenter
	indents     map[string]string
	used        map[string]bool
	out         []string
	doubted     bool
	// leaveNewLines tries the other reading, in which new and reworded lines have no slip of indentation.
	leaveNewLines bool
}

// fix returns what the edit meant the region to become, or nil if in any doubt.
func (l *layout) fix() *string {
	r := l.edit
	// The newline that it starts with may be the end of the line before, or a blank line.
	startsInDoubt := l.rows[0].invented && !r.startsLine && !align.IsBlank(align.SplitLines(r.new + "\n")[0])
	if r.doubtful || l.applied || startsInDoubt {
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
	m.newSlips, m.inString = m.newTextSlips(), m.firstInNewString()
	if m.startIsUnclear() {
		return nil
	}
	// Repeated lines can be aligned in several ways; the two extremes must agree.
	a, b := trimmed(sent), trimmed(wanted)
	spans := align.Tokens(a, b)
	text := m.merge(spans)
	if m.blanksAreUnclear(a, b) || m.merge(alignFromEnd(a, b)) != text || m.doubted {
		return nil
	}
	if m.startsAtFilesDepth(spans) || m.mayBeIndentedRight(text, spans) {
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
		changesInexactLine := slices.ContainsFunc(m.rows[s.OldStart:s.OldEnd], func(r row) bool { return r.invented || r.sent != r.has })
		if m.causes&Misremembered != 0 && changesInexactLine || m.slidesToGap(s) {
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

// carry writes new line k, which is old line i kept or reworded. Whatever the
// edit left as it was keeps the file's bytes.
func (m *merger) carry(i, k int) {
	r := m.rows[i]
	m.out = append(m.out, r.above...)
	if r.invented {
		return
	}
	sentIndent, sent, sentTrail := parts(r.sent)
	indent, body, trail := parts(m.wanted[k])
	hasIndent, has, hasTrail := parts(r.has)
	switch {
	case m.midStart && (i == 0) != (k == 0):
		m.out = append(m.out, m.fresh(k))
		return
	case m.leaveNewLines && body != sent:
	case indent == sentIndent:
		indent = hasIndent
	case indent == hasIndent && sentIndent != hasIndent && !m.newSlips:
		m.doubt() // perhaps only the old text has the slip
	default:
		indent = m.indent(k)
	}
	trailIsSlip := m.slips.trailing && (trail != "" || sentTrail != hasTrail)
	if trail == sentTrail || trailIsSlip {
		trail = hasTrail
	}
	m.out = append(m.out, indent+m.mergeBody(sent, body, has)+trail)
}

// replace writes the new lines k to l in place of the old lines i to j.
func (m *merger) replace(i, j, k, l int) {
	besideGap := j-i != l-k && (m.unsure[i] || m.unsure[j])
	acrossGap := j > i && slices.Contains(m.unsure[i+1:j], true)
	if k < l && (besideGap || acrossGap) {
		m.doubt()
	}
	for n := i; n < j; n++ {
		// Removing a blank line says nothing sure of a gap that was miscounted.
		if align.IsBlank(m.rows[n].sent) && m.unsure[n] {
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
	_, body, trail := parts(m.wanted[k])
	trailIsSlip := m.slips.trailing || body == "" && m.causes&(Indentation|Tabs) != 0
	if trail != "" && trailIsSlip {
		if m.trailMayBeMeant(k, body) {
			m.doubt()
		}
		trail = ""
	}
	line := trail
	if body != "" {
		line = m.indent(k) + m.cleanBody(body) + trail
	}
	if k >= m.inString && line != m.wanted[k] {
		m.doubt()
	}
	return line
}

// trailMayBeMeant reports whether the spaces that end new line k may mean
// something: text follows them, or the file has such spaces too, as in Markdown.
func (m *merger) trailMayBeMeant(k int, body string) bool {
	dropsNewline := strings.HasSuffix(m.edit.old, "\n") && !strings.HasSuffix(m.edit.new, "\n")
	textFollows := k == len(m.wanted)-1 && (m.midEnd || dropsNewline)
	return textFollows || m.hasTrailing && (body != "" || !m.slips.trailing)
}

func (m *merger) indent(k int) string {
	sent := indentOf(m.wanted[k])
	if k == 0 && m.midStart || m.causes&Misremembered != 0 || m.leaveNewLines {
		return sent
	}
	has, ok := m.indents[sent]
	if !ok {
		has, ok = m.indenter.indent(sent)
		if !ok || len(m.indents) > 64 {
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
