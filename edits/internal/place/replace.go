package place

import (
	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/outline"
	"github.com/patchkit/patchkit/internal/text"
)

// A Replace puts New in place of Old, which is not empty. Its fields are those of edits.Replace.
type Replace struct {
	Old, New        string
	Count, Line     int
	All, WholeLines bool
	Check           Check
}

// Replace places a replacement.
func (m *Matcher) Replace(d *text.Document, e Replace) Outcome {
	if e.WholeLines {
		e.Old, e.New = text.Terminated(e.Old), text.Terminated(e.New)
	}
	r := interpret(d, reading{old: text.Pattern{Text: e.Old, WholeLines: e.WholeLines}, new: e.New})
	var out Outcome
	if e.All || e.Count > 1 {
		out = m.replaceMany(d, e, r)
	} else {
		out = m.replaceOne(d, e, r)
	}
	out.noteRepeats(d)
	return out
}

func (m *Matcher) replaceOne(d *text.Document, e Replace, r reading) (out Outcome) {
	var matches []text.Range
	if e.Line > 0 {
		matches = findAtLine(d, r.old, e.Line)
	}
	if len(matches) != 1 {
		var room [2]text.Range
		matches = d.FindUpTo(room[:0], r.old, d.From(0), len(room))
		switch {
		case len(matches) == 0:
			return m.fixOrMiss(d, absent{reading: r, line: d.PresentLine(e.Line)}, e.Check)
		case len(matches) > 1 && !m.FirstMatch:
			return missed(m.ambiguous(d, d.FindUpTo(nil, r.old, d.From(0), MaxCandidates+1), e))
		case len(matches) > 1:
			out.note(Note{Kind: TookFirst, Line: d.Number(matches[0].Start)})
		case e.Line > 0:
			if result, applied := appliedAtLine(d, &r, e.Line, matches[0]); applied {
				return missed(Miss{Cause: AppliedAtNumber{At: result}, Line: d.Number(result.Start)})
			}
			out.note(Note{Kind: Moved, Named: e.Line, Line: d.Number(matches[0].Start)})
		}
	}
	if miss, slipped := e.Check.slip(d, &r, matches[0]); slipped {
		return missed(miss)
	}
	if m.spans == nil {
		m.splices, m.spans = m.spliceRoom[:], m.spanRoom[:]
	}
	m.spans = align.AppendLines(m.spans[:0], r.old.Text, r.new)
	r.spans = m.spans
	m.splices = r.appendSplices(m.splices[:0], d, matches[0])
	out.Action = text.Action{Splices: m.splices, Literal: r.old.Literal}
	return out
}

// appliedAtLine returns where the new text is, if that is at the line which the
// edit names, while its one match is elsewhere.
func appliedAtLine(d *text.Document, r *reading, line int, match text.Range) (text.Range, bool) {
	if outline.IsFiller(r.new) {
		return text.Range{}, false
	}
	result := r.old
	result.Text = r.new
	found := findAtLine(d, result, line)
	if len(found) == 0 || found[0].Overlaps(match) {
		return text.Range{}, false
	}
	return found[0], true
}

// findAtLine returns the occurrences that start in a line of the base. Those in
// the line's own bytes come before any in text that an earlier edit put there.
func findAtLine(d *text.Document, p text.Pattern, line int) []text.Range {
	lo, ok := d.BaseLineStart(line)
	if !ok || !d.Traceable() {
		return nil
	}
	hi, _ := d.BaseLineStart(line + 1)
	from, to := d.Extent(lo, hi)
	var own, added []text.Range
	d.Find(p, text.Range{Start: from, End: to + 2*len(p.Text)}, func(m text.Range) bool {
		if at, kept := d.BaseLine(m.Start); at == line && kept {
			own = append(own, m)
		} else if at == line && len(added) < 2 {
			added = append(added, m)
		}
		return len(own) < 2 && m.Start <= to
	})
	if len(own) > 0 {
		return own
	}
	return added
}

func (m *Matcher) ambiguous(d *text.Document, matches []text.Range, e Replace) Miss {
	return Miss{
		Cause:      Ambiguous{Matches: matches, Count: e.Count, Line: e.Line},
		Candidates: Numbers(d, matches),
		Brief:      !m.Budget.Allows(0),
	}
}

// fixOrMiss ends a Replace whose old text is not there.
func (m *Matcher) fixOrMiss(d *text.Document, a absent, check Check) (out Outcome) {
	miss, accepted := m.notFound(d, a)
	if accepted == nil {
		return missed(miss)
	}
	if miss, slipped := check.slip(d, &accepted.reading, accepted.at); slipped {
		return missed(miss)
	}
	out.note(accepted.note(d, 0))
	out.Splices = accepted.appendSplices(nil, d, accepted.at)
	return out
}
