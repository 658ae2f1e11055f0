package bench

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/patchkit/patchkit/edits"
)

// A draft is an edit as lines, each kept, removed or added, so that a slip can
// be made alike in both of its texts.
type draft struct {
	lines []edits.Line
	first int // the line of the file where it starts
}

func (d draft) side(without edits.Op) string {
	var b strings.Builder
	for _, l := range d.lines {
		if l.Op != without {
			b.WriteString(l.Text + "\n")
		}
	}
	return b.String()
}

func (d draft) old() string { return d.side(edits.Add) }
func (d draft) new() string { return d.side(edits.Remove) }

func (d draft) String() (s string) {
	for _, l := range d.lines {
		s += string(l.Op) + strconv.Quote(l.Text) + "\n"
	}
	return s
}

func (d draft) each(change func(string) string) draft {
	d.lines = slices.Clone(d.lines)
	for i := range d.lines {
		d.lines[i].Text = change(d.lines[i].Text)
	}
	return d
}

// copied is each for a slip that loses something. A model loses it in the lines
// that it copies; those that it writes are as it means them.
func (d draft) copied(change func(string) string) draft {
	slipped := d.each(change)
	for i, l := range d.lines {
		if l.Op == edits.Add {
			slipped.lines[i] = l
		}
	}
	return slipped
}

// A slip is one cause of a near miss. Those later in the list are made later.
type slip struct {
	name string
	make func(*rand.Rand, draft) draft
}

func slips() []slip {
	return []slip{
		{"blank lines", blankLines},
		{"indentation", indentation},
		{"tabs", tabs},
		{"trailing spaces", trailingSpaces},
		{"typography", typography},
		{"normalisation", func(_ *rand.Rand, d draft) draft {
			if norm.NFC.IsNormalString(d.old()) {
				return d.each(norm.NFD.String)
			}
			return d.each(norm.NFC.String)
		}},
		{"line numbers", lineNumbers},
		{"escaping", func(_ *rand.Rand, d draft) draft {
			return d.each(strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace)
		}},
	}
}

// blankLines leaves out the unchanged blank lines inside the edit, or puts one
// between two unchanged lines.
func blankLines(r *rand.Rand, d draft) draft {
	var old []int
	for i, l := range d.lines {
		if l.Op != edits.Add && l.Text != "" {
			old = append(old, i)
		}
	}
	if len(old) < 2 {
		return d
	}
	first, last := old[0], old[len(old)-1]
	var inner []edits.Line
	for i := first; i < last; i++ {
		if d.lines[i] != (edits.Line{Op: edits.Keep}) || d.crossed(i) {
			inner = append(inner, d.lines[i])
		}
	}
	if len(inner) == last-first {
		for _, i := range r.Perm(len(inner)) {
			if inner[i].Op == edits.Keep && d.lines[first+i+1].Op == edits.Keep {
				inner = slices.Insert(inner, i+1, edits.Line{Op: edits.Keep})
				break
			}
		}
	}
	d.lines = slices.Concat(d.lines[:first], inner, d.lines[last:])
	return d
}

// crossed reports whether there are changes on both sides of a blank line. The
// edit may then move text across it, and without it would be another edit.
func (d draft) crossed(i int) bool {
	changed := func(step int) bool {
		k := i
		for k >= 0 && k < len(d.lines) && d.lines[k] == (edits.Line{Op: edits.Keep}) {
			k += step
		}
		return k >= 0 && k < len(d.lines) && d.lines[k].Op != edits.Keep
	}
	return changed(-1) && changed(1)
}

