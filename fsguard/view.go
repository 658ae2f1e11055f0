package fsguard

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"syscall"
	"time"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
	"github.com/patchkit/patchkit/internal/links"
	"github.com/patchkit/patchkit/internal/pathname"
)

// FS returns a read-only view of what is in scope, read-only files included. It
// follows links inside the root, and gives the text of an absolute one as a
// relative path. A file is read in pieces, as asked, and is an [io.Seeker]. It never
// waits on a pipe. Where it refuses a name, its error wraps an [*edits.Error].
func (r *Root) FS() fs.FS { return view{r} }

type view struct{ root *Root }

var (
	_ fs.StatFS     = view{}
	_ fs.ReadLinkFS = view{}
)

// find locates name, and does not follow a link at its end.
func (v view) find(name string) (tree.Spot, error) { return existing(name, v.root.locate) }

// follow is find that goes on through links at the end of name.
func (v view) follow(name string) (tree.Spot, error) { return existing(name, v.root.locateTarget) }

func existing(name string, locate func(string) (tree.Spot, error)) (tree.Spot, error) {
	if !fs.ValidPath(name) || !isNameInRoot(name) {
		return tree.Spot{}, fs.ErrInvalid
	}
	spot, err := locate(name)
	if err == nil && !spot.Exists {
		err = fs.ErrNotExist
	}
	return spot, err
}

// viewError gives err the form that users of an [fs.FS] expect.
func viewError(op, name string, err error) error {
	if refusal, ok := errors.AsType[*edits.Refusal](err); ok {
		return &fs.PathError{Op: op, Path: name, Err: viewRefusal{refusal}}
	}
	return tree.Fault(op, name, err)
}

// A viewRefusal is a refusal that is also [fs.ErrPermission].
type viewRefusal struct{ refusal *edits.Refusal }

func (e viewRefusal) Error() string   { return e.refusal.Message }
func (e viewRefusal) Unwrap() []error { return []error{forCaller(e.refusal), fs.ErrPermission} }

func (v view) Stat(name string) (fs.FileInfo, error)  { return v.stat("stat", name, v.follow) }
func (v view) Lstat(name string) (fs.FileInfo, error) { return v.stat("lstat", name, v.find) }

func (v view) stat(op, name string, find func(string) (tree.Spot, error)) (fs.FileInfo, error) {
	spot, err := find(name)
	if err != nil {
		return nil, viewError(op, name, err)
	}
	return viewInfo{path.Base(name), spot.Info}, nil
}

func (v view) ReadLink(name string) (string, error) {
	text, err := v.readLink(name)
	return text, viewError("readlink", name, err)
}

func (v view) readLink(name string) (string, error) {
	spot, err := v.find(name)
	if err != nil {
		return "", err
	}
	if !tree.IsLink(spot.Mode) {
		return "", fs.ErrInvalid
	}
	link, err := v.root.fileAt(spot)
	dir := path.Dir(link.Path)
	startsOutside := links.IsAbs(link.Data) || tree.Within(path.Join(dir, link.Data), "..")
	if err != nil || link.Target == "" || !startsOutside {
		return link.Data, err
	}
	// The user of an fs.FS does not know where it lies, and could not follow the link's own text.
	relative, err := filepath.Rel(dir, link.Target)
	return filepath.ToSlash(relative), err
}

func (v view) Open(name string) (fs.File, error) {
	f, err := rereading(func() (fs.File, error) { return v.open(name) })
	return f, viewError("open", name, err)
}

func (v view) open(name string) (fs.File, error) {
	spot, err := v.follow(name)
	info := viewInfo{path.Base(name), spot.Info}
	switch {
	case err != nil:
		return nil, err
	case spot.Mode.IsDir():
		entries, err := v.list(name, spot.Path)
		if err != nil {
			return nil, err
		}
		return &viewFolder{info, entries}, nil
	case !spot.Mode.IsRegular():
		return nil, notRegular(name, spot.Mode)
	case spot.Size > v.root.opts.MaxFileBytes:
		return nil, fileTooLarge(name, v.root.opts.MaxFileBytes)
	}
	f, err := v.root.tree.OpenFile(spot)
	if err != nil {
		return nil, err
	}
	return &viewFile{content: f, info: info, limit: v.root.opts.MaxFileBytes}, nil
}

// list returns the entries of a folder that are in scope by both of its names.
func (v view) list(given, resolved string) ([]fs.DirEntry, error) {
	all, err := v.root.tree.List(resolved)
	var entries []fs.DirEntry
	for _, e := range all {
		judge := v.root.scope.file
		if e.Mode.IsDir() {
			judge = v.root.scope.folder
		}
		name := path.Join(given, e.Name)
		canBeOpened := fs.ValidPath(name) && pathname.IsClean(name)
		inScope := judge(name) == 0 && (given == resolved || judge(path.Join(resolved, e.Name)) == 0)
		if canBeOpened && inScope {
			entries = append(entries, fs.FileInfoToDirEntry(viewInfo{e.Name, e.Info}))
		}
	}
	return entries, err
}

// A viewFile ends at limit, even if the file grows while it is read.
type viewFile struct {
	content       io.ReadSeekCloser
	info          viewInfo
	offset, limit int64
}

func (f *viewFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *viewFile) Close() error               { return f.content.Close() }

func (f *viewFile) Read(p []byte) (int, error) {
	n, err := io.LimitReader(f.content, f.limit-f.offset).Read(p)
	f.offset += int64(n)
	return n, err
}

func (f *viewFile) Seek(offset int64, whence int) (int64, error) {
	offset, err := f.content.Seek(offset, whence)
	if err == nil {
		f.offset = offset
	}
	return offset, err
}

type viewFolder struct {
	info viewInfo
	rest []fs.DirEntry
}

func (d *viewFolder) Stat() (fs.FileInfo, error) { return d.info, nil }
func (d *viewFolder) Close() error               { return nil }

func (d *viewFolder) Read([]byte) (int, error) {
	return 0, tree.Fault("read", d.info.name, syscall.EISDIR)
}

func (d *viewFolder) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(d.rest) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(d.rest) {
		n = len(d.rest)
	}
	entries := d.rest[:n:n]
	d.rest = d.rest[n:]
	return entries, nil
}

type viewInfo struct {
	name string
	info tree.Info
}

func (i viewInfo) Name() string       { return i.name }
func (i viewInfo) Size() int64        { return i.info.Size }
func (i viewInfo) Mode() fs.FileMode  { return i.info.Mode }
func (i viewInfo) ModTime() time.Time { return time.Unix(0, i.info.Modified) }
func (i viewInfo) IsDir() bool        { return i.info.Mode.IsDir() }

// Sys returns a comparable value that differs once the file has changed, as far
// as the filesystem tells.
func (i viewInfo) Sys() any { return i.info }
