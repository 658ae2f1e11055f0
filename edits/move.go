package edits

import "github.com/patchkit/patchkit/edits/internal/overlay"

// existing returns the file or link at a clean name, without following it. With
// an error it returns the entry too, if there is one.
func (s *step) existing(name string) (*overlay.Entry, error) {
	e, err := s.tree.Lookup(name)
	if err != nil {
		return nil, err
	}
	return e, s.tree.NeedFile(e)
}

// lookUp returns the entry for an edit's second path, and that path cleaned.
func (s *step) lookUp(given string) (e *overlay.Entry, name string, err error) {
	name, err = s.clean(given)
	if err != nil {
		return nil, "", err
	}
	e, err = s.tree.Lookup(name)
	return e, name, err
}

func (s *step) rename(e Rename) error {
	move, err := s.planMove(e.To)
	if err == nil {
		s.move(move)
	}
	return err
}

// planMove checks the rename of the file or link that the edit names.
func (s *step) planMove(to string) (move overlay.Move, err error) {
	from, err := s.existing(s.name)
	if s.file == nil {
		s.file = from
	}
	if err != nil {
		return move, err
	}
	name, err := s.clean(to)
	if err != nil {
		return move, err
	}
	move, err = s.tree.PlanMove(from, s.name, name)
	if err != nil || !move.Overwrites {
		return move, err
	}
	if !s.host.opts.Overwrite {
		return move, &overlay.Problem{Cause: overlay.MoveOntoFile, Path: name}
	}
	s.notes = append(s.notes, s.words().MovedOver(name))
	return move, nil
}

func (s *step) move(m overlay.Move) {
	if m.From != m.To {
		s.tree.Move(m)
		s.describeMove(m.From, m.To)
	}
}

func (s *step) copy(e Copy) error {
	if err := s.follow(); err != nil {
		return err
	}
	from := s.file
	if err := s.tree.NeedFile(from); err != nil {
		return err
	}
	to, name, err := s.lookUp(e.To)
	if err != nil {
		return err
	}
	if err := s.tree.NeedRoom(to); err != nil {
		return err
	}
	if to.HasContent() {
		if !s.host.opts.Overwrite {
			return &overlay.Problem{Cause: overlay.CopyOntoFile, Path: name}
		}
		s.notes = append(s.notes, s.words().CopiedOver(name))
	}
	data, err := s.tree.Copy(from, to)
	if err != nil {
		return err
	}
	s.file = to
	s.describe(File{Path: to.Before.Path}, fileAt(to, data))
	return nil
}

func (s *step) swap(e Swap) (err error) {
	s.file, err = s.existing(s.name)
	if err != nil {
		return err
	}
	other, name, err := s.lookUp(e.B)
	if err != nil {
		return err
	}
	if err := s.tree.NeedFile(other); err != nil {
		s.name = name // the refusal is about that file
		return err
	}
	if other == s.file {
		return nil
	}
	if err := s.tree.Swap(s.file, other); err != nil {
		return err
	}
	s.notes = append(s.notes, s.words().Swapped(name))
	s.describeMove(s.file, other)
	return nil
}
