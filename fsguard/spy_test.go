//go:build unix

package fsguard

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/fsguard/internal/rootfs"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// An operation is one call to a filesystem.
type operation struct {
	name, path string
	changes    bool
}

// A spy is a filesystem that asks before each operation whether to fail it. It
// never syncs, but keeps a model of what a loss of power would leave.
type spy struct {
	afero.Fs
	mu     sync.Mutex
	before func(operation) error
	top    *node
}

// A node is a file or a folder: as it is now, and as it was when last synced.
type node struct {
	mode                   fs.FileMode
	data, syncedData       string
	entries, syncedEntries map[string]*node
}

func newSpy(inner afero.Fs, before func(operation) error) *spy {
	return &spy{Fs: inner, before: before, top: scan(inner, ".")}
}

// scan models what is at name, all of it synced.
func scan(fsys afero.Fs, name string) *node {
	info, _ := fsys.Stat(name)
	if !info.IsDir() {
		data, _ := afero.ReadFile(fsys, name)
		return &node{mode: info.Mode(), data: string(data), syncedData: string(data)}
	}
	n := &node{mode: info.Mode(), entries: map[string]*node{}}
	infos, _ := afero.ReadDir(fsys, name)
	for _, info := range infos {
		n.entries[info.Name()] = scan(fsys, path.Join(name, info.Name()))
	}
	n.syncedEntries = maps.Clone(n.entries)
	return n
}

// remains returns the tree after a crash. Survives decides, for each file and
// each folder entry that was not synced, whether it reached the disk anyway.
func (s *spy) remains(survives func() bool) files {
	left := files{}
	var visit func(name string, n *node)
	visit = func(name string, n *node) {
		if n.entries == nil {
			left[name] = withMode(n.mode.Perm(), n.syncedData)
			if survives() {
				left[name] = withMode(n.mode.Perm(), n.data)
			}
			return
		}
		left[name+"/"] = withMode(n.mode.Perm(), "")
		either := maps.Clone(n.entries)
		maps.Copy(either, n.syncedEntries)
		for _, base := range slices.Sorted(maps.Keys(either)) {
			child := n.syncedEntries[base]
			if survives() {
				child = n.entries[base]
			}
			if child != nil {
				visit(path.Join(name, base), child)
			}
		}
	}
	visit(".", s.top)
	return left
}

func (s *spy) find(name string) *node {
	n := s.top
	for part := range strings.SplitSeq(name, "/") {
		if part != "." && part != "" {
			n = n.entries[part]
		}
	}
	return n
}

// place puts n, or nothing, at name in the model.
func (s *spy) place(name string, n *node) {
	if dir := s.find(path.Dir(name)); n == nil {
		delete(dir.entries, path.Base(name))
	} else {
		dir.entries[path.Base(name)] = n
	}
}

// do runs one operation, and if that changes anything, then its model.
func (s *spy) do(op, name string, run func() error, model func()) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.before(operation{op, name, model != nil}); err != nil {
		return &fs.PathError{Op: op, Path: name, Err: err}
	}
	err := run()
	if err == nil && model != nil {
		model()
	}
	return err
}

func (s *spy) LstatIfPossible(name string) (info fs.FileInfo, linkAware bool, err error) {
	err = s.do("lstat", name, func() error { info, linkAware, err = s.Fs.(afero.Lstater).LstatIfPossible(name); return err }, nil)
	return info, linkAware, err
}

func (s *spy) Open(name string) (afero.File, error) {
	f := &spyFile{spy: s, name: name}
	return f, s.do("open", name, func() (err error) {
		f.File, err = s.Fs.Open(name)
		if err == nil {
			f.node = s.find(name)
		}
		return err
	}, nil)
}

func (s *spy) OpenFile(name string, flag int, perm fs.FileMode) (afero.File, error) {
	f := &spyFile{spy: s, name: name}
	return f, s.do("create", name, func() (err error) { f.File, err = s.Fs.OpenFile(name, flag, perm); return err }, func() {
		if flag&os.O_CREATE != 0 {
			s.place(name, &node{mode: perm &^ 0o022})
		}
		f.node = s.find(name)
	})
}