// besideLostBlank reports whether slipped lacks a blank line of d that a change
// touches which does more than reword or remove lines.
func (d draft) besideLostBlank(slipped draft) bool {
	blank := edits.Line{Op: edits.Keep}
	for i := 0; i < len(d.lines) && len(slipped.lines) < len(d.lines); i++ {
		start, added, removed := i, 0, 0
		for ; i < len(d.lines) && d.lines[i].Op != edits.Keep; i++ {
			if d.lines[i].Op == edits.Add {
				added++
			} else {
				removed++
			}
		}
		if added > 0 && added != removed && (start > 0 && d.lines[start-1] == blank || i < len(d.lines) && d.lines[i] == blank) {
			return true
		}
	}
	return false
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// indentation takes away what all lines share, or adds a level.
func indentation(r *rand.Rand, d draft) draft {
	shared, level, first := "", "    ", true
	for _, l := range d.lines {
		if strings.TrimSpace(l.Text) == "" {
			continue
		}
		if first {
			shared, first = indentOf(l.Text), false
		}
		for !strings.HasPrefix(l.Text, shared) {
			shared = shared[:len(shared)-1]
		}
		if l.Text[0] == '\t' {
			level = "\t"
		}
	}
	if shared != "" && r.IntN(3) > 0 {
		return d.each(func(s string) string { return strings.TrimPrefix(s, shared) })
	}
	return d.each(func(s string) string {
		if s == "" {
			return s
		}
		return level + s
	})
}

func tabs(r *rand.Rand, d draft) draft {
	from, to := "    ", "\t"
	if strings.Contains("\n"+d.old(), "\n\t") {
		from, to = "\t", strings.Repeat(" ", []int{4, 4, 2, 8}[r.IntN(4)])
	}
	if slices.ContainsFunc(d.lines, func(l edits.Line) bool { return strings.Contains(indentOf(l.Text), to[:min(len(to), 2)]) }) {
		return d // it uses both, and the slip would lose which is which
	}
	return d.each(func(s string) string {
		levels := 0
		for ; strings.HasPrefix(s, from); levels++ {
			s = s[len(from):]
		}
		return strings.Repeat(to, levels) + s
	})
}

// trailingSpaces drops those that the file has, or else adds some.
func trailingSpaces(r *rand.Rand, d draft) draft {
	if strings.Contains(d.old(), " \n") {
		return d.copied(func(s string) string { return strings.TrimRight(s, " ") })
	}
	return d.each(func(s string) string { return s + []string{"", " ", "  "}[r.IntN(3)] })
}

var (
	quoted     = regexp.MustCompile(`"([^"]*)"`)
	straighten = strings.NewReplacer("“", `"`, "”", `"`, "’", "'", "–", "-", "\u00a0", " ")
)

func typeset(s string) string {
	return strings.NewReplacer("'", "’", " - ", " – ", ", and ", ",\u00a0and ").Replace(quoted.ReplaceAllString(s, "“$1”"))
}

func typography(_ *rand.Rand, d draft) draft {
	if straighten.Replace(d.old()) != d.old() {
		return d.copied(straighten.Replace)
	}
	return d.each(typeset)
}

// lineNumbers puts a viewer's gutter on each line. An added line repeats the
// number of the line before it.
func lineNumbers(r *rand.Rand, d draft) draft {
	style := r.IntN(4)
	d.lines = slices.Clone(d.lines)
	next := d.first
	for i, l := range d.lines {
		number := strconv.Itoa(next)
		if l.Op != edits.Add {
			next++
		}
		padded := strings.Repeat(" ", max(6-len(number), 0)) + number
		d.lines[i].Text = []string{padded + "\t", padded + "→", number + ": ", number + " | "}[style] + l.Text
	}
	return d
}

// misremember changes a word in one of the lines that the edit removes.
func misremember(r *rand.Rand, d draft) draft {
	d.lines = slices.Clone(d.lines)
	for _, i := range r.Perm(len(d.lines)) {
		l := &d.lines[i]
		if words := identifier.FindAllStringIndex(l.Text, -1); l.Op == edits.Remove && len(words) > 0 {
			w := words[r.IntN(len(words))]
			others := append(identifier.FindAllString(d.old(), -1), "value", l.Text[w[0]:w[1]]+"s")
			l.Text = l.Text[:w[0]] + others[r.IntN(len(others))] + l.Text[w[1]:]
			break
		}
	}
	return d
}
