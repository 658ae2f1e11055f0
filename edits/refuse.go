package edits

import (
	"errors"
	"io/fs"

	"github.com/patchkit/patchkit/edits/internal/explain"
	"github.com/patchkit/patchkit/edits/internal/newtext"
	"github.com/patchkit/patchkit/edits/internal/overlay"
	"github.com/patchkit/patchkit/edits/internal/place"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/internal/text"
)

// words returns what words the refusals and notes of this edit.
func (s *step) words() explain.Edit {
	w := explain.Edit{Path: s.name, Number: s.host.number, Amend: s.host.opts.Amend}
	switch e := s.edit.(type) {
	case nil:
		return w
	case Replace:
		w.Form = explain.Replacement
	case Frame:
		w.Form, w.Number = explain.Frame, e.Seq
	case Delete:
		w.Form = explain.Deletion
	}
	_, dialect := s.edit.target()
	w.Terms = dialect.terms(s.name)
	return w
}

// wordsOnFile is words for a refusal that quotes the file.
func (s *step) wordsOnFile() explain.Edit {
	w := s.words()
	w.Unwritten = s.file.HasUnflushedText()
	return w
}

func (s *step) refusalsOf(d *text.Document, misses []place.Miss) *Error {
	refused, words := &Error{}, s.wordsOnFile()
	for _, m := range misses {
		r := &Refusal{Kind: kindOfMiss(m.Cause), Message: words.Miss(d, m), Hunk: m.Hunk, Line: m.Line, Candidates: m.Candidates}
		r.Confirmable = m.Confirmable()
		if m.Fix != nil {
			r.Fix = new(replaceOf(*m.Fix, s.name))
		}
		if frame, ok := m.Cause.(place.FrameMiss); ok {
			r.Hash = frame.Hash
		}
		if m.Follows {
			r.markFollows()
		}
		refused.Refusals = append(refused.Refusals, r)
	}
	return refused
}

func replaceOf(fix place.Fix, name string) Replace {
	return Replace{Path: name, Old: fix.Old, New: fix.New, WholeLines: fix.WholeLines}
}

func kindOfMiss(cause place.Cause) Kind {
	switch cause := cause.(type) {
	case place.NotFound:
		if cause.Applied {
			return AlreadyApplied
		}
	case place.AppliedAtNumber:
		return AlreadyApplied
	case place.Slip:
		if cause.Kind == newtext.Repeated && !cause.OneOfSeveral {
			return AlreadyApplied
		}
		return CheckFailed
	case place.Ambiguous:
		if cause.StaleNumber {
			return Stale
		}
		return Ambiguous
	case place.Unplaceable, place.HeadingDisagrees, place.OutOfOrder:
		return Ambiguous
	case place.StaleNumber:
		return Stale
	case place.Collision, place.SelfOverlap:
		return Overlap
	case place.TooMuchGrowth:
		return TooLarge
	case place.FrameMiss:
		return kindOfFrameMiss(cause.Reason)
	}
	return NotFound
}

func kindOfFrameMiss(reason place.FrameReason) Kind {
	switch reason {
	case place.UnknownVersion:
		return Stale
	case place.ChangedSince:
		return Overlap
	}
	return Mismatch
}

func (s *step) refusalOf(p *overlay.Problem) *Refusal {
	var similar []string
	lister, canList := s.host.src.(interface{ FS() fs.FS })
	if p.Cause == overlay.Missing && canList && s.matcher.Budget.Allows(0) {
		similar = s.tree.SimilarPaths(lister.FS(), s.name)
	}
	return &Refusal{Kind: kindOfProblem(p.Cause), Message: s.words().Problem(p, similar)}
}

func kindOfProblem(cause overlay.Cause) Kind {
	switch cause {
	case overlay.Missing, overlay.Removed:
		return Missing
	case overlay.LinkLeavesRoot, overlay.LinkLoop, overlay.LinkOntoTarget:
		return BadPath
	case overlay.Binary:
		return Binary
	case overlay.Undecodable, overlay.Unencodable:
		return BadEncoding
	case overlay.MoveOntoFile, overlay.CopyOntoFile:
		return Exists
	}
	return NotRegular
}

// failure turns what went wrong into an *Error, unless it is for the host.
func (s *step) failure(err error) error {
	var refusals []*Refusal
	if p, ok := errors.AsType[*overlay.Problem](err); ok {
		refusals = []*Refusal{s.refusalOf(p)}
	} else if all, ok := errors.AsType[*Error](err); ok {
		refusals = all.Refusals
	} else if one, ok := errors.AsType[*Refusal](err); ok {
		refusals = []*Refusal{one}
	} else {
		return err
	}
	frame, isFrame := s.edit.(Frame)
	// A frame names its version, so an earlier refusal cannot mislead it.
	afterRefusal := !s.host.streaming() && !isFrame && s.file != nil && s.file.Refused
	failed := &Error{}
	for _, shared := range refusals {
		r := *shared // a source may hand out the same one again
		r.Edit, r.Message = s.host.number, quote.Clip(r.Message, maxMessage)
		if r.Path == "" {
			r.Path = s.name
		}
		if isFrame {
			r.Seq = new(frame.Seq)
		}
		if afterRefusal && dependsOnText(r.Kind) {
			r.markFollows()
		}
		failed.Refusals = append(failed.Refusals, &r)
	}
	s.matcher.Budget.Refused += len(refusals)
	s.markRefused()
	return failed
}

// markRefused marks the edit's files, whose later refusals may follow from this one.
func (s *step) markRefused() {
	if s.file != nil {
		s.file.Refused = true
	}
	if other := otherPath(s.edit); other != "" {
		if e, _, err := s.lookUp(other); err == nil {
			e.Refused = true
		}
	}
}

func (r *Refusal) markFollows() {
	if !r.Follows {
		r.Follows, r.Message = true, explain.Follows(r.Message)
	}
}

func dependsOnText(k Kind) bool {
	switch k {
	case NotFound, Ambiguous, AlreadyApplied, Missing, Exists, Mismatch:
		return true
	}
	return false
}