func (s *spy) Mkdir(name string, perm fs.FileMode) error {
	return s.do("mkdir", name, func() error { return s.Fs.Mkdir(name, perm) },
		func() { s.place(name, &node{mode: perm &^ 0o022, entries: map[string]*node{}}) })
}

func (s *spy) Chmod(name string, mode fs.FileMode) error {
	return s.do("chmod", name, func() error { return s.Fs.Chmod(name, mode) }, func() { s.find(name).mode = mode })
}

func (s *spy) Remove(name string) error {
	return s.do("remove", name, func() error { return s.Fs.Remove(name) }, func() { s.place(name, nil) })
}

func (s *spy) RemoveAll(name string) error {
	return s.do("remove", name, func() error { return s.Fs.RemoveAll(name) }, func() { s.place(name, nil) })
}

func (s *spy) Rename(from, to string) error {
	return s.do("rename", to, func() error { return s.Fs.Rename(from, to) }, func() { s.place(to, s.find(from)); s.place(from, nil) })
}

// A spyDisk adds to a spy what only a disk has.
type spyDisk struct {
	*spy
	disk rootfs.Fs
}

func (d spyDisk) Close() error             { return d.disk.Close() }
func (d spyDisk) FollowsNoLinks() bool     { return d.disk.FollowsNoLinks() }
func (d spyDisk) Idle(name string) bool    { return d.disk.Idle(name) }
func (d spyDisk) TryLock() (func(), error) { return d.disk.TryLock() }

func (d spyDisk) Overwrite(from, to string) (moved bool) {
	err := d.do("rename", to, func() error {
		if !d.disk.Overwrite(from, to) {
			return errors.ErrUnsupported
		}
		return nil
	}, func() { d.place(to, d.find(from)); d.place(from, nil) })
	return err == nil
}

func (d spyDisk) Link(from, to string) error {
	return d.do("link", to, func() error { return d.disk.Link(from, to) }, func() { d.place(to, d.find(from)) })
}

type spyFile struct {
	afero.File
	spy  *spy
	node *node
	name string
}

func (f *spyFile) Read(p []byte) (n int, err error) {
	err = f.spy.do("read", f.name, func() error { n, err = f.File.Read(p); return err }, nil)
	return n, err
}

func (f *spyFile) Readdir(count int) (infos []fs.FileInfo, err error) {
	err = f.spy.do("list", f.name, func() error { infos, err = f.File.Readdir(count); return err }, nil)
	return infos, err
}

func (f *spyFile) Readdirnames(count int) (names []string, err error) {
	err = f.spy.do("list", f.name, func() error { names, err = f.File.Readdirnames(count); return err }, nil)
	return names, err
}

func (f *spyFile) Write(p []byte) (int, error) { return f.WriteAt(p, int64(len(f.node.data))) }

func (f *spyFile) WriteAt(p []byte, at int64) (n int, err error) {
	err = f.spy.do("write", f.name, func() error { n, err = f.File.WriteAt(p, at); return err },
		func() { f.node.data = f.node.data[:at] + string(p) })
	return n, err
}

func (f *spyFile) Truncate(size int64) error {
	return f.spy.do("truncate", f.name, func() error { return f.File.Truncate(size) }, func() { f.node.data = f.node.data[:size] })
}

func (f *spyFile) Sync() error {
	return f.spy.do("sync", f.name, func() error { return nil },
		func() { f.node.syncedData, f.node.syncedEntries = f.node.data, maps.Clone(f.node.entries) })
}

func (f *spyFile) Close() error {
	err := f.File.Close()
	return f.spy.do("close", f.name, func() error { return err }, nil)
}

// spied guards the place through a spy.
func (p place) spied(o Options, before func(operation) error) (*Root, *spy) {
	p.Helper()
	var s *spy
	var t *tree.Tree
	if p.isDisk() {
		disk, err := rootfs.Open(p.dir)
		p.must(err)
		s = newSpy(disk, before)
		t = tree.OnDisk(spyDisk{s, disk}, p.dir)
	} else {
		var err error
		s = newSpy(afero.NewBasePathFs(p.fs, p.dir), func(operation) error { return nil })
		t, err = tree.New(s, "/")
		p.must(err)
		s.before = before
	}
	r, err := guard(t, &o)
	p.must(err)
	p.Cleanup(func() { p.must(r.Close()) })
	return r, s
}
