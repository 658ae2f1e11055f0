package edits

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/patchkit/patchkit/internal/rope"
)

// maxCandidates is how many places of an ambiguous edit are looked for.
const maxCandidates = 100

func (j *job) replace(e Replace) error {
	switch {
	case e.Count < 0 || e.Line < 0:
		return j.refuse(Syntax, "a count or a line number is negative. Leave it out, or count from 1.")
	case e.Old == e.New && (e.Old == "" || !e.WholeLines):
		return j.unchanged()
	case e.Old == "":
		return j.create(Create{Text: e.New})
	}
	file, d, err := j.open()
	if err != nil {
		return err
	}
	d.settle()
	if e.WholeLines {
		e.Old, e.New = terminated(e.Old), terminated(e.New)
	}
	rd := d.read(reading{pattern: pattern{text: e.Old, wholeLines: e.WholeLines}, new: e.New})
	if e.All || e.Count > 1 {
		return j.replaceMany(file, d, e, rd)
	}
	var matches []extent
	if e.Line > 0 {
		matches = d.findAtLine(rd.pattern, e.Line)
	}
	if len(matches) != 1 {
		var room [2]extent
		matches = d.findUpTo(room[:0], rd.pattern, d.from(0), len(room))
		switch {
		case len(matches) == 0:
			return j.fixOrRefuse(file, d, miss{reading: rd, line: d.presentLine(e.Line)})
		case len(matches) > 1 && !j.opts.FirstMatch:
			return j.ambiguous(d, d.findUpTo(nil, rd.pattern, d.from(0), maxCandidates+1), e)
		case len(matches) > 1:
			j.note(0, "fits several places; the first, at line %d, was taken", d.number(matches[0].start))
		case e.Line > 0:
			j.note(0, "named line %d, but its one match is at line %d", e.Line, d.number(matches[0].start))
		}
	}
	j.splices = d.rewrite(j.splices[:0], &rd, matches[0])
	return j.perform(file, action{splices: j.splices, literal: rd.literal})
}

func terminated(lines string) string {
	if lines == "" || strings.HasSuffix(lines, "\n") {
		return lines
	}
	return lines + "\n"
}

// number returns the line of pos in the file as it was before the list.
func (d *document) number(pos int) int {
	line, _ := d.BaseLine(pos)
	return line
}

// presentLine returns where a line of the base is now, or zero.
func (d *document) presentLine(line int) int {
	start, ok := d.BaseLineStart(line)
	if !ok {
		return 0
	}
	pos, _ := d.Intact(start, start)
	return d.Line(pos)
}

// findAtLine returns the occurrences that start in a line of the base. Those in
// the line's own bytes come before any in text that an earlier edit put there.
func (d *document) findAtLine(p pattern, line int) []extent {
	lo, ok := d.BaseLineStart(line)
	if !ok || d.blurred {
		return nil
	}
	hi, _ := d.BaseLineStart(line + 1)
	from, to := d.Extent(lo, hi)
	var own, added []extent
	d.find(p, extent{from, to + 2*len(p.text)}, func(m extent) bool {
		if at, kept := d.BaseLine(m.start); at == line && kept {
			own = append(own, m)
		} else if at == line && len(added) < 2 {
			added = append(added, m)
		}
		return len(own) < 2 && m.start <= to
	})
	if len(own) > 0 {
		return own
	}
	return added
}

