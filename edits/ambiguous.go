package edits

import (
	"fmt"
	"slices"
	"strings"
)

func (j *job) ambiguous(d *document, matches []extent, e Replace) *Refusal {
	w := j.words()
	lines := d.numbers(matches)
	times := plural(len(matches), "time")
	if len(matches) > maxCandidates {
		times = fmt.Sprintf("more than %d times", maxCandidates)
	}
	text := fmt.Sprintf("%s occurs %s, at %s", w.Old, times, lineList(lines))
	switch {
	case e.Count > 1:
		text += fmt.Sprintf(", not %d times", e.Count)
	case e.Line > 0:
		text += fmt.Sprintf(", and line %d does not single one out", e.Line)
	}
	cure := fmt.Sprintf("Add the surrounding text of the one that you mean to both %s and %s.", w.Old, w.New)
	if w.Line != "" && e.Count <= 1 && (lines[0] != lines[1] || lines[len(lines)-2] != lines[len(lines)-1]) {
		cure += fmt.Sprintf(" Or set %s to the line where it starts.", w.Line)
	}
	if w.All != "" {
		cure += fmt.Sprintf(" To change them all, set %s to true.", w.All)
	} else if w.Count != "" && len(matches) <= maxCandidates {
		cure += fmt.Sprintf(" To change them all, set %s to %d.", w.Count, len(matches))
	}
	r := j.refuse(Ambiguous, text+"."+j.surroundings(d, matches, 0)+"\n"+cure)
	r.Candidates = lines
	return r
}

func (j *job) ambiguousHunk(d *document, h *hunk, matches []extent, refused int) *Refusal {
	w := j.words()
	lines := d.numbers(matches)
	cure := "Add the surrounding lines of the one that you mean as context."
	if w.Anchor != "" {
		cure += " Or give the hunk " + w.Anchor + "."
	}
	if w.Line != "" {
		cure += " Or set " + w.Line + " to the line where it starts"
		present := make([]int, len(lines))
		for i := range present {
			present[i] = d.Line(matches[i].start)
		}
		// A hunk counts in the text that it is applied to, as in a series of commits.
		if !slices.Equal(present, lines) {
			cure += " once the earlier changes to this file are made, which moves these to " + lineList(present)
		}
		cure += "."
	}
	r := j.refuseHunk(h, Ambiguous, "it fits at "+lineList(lines)+"."+j.surroundings(d, matches, refused)+"\n"+cure)
	r.Candidates = lines
	return r
}

// surroundings shows the first few matches, each with the least context that
// tells it from the others.
func (j *job) surroundings(d *document, matches []extent, refused int) string {
	if !j.explains(refused) {
		return ""
	}
	const size, shown = 1100, 6
	around := make([]surrounding, len(matches))
	for i, m := range matches {
		around[i] = d.surrounding(m)
	}
	var b strings.Builder
	for i, m := range matches[:min(len(matches), shown)] {
		first, last := d.Line(m.start), d.Line(max(m.end-1, m.start))
		up, down, ok := leastContext(around, i)
		room := max(size/min(len(matches), shown)-50, 120)
		list := func(first, last, focus int) string {
			return d.listingAt(first, last, focus, room, d.baseNumber, m.start)
		}
		entry := fmt.Sprintf("\nAt line %d, ", d.number(m.start))
		switch {
		case !ok:
			entry += fmt.Sprintf("the %d lines on either side are the same as at another:\n%s", maxContext, list(first, first, first))
		case up+down == 0 && strings.HasPrefix(around[i].after, "\n") && !around[i].endsLine:
			entry += "the whole line, with its newline, sets it apart:\n" + list(first, last, first)
		case up+down == 0:
			entry += "the rest of the line sets it apart:\n" + list(first, last, first)
		case down == 0:
			entry += plural(up, "line") + " above sets it apart:\n" + list(first-up, first, first-up)
		case up == 0:
			entry += plural(down, "line") + " below sets it apart:\n" + list(last, last+down, last+down)
		default:
			entry += fmt.Sprintf("%s above and %d below set it apart:\n%s\n%s", plural(up, "line"), down, list(first-up, first-up, first-up), list(last+down, last+down, last+down))
		}
		if up+down > 1 {
			entry = strings.Replace(entry, " sets it apart", " set it apart", 1)
		}
		if b.Len()+len(entry) > size && i > 0 {
			break
		}
		if !strings.HasSuffix(b.String(), entry) {
			b.WriteString(entry)
		}
	}
	return b.String()
}

// maxContext is how many lines of context are tried on either side.
const maxContext = 12

// A surrounding is the text on either side of a match.
type surrounding struct {
	before, after string
	endsLine      bool // the match takes its last line's newline
}

func (d *document) surrounding(m extent) surrounding {
	const reach = 2048
	return surrounding{d.seen(max(m.start-reach, 0), m.start), d.seen(m.end, min(m.end+reach, d.Len())), d.startsLine(m.end)}
}

// leastContext returns the fewest lines above and below match i that no other
// match has too. Zero of each stands for the rest of its own lines.
func leastContext(around []surrounding, i int) (up, down int, ok bool) {
	own := around[i]
	ups, downs := contextCuts(own)
	for total := 0; total <= 2*maxContext; total++ {
		for up := min(total, len(ups)-1); up >= 0 && total-up < len(downs); up-- {
			unique := true
			for k, other := range around {
				if k != i && strings.HasSuffix(other.before, ups[up]) && strings.HasPrefix(other.after, downs[total-up]) {
					unique = false
					break
				}
			}
			if unique {
				return up, total - up, true
			}
		}
	}
	return 0, 0, false
}

// contextCuts returns the text that each further line of context adds up to.
func contextCuts(s surrounding) (ups, downs []string) {
	for end := len(s.before); len(ups) <= maxContext; {
		end = strings.LastIndexByte(s.before[:end], '\n')
		if ups = append(ups, s.before[end+1:]); end < 0 {
			break
		}
	}
	start := 0
	if s.endsLine {
		downs = append(downs, "")
	}
	for line := range strings.Lines(s.after) {
		start += len(line)
		if downs = append(downs, s.after[:start]); len(downs) > maxContext {
			break
		}
	}
	if len(downs) == 0 {
		downs = append(downs, "")
	}
	return ups, downs
}
