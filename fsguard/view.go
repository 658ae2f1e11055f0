package fsguard

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"syscall"
	"time"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
	"github.com/patchkit/patchkit/internal/pathname"
)

// FS returns a read-only view of what is in scope, read-only files included. It
// follows links inside the root, and never waits on a pipe. Where it refuses a
// name, its error wraps an [*edits.Error].
func (r *Root) FS() fs.FS { return view{r} }

type view struct{ root *Root }

var (
	_ fs.StatFS     = view{}
	_ fs.ReadLinkFS = view{}
)

// find locates name, and then the targets of at most that many links.
func (v view) find(name string, links int) (tree.Spot, error) {
	if name != "." && (!fs.ValidPath(name) || !pathname.IsClean(name)) {
		return tree.Spot{}, fs.ErrInvalid
	}
	for next, left := name, links; left >= 0; left-- {
		spot, err := v.root.locate(next)
		switch {
		case err != nil:
			return spot, renamed(err, next, name)
		case !spot.Exists:
			return spot, fs.ErrNotExist
		case !tree.IsLink(spot.Mode) || links == 0:
			return spot, nil
		}
		link, err := v.root.read(spot)
		if err == nil {
			next, err = v.root.target(link.Path, link.Data)
		}
		if err != nil {
			return spot, err
		} else if next == "" {
			return spot, leavesRoot(name)
		}
	}
	return tree.Spot{}, linkLoop(name)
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

func (v view) Stat(name string) (fs.FileInfo, error)  { return v.stat("stat", name, pathname.MaxLinks) }
func (v view) Lstat(name string) (fs.FileInfo, error) { return v.stat("lstat", name, 0) }

func (v view) stat(op, name string, links int) (fs.FileInfo, error) {
	spot, err := v.find(name, links)
	if err != nil {
		return nil, viewError(op, name, err)
	}
	return viewInfo{path.Base(name), spot.Info}, nil
}

func (v view) ReadLink(name string) (string, error) {
	var link tree.File
	spot, err := v.find(name, 0)
	if err == nil && !tree.IsLink(spot.Mode) {
		err = fs.ErrInvalid
	} else if err == nil {
		link, err = v.root.read(spot)
	}
	return link.Data, viewError("readlink", name, err)
}

func (v view) Open(name string) (fs.File, error) {
	f, err := rereading(func() (fs.File, error) { return v.open(name) })
	return f, viewError("open", name, err)
}

func (v view) open(name string) (fs.File, error) {
	spot, err := v.find(name, pathname.MaxLinks)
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
	return viewFile{io.LimitReader(f, v.root.opts.MaxFileBytes), f, info}, nil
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
		if fs.ValidPath(name) && pathname.IsClean(name) && judge(name) == 0 &&
			(given == resolved || judge(path.Join(resolved, e.Name)) == 0) {
			entries = append(entries, fs.FileInfoToDirEntry(viewInfo{e.Name, e.Info}))
		}
	}
	return entries, err
}

type viewFile struct {
	io.Reader
	io.Closer
	info viewInfo
}

func (f viewFile) Stat() (fs.FileInfo, error) { return f.info, nil }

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
