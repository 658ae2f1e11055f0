package edits

import "github.com/patchkit/patchkit/edits/internal/place"

func (s *step) replace(e Replace) error {
	switch {
	case e.Count < 0 || e.Line < 0:
		return &Refusal{Kind: Syntax, Message: s.words().NegativeNumber()}
	case e.Old == e.New && (e.Old == "" || !e.WholeLines):
		return &Refusal{Kind: NoChange, Message: s.words().SameTexts()}
	case e.Old == "":
		return s.create(Create{Text: e.New, Confirmed: e.Confirmed})
	}
	d, err := s.open()
	if err != nil {
		return err
	}
	d.DropEmptyLastLine()
	return s.checkAndPerform(s.matcher.Replace(d, place.Replace{
		Old: e.Old, New: e.New, Count: e.Count, Line: e.Line, All: e.All, WholeLines: e.WholeLines, Check: s.textCheck(e.Confirmed),
	}))
}
