// Package rootfs is an afero.Fs that cannot leave its folder, because every
// operation goes through an [os.Root], or on Linux through the kernel's own
// equivalent.
package rootfs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/spf13/afero"
)

// Fs is a folder on disk. Names are relative to it, and have no link among their folders.
type Fs struct {
	*os.Root
	ops operations
	// top is the folder itself and above are its parents, open for the lock.
	top   *os.File
	above []*os.File
	// closing has the removed folders that are still being closed.
	closing *sync.WaitGroup
}

// operations are the methods of an [os.Root] that every write calls many times.
type operations interface {
	OpenFile(name string, flag int, perm fs.FileMode) (*os.File, error)
	Lstat(name string) (fs.FileInfo, error)
	Mkdir(name string, perm fs.FileMode) error
	Remove(name string) error
	Rename(from, to string) error
	Link(from, to string) error
}

var _ afero.Symlinker = Fs{}

// Open opens the folder dir, an absolute path with no links.
func Open(dir string) (Fs, error) {
	// The final dot makes the system refuse a pipe, which it would wait on.
	root, err := os.OpenRoot(dir + string(os.PathSeparator) + ".")
	if err != nil {
		return Fs{}, err
	}
	top, err := root.Open(".")
	if err != nil {
		return Fs{}, errors.Join(err, root.Close())
	}
	f := Fs{Root: root, ops: beneath(top), top: top, closing: new(sync.WaitGroup)}
	if f.ops == nil {
		f.ops = root
	}
	for ; filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		// A folder that this user cannot open is no root of theirs.
		if parent, err := os.Open(filepath.Dir(dir)); err == nil {
			f.above = append(f.above, parent)
		}
	}
	return f, nil
}

// Close releases the folder. It may be called again.
func (f Fs) Close() error {
	f.closing.Wait()
	for _, dir := range f.above {
		dir.Close()
	}
	f.top.Close()
	return f.Root.Close()
}

// FollowsNoLinks reports whether an operation fails if a folder of its name is a
// link. Otherwise it follows one that stays inside.
func (f Fs) FollowsNoLinks() bool { return f.ops != operations(f.Root) }

// Mkdir is [os.Root.Mkdir].
func (f Fs) Mkdir(name string, perm fs.FileMode) error { return f.ops.Mkdir(name, perm) }

// Link is [os.Root.Link].
func (f Fs) Link(from, to string) error { return f.ops.Link(from, to) }

// Create makes or empties a file.
func (f Fs) Create(name string) (afero.File, error) { return file(f.Root.Create(name)) }

// Open opens name for reading, and does not wait if it is a pipe.
func (f Fs) Open(name string) (afero.File, error) {
	return f.OpenFile(name, os.O_RDONLY|nonblock, 0)
}

// OpenFile is [os.Root.OpenFile].
func (f Fs) OpenFile(name string, flag int, perm fs.FileMode) (afero.File, error) {
	return file(f.ops.OpenFile(name, flag, perm))
}

// Rename replaces to, and waits briefly if another program blocks that.
func (f Fs) Rename(from, to string) error {
	return patiently(func() error { return f.ops.Rename(from, to) })
}

// Remove deletes name, and waits briefly if another program blocks that.
func (f Fs) Remove(name string) error {
	return patiently(func() error { return f.ops.Remove(name) })
}

// LstatIfPossible is [os.Root.Lstat].
func (f Fs) LstatIfPossible(name string) (fs.FileInfo, bool, error) {
	info, err := f.ops.Lstat(name)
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
