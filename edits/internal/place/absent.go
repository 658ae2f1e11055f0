package place

import (
	"cmp"
	"strings"

	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/nearmiss"
	"github.com/patchkit/patchkit/internal/outline"
	"github.com/patchkit/patchkit/internal/text"
)

// An absent is an edit or hunk whose old text is not in the file.
type absent struct {
	reading
	misses      int  // of the same edit's other hunks
	noFix       bool // no one replacement could stand for it
	contextOnly bool
	// allows, unless nil, reports whether a hunk's anchors let it go to a place.
	allows func(text.Range) bool
	// Present lines, or zero: the one that it names, and the first that it can start at.
	line, floor int
	// after is where the hunk before it ends, and skip a place that is not to be considered.
	after int
	skip  text.Range
}

// notFound works out what became of absent old text. If the host accepts fixes
// and there is one to accept, it returns that in place of a miss.
func (m *Matcher) notFound(d *text.Document, a absent) (Miss, *correction) {
	cause := NotFound{ContextOnly: a.contextOnly}
	v := m.Budget.view(d, a.misses)
	if v == nil || d.Empty() {
		return Miss{Cause: cause, Brief: true}, nil
	}
	e := v.edit(a)
	e.AnyContext = m.CanAmend
	report := v.Explain(e)
	cause.Closest, cause.Floor, cause.Lines = v.closest(report), cmp.Or(a.floor, a.line), align.CountLines(a.old.Text)
	cause.Result, cause.ResultIsAbsent = v.result(a)
	cause.Applied = cause.Result != nil && !a.leavesLinesToRemove(d, cause)
	if !cause.Applied {
		cause.Hint = hint(d, a)
	}
	if !report.Close {
		cause.Words = v.rareWords(text.Plain(a.old.Text))
	}
	miss := Miss{Cause: cause}
	if cause.Closest != nil {
		miss.Line = d.Number(cause.Closest.Region.Start)
		cause.Closest.Astray = a.allows != nil && !a.allows(cause.Closest.Region)
	}
	if report.Fix == nil || !a.mayBeFixed(cause) {
		return miss, nil
	}
	fix := v.correction(report)
	// Only the model can say that it meant a place which it misremembered.
	isMechanical := report.Causes&nearmiss.Misremembered == 0
	if m.AcceptFixes && isMechanical && cause.Result == nil {
		return Miss{}, fix
	}
	miss.Fix = fix.standalone(d)
	return miss, nil
}

// mayBeFixed reports whether a fix for the closest region can stand for the edit.
func (a absent) mayBeFixed(cause NotFound) bool {
	region := cause.Closest.Region
	// A fix is worked out without CRs and marks, which such an edit speaks of.
	spellsOutBytes := a.old.Literal || strings.HasPrefix(a.old.Text, text.BOM)
	if a.noFix || spellsOutBytes {
		return false
	}
	if a.allows != nil && !a.allows(region) {
		return false
	}
	if cause.Result == nil {
		return true
	}
	// The region may differ from the old text just because the edit was made there.
	return cause.Closest.Causes&nearmiss.Misremembered == 0 && !cause.Result.Overlaps(region)
}

// result returns where the new text is, if it is there once, and whether it is
// nowhere. New text that is only a part of the old says nothing.
func (v *view) result(a absent) (at *text.Range, nowhere bool) {
	if align.IsBlank(a.new) || v.PartOf(a.new, a.old.Text) {
		return nil, false
	}
	result := a.old
	result.Text = a.new
	found := v.doc.FindUpTo(nil, result, v.doc.From(0), 2)
	if len(found) != 1 {
		return nil, len(found) == 0
	}
	return &found[0], false
}

// leavesLinesToRemove reports whether a line that the edit removes is still beside
// its new text, or nearly so elsewhere. The new text then does not show that the
// edit has been made.
func (a absent) leavesLinesToRemove(d *text.Document, cause NotFound) bool {
	const most = 64 // lines that are looked for
	reach := 2 * len(a.old.Text)
	from, to := d.LineAround(cause.Result.Start).Start, d.LineAround(cause.Result.End-1).End
	if c := cause.Closest; c != nil && c.Close && (c.Region.Start < from || c.Region.End > to) {
		// Several lines are not there by chance, so whatever else is close is then a look-alike.
		const telling = 3
		if align.CountLines(strings.TrimSpace(a.new)) < telling {
			return true
		}
	}
	beside := make(map[string]bool)
	for line := range strings.Lines(d.Shown(max(from-reach, 0), from) + d.Shown(to, min(to+reach, d.Len()))) {
		beside[strings.TrimSpace(line)] = true
	}
	looked := 0
	for line := range strings.Lines(a.old.Text) {
		line = strings.TrimSpace(line)
		if !beside[line] || outline.IsFiller(line) {
			continue
		}
		if !strings.Contains(a.new, line) {
			return true
		}
		looked++
		if looked == most {
			break
		}
	}
	return false
}

func hint(d *text.Document, a absent) Hint {
	plain := text.Pattern{Text: text.Plain(a.old.Text), WholeLines: a.old.WholeLines}
	sent := text.Pattern{Text: a.old.Text, WholeLines: a.old.WholeLines}
	switch {
	case plain.Text == "":
	case plain != sent && d.Contains(plain):
		return OldSpellsCR
	case plain == sent && a.old.Literal && d.Contains(plain):
		return NewSpellsCR
	case d.Revision() > 0 && text.New(d.Base(), d.Codec).Contains(sent):
		return ChangedEarlier
	case a.old.WholeLines && isPartOfLines(d, strings.TrimSpace(plain.Text)):
		return PartOfLine
	}
	return NoHint
}

// isPartOfLines reports whether the first occurrence of s has more text beside it.
func isPartOfLines(d *text.Document, s string) bool {
	if s == "" {
		return false
	}
	at, ok := d.First(text.Pattern{Text: s}, d.From(0))
	return ok && strings.TrimSpace(d.Shown(d.LineAround(at.Start).Start, d.LineAround(at.End-1).End)) != s
}
