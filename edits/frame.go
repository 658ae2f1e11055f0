package edits

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/edits/internal/overlay"
	"github.com/patchkit/patchkit/edits/internal/place"
	"github.com/patchkit/patchkit/internal/rope"
	"github.com/patchkit/patchkit/internal/text"
)

func (s *step) frame(e Frame) error {
	hasNewline := func(line string) bool { return strings.Contains(line, "\n") }
	if slices.ContainsFunc(e.Old, hasNewline) || slices.ContainsFunc(e.New, hasNewline) {
		return &Refusal{Kind: Syntax, Message: s.words().MalformedFrame()}
	}
	f := place.Frame{Base: strings.ToLower(e.Base), Start: e.Start, Old: joinLines(e.Old), New: joinLines(e.New)}
	id := s.frames.id(s.name, e.Seq, f)
	if s.frames.landed[id] {
		s.skipped = true
		return nil
	}
	if err := s.placeFrame(f); err != nil {
		return err
	}
	s.frames.add(s.file.Before.Path, id)
	return nil
}

func joinLines(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return strings.Join(lines, "\n") + "\n"
}

func (s *step) placeFrame(f place.Frame) error {
	if err := s.follow(); err != nil {
		return err
	}
	if s.file.Now == nil {
		return s.createByFrame(f)
	}
	d, err := s.openFile()
	if err != nil {
		return err
	}
	return s.checkAndPerform(s.matcher.Frame(d, f))
}

func (s *step) createByFrame(f place.Frame) error {
	empty := text.SHA1("")
	if f.Base != empty && f.Base != text.BlobID("") {
		cause := overlay.Missing
		if s.file.Before.Exists {
			cause = overlay.Removed
		}
		r := s.refusalOf(&overlay.Problem{Cause: cause})
		r.Hash = empty
		return r
	}
	if f.Start != 1 || f.Old != "" {
		return &Refusal{Kind: Mismatch, Message: s.words().FrameOnNoFile(), Hash: empty}
	}
	if err := s.tree.NeedRoom(s.file); err != nil {
		return err
	}
	// It is made as an empty file and then filled, so that it has that version too.
	s.tree.CreateEmpty(s.file)
	fill := text.Action{Splices: []rope.Splice{{Text: f.New}}, Literal: strings.Contains(f.New, "\r")}
	err := s.checkAndPerform(place.Outcome{Action: fill})
	if err != nil {
		s.tree.Delete(s.file, false)
	}
	return err
}

// A frameLog remembers the frames that have landed, so that a repeat is skipped.
type frameLog struct {
	seed      maphash.Seed
	landed    map[frameID]bool
	unflushed map[string][]frameID // by file
}

// A frameID stands for a whole frame, so that its text need not be kept.
type frameID struct {
	path, base string
	seq, start int
	old, new   uint64
}

func (l *frameLog) id(name string, seq int, f place.Frame) frameID {
	if l.landed == nil {
		*l = frameLog{maphash.MakeSeed(), make(map[frameID]bool), make(map[string][]frameID)}
	}
	return frameID{name, f.Base, seq, f.Start, maphash.String(l.seed, f.Old), maphash.String(l.seed, f.New)}
}

func (l *frameLog) add(file string, id frameID) {
	l.landed[id], l.unflushed[file] = true, append(l.unflushed[file], id)
}

func (l *frameLog) flushed() { clear(l.unflushed) }

// forget lets the frames be sent again whose edits of these files were dropped.
func (l *frameLog) forget(files []string) {
	for _, file := range files {
		for _, id := range l.unflushed[file] {
			delete(l.landed, id)
		}
		delete(l.unflushed, file)
	}
}
