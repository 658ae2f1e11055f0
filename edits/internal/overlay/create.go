package overlay

import (
	"cmp"
	"io/fs"
	"strings"

	"github.com/patchkit/patchkit/internal/text"
)

// NeedRoom returns a [Problem] if no regular file can be at e.
func (t *Tree) NeedRoom(e *Entry) error { return t.needRoom(e, nil) }

// needRoom is NeedRoom, given that the file at leaving, if any, is moving to e.
func (t *Tree) needRoom(e, leaving *Entry) error {
	if e.Now != nil {
		return t.NeedFile(e)
	}
	name := e.Before.Path
	newFilesBelow := t.filled[name]
	if leaving != nil && !leaving.Before.Exists && strings.HasPrefix(leaving.Before.Path, name+"/") {
		newFilesBelow--
	}
	folderStays := e.folder && !t.vacated[name] && !t.Host.WillVacate(name)
	if newFilesBelow > 0 || folderStays {
		return &Problem{Cause: FolderInTheWay, Path: name}
	}
	for dir := range Folders(name) {
		if above := t.entries[dir]; above != nil && above.Now != nil && above != leaving {
			return &Problem{Cause: FileInTheWay, Path: dir}
		}
	}
	return nil
}

// Create makes a file where nothing is, and returns its text. One that is made
// in the place of a deleted file has that one's mode, encoding and line endings.
func (t *Tree) Create(e *Entry, content string) (string, error) {
	content, codec := e.deleted.style.Apply(content)
	if codec.Encoding == nil {
		codec.Encoding = t.Host.Encoding(e.Before.Path)
	}
	if char := codec.Unencodable(content); char != "" {
		return "", &Problem{Cause: Unencodable, Encoding: codec.Encoding, Char: char}
	}
	made := &Content{Mode: e.inheritedMode(), data: content}
	if codec != (text.Codec{}) {
		made.Doc = t.newDocument(content, codec)
	}
	t.set(e, made)
	return content, nil
}

func (e *Entry) inheritedMode() fs.FileMode {
	if e.Before.Exists && e.Before.Mode.IsRegular() {
		return e.Before.Mode
	}
	return cmp.Or(e.deleted.mode, 0o644)
}

// CreateEmpty makes an empty file where nothing is, and opens it.
func (t *Tree) CreateEmpty(e *Entry) {
	d := t.newDocument("", text.Codec{Encoding: t.Host.Encoding(e.Before.Path)})
	t.set(e, &Content{Mode: e.inheritedMode(), Doc: d})
}

// Overwrite puts new bytes in the place of a file that is not text.
func (t *Tree) Overwrite(e *Entry, data string) {
	t.set(e, &Content{Mode: e.Now.Mode, data: data})
}

// Delete removes the file or link at e. If keepStyle is set, a file that is made
// there later gets this one's encoding and line endings.
func (t *Tree) Delete(e *Entry, keepStyle bool) {
	e.deleted = deleted{}
	if !e.Now.IsLink() {
		e.deleted.mode = e.Now.Mode
	}
	if keepStyle && !e.Now.IsLink() {
		e.deleted.style = text.StyleOf(e.Now.data, t.Host.Encoding(e.Before.Path))
	}
	t.set(e, nil)
}
