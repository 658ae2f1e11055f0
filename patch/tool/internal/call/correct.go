package call

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch/tool/internal/memory"
)

// The actions of a [Correction].
const (
	Accept  = "accept"
	Replace = "replace"
	Drop    = "drop"
	Confirm = "confirm"
)

// A Correction answers one refusal.
type Correction struct {
	Number   int
	Action   string
	Old, New *string
	Line     int
}

// Rules are what correcting needs to know of the host and its files.
type Rules struct {
	NoConfirm bool
	// Text returns a file's present text, or "" if it has none.
	Text func(path string) string
}

// An amendment is a refused call while it is being corrected. Items and hunks keep
// their places until the end, since the refusals name them by those.
type amendment struct {
	*Refused
	rules     Rules
	drafts    []draft
	confirmed []Objection
}

func (r *Refused) correct(corrections []Correction, rules Rules) (*Call, error) {
	a := &amendment{Refused: r, rules: rules, confirmed: slices.Clone(r.Call.Confirmed)}
	for _, it := range r.Call.Items {
		a.drafts = append(a.drafts, newDraft(it))
	}
	a.keepStale()
	answered := map[int]bool{}
	for _, c := range corrections {
		if answered[c.Number] {
			return nil, unusable(c.Number, errors.New("there are two changes for it. Send one"))
		}
		answered[c.Number] = true
	}
	for _, c := range corrections {
		if err := a.apply(c, answered); err != nil {
			return nil, unusable(c.Number, err)
		}
	}
	corrected := *r.Call
	corrected.Items, corrected.Confirmed = nil, a.confirmed
	for _, d := range a.drafts {
		corrected.Items = append(corrected.Items, d.items()...)
	}
	return &corrected, nil
}

func unusable(number int, why error) error {
	return &edits.Refusal{Kind: edits.Syntax, Message: fmt.Sprintf("Refusal %d: %v. The refused call is kept as it was, with its numbers.", number, why)}
}

// keepStale makes sure that a line number that was stale stays so until it is
// corrected, although the model has been shown the present lines since.
func (a *amendment) keepStale() {
	for _, r := range a.Refusals {
		if r.Kind != edits.Stale || r.Edit < 1 || r.Edit > len(a.drafts) {
			continue
		}
		if d := &a.drafts[r.Edit-1]; d.Lines == nil {
			d.Origins[d.partOf(r)].At = memory.Never
		}
	}
}

func (a *amendment) apply(c Correction, answered map[int]bool) error {
	r := a.refusal(c.Number)
	switch {
	case r == nil:
		return fmt.Errorf("it is not of the call that has %s. Amend one call at a time", a.numberRange())
	case c.Line < 0:
		return errors.New(`"line" counts from 1`)
	case c.Action != Replace && (hasText(c.Old) || hasText(c.New)):
		return fmt.Errorf("only the action %q takes texts", Replace)
	}
	switch c.Action {
	case Accept:
		return a.accept(r, c.Line)
	case Replace:
		return a.replace(r, c)
	case Drop:
		return a.drop(r)
	case Confirm:
		return a.confirm(r, answered)
	}
	return fmt.Errorf("the action %q is not one of %s, %s, %s and %s", quote.Line(c.Action, 40), Accept, Replace, Drop, Confirm)
}

// hasText takes an empty string as null: under a schema that requires every key,
// models send either.
func hasText(s *string) bool { return s != nil && *s != "" }

// targets returns the items that a refusal is about: one, or all of a file.
func (a *amendment) targets(r *edits.Refusal) (found []*draft) {
	if r.Edit >= 1 && r.Edit <= len(a.drafts) {
		return []*draft{&a.drafts[r.Edit-1]}
	}
	for i, path := range a.Paths {
		if path == r.Path && path != "" && i < len(a.drafts) {
			found = append(found, &a.drafts[i])
		}
	}
	return found
}

var errNoEdit = errors.New("it is not about one edit or file of the call, so it takes a new call")

// target returns the one edit or hunk that a refusal is about.
func (a *amendment) target(r *edits.Refusal) (d *draft, part int, err error) {
	found := a.targets(r)
	switch {
	case len(found) == 0:
		return nil, 0, errNoEdit
	case len(found) > 1 || r.Hunk == 0 && found[0].parts() > 1:
		return nil, 0, errors.New("it is about all the changes to its file, not one of them. Drop them, and send them in a new call")
	}
	return found[0], found[0].partOf(r), nil
}

func (a *amendment) drop(r *edits.Refusal) error {
	found := a.targets(r)
	if len(found) == 0 {
		return errNoEdit
	}
	for _, d := range found {
		if r.Hunk > 0 && d.hunks() != nil {
			d.dropHunk(d.partOf(r))
		} else {
			d.dropped = true
		}
	}
	return nil
}