func (j *job) replaceMany(file *entry, d *document, e Replace, rd reading) error {
	limit := math.MaxInt
	if !e.All && e.Count < limit {
		limit = e.Count + 1
	}
	growth := int64(max(len(rd.new)-len(rd.text), 0))
	if err := j.limitGrowth(d, rd, growth, limit); err != nil {
		return err
	}
	var (
		matches, clash []extent
		last           extent
		count          int
		all            = batch{document: d}
	)
	d.find(rd.pattern, d.from(0), func(m extent) bool {
		if count++; count <= maxCandidates+1 {
			matches = append(matches, m)
		}
		if clash == nil && m.start < last.end {
			clash = []extent{last, m}
		}
		if last = m; clash == nil {
			j.splices = d.rewrite(j.splices[:0], &rd, m)
			all.add(j.splices, rd)
		}
		return count < max(limit, maxCandidates+1) && (clash == nil || !e.All)
	})
	switch {
	case count == 0 && e.All:
		return j.fixOrRefuse(file, d, miss{reading: rd})
	case count == 0:
		refusal, _ := j.notFound(d, miss{reading: rd, noFix: true})
		return refusal
	case !e.All && count > e.Count:
		return j.ambiguous(d, matches, e)
	case !e.All && count < e.Count:
		return j.tooFew(d, matches, count, e.Count)
	case clash != nil:
		return j.refuse(Overlap, fmt.Sprintf("two occurrences of %s overlap, at line %d, so not all can be replaced. Send one edit for each place, with enough text around it to be unique.",
			j.words().Old, d.number(clash[1].start)))
	}
	d.blurred, j.grown = d.blurred || all.blurs, j.grown+growth*int64(count)
	return j.perform(file, action{splices: all.done(), literal: rd.literal})
}

// limitGrowth refuses, before any is replaced, occurrences that would add too
// much. It counts them only if the file has room for so many.
func (j *job) limitGrowth(d *document, rd reading, each int64, most int) error {
	limit := cmp.Or(j.opts.MaxGrowth, defaultMaxGrowth)
	if limit < 0 || each == 0 {
		return nil
	}
	room := (limit - j.grown) / each
	if int64(min(most, d.Len()/len(rd.text))) <= room {
		return nil
	}
	d.find(rd.pattern, d.from(0), func(extent) bool {
		room--
		return room >= 0
	})
	if room >= 0 {
		return nil
	}
	return j.refuse(TooLarge, fmt.Sprintf("replacing every occurrence would add more than %d bytes, which is the limit. Make %s longer, so that it matches only where you mean.", limit, j.words().Old))
}

// A batch gathers the splices of an edit that may match millions of times. Past
// the first few it joins close ones, but only past very many if that loses track
// of lines.
type batch struct {
	*document
	splices []rope.Splice
	joined  []byte // the text of the last splice, while it grows
	blurs   bool
	same    *bool // whether the edit leaves the number of lines alone
}

func (b *batch) add(splices []rope.Splice, rd reading) {
	const few, many, near, large = 256, 50_000, 128, 8192
	if b.same == nil {
		b.same = new(strings.Count(rd.text, "\n") == strings.Count(rd.new, "\n"))
	}
	for _, s := range splices {
		n := len(b.splices) - 1
		if n >= few && s.From-b.splices[n].To < near && len(b.joined) < large && (*b.same || n >= many || !b.hasNewline(b.splices[n].To, s.From)) {
			if len(b.joined) == 0 {
				b.joined, b.splices[n].Text = append(b.joined, b.splices[n].Text...), ""
			}
			b.joined = append(b.Append(b.joined, b.splices[n].To, s.From), s.Text...)
			b.splices[n].To, b.blurs = s.To, b.blurs || !*b.same && n >= many
			continue
		}
		b.splices = append(b.done(), s)
	}
}

func (b *batch) hasNewline(from, to int) bool { return strings.Contains(b.Slice(from, to), "\n") }

func (b *batch) done() []rope.Splice {
	if len(b.joined) > 0 {
		b.splices[len(b.splices)-1].Text, b.joined = string(b.joined), b.joined[:0]
	}
	return b.splices
}

// fixOrRefuse ends a Replace whose old text is not there.
func (j *job) fixOrRefuse(file *entry, d *document, m miss) error {
	refusal, fix := j.notFound(d, m)
	if fix == nil {
		return refusal
	}
	return j.perform(file, action{splices: d.rewrite(nil, &fix.reading, fix.at)})
}
