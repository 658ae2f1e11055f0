package place

import (
	"math"
	"strings"

	"github.com/patchkit/patchkit/internal/rope"
	"github.com/patchkit/patchkit/internal/text"
)

// replaceMany places an edit of all occurrences, or of a stated number of them.
func (m *Matcher) replaceMany(d *text.Document, e Replace, r reading) Outcome {
	enough := math.MaxInt // occurrences that show the count to be wrong
	if !e.All && e.Count < enough {
		enough = e.Count + 1
	}
	growth := int64(max(len(r.new)-len(r.old.Text), 0))
	if m.growsTooMuch(d, r.old, growth, enough) {
		return missed(Miss{Cause: TooMuchGrowth{m.MaxGrowth}})
	}
	var (
		matches     []text.Range
		last        text.Range
		overlapping *text.Range
		count       int
	)
	all := batch{doc: d, keepsLineCount: strings.Count(r.old.Text, "\n") == strings.Count(r.new, "\n")}
	d.Find(r.old, d.From(0), func(match text.Range) bool {
		count++
		if count <= MaxCandidates+1 {
			matches = append(matches, match)
		}
		if overlapping == nil && match.Start < last.End {
			overlapping = new(match)
		}
		last = match
		if overlapping == nil {
			m.splices = r.appendSplices(m.splices[:0], d, match)
			all.add(m.splices)
		}
		refusedAlready := e.All && overlapping != nil
		return count < max(enough, MaxCandidates+1) && !refusedAlready
	})
	switch {
	case count == 0:
		// A fix is for one place, so it cannot stand for an edit that counts several.
		return m.fixOrMiss(d, absent{reading: r, noFix: !e.All}, e.Check)
	case !e.All && count > e.Count:
		return missed(m.ambiguous(d, matches, e))
	case !e.All && count < e.Count:
		return missed(Miss{Cause: TooFew{Found: count, Wanted: e.Count}, Candidates: Numbers(d, matches)})
	case overlapping != nil:
		return missed(Miss{Cause: SelfOverlap{*overlapping}})
	}
	if miss, slipped := e.Check.slipAmong(d, &r, matches); slipped {
		return missed(miss)
	}
	m.Grown += growth * int64(count)
	return Outcome{Action: text.Action{Splices: all.finish(), Literal: r.old.Literal, Untraceable: all.untraceable}}
}

// growsTooMuch reports whether up to most occurrences, which each add so many
// bytes, pass the limit. It counts them only if the file has room for so many.
func (m *Matcher) growsTooMuch(d *text.Document, p text.Pattern, each int64, most int) bool {
	if m.MaxGrowth < 0 || each == 0 {
		return false
	}
	allowed := (m.MaxGrowth - m.Grown) / each
	if int64(min(most, d.Len()/len(p.Text))) <= allowed {
		return false
	}
	d.Find(p, d.From(0), func(text.Range) bool {
		allowed--
		return allowed >= 0
	})
	return allowed < 0
}

// A batch gathers the splices of an edit that may match millions of times. To
// bound its memory it joins close ones.
type batch struct {
	doc            *text.Document
	keepsLineCount bool
	splices        []rope.Splice
	joined         []byte // the text of the last splice, while it grows
	untraceable    bool
}

const (
	joinFrom            = 256    // splices after which close ones are joined
	joinUntraceableFrom = 50_000 // and after which that may lose track of lines
	joinDistance        = 128
	maxJoined           = 8192
)

func (b *batch) add(splices []rope.Splice) {
	for _, s := range splices {
		if !b.joins(s) {
			b.splices = append(b.finish(), s)
			continue
		}
		last := &b.splices[len(b.splices)-1]
		if len(b.joined) == 0 {
			b.joined, last.Text = append(b.joined, last.Text...), ""
		}
		b.joined = append(b.doc.Append(b.joined, last.To, s.From), s.Text...)
		last.To = s.To
		b.untraceable = b.untraceable || !b.keepsLineCount && len(b.splices) > joinUntraceableFrom
	}
}

// joins reports whether s is to become a part of the last splice.
func (b *batch) joins(s rope.Splice) bool {
	if len(b.splices) <= joinFrom || len(b.joined) >= maxJoined {
		return false
	}
	last := b.splices[len(b.splices)-1]
	if s.From-last.To >= joinDistance {
		return false
	}
	return b.keepsLineCount || len(b.splices) > joinUntraceableFrom || !strings.Contains(b.doc.Slice(last.To, s.From), "\n")
}

func (b *batch) finish() []rope.Splice {
	if len(b.joined) > 0 {
		b.splices[len(b.splices)-1].Text, b.joined = string(b.joined), b.joined[:0]
	}
	return b.splices
}
