package edits

import (
	"github.com/patchkit/patchkit/edits/internal/place"
	"github.com/patchkit/patchkit/internal/text"
)

func (s *step) create(e Create) error {
	if err := s.follow(); err != nil {
		return err
	}
	if err := s.tree.NeedRoom(s.file); err != nil {
		return err
	}
	if s.file.Now != nil {
		return s.overwrite(e)
	}
	if err := s.checkContent(e); err != nil {
		return err
	}
	content, err := s.tree.Create(s.file, e.Text)
	if err != nil {
		return err
	}
	s.file.Now.SetExecutable(e.Mode)
	s.describe(File{Path: s.file.Before.Path}, fileAt(s.file, content))
	return nil
}

// checkContent refuses a file's whole new content if it has a slip. What the
// path had before shows what may be the file's own.
func (s *step) checkContent(e Create) error {
	check := s.textCheck(e.Confirmed)
	if !check.On {
		return nil
	}
	before := text.New(s.file.Before.Data, text.Codec{})
	if miss, slipped := check.Content(before, e.Text); slipped {
		return s.refusalsOf(before, []place.Miss{miss})
	}
	return nil
}

// overwrite writes a Create over a file, in that file's line endings and encoding.
func (s *step) overwrite(e Create) error {
	d, _ := s.openFile() // nil if the file is not text
	if d != nil {
		d.DropEmptyLastLine()
	}
	if d == nil || !d.Empty() {
		if !s.host.opts.Overwrite {
			return &Refusal{Kind: Exists, Message: s.wordsOnFile().Exists(d, e.Text)}
		}
		s.notes = append(s.notes, s.words().Overwrote())
	}
	if err := s.checkContent(e); err != nil {
		return err
	}
	if d == nil {
		s.tree.Overwrite(s.file, e.Text)
		s.describe(File(s.file.Before), fileAt(s.file, e.Text))
	} else if err := s.checkAndPerform(place.Outcome{Action: place.Whole(d, e.Text)}); err != nil {
		return err
	}
	s.file.Now.SetExecutable(e.Mode)
	return nil
}

func (s *step) delete(e Delete) (err error) {
	s.file, err = s.existing(s.name)
	if err != nil {
		return err
	}
	if e.Expect != nil || s.host.streaming() {
		d := s.textOrBytes()
		content := d.Slice(0, d.Size())
		if e.Expect != nil && *e.Expect != content && !s.file.Now.Has(*e.Expect) {
			if listed := text.Terminated(text.Plain(*e.Expect)); listed != d.Shown(0, d.Len()) {
				return &Refusal{Kind: Mismatch, Message: s.wordsOnFile().DeletionDiffers(d, listed)}
			}
		}
		s.describe(fileAt(s.file, content), File{Path: s.file.Before.Path})
	}
	// A diff lists what it deletes, and means what it adds to the byte.
	s.tree.Delete(s.file, e.Expect == nil)
	return nil
}

// textOrBytes returns the file's text, or if it has none, its bytes as they stand.
func (s *step) textOrBytes() *text.Document {
	if !s.file.Now.IsLink() {
		if d, err := s.openFile(); err == nil {
			return d
		}
	}
	data, _ := s.file.Now.Data() // only text can fail to encode
	return text.New(data, text.Codec{})
}
