// Package tree gives a folder on disk and one in memory the same strict
// behaviour. Names are clean, relative and slash-separated.
//
// Only [Tree.Peek] and [Tree.Resolve] look at a name's folders. The other
// methods expect a name that one of them has returned.
package tree

import (
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/fsguard/internal/rootfs"
	"github.com/patchkit/patchkit/internal/links"
)

// A Disk is a filesystem that other processes share, such as [rootfs.Fs].
type Disk interface {
	afero.Fs
	io.Closer
	Link(from, to string) error
	Overwrite(from, to string) (moved bool)
	Idle(name string) bool
	FollowsNoLinks() bool
	TryLock() (unlock func(), err error)
}

// A Tree is a folder and what is below it.
type Tree struct {
	// NoSync leaves out every sync.
	NoSync bool
	// WindowsNames makes [Tree.CheckName] apply the rules of Windows.
	WindowsNames bool

	fs      afero.Fs
	disk    Disk     // fs again, or nil
	base    string   // the folder's name in fs
	paths   []string // its absolute spellings; the last has no links
	turn    chan struct{}
	tryLock func() (unlock func(), err error)
	// heedsCase is set once the filesystem was seen to tell "a" from "A".
	heedsCase *atomic.Bool
	// folders, unless nil, has the names that Peek found to be folders.
	folders map[string]bool
}

// Open returns the folder dir on disk.
func Open(dir string) (*Tree, error) {
	given, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	resolved, err := rootfs.RealPath(given)
	if err != nil {
		return nil, err
	}
	disk, err := rootfs.Open(resolved)
	if err != nil {
		return nil, err
	}
	return OnDisk(disk, slices.Compact([]string{given, resolved})...), nil
}

// OnDisk returns the tree of disk, whose folder has these absolute paths.
func OnDisk(disk Disk, paths ...string) *Tree {
	t := newTree(disk, ".", paths...)
	t.disk, t.tryLock, t.WindowsNames = disk, disk.TryLock, runtime.GOOS == "windows"
	return t
}

func newTree(fsys afero.Fs, base string, paths ...string) *Tree {
	return &Tree{fs: fsys, base: base, paths: paths, turn: make(chan struct{}, 1), heedsCase: new(atomic.Bool)}
}

// Other returns another folder of the same filesystem. If create is set, a
// missing one is made.
func (t *Tree) Other(dir string, create bool) (*Tree, error) {
	fsys := t.fs
	if t.disk != nil {
		fsys = afero.OsFs{}
	}
	if create {
		if err := fsys.MkdirAll(dir, 0o700); err != nil {
			return nil, err
		}
	}
	other, err := New(fsys, dir)
	if err != nil {
		return nil, err
	}
	other.NoSync = t.NoSync
	return other, nil
}

// WithNoSync returns the same open folder and lock, with NoSync as given.
func (t *Tree) WithNoSync(noSync bool) *Tree {
	other := *t
	other.NoSync = noSync
	return &other
}

// Close releases the folder.
func (t *Tree) Close() error {
	if t.disk == nil {
		return nil
	}
	return t.disk.Close()
}

// Paths returns the folder's absolute spellings. The last has no links.
func (t *Tree) Paths() []string { return slices.Clone(t.paths) }

// Path returns the folder's absolute path, with no links.
func (t *Tree) Path() string { return t.paths[len(t.paths)-1] }

// Dir returns the folder as another process can reach it, or "" if none can.
func (t *Tree) Dir() string {
	if t.disk == nil {
		return ""
	}
	return t.Path()
}

// Moved reports whether [Tree.Dir] has stopped leading to the folder that was opened.
func (t *Tree) Moved() bool {
	if t.disk == nil {
		return false
	}
	opened, errOpened := t.fs.Stat(".")
	there, errThere := os.Stat(t.Path())
	return errOpened != nil || errThere != nil || !os.SameFile(opened, there)
}

// Below returns the name in the tree of an absolute path, if it has one.
func (t *Tree) Below(abs string) (name string, ok bool) { return links.Inside(t.paths, abs) }

// full returns what name is called in t.fs.
func (t *Tree) full(name string) string {
	if t.base == "." {
		return filepath.FromSlash(name)
	}
	return filepath.Join(t.base, filepath.FromSlash(name))
}

// workers returns how many operations should be under way at once.
func (t *Tree) workers() int {
	const syncsAtOnce = 16 // the disk serves them together
	switch {
	case t.disk == nil:
		return 1
	case t.NoSync:
		return min(runtime.GOMAXPROCS(0), syncsAtOnce)
	}
	return syncsAtOnce
}

// Each calls do for 0 to n-1 until one fails, and returns that error. On disk
// the calls overlap; other filesystems may not bear that.
func (t *Tree) Each(n int, do func(i int) error) error {
	var next atomic.Int64
	var failure atomic.Pointer[error]
	work := func() {
		for i := int(next.Add(1)) - 1; i < n && failure.Load() == nil; i = int(next.Add(1)) - 1 {
			if err := do(i); err != nil {
				failure.CompareAndSwap(nil, &err)
			}
		}
	}
	var others sync.WaitGroup
	for range min(n, t.workers()) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
	if err := failure.Load(); err != nil {
		return *err
	}
	return nil
}

// Parents yields the folders of name from the nearest up, without the top.
func Parents(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		end := strings.LastIndexByte(name, '/')
		for end > 0 && yield(name[:end]) {
			end = strings.LastIndexByte(name[:end], '/')
		}
	}
}

// Within reports whether name is dir or below it.
func Within(name, dir string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return dir == "." || ok && (rest == "" || rest[0] == '/')
}

// Fault returns err as a failure of op on name, in place of the system call and
// the host's path that it may have named. It returns nil for nil.
func Fault(op, name string, err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	} else if e, ok := errors.AsType[*os.LinkError](err); ok {
		err = e.Err
	}
	return &fs.PathError{Op: op, Path: name, Err: err}
}
