package edits

import (
	"github.com/patchkit/patchkit/edits/internal/explain"
	"github.com/patchkit/patchkit/edits/internal/overlay"
	"github.com/patchkit/patchkit/edits/internal/place"
	"github.com/patchkit/patchkit/internal/pathname"
	"github.com/patchkit/patchkit/internal/text"
)

// A step is the resolving of one edit. It gets the file from package overlay and
// the splices from package place, and has package explain word what goes wrong.
type step struct {
	*Resolver
	edit Edit
	name string // the edit's path, cleaned

	file    *overlay.Entry // once it is known
	notes   []string
	excerpt *Excerpt // only for Resolver.Add
	skipped bool     // the edit is a frame that has landed already
}

func (s *step) run() error {
	path, _ := s.edit.target()
	if err := s.setPath(path); err != nil {
		return err
	}
	switch e := s.edit.(type) {
	case Replace:
		return s.replace(e)
	case Update:
		return s.update(e)
	case Frame:
		return s.frame(e)
	case Create:
		return s.create(e)
	case Delete:
		return s.delete(e)
	case Rename:
		return s.rename(e)
	case Copy:
		return s.copy(e)
	case Swap:
		return s.swap(e)
	}
	return nil
}

func (s *step) setPath(given string) (err error) {
	h := &s.host
	// Most edits name the same file as the one before.
	if given != h.givenName || h.name == "" {
		h.name, err = s.clean(given)
	}
	h.edit, h.givenName, s.name = s.edit, given, h.name
	return err
}

// clean returns a path in its clean form. Its refusal speaks of that path.
func (s *step) clean(given string) (string, error) {
	name, err := pathname.Clean(given, s.host.opts.Roots...)
	if err == nil && name != "." {
		return name, nil
	}
	words := s.words()
	words.Path = given
	if err != nil {
		return "", &Refusal{Kind: BadPath, Path: given, Message: words.BadPath(err)}
	}
	return "", &Refusal{Kind: NotRegular, Path: given, Message: words.RootPath()}
}

// follow sets file to what the edit's path leads to, through any links.
func (s *step) follow() (err error) {
	s.file, err = s.tree.Follow(s.name)
	return err
}

// open returns the text of the file that the edit's path leads to.
func (s *step) open() (*text.Document, error) {
	if err := s.follow(); err != nil {
		return nil, err
	}
	return s.openFile()
}

func (s *step) openFile() (*text.Document, error) {
	d, err := s.tree.Open(s.file)
	if err == nil {
		d.Expect(&s.host, s.host.streaming())
	}
	return d, err
}

// textCheck says whether the edit's new text is to be searched for slips.
func (s *step) textCheck(confirmed bool) place.Check {
	return place.Check{On: s.host.opts.CheckNewText && !confirmed, Path: s.file.Before.Path}
}

// check refuses an edit that has no place in the open file, or whose text the
// file cannot take.
func (s *step) check(out place.Outcome) error {
	if len(out.Misses) > 0 {
		return s.refusalsOf(s.file.Now.Doc, out.Misses)
	}
	return overlay.NeedWritable(s.file.Now.Doc, out.Action)
}

// perform makes the splices of an edit that has passed check.
func (s *step) perform(out place.Outcome) {
	for _, n := range out.Notes {
		s.notes = append(s.notes, s.words().Note(n))
	}
	s.tree.Touch(s.file)
	if s.host.streaming() {
		s.excerpt = performWithExcerpt(s.file, out.Action)
	} else {
		s.file.Now.Doc.Perform(out.Action)
	}
}

func (s *step) checkAndPerform(out place.Outcome) error {
	err := s.check(out)
	if err == nil {
		s.perform(out)
	}
	return err
}

// finish hands the notes to the file, and returns the excerpt if one is wanted.
func (s *step) finish() *Excerpt {
	if s.skipped {
		return nil
	}
	for _, note := range s.notes {
		switch n := len(s.file.Notes); {
		case n < place.MaxNotes:
			s.file.Notes = append(s.file.Notes, note)
		case n == place.MaxNotes:
			s.file.Notes = append(s.file.Notes, explain.MoreNotes(s.file.Before.Path))
		}
	}
	if !s.host.streaming() {
		return nil
	}
	if s.excerpt == nil {
		nothing := File{Path: s.file.Before.Path}
		s.excerpt = excerptOf(nothing, nothing)
	}
	s.excerpt.Change.Notes = s.notes
	return s.excerpt
}
