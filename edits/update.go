package edits

import (
	"github.com/patchkit/patchkit/edits/internal/overlay"
	"github.com/patchkit/patchkit/edits/internal/place"
)

// update checks the hunks and the move before it makes either, since a refused
// edit must change nothing.
func (s *step) update(e Update) error {
	if len(e.Hunks) == 0 && e.Mode == 0 && e.MoveTo == "" {
		return &Refusal{Kind: NoChange, Message: s.words().NoHunks()}
	}
	if created, ok := s.asCreation(e); ok {
		return s.create(created)
	}
	out, err := s.placeHunks(e)
	if err != nil {
		return err
	}
	var move overlay.Move
	if e.MoveTo != "" {
		move, err = s.planMove(e.MoveTo)
		if err != nil {
			return err
		}
	}
	if len(e.Hunks) > 0 {
		s.perform(out)
	}
	s.tree.Touch(s.file)
	s.file.Now.SetExecutable(e.Mode)
	if e.MoveTo != "" {
		s.move(move)
	}
	return nil
}

// asCreation returns the Create that an update stands for, if it may create its
// file, has nothing but added lines, and the file is missing.
func (s *step) asCreation(e Update) (Create, bool) {
	if !e.OrCreate || e.MoveTo != "" || len(e.Hunks) != 1 {
		return Create{}, false
	}
	if err := s.follow(); err != nil || s.file.Now != nil {
		return Create{}, false
	}
	hunks, malformed := hunkTexts(e.Hunks)
	if malformed > 0 || hunks[0].Old != "" {
		return Create{}, false
	}
	return Create{Text: hunks[0].New, Mode: e.Mode, Confirmed: e.Confirmed}, true
}

// placeHunks finds the file, and where its hunks go if it has any.
func (s *step) placeHunks(e Update) (out place.Outcome, err error) {
	if len(e.Hunks) == 0 {
		if err := s.follow(); err != nil {
			return out, err
		}
		return out, s.tree.NeedFile(s.file)
	}
	d, err := s.open()
	if err != nil {
		return out, err
	}
	hunks, malformed := hunkTexts(e.Hunks)
	if malformed > 0 {
		return out, &Refusal{Kind: Syntax, Hunk: malformed, Message: s.words().MalformedHunk(malformed)}
	}
	d.DropEmptyLastLine()
	out = s.matcher.Hunks(d, place.Section{Hunks: hunks, Base: e.Base, Check: s.textCheck(e.Confirmed)})
	return out, s.check(out)
}
