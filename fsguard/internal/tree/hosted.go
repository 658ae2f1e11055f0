package tree

import (
	"io/fs"
	"path/filepath"
	"sync/atomic"

	"github.com/spf13/afero"
)

// Hosted returns a tree that only reads fsys, whose top has these absolute paths,
// if any. Where the Sys of a [fs.FileInfo] is an [Info], that is taken as it is.
func Hosted(fsys fs.ReadLinkFS, paths []string) *Tree {
	t := &Tree{NoSync: true, base: ".", paths: paths, heedsCase: new(atomic.Bool)}
	return t.Through(fsys)
}

// Through returns the hosted tree t as read through another view of its files.
func (t *Tree) Through(fsys fs.ReadLinkFS) *Tree {
	other := *t
	other.fs = hostedFs{afero.FromIOFS{FS: fsys}, fsys}
	return &other
}

// A hostedFs adds what [afero.FromIOFS] lacks: links, and names in the system's form.
type hostedFs struct {
	afero.FromIOFS
	links fs.ReadLinkFS
}

func (h hostedFs) Open(name string) (afero.File, error) {
	return h.FromIOFS.Open(filepath.ToSlash(name))
}

func (h hostedFs) Stat(name string) (fs.FileInfo, error) {
	return h.links.Lstat(filepath.ToSlash(name))
}

func (h hostedFs) LstatIfPossible(name string) (fs.FileInfo, bool, error) {
	info, err := h.Stat(name)
	return info, true, err
}

func (h hostedFs) ReadlinkIfPossible(name string) (string, error) {
	return h.links.ReadLink(filepath.ToSlash(name))
}
