package reply

import (
	"slices"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/internal/lines"
)

// A doubt is prose that looks like a broken edit. Applying the rest of the reply
// without it would make half of a change.
type doubt struct {
	scope   Scope
	refusal *edits.Refusal
}

// A Scope says in which replies a doubt is refused. It is also refused in a reply
// that has no patch, unless a better explanation is at hand.
type Scope struct {
	// Format limits it to replies in that format. Beside another, it is more
	// likely a sample of code. If nil, any patch in the reply will do.
	Format *Format
	// Alone limits it to replies with no patch.
	Alone bool
}

// Doubt records prose that may be a broken edit. It returns the refusal once that
// is due. Only the first doubt in each scope is worded.
func (s *Scan) Doubt(scope Scope, refuse func() error) error {
	if slices.ContainsFunc(s.doubts, func(d doubt) bool { return d.scope == scope }) {
		return nil
	}
	if refusal := lines.AsRefusal(refuse()); refusal != nil {
		s.doubts = append(s.doubts, doubt{scope, refusal})
	}
	return s.raiseDoubts()
}

// DoubtLine doubts l, which looks like a part of a patch in format f, beside a
// patch in any format.
func (s *Scan) DoubtLine(f *Format, l lines.Line, problem string) error {
	return s.Doubt(Scope{}, func() error {
		if s.Only != nil {
			f = s.Only
		}
		return s.In.Syntax(l, problem, f.Form)
	})
}

// raiseDoubts returns the first doubt that is due.
func (s *Scan) raiseDoubts() error {
	for _, d := range s.doubts {
		anyPatch := d.scope.Format == nil && s.Patches > 0
		ownFormat := d.scope.Format != nil && d.scope.Format == s.Format
		if !d.scope.Alone && (anyPatch || ownFormat) {
			return d.refusal
		}
	}
	return nil
}

// likeliestDoubt returns the doubt that explains why a reply has no patch, if any.
func (s *Scan) likeliestDoubt() *edits.Refusal {
	for _, d := range s.doubts {
		if d.scope.Format == nil || s.Allows(d.scope.Format) {
			return d.refusal
		}
	}
	return nil
}

// InQuote is the problem of a marker in a Markdown quote.
const InQuote = `is a part of an edit with ">" before it`

// CheckBareHunk refuses the hunk at l, which has no file header, unless it can go
// to the caller's file. In format f, such hunks are allowed or not.
func (s *Scan) CheckBareHunk(f *Format, l lines.Line, allowed bool) error {
	switch {
	case !allowed || s.Path == "" || s.Patches > 0:
		return s.In.Syntax(l, "starts a hunk with no file header right above it", f.Form)
	case lines.IsChange(s.Prose.Last.Text):
		return s.In.Syntax(s.Prose.Last, "is a changed line before the first hunk", `Start each hunk with a line "@@".`)
	}
	return nil
}

// HasDoubts reports whether any prose looked like a broken edit.
func (s *Scan) HasDoubts() bool { return len(s.doubts) > 0 }
