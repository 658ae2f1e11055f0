// Package rootfs is an afero.Fs that cannot leave its folder, because every
// operation goes through an [os.Root].
package rootfs

import (
	"io/fs"
	"os"
	"time"

	"github.com/spf13/afero"
)

// Fs is a folder on disk. Names are relative to it.
type Fs struct{ *os.Root }

var _ afero.Symlinker = Fs{}

// Open opens the folder dir.
func Open(dir string) (Fs, error) {
	// The final dot makes the system refuse a pipe, which it would wait on.
	root, err := os.OpenRoot(dir + string(os.PathSeparator) + ".")
	return Fs{root}, err
}

// Create makes or empties a file.
func (f Fs) Create(name string) (afero.File, error) { return file(f.Root.Create(name)) }

// Open opens name for reading, and does not wait if it is a pipe.
func (f Fs) Open(name string) (afero.File, error) {
	return f.OpenFile(name, os.O_RDONLY|nonblock, 0)
}

// OpenFile is [os.Root.OpenFile].
func (f Fs) OpenFile(name string, flag int, perm fs.FileMode) (afero.File, error) {
	return file(f.Root.OpenFile(name, flag, perm))
}

// Rename replaces to, and waits briefly if another program blocks that.
func (f Fs) Rename(from, to string) error {
	return patiently(func() error { return f.Root.Rename(from, to) })
}

// Remove deletes name, and waits briefly if another program blocks that.
func (f Fs) Remove(name string) error {
	return patiently(func() error { return f.Root.Remove(name) })
}

// LstatIfPossible is [os.Root.Lstat].
func (f Fs) LstatIfPossible(name string) (fs.FileInfo, bool, error) {
	info, err := f.Lstat(name)
	return info, true, err
}

// ReadlinkIfPossible is [os.Root.Readlink].
func (f Fs) ReadlinkIfPossible(name string) (string, error) { return f.Readlink(name) }

// SymlinkIfPossible is [os.Root.Symlink].
func (f Fs) SymlinkIfPossible(text, name string) error { return f.Symlink(text, name) }

// file keeps a nil *os.File out of the interface.
func file(f *os.File, err error) (afero.File, error) {
	if err != nil {
		return nil, err
	}
	return f, nil
}

func patiently(op func() error) error {
	for pause := time.Millisecond; ; pause *= 2 {
		if err := op(); !blocked(err) || pause > time.Second {
			return err
		}
		time.Sleep(pause)
	}
}
