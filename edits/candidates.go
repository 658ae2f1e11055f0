package edits

import (
	"sort"
	"strings"
)

// A stage is one step on the way to a hunk: an anchor, a guide, or the hunk
// itself. It takes the first match at or after the stage before.
type stage struct {
	lines []extent // an anchor's lines
	hunk  *hunk    // nil for an anchor
	// The answer to the latest question, which holds for any later start up to it.
	from  int
	match extent
	known bool
}

// candidates returns up to limit of the places, in order, where a hunk can go
// within a range. Its guides must lie in that range too, but not its anchors.
func (p *placer) candidates(h *hunk, within extent, limit int) []extent {
	switch {
	case h.fixed != nil:
		if len(h.fixed) == 0 || h.fixed[0].start < within.start || h.fixed[0].end > within.end {
			return nil
		}
		return h.fixed
	case len(h.Anchors) == 0 && len(h.guides) == 0:
		return p.d.findUpTo(nil, h.pattern, within, limit)
	}
	var stages []stage
	for _, g := range append(h.guides[:len(h.guides):len(h.guides)], h) {
		for _, anchor := range g.Anchors {
			stages = append(stages, stage{lines: p.anchorLines(anchor)})
		}
		if g.text != "" || g == h {
			stages = append(stages, stage{hunk: g})
		}
	}
	if found := p.follow(stages, within, limit, false); len(found) > 0 || len(h.guides) == 0 {
		return found
	}
	// Nothing comes after the guide; the hunk may repeat some of its lines.
	if within != p.d.from(0) {
		return nil
	}
	return p.follow(stages, within, limit, true)
}

// follow goes through the stages from each match of the first.
func (p *placer) follow(stages []stage, within extent, limit int, overlap bool) (found []extent) {
	through := func(m extent) (extent, bool) {
		for i := 1; i < len(stages); i++ {
			from := m.end
			// A hunk may start with its anchor line.
			if s := stages[i]; s.hunk != nil && s.hunk.text != "" && (overlap || stages[i-1].hunk == nil) {
				from = m.start
			}
			var ok bool
			if m, ok = p.next(&stages[i], extent{from, within.end}); !ok {
				return m, false
			}
		}
		return m, true
	}
	take := func(first extent) bool {
		m, ok := through(first)
		if ok && (len(found) == 0 || found[len(found)-1] != m) {
			found = append(found, m)
		}
		return ok && len(found) < limit
	}
	if first := stages[0]; first.hunk != nil {
		p.eachOf(first.hunk, within, take)
		return found
	}
	lines := stages[0].lines
	skip := func(past func(m extent) bool) {
		lines = lines[gallop(len(lines), func(i int) bool {
			m, ok := through(lines[i])
			return !ok || past(m)
		}):]
	}
	// Anchors above the range count if they lead into it; few do.
	above := sort.Search(len(lines), func(i int) bool { return lines[i].start >= within.start })
	lines = lines[above-gallop(above, func(i int) bool {
		m, ok := through(lines[above-1-i])
		return ok && m.start < within.start
	}):]
	for len(lines) > 0 && take(lines[0]) {
		skip(func(m extent) bool { return m.start > found[len(found)-1].start })
	}
	return found
}

// gallop is sort.Search for an answer that is likely to be small.
func gallop(n int, is func(int) bool) int {
	lo, hi := 0, 1
	for hi <= n && !is(hi-1) {
		lo, hi = hi, 2*hi
	}
	return lo + sort.Search(min(hi-1, n)-lo, func(i int) bool { return is(lo + i) })
}

func (p *placer) next(s *stage, within extent) (m extent, ok bool) {
	switch {
	case s.hunk == nil:
		i := sort.Search(len(s.lines), func(i int) bool { return s.lines[i].start >= within.start })
		if i == len(s.lines) {
			return m, false
		}
		return s.lines[i], true
	case s.hunk.text == "":
		return extent{within.start, within.start}, within.start <= within.end
	case s.known && s.from <= within.start && within.start <= s.match.start:
		return s.match, true
	}
	s.match, s.known = p.firstOf(s.hunk, within)
	s.from = within.start
	return s.match, s.known
}

func (p *placer) firstOf(h *hunk, within extent) (match extent, ok bool) {
	p.eachOf(h, within, func(m extent) bool {
		match, ok = m, true
		return false
	})
	return match, ok
}

// eachOf finds a hunk's old lines: exactly, or for a loose guide, trimmed.
func (p *placer) eachOf(h *hunk, within extent, found func(extent) bool) {
	d := p.d
	if h.fixed != nil {
		for _, m := range p.candidates(h, within, 1) {
			found(m)
		}
		return
	}
	if !h.loose {
		d.find(h.pattern, within, found)
		return
	}
	lines, longest := trimmedLines(h.text)
	if lines[longest] == "" {
		return
	}
	d.eachLineWith(lines[longest], within, func(line extent) bool {
		first := d.Line(line.start) - longest
		start, ok := d.lineStart(first)
		end := start
		for i := 0; ok && i < len(lines); i++ {
			from := end
			end, ok = d.lineStart(first + i + 1)
			ok = ok && strings.TrimSpace(d.Slice(from, end)) == lines[i]
		}
		return !ok || start < within.start || found(extent{start, end})
	})
}

func trimmedLines(text string) (lines []string, longest int) {
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSpace(line))
		if len(lines[len(lines)-1]) > len(lines[longest]) {
			longest = len(lines) - 1
		}
	}
	return lines, longest
}

// anchorLines returns the lines that equal an anchor once both are trimmed, or
// if there are none, those that contain it.
func (p *placer) anchorLines(anchor string) []extent {
	anchor = strings.TrimSpace(anchor)
	lines, ok := p.anchors[anchor]
	if ok || anchor == "" {
		return lines
	}
	var partial []extent
	p.d.eachLineWith(anchor, p.d.from(0), func(line extent) bool {
		if strings.TrimSpace(p.d.Slice(line.start, line.end)) == anchor {
			lines = append(lines, line)
		} else if len(lines) == 0 {
			partial = append(partial, line)
		}
		return true
	})
	if len(lines) == 0 {
		lines = partial
	}
	if p.anchors == nil {
		p.anchors = make(map[string][]extent)
	}
	p.anchors[anchor] = lines
	return lines
}

// eachLineWith finds the lines that contain text, each once.
func (d *document) eachLineWith(text string, within extent, found func(line extent) bool) {
	var line extent
	d.find(pattern{text: text, literal: true}, within, func(m extent) bool {
		if m.start < line.end {
			return true
		}
		line = d.lineAround(m.start)
		return found(line)
	})
}

// lineAround returns the line that pos is in, with its newline.
func (d *document) lineAround(pos int) extent {
	line := extent{pos, pos}
	for step := 64; line.start > 0; step *= 2 {
		from := max(line.start-step, 0)
		i := strings.LastIndexByte(d.Slice(from, line.start), '\n')
		if line.start = from + i + 1; i >= 0 {
			break
		}
	}
	if line.start == 0 {
		line.start = d.top()
	}
	for line.end < d.Len() {
		run := d.Run(line.end)
		if i := strings.IndexByte(run, '\n'); i >= 0 {
			return extent{line.start, line.end + i + 1}
		}
		line.end += len(run)
	}
	return line
}
