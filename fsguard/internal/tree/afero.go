package tree

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/afero"
	"github.com/spf13/afero/mem"
)

// New returns the folder dir of fsys. It rejects a filesystem that may have links
// and does not show them.
func New(fsys afero.Fs, dir string) (*Tree, error) {
	switch fsys.(type) {
	case nil:
		return nil, errors.New("the filesystem is nil")
	case afero.OsFs, *afero.OsFs:
		return Open(dir)
	}
	dir = filepath.Clean(dir)
	if err := checkFolder(fsys, dir); err != nil {
		return nil, err
	}
	t := newTree(fsys, dir, filepath.Join(string(filepath.Separator), dir))
	t.tryLock = processLock(fsys)
	return t, nil
}

func checkFolder(fsys afero.Fs, dir string) error {
	info, err := fsys.Stat(dir)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return fmt.Errorf("%s is not a folder", dir)
	}
	layers := []fs.FileInfo{info}
	// Stat tells only of the top layer, which may be a cache in memory over anything.
	if f, err := fsys.Open(dir); err == nil {
		layers = append(layers, layersOf(f)...)
		f.Close()
	}
	_, showsLinks, _ := lstat(fsys, dir)
	for _, layer := range layers {
		switch {
		case os.SameFile(layer, layer): // true only of what package os returned
			return fmt.Errorf("%s cannot keep links from leading out of a folder on disk: use fsguard.Open", fsys.Name())
		case !showsLinks && !inMemory(layer):
			return hidesLinks(fsys)
		}
	}
	return nil
}

// layersOf describes the open folder f in each filesystem that afero has stacked to make it.
func layersOf(f afero.File) []fs.FileInfo {
	switch f := f.(type) {
	case nil:
		return nil
	case *afero.BasePathFile:
		return layersOf(f.File)
	case *afero.UnionFile:
		return append(layersOf(f.Base), layersOf(f.Layer)...)
	}
	info, err := f.Stat()
	if err != nil {
		return nil
	}
	return []fs.FileInfo{info}
}

// inMemory reports whether info comes from an [afero.MemMapFs], which has no links.
func inMemory(info fs.FileInfo) bool {
	_, ok := info.(*mem.FileInfo)
	return ok
}

func hidesLinks(fsys afero.Fs) error {
	return fmt.Errorf("%s does not tell a symbolic link from what it leads to, so an edit could leave the root: "+
		"it must implement afero.Lstater, and report that it used Lstat", cmp.Or(fsys.Name(), "the filesystem"))
}

// lstat describes name, and reports whether a link there would have been seen as one.
func lstat(fsys afero.Fs, name string) (info fs.FileInfo, showsLinks bool, err error) {
	switch fsys := fsys.(type) {
	case afero.Lstater:
		return fsys.LstatIfPossible(name)
	case plainLstater:
		info, err = fsys.Lstat(name)
		return info, true, err
	}
	info, err = fsys.Stat(name)
	return info, false, err
}

// A plainLstater has Lstat as package os spells it. Afero's SFTP filesystem is one.
type plainLstater interface {
	Lstat(name string) (fs.FileInfo, error)
}
