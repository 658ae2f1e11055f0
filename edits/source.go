package edits

import (
	"errors"
	"io"
	"io/fs"
	"strings"

	"github.com/patchkit/patchkit/edits/internal/explain"
	"github.com/patchkit/patchkit/internal/links"
)

// A Source gives the files that edits are resolved against. If it also has a
// method FS() fs.FS, that tree is searched for paths similar to a missing one.
type Source interface {
	// Load returns what is at name, a clean relative path with slashes. It
	// follows links among the folders, but not one at the end. That nothing
	// is there is no error. For a folder, pipe or device it gives Mode and no
	// Data. To refuse a file, it returns an [*Error] or a [*Refusal].
	Load(name string) (File, error)
}

// FS returns a Source that reads fsys. If that is an [fs.ReadLinkFS], links are
// resolved, and one that is absolute or leads out of it is refused.
func FS(fsys fs.FS) Source { return fsSource{fsys} }

type fsSource struct{ fsys fs.FS }

func (s fsSource) FS() fs.FS { return s.fsys }

func (s fsSource) Load(name string) (File, error) {
	walker := links.Walker{Tree: links.FS(s.fsys)}
	place, err := walker.Resolve(name)
	switch {
	case errors.Is(err, links.ErrOutside) || errors.Is(err, links.ErrLoop):
		return File{}, &Refusal{Kind: BadPath, Message: explain.LinkOnTheWay(name)}
	case err != nil:
		return File{}, err
	case place.Blocker != "":
		return File{}, &Refusal{Kind: NotRegular, Message: explain.FileOnTheWay(name, place.Blocker)}
	}
	f := File{Path: place.Path}
	info, err := fs.Lstat(s.fsys, f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil
	} else if err != nil {
		return f, err
	}
	f.Exists, f.Mode = true, info.Mode()
	switch {
	case f.Mode.IsRegular():
		f.Data, err = s.read(f.Path, info.Size())
	case f.Mode&fs.ModeSymlink != 0:
		f.Data, err = fs.ReadLink(s.fsys, f.Path)
		// A link that cannot be followed has no target, but can be deleted or moved.
		if target, unreachable := walker.Target(f.Path, f.Data); unreachable == nil && target.Blocker == "" {
			f.Target = target.Path
		}
	}
	return f, err
}

// read spares the copy that turning the bytes of fs.ReadFile into a string makes.
func (s fsSource) read(name string, size int64) (string, error) {
	file, err := s.fsys.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	var b strings.Builder
	b.Grow(int(max(size, 0)))
	_, err = io.CopyBuffer(&b, struct{ io.Reader }{file}, make([]byte, min(max(size, 512), 1<<15)))
	return b.String(), err
}

// textName is what refusals call the text given to Apply.
const textName = "text"

type textSource string

func (s textSource) Load(name string) (File, error) {
	return File{Path: name, Exists: true, Mode: 0o644, Data: string(s)}, nil
}

// Read returns a file's text as a model should be shown it, so that what it
// copies will match: decoded, with LF endings and no byte order mark. It takes
// the name, and refuses the file, as an edit would.
func Read(src Source, name string, opts *Options) (string, error) {
	if src == nil {
		return "", errors.New("edits: nil source")
	}
	s := step{Resolver: NewResolver(src, opts)}
	err := s.setPath(name)
	if err != nil {
		return "", s.failure(err)
	}
	d, err := s.open()
	if err != nil {
		return "", s.failure(err)
	}
	return d.Shown(0, d.Size()), nil
}