func (a *amendment) accept(r *edits.Refusal, line int) error {
	d, part, err := a.target(r)
	if err != nil {
		return err
	}
	// A refusal lists only so many candidates, so any line past them may be one.
	const mostListed = 100
	isCandidate := slices.Contains(r.Candidates, line) || len(r.Candidates) >= mostListed && line > slices.Max(r.Candidates)
	switch {
	case isCandidate:
		d.setLine(part, line, Origin{At: a.At, Exact: true})
	case len(r.Candidates) > 0 && (line > 0 || r.Fix == nil):
		return fmt.Errorf(`set "line" to one of its candidates, %v`, r.Candidates[:min(len(r.Candidates), 20)])
	case r.Fix == nil:
		return fmt.Errorf("it offers no fix or candidate to accept. Use the action %q or %q", Replace, Drop)
	case line > 0 && line != r.Line && line != r.Fix.Line:
		return errors.New(`it has no candidates. To take its fix, leave "line" out`)
	default:
		d.put(part, *r.Fix, Origin{At: a.At})
	}
	return nil
}

func (a *amendment) replace(r *edits.Refusal, c Correction) error {
	d, part, err := a.target(r)
	if err != nil {
		return err
	}
	if c.Old == nil && c.New == nil && c.Line == 0 {
		return errors.New(`give "old_text" and "new_text"`)
	}
	e, hasTexts := d.asReplace(part)
	if !hasTexts && (c.Old == nil || c.New == nil) {
		return errors.New(`its edit has no texts to keep, so give both "old_text" and "new_text"`)
	}
	// The model never wrote a hunk's two sides, and would pair its text with the wrong lines.
	if d.hasContext(part) && (c.Old == nil) != (c.New == nil) {
		return errors.New(`it is about a hunk with unchanged lines, so give both "old_text" and "new_text". They take the place of the whole hunk`)
	}
	sent := e.Old
	e.Old, e.New = *cmp.Or(c.Old, &e.Old), *cmp.Or(c.New, &e.New)
	if c.Old == nil || e.Old == "" && sent == "" {
		// The place stays as it was sent.
		d.setNew(part, e.New)
		if _, wholeFile := d.Edit.(edits.Create); wholeFile && c.New != nil {
			d.Origins[part] = Origin{At: a.At} // This text was written after the refusal.
		}
		if c.Line > 0 {
			d.setLine(part, c.Line, Origin{At: a.At, Exact: true})
		}
		return nil
	}
	if e.Old == "" && (d.hunks() != nil || d.Lines != nil) {
		return errors.New(`"old_text" is empty. Give the lines to replace, or null to keep the place`)
	}
	// A count goes on to the corrected text, unless the count itself was at fault.
	if r.Kind != edits.NotFound || e.Old == sent || c.Line > 0 {
		e.Count, e.All = 0, false
	}
	file := a.rules.Text(e.Path)
	e.Line, e.WholeLines = c.Line, e.WholeLines && !onlyInsideLines(file, e.Old)
	placeWasAtFault := r.Kind == edits.Stale || r.Kind == edits.Ambiguous || d.Lines != nil
	if c.Line > 0 || placeWasAtFault {
		d.put(part, e, Origin{At: a.At})
	} else {
		d.putInPlace(part, e, file)
	}
	return nil
}

func (a *amendment) confirm(r *edits.Refusal, answered map[int]bool) error {
	switch {
	case a.rules.NoConfirm:
		return errors.New("confirming is turned off here, so the change itself must be corrected")
	case !r.Confirmable:
		return errors.New("only a check's objection to new content can be confirmed, and this is not one")
	case r.Edit < 1 || r.Edit > len(a.drafts):
		a.confirmed = append(a.confirmed, Objection{r.Path, r.Message})
		return nil
	}
	// Confirming covers all the hunks of an update, so none may be left undecided.
	for i, other := range a.Refusals {
		if other.Edit == r.Edit && other.Confirmable && !answered[a.first+i] {
			return fmt.Errorf("refusal %d objects to the same file. Answer both at once", a.first+i)
		}
	}
	a.drafts[r.Edit-1].confirm()
	return nil
}

// CanMend reports whether correcting the edit that a refusal names is a better
// next step than a new call.
func (r *Refused) CanMend(refusal *edits.Refusal) bool {
	if r.Call.Items == nil {
		return false
	}
	if refusal.Fix != nil || len(refusal.Candidates) > 0 {
		return true
	}
	switch refusal.Kind {
	case edits.NotFound, edits.Ambiguous, edits.Overlap:
		return refusal.Edit > 0
	case edits.CheckFailed:
		return refusal.Edit > 0 || r.hasOnePartIn(refusal.Path)
	}
	return refusal.Edit > 0 && r.Call.HasSeveralParts()
}

func (r *Refused) hasOnePartIn(path string) bool {
	parts := 0
	for i, it := range r.Call.Items {
		if path != "" && i < len(r.Paths) && r.Paths[i] == path {
			parts += it.parts()
		}
	}
	return parts == 1
}
