package diffgen

import (
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/align"
)

// A Part is a piece of a plan that can be kept or left out: one hunk of a text
// file that is edited in place, or else all that happens to a file. So a
// creation, a deletion, a rename, a change of mode, and a change to a link, to
// binary content or to a file in another encoding are each one part.
type Part struct {
	// Path is the file's path after the change.
	Path string
	// Number counts from 1 to Total through the whole plan.
	Number, Total int

	section *section
	groups  []group
	color   bool
}

// Preview is [Preview] of the part alone, with the options given to [Select].
// Its line numbers are those of the whole plan, and its cost follows its size.
func (p Part) Preview() string {
	if p.section == nil {
		return ""
	}
	out := printer{color: p.color}
	out.section(p.section, p.groups)
	return out.String()
}

// Select calls keep for each part of the plan, in order, and returns a plan of
// the parts kept. If there are none, that is an [edits.NoChange] refusal. Less
// context makes smaller parts.
func Select(plan *edits.Plan, keep func(Part) bool, o *Options) (*edits.Plan, error) {
	var sections []*section
	part := Part{color: o.color()}
	for _, c := range plan.Changes() {
		s := newSection(c, o)
		sections = append(sections, s)
		if s.divisible() {
			part.Total += len(s.groups)
		} else {
			part.Total++
		}
	}
	ask := func(s *section, groups []group) bool {
		part.Path, part.section, part.groups = s.change.After.Path, s, groups
		part.Number++
		return keep != nil && keep(part)
	}
	var kept []edits.Change
	for _, s := range sections {
		if !s.divisible() {
			if ask(s, s.groups) {
				kept = append(kept, s.change)
			}
			continue
		}
		var runs []align.Span
		for i, g := range s.groups {
			if ask(s, s.groups[i:i+1]) {
				runs = append(runs, g.runs...)
			}
		}
		if len(runs) > 0 {
			kept = append(kept, s.narrow(runs))
		}
	}
	return edits.NewPlan(kept...)
}

func (s *section) divisible() bool {
	before, after := s.change.Before, s.change.After
	isRawText := !s.decoded && !s.binary && s.change.Encoding == nil && !isLink(before)
	onlyContentChanges := before.Exists && after.Exists && before.Path == after.Path && before.Mode == after.Mode
	return len(s.groups) > 1 && isRawText && onlyContentChanges
}

// narrow returns the change that makes only some of the runs.
func (s *section) narrow(runs []align.Span) edits.Change {
	c := s.change
	if len(runs) == len(s.runs) {
		return c
	}
	pieces := make([]string, 0, 2*len(runs)+1)
	c.Spans = make([]edits.Span, len(runs))
	var last edits.Span
	for i, r := range runs {
		r = r.Shift(s.skipped, s.skipped)
		gap, added := c.Before.Data[last.OldEnd:r.OldStart], c.After.Data[r.NewStart:r.NewEnd]
		pieces = append(pieces, gap, added)
		start := last.NewEnd + len(gap)
		last = edits.Span{OldStart: r.OldStart, OldEnd: r.OldEnd, NewStart: start, NewEnd: start + len(added)}
		c.Spans[i] = last
	}
	c.After.Data = strings.Join(append(pieces, c.Before.Data[last.OldEnd:]), "")
	return c
}
