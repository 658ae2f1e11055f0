package stream

import (
	"io/fs"
	"time"
)

// timestampTick is how far apart two writes must be to get different times.
// Where a filesystem is coarser, the write itself still finds a change.
const timestampTick = 20 * time.Millisecond

// A watcher tells by a stat whether a file must be read to see if it has changed.
type watcher struct {
	tree fs.FS
	// distrustRecent makes a stat count only once the file is old enough for
	// another write to show. A live stream's own writes keep its files young.
	distrustRecent bool
	seen           map[string]observation
}

// An observation is a stat that was taken just before the file was read.
type observation struct {
	info     fs.FileInfo // nil if there was no file to edit
	reliable bool
}

func newWatcher(tree fs.FS, distrustRecent bool) *watcher {
	return &watcher{tree: tree, distrustRecent: distrustRecent, seen: map[string]observation{}}
}

// mayHaveChanged reports whether the file at name may differ from when this last
// returned true for it. The caller then reads the file.
func (w *watcher) mayHaveChanged(name string) bool {
	info, _ := fs.Stat(w.tree, name)
	last := w.seen[name]
	if last.reliable && sameStat(last.info, info) {
		return false
	}
	w.seen[name] = observation{info: info, reliable: !w.distrustRecent || isSettled(info)}
	return true
}

// isSettled reports whether the next write to a file will change its stat.
func isSettled(info fs.FileInfo) bool {
	if info == nil {
		return true
	}
	return !info.ModTime().IsZero() && time.Since(info.ModTime()) > timestampTick
}

// sameStat relies on the guard, whose Sys is a value that holds a file's size,
// times and identity.
func sameStat(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.Sys() == b.Sys()
}
