// Package snapshot notes the content of a whole tree, to tell later what changed.
package snapshot

import (
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// A Snapshot is the files of a tree at one time. It never changes.
type Snapshot struct {
	start   time.Time
	folders map[string][]file // each sorted by name
	ignored map[string]bool   // the files and folders that git ignores
}

type file struct {
	tree.Entry
	sum    [sha256.Size]byte
	summed bool // false of a pipe, or a file too large or not readable
}

// Options say what a snapshot leaves out.
type Options struct {
	// Skip reports whether to pass over the entry base of dir.
	Skip func(dir, base string) bool
	// MaxBytes is the size above which a file is judged by its times alone.
	MaxBytes int64
}

// Take looks at every file. It reads only those that may have changed since
// last, which may be nil.
func Take(ctx context.Context, t *tree.Tree, last *Snapshot, o Options) (*Snapshot, error) {
	if last == nil {
		last = &Snapshot{}
	}
	s := &Snapshot{start: time.Now(), folders: map[string][]file{}, ignored: map[string]bool{}}
	w := &walk{Options: o, tree: t, last: last, next: s}
	// One depth at a time, so that what git ignores is known before it is entered.
	for level := []string{"."}; len(level) > 0; level, w.deeper = w.deeper, nil {
		if err := t.Each(len(level), func(i int) error { return w.visit(ctx, level[i]) }); err != nil {
			return nil, err
		}
		for _, name := range w.ignored {
			s.ignored[name] = true
		}
		w.ignored = nil
	}
	return s, nil
}

type walk struct {
	Options
	tree       *tree.Tree
	last, next *Snapshot

	mu              sync.Mutex
	deeper, ignored []string // found at this depth
}

func (w *walk) visit(ctx context.Context, dir string) error {
	entries, err := w.tree.List(dir)
	if err != nil && !errors.Is(err, fs.ErrPermission) {
		return err
	}
	ignored := w.next.ignored
	if dir == "." || slices.ContainsFunc(entries, func(e tree.Entry) bool { return e.Name == ".git" }) {
		ignored = gitIgnored(ctx, w.tree.Dir(), dir)
		w.mu.Lock()
		for name := range ignored {
			w.ignored = append(w.ignored, name)
		}
		w.mu.Unlock()
	}
	var deeper []string
	files := make([]file, 0, len(entries))
	known := w.last.folders[dir]
	for _, e := range entries {
		if w.Skip(dir, e.Name) || len(ignored) > 0 && ignored[path.Join(dir, e.Name)] {
			continue
		}
		if e.Mode.IsDir() {
			deeper = append(deeper, path.Join(dir, e.Name))
			continue
		}
		for len(known) > 0 && known[0].Name < e.Name {
			known = known[1:]
		}
		if len(known) > 0 && known[0].Entry == e && w.last.settled(e.Info) {
			files = append(files, known[0])
			continue
		}
		f, err := w.read(ctx, dir, e)
		if err != nil {
			return err
		}
		files = append(files, f)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.next.folders[dir], w.deeper = files, append(w.deeper, deeper...)
	return ctx.Err()
}

func (w *walk) read(ctx context.Context, dir string, e tree.Entry) (file, error) {
	if err := ctx.Err(); err != nil || !e.IsFile() || e.Size > w.MaxBytes {
		return file{Entry: e}, err
	}
	sum, err := w.tree.Sum(tree.Spot{Info: e.Info, Path: path.Join(dir, e.Name)})
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, tree.ErrReplaced) {
		return file{Entry: e}, nil
	}
	return file{e, sum, true}, err
}

// settled reports whether any write to a file after s read it must have changed
// its times: whether the filesystem's clock had moved on since its last change.
func (s *Snapshot) settled(info tree.Info) bool {
	tick := 50 * time.Millisecond
	if info.Changed%int64(10*time.Millisecond) == 0 { // a coarse clock; FAT's is the coarsest
		tick += 2 * time.Second
	}
	return info.Changed != 0 && info.Changed < s.start.Add(-tick).UnixNano()
}

// Changed returns the sorted paths of the files that differ between a and b, and
// that git ignored in neither.
func Changed(a, b *Snapshot) []string {
	var names []string
	add := func(dir, base string) {
		if name := path.Join(dir, base); !a.ignores(name) && !b.ignores(name) {
			names = append(names, name)
		}
	}
	for dir, files := range a.folders {
		compare(dir, files, b.folders[dir], add)
	}
	for dir, files := range b.folders {
		if _, compared := a.folders[dir]; !compared {
			compare(dir, nil, files, add)
		}
	}
	slices.Sort(names)
	return names
}

func compare(dir string, a, b []file, differs func(dir, base string)) {
	for len(a) > 0 && len(b) > 0 {
		switch strings.Compare(a[0].Name, b[0].Name) {
		case -1:
			differs(dir, a[0].Name)
			a = a[1:]
		case 1:
			differs(dir, b[0].Name)
			b = b[1:]
		default:
			if !a[0].equal(&b[0]) {
				differs(dir, a[0].Name)
			}
			a, b = a[1:], b[1:]
		}
	}
	for _, f := range slices.Concat(a, b) {
		differs(dir, f.Name)
	}
}

func (f *file) equal(g *file) bool {
	switch {
	case f.Mode != g.Mode:
		return false
	case f.summed && g.summed:
		return f.sum == g.sum
	}
	return !f.IsFile() || f.Info == g.Info
}

func (s *Snapshot) ignores(name string) bool {
	for dir := range tree.Parents(name) {
		if s.ignored[dir] {
			return true
		}
	}
	return s.ignored[name]
}
