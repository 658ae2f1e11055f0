package fsguard

import (
	"errors"
	"hash/maphash"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// A workspaceFS is a workspace as a [tree.Tree] reads it. Lstat loads a file, and
// the Open or ReadLink that follows uses what it loaded.
type workspaceFS struct {
	ws    Workspace
	limit int64
	seed  maphash.Seed
	loads *recentLoads
	// assumed has the answers for names that are not to be loaded again.
	assumed map[string]loadedFile
}

// A loadedFile is what a workspace had at one name.
type loadedFile struct {
	tree.File
	tooLarge bool
	// number orders the loads by when they began.
	number uint64
}

func (w workspaceFS) load(name string) (loadedFile, error) {
	if f, ok := w.assumed[name]; ok {
		return f, nil
	}
	f := loadedFile{File: tree.File{Path: name}, number: w.loads.next()}
	if name == "." {
		f.Info = tree.Info{Exists: true, Mode: fs.ModeDir | 0o755}
		return f, nil
	}
	found, err := w.ws.Load(name, w.limit)
	switch {
	case errors.Is(err, edits.TooLarge):
		f.Info, f.tooLarge = tree.Info{Exists: true, Mode: 0o644, Size: w.limit + 1}, true
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return f, err
	case err == nil && found.Exists:
		f.Data = found.Data
		f.Info = tree.Info{Exists: true, Mode: usualMode(found.Mode), Size: int64(len(f.Data)), Version: maphash.String(w.seed, f.Data)}
	}
	w.loads.add(f)
	return f, nil
}

// usualMode fills in the permissions of a workspace that keeps none, where every
// file would otherwise be read-only.
func usualMode(mode fs.FileMode) fs.FileMode {
	switch {
	case tree.IsLink(mode):
		return fs.ModeSymlink | fs.ModePerm
	case mode.Perm() != 0:
		return mode
	case mode.IsDir():
		return mode | 0o755
	}
	return mode | 0o644
}

// loaded returns what the last Lstat of name found.
func (w workspaceFS) loaded(name string) (loadedFile, error) {
	_, assumed := w.assumed[name]
	if f, ok := w.loads.get(name); ok && !assumed {
		return f, nil
	}
	return w.load(name)
}

func (w workspaceFS) Lstat(name string) (fs.FileInfo, error) {
	f, err := w.load(name)
	switch {
	case err != nil:
		return nil, err
	case !f.Exists:
		return nil, fs.ErrNotExist
	}
	return viewInfo{path.Base(name), f.Info}, nil
}

func (w workspaceFS) ReadLink(name string) (string, error) {
	f, err := w.loaded(name)
	if err == nil && !tree.IsLink(f.Mode) {
		return "", tree.ErrReplaced
	}
	return f.Data, err
}

func (w workspaceFS) Open(name string) (fs.File, error) {
	f, err := w.loaded(name)
	info := viewInfo{path.Base(name), f.Info}
	switch {
	case err != nil:
		return nil, err
	case !f.Exists:
		return nil, fs.ErrNotExist
	case f.tooLarge:
		return nil, tree.ErrTooLarge
	case f.Mode.IsDir():
		return w.openFolder(name, info)
	}
	return workspaceFile{strings.NewReader(f.Data), info}, nil
}

func (w workspaceFS) openFolder(dir string, info viewInfo) (fs.File, error) {
	listed, err := w.ws.List(dir)
	if err != nil {
		return nil, err
	}
	folder := &viewFolder{info: info}
	for _, e := range listed {
		if e.Name == "." || !fs.ValidPath(e.Name) || strings.Contains(e.Name, "/") {
			continue
		}
		// A listed file may be opened with no Lstat, and must then be loaded afresh.
		w.loads.forget(path.Join(dir, e.Name))
		if e.Mode.IsDir() {
			e.Size = 0 // as Lstat has it
		}
		entry := viewInfo{e.Name, tree.Info{Exists: true, Mode: usualMode(e.Mode), Size: e.Size}}
		folder.rest = append(folder.rest, fs.FileInfoToDirEntry(entry))
	}
	return folder, nil
}

// assuming returns w with the last loads taken as still true, provided that they
// show every file as changes expect it.
func (w workspaceFS) assuming(changes []edits.Change) workspaceFS {
	assumed := map[string]loadedFile{}
	for _, c := range changes {
		if !w.recall(c.Before, assumed) {
			return w
		}
		if c.After.Path != c.Before.Path && !w.recall(edits.File{Path: c.After.Path}, assumed) {
			return w
		}
	}
	w.assumed = assumed
	return w
}

// recall adds to known the last loads on the way to want, and reports whether they lead to it.
func (w workspaceFS) recall(want edits.File, known map[string]loadedFile) bool {
	here := "."
	for part := range strings.SplitSeq(want.Path, "/") {
		here = path.Join(here, part)
		f, ok := w.loads.get(here)
		known[here] = f
		switch {
		case !ok:
			return false
		case !f.Exists:
			return !want.Exists
		case !f.Mode.IsDir():
			return here == want.Path && want.Exists && f.Mode == want.Mode && f.Data == want.Data
		}
	}
	return false
}

type workspaceFile struct {
	*strings.Reader
	info viewInfo
}

func (f workspaceFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f workspaceFile) Close() error               { return nil }

// recentLoads holds the last load of each name. Past its bound it starts anew.
type recentLoads struct {
	mu     sync.Mutex
	byName map[string]loadedFile
	bytes  int
	// last is the number of the newest load. Those before oldest are not kept.
	last, oldest uint64
}

const maxRecentBytes = 32 << 20

func (f loadedFile) bytes() int {
	const overhead = 256
	return overhead + len(f.Path) + len(f.Data)
}

func (r *recentLoads) next() uint64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.last++
	return r.last
}

func (r *recentLoads) get(name string) (loadedFile, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	f, ok := r.byName[name]
	return f, ok
}

// add keeps f, unless a load that began later was faster.
func (r *recentLoads) add(f loadedFile) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if f.number < r.byName[f.Path].number {
		return
	}
	r.remove(f.Path)
	if f.number < r.oldest {
		return
	}
	if r.bytes+len(f.Data) > maxRecentBytes {
		r.byName, r.bytes, r.oldest = nil, 0, f.number
	}
	if r.byName == nil {
		r.byName = map[string]loadedFile{}
	}
	r.byName[f.Path] = f
	r.bytes += f.bytes()
}

// forget drops name, and any load that is still under way.
func (r *recentLoads) forget(name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.remove(name)
	r.oldest = r.last + 1
}

func (r *recentLoads) remove(name string) {
	if f, ok := r.byName[name]; ok {
		r.bytes -= f.bytes()
		delete(r.byName, name)
	}
}
