package tree

import (
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/fsguard/internal/attrs"
)

// Reasons that a file was not read.
var (
	ErrTooLarge = errors.New("file too large")
	ErrReplaced = errors.New("no longer the same file")
)

// A File is a regular file, a symbolic link with its text as Data, or nothing.
type File struct {
	Info
	Path, Data string
	// Umask says that the file is yet to be made, and the umask applies to Mode.
	Umask bool
	// Attrs are its extended attributes and access control list, if they were read.
	Attrs attrs.Set
}

// Same reports whether f and g have the same type, mode and content.
func (f File) Same(g File) bool { return f.Exists == g.Exists && f.Mode == g.Mode && f.Data == g.Data }

// Bytes returns s without a copy. The result must not be changed.
func Bytes(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

// Read returns the file at spot, in one allocation of at most limit bytes.
func (t *Tree) Read(spot Spot, limit int64) (File, error) {
	data, err := t.content(spot, limit, nil)
	if err != nil {
		return File{}, err
	}
	return File{Info: spot.Info, Path: spot.Path, Data: data}, nil
}

// ReadWithAttrs is [Tree.Read] for a file that is to be written again.
func (t *Tree) ReadWithAttrs(spot Spot, limit int64) (file File, err error) {
	file = File{Info: spot.Info, Path: spot.Path}
	file.Data, err = t.content(spot, limit, &file)
	return file, err
}

func (t *Tree) content(spot Spot, limit int64, details *File) (string, error) {
	if spot.Size > limit {
		return "", Fault("read", spot.Path, ErrTooLarge)
	}
	var data strings.Builder
	data.Grow(int(spot.Size))
	if err := t.copyTo(&data, spot, limit, details); err != nil {
		return "", err
	}
	return data.String(), nil
}

// Sum returns the SHA-256 of the file at spot.
func (t *Tree) Sum(spot Spot) (sum [sha256.Size]byte, err error) {
	hash := sha256.New()
	err = t.copyTo(hash, spot, spot.Size, nil)
	if errors.Is(err, ErrTooLarge) {
		err = Fault("read", spot.Path, ErrReplaced)
	}
	hash.Sum(sum[:0])
	return sum, err
}

// Holds reports whether spot has f's type and content, or like f has no file.
func (t *Tree) Holds(spot Spot, f File) (bool, error) { return t.compare(spot, f, nil) }

// StillHolds is [Tree.Holds] at the path of f, a file that was read earlier.
func (t *Tree) StillHolds(f File) (bool, error) {
	// Mostly the very same file is there, and then opening it is look enough.
	if f.Mode.IsRegular() && t.followsNoLinks() {
		if same, err := t.Holds(Spot{Info: f.Info, Path: f.Path}, f); same && err == nil {
			return true, nil
		}
	}
	info, err := t.Lstat(f.Path)
	if err != nil {
		return false, err
	}
	return t.Holds(Spot{Info: info, Path: f.Path}, f)
}

// Confirm is [Tree.Holds] that also returns the file as [Tree.ReadWithAttrs] would, sharing f's content.
func (t *Tree) Confirm(spot Spot, f File) (found File, same bool, err error) {
	found = File{Info: spot.Info, Path: spot.Path, Data: f.Data}
	same, err = t.compare(spot, f, &found)
	return found, same, err
}

func (t *Tree) compare(spot Spot, f File, details *File) (bool, error) {
	if !spot.IsFile() || !f.Exists {
		return spot.IsFile() == f.Exists, nil
	}
	sizeDiffers := spot.Mode.IsRegular() && spot.Size != int64(len(f.Data))
	if spot.Mode.Type() != f.Mode.Type() || sizeDiffers {
		return false, nil
	}
	want := expectation(f.Data)
	err := t.copyTo(&want, spot, int64(len(f.Data))+1, details)
	if errors.Is(err, ErrReplaced) {
		return false, nil
	}
	return err == nil && want == "", err
}

// An expectation is a writer that accepts only its own text.
type expectation string

func (e *expectation) Write(p []byte) (int, error) {
	if len(p) > len(*e) || string(p) != string((*e)[:len(p)]) {
		return 0, ErrReplaced
	}
	*e = (*e)[len(p):]
	return len(p), nil
}

// buffers are for reading files through.
var buffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// copyTo writes the content at spot to w. To details, unless that is nil, it adds
// what only the open file tells.
func (t *Tree) copyTo(w io.Writer, spot Spot, limit int64, details *File) error {
	if IsLink(spot.Mode) {
		text, err := t.readlink(spot.Path)
		if err == nil {
			_, err = io.WriteString(w, text)
		}
		return err
	}
	f, err := t.OpenFile(spot)
	if err != nil {
		return err
	}
	defer f.Close()
	if onDisk, ok := f.(*os.File); ok && details != nil {
		details.addOpen(onDisk)
		details.Attrs, err = attrs.Read(onDisk)
		if err != nil {
			return Fault("read", spot.Path, err)
		}
	}
	buf := buffers.Get().(*[64 << 10]byte)
	defer buffers.Put(buf)
	n, err := io.CopyBuffer(w, io.LimitReader(f, min(limit, math.MaxInt64-1)+1), buf[:])
	if err == nil && n > limit {
		err = ErrTooLarge
	}
	return Fault("read", spot.Path, err)
}

// OpenFile opens the regular file at spot, and nothing that took its place since.
func (t *Tree) OpenFile(spot Spot) (afero.File, error) {
	f, err := t.fs.Open(t.full(spot.Path))
	if absent(err) {
		err = ErrReplaced
	}
	if err != nil {
		return nil, Fault("open", spot.Path, err)
	}
	stat, err := f.Stat()
	if err == nil && !spot.isStill(describe(stat)) {
		err = ErrReplaced
	}
	if err != nil {
		f.Close()
		return nil, Fault("open", spot.Path, err)
	}
	return f, nil
}

// isStill reports whether opened is the regular file that was seen at s.
func (s Spot) isStill(opened Info) bool { return opened.Mode.IsRegular() && opened.Inode == s.Inode }

func (t *Tree) readlink(name string) (string, error) {
	reader, ok := t.fs.(afero.LinkReader)
	if !ok {
		return "", Fault("readlink", name, afero.ErrNoReadlink)
	}
	text, err := reader.ReadlinkIfPossible(t.full(name))
	return text, Fault("readlink", name, err)
}

// An Entry is one name in a folder.
type Entry struct {
	Name string
	Info
}

// List describes what is in dir, sorted by name. A missing folder is empty.
func (t *Tree) List(dir string) ([]Entry, error) {
	stats, err := list(t, dir, afero.File.Readdir)
	slices.SortFunc(stats, func(a, b fs.FileInfo) int { return strings.Compare(a.Name(), b.Name()) })
	entries := make([]Entry, len(stats))
	for i, stat := range stats {
		entries[i] = Entry{stat.Name(), describe(stat)}
	}
	return entries, err
}

// Names returns the names in dir, in no order. A missing folder is empty.
func (t *Tree) Names(dir string) ([]string, error) { return list(t, dir, afero.File.Readdirnames) }

func list[T any](t *Tree, dir string, read func(afero.File, int) ([]T, error)) ([]T, error) {
	f, err := t.fs.Open(t.full(dir))
	if absent(err) {
		return nil, nil
	} else if err != nil {
		return nil, Fault("list", dir, err)
	}
	defer f.Close()
	all, err := read(f, -1)
	return all, Fault("list", dir, err)
}
