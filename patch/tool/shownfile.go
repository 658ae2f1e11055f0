package tool

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"strings"

	"golang.org/x/text/encoding"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/pathname"
	"github.com/patchkit/patchkit/patch/tool/internal/call"
	"github.com/patchkit/patchkit/patch/tool/internal/linemap"
	"github.com/patchkit/patchkit/patch/tool/internal/memory"
	"github.com/patchkit/patchkit/patch/tool/internal/page"
	"github.com/patchkit/patchkit/patch/tool/internal/recall"
)

// A shownFile is a file that the model is being shown.
type shownFile struct {
	fs.File
	conversation *conversation
	// given is the name that the model used, and path where that leads.
	given, path string
	size        int64
	// content is what the file holds, once it was read.
	content memory.Content
	// lines were shown whole, and parts in part.
	lines []linemap.Range
	parts []page.Part
	// inCells says that it was shown as a notebook, whose raw lines the model never sees.
	inCells bool
}

func (f *shownFile) encoding() encoding.Encoding {
	return recall.EncodingOf(&f.conversation.Edits, f.path)
}

// load reads all of the file, which must be text, and returns its bytes.
func (f *shownFile) load() (string, error) {
	var data strings.Builder
	data.Grow(int(f.size))
	if _, err := io.Copy(&data, f.File); err != nil {
		return "", err
	}
	f.content = f.conversation.memory.ContentOf(data.String(), f.encoding())
	if f.content.HasText {
		return data.String(), nil
	}
	// The pager words why it is not text.
	_, err := page.Read(f.given, strings.NewReader(data.String()), f.encoding(), page.Request{})
	if err == nil {
		err = page.Refuse(edits.BadEncoding, f.given, "the file is not valid in its encoding, so it cannot be shown as text.")
	}
	return "", err
}

// answerRead answers a call that reads: it lists a folder, or lets show word a file.
// The memory learns what was shown.
func (conv *conversation) answerRead(ctx context.Context, name string, show func(*shownFile) (string, error)) *Result {
	shown, notes, err := conv.readPath(ctx, name, show, roomPerAnswer)
	notes = append(notes, conv.takeNotices()...)
	if err != nil {
		return refusedPlainly(err, notes)
	}
	r := outcome{notes: notes}.result(call.Plain, false)
	r.Message = withNotes(shown, notes)
	return r
}

// refusedPlainly answers a call that had nothing to write or to send again, of
// which the usual text would speak.
func refusedPlainly(err error, notes []string) *Result {
	r := outcome{err: err, notes: notes}.result(call.Plain, false)
	if refused := asRefusals(err); refused != nil {
		r.Err, r.Message = refused, withNotes(refused.Refusals[0].Message, notes)
	}
	return r
}

// readPath is answerRead without the wording. The notes show a change within room bytes.
func (conv *conversation) readPath(ctx context.Context, name string, show func(*shownFile) (string, error), room int) (shown string, notes []string, err error) {
	if err := conv.memoryLock.acquire(ctx); err != nil {
		return "", nil, err
	}
	defer conv.memoryLock.release()
	fsys, o := conv.readRoot.FS(), conv.editOptions(true)
	f, info, err := conv.open(name)
	if err != nil {
		if asRefusals(err) == nil {
			// Package edits says what is wrong with a name, and suggests others.
			if _, refused := edits.Read(edits.FS(fsys), name, o); asRefusals(refused) != nil {
				err = refused
			}
		}
		return "", nil, err
	}
	defer f.Close()
	if info.IsDir() {
		shown, err = listFolder(fsys, pathname.Tidy(name, o.Roots...))
		return shown, nil, err
	}
	shown, err = show(f)
	if err != nil {
		return "", nil, err
	}
	return shown, conv.recordShown(f, room), nil
}

func (conv *conversation) open(name string) (*shownFile, fs.FileInfo, error) {
	path, err := conv.realPath(name)
	if err != nil {
		return nil, nil, err
	}
	file, err := conv.readRoot.FS().Open(path)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return &shownFile{File: file, conversation: conv, given: name, path: path, size: max(info.Size(), 0)}, info, nil
}

// realPath returns the path that a name leads to, by which the memory knows a file.
func (conv *conversation) realPath(name string) (string, error) {
	clean, err := pathname.Clean(name, conv.editOptions(true).Roots...)
	if err != nil || clean == "." {
		return clean, err
	}
	return conv.readRoot.RealPath(clean)
}

// recordShown tells the memory what the model was shown. If that was only a part
// of a file that has changed, it returns a note that shows the change.
func (conv *conversation) recordShown(f *shownFile, room int) (notes []string) {
	conv.refusedCalls.Renumbered(f.path)
	if f.inCells {
		// The cells have a memory of their own. This one is only to notice a later change.
		if conv.cells.hasNoDoubt(f.path) {
			conv.memory.Forget(f.path)
		}
		conv.memory.Observe(f.path, f.content, 0)
		return nil
	}
	u := &memoryUpdate{conversation: conv, room: room}
	u.tell(f.path, f.content, bySomebody, nil)
	conv.memory.Shown(f.path, f.lines, f.parts)
	if unshown := (linemap.Set{f.content.All()}).Without(f.lines...); len(unshown) > 0 {
		return u.notes
	}
	conv.cells.sawWhole(f.path, f.content.Text)
	return nil
}
