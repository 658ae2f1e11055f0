package edits

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/patchkit/patchkit/internal/pathname"
	"github.com/patchkit/patchkit/internal/quote"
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
	name, err := s.resolve(name)
	if err != nil {
		return File{}, err
	}
	f := File{Path: name}
	info, err := fs.Lstat(s.fsys, name)
	if errors.Is(err, fs.ErrNotExist) {
		return f, nil
	} else if err != nil {
		return f, err
	}
	f.Exists, f.Mode = true, info.Mode()
	if f.Mode.IsRegular() {
		f.Data, err = s.read(name, info.Size())
	} else if f.Mode&fs.ModeSymlink != 0 {
		if f.Data, err = fs.ReadLink(s.fsys, name); err == nil && !path.IsAbs(f.Data) {
			f.Target, _ = s.resolve(path.Dir(name) + "/" + f.Data)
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

// resolve replaces the links among the folders of name.
func (s fsSource) resolve(name string) (string, error) {
	refuse := func(kind Kind, why string) error {
		return &Refusal{Kind: kind, Message: quote.Path(name) + ": " + why + " Choose another path."}
	}
	const leaves = "a symbolic link on the way leads out of the project root, or in a loop."
	done, rest := ".", name
	for links := 0; ; {
		part, more, isFolder := strings.Cut(rest, "/")
		next := path.Join(done, part)
		if next == ".." {
			return "", refuse(BadPath, leaves)
		}
		if !isFolder {
			return next, nil
		}
		info, err := fs.Lstat(s.fsys, next)
		switch {
		case errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir():
			done, rest = next, more
		case err != nil:
			return "", err
		case info.Mode()&fs.ModeSymlink == 0:
			return "", refuse(NotRegular, quote.Path(next)+" is a file, so nothing can be below it.")
		default:
			target, err := fs.ReadLink(s.fsys, next)
			if err != nil {
				return "", err
			}
			if links++; links > pathname.MaxLinks || path.IsAbs(target) {
				return "", refuse(BadPath, leaves)
			}
			rest = target + "/" + more
		}
	}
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
	j := NewResolver(src, opts).start(nil)
	var d *document
	name, err := j.clean(name)
	if err == nil {
		j.name = name
		_, d, err = j.open()
	}
	if err != nil {
		return "", j.failure(err)
	}
	return d.seen(0, d.size()), nil
}
