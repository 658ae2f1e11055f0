// Package memory remembers what a model knows of each file: the versions that it
// was shown or made, and which of their lines it saw. It goes by content, never
// by time, and stays within a bound on bytes.
//
// Files are named by their resolved paths. The package does no I/O.
package memory

import (
	"container/list"
	"hash/maphash"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/patchkit/patchkit/patch/tool/internal/linemap"
	"github.com/patchkit/patchkit/patch/tool/internal/page"
)

// maxVersions bounds the versions of one file.
const maxVersions = 16

// A Memory is safe for concurrent use.
type Memory struct {
	seed maphash.Seed

	mu    sync.Mutex
	now   Stamp
	files map[string]*file
	// Files leave recent for digestOnly, where they keep only the digest of their last
	// version. That is enough to notice a change, though not to show it.
	recent, digestOnly queue
}

// A queue holds files, the least recently used first.
type queue struct {
	list.List
	size, limit int
}

func (q *queue) oldest() *file {
	f, _ := q.Front().Value.(*file)
	return f
}

type file struct {
	path     string
	versions []Version // oldest first
	// first is when the file was first remembered, and changed when a change by
	// somebody else was last noticed.
	first, changed Stamp

	queue *queue
	place *list.Element
	size  int
}

func (f *file) last() *Version { return &f.versions[len(f.versions)-1] }

// New returns an empty memory that holds about limit bytes at most.
func New(limit int) *Memory {
	m := &Memory{seed: maphash.MakeSeed()}
	m.digestOnly.limit = limit / 8
	m.recent.limit = limit - m.digestOnly.limit
	return m
}

// MaxText returns the size of the largest text that is kept.
func (m *Memory) MaxText() int { return (m.recent.limit + m.digestOnly.limit) / 2 }

// Now returns the present moment.
func (m *Memory) Now() Stamp {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.now
}

// Last returns the version of a file that the model last saw or made.
func (m *Memory) Last(path string) (Version, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if f := m.files[path]; f != nil {
		return *f.last(), true
	}
	return Version{}, false
}

// At returns the version that was the model's last at a moment, unless it is gone.
// For a moment before the file was known, the version that was found first stands in.
func (m *Memory) At(path string, at Stamp) (Version, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if f := m.files[path]; f != nil && at != Never {
		at = max(at, f.first)
		for _, v := range f.versions {
			if v.Since <= at && at < v.until {
				return v, true
			}
		}
	}
	return Version{}, false
}

// UpTo returns the remembered versions that the model knew at a moment, newest first.
func (m *Memory) UpTo(path string, at Stamp) (versions []Version) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if f := m.files[path]; f != nil {
		for _, v := range slices.Backward(f.versions) {
			if v.Since <= max(at, f.first) {
				versions = append(versions, v)
			}
		}
	}
	return versions
}

// KnownAt reports whether a file was remembered by a moment.
func (m *Memory) KnownAt(path string, at Stamp) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	f := m.files[path]
	return f != nil && f.first <= at
}

// ChangedAfter reports whether somebody else's change to a file was noticed only
// after a moment.
func (m *Memory) ChangedAfter(path string, at Stamp) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	f := m.files[path]
	return f != nil && f.changed > at
}

// Observe makes present the last version of a file. If somebody else changed it,
// Observe returns what to tell the model, in about room bytes, and takes that as told.
func (m *Memory) Observe(path string, present Content, room int) *Change {
	m.mu.Lock()
	defer m.mu.Unlock()
	f := m.files[path]
	if f == nil {
		f = m.add(path, Version{Content: present, Unseen: linemap.Set{}.With(present.All())})
		m.store(f)
		return nil
	}
	defer m.store(f)
	if f.last().Same(present) {
		f.last().Content = present
		return nil
	}
	change, next := compare(*f.last(), present, room)
	m.add(path, next)
	f.changed = m.now
	return change
}

// Shown records that the model was shown lines, and parts of lines, of the last version.
func (m *Memory) Shown(path string, lines []linemap.Range, parts []page.Part) {
	m.update(path, func(v *Version) {
		v.see(lines...)
		v.seeParts(parts)
		v.read = true
	})
}

// Numbered records that the model was given the numbers of lines of the last version.
func (m *Memory) Numbered(path string, lines []linemap.Range) {
	m.update(path, func(v *Version) { v.Unsure = v.Unsure.Without(lines...) })
}

// Doubt records that the model's numbers for a file may count in any version.
func (m *Memory) Doubt(path string) {
	m.update(path, func(v *Version) { v.Unsure = linemap.Set{}.With(v.All()) })
}

func (m *Memory) update(path string, change func(*Version)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if f := m.files[path]; f != nil {
		change(f.last())
		m.store(f)
	}
}

// Made records that the model turned the last version into made, by those hunks.
// If the file is not remembered, the model knows only the lines that it added.
func (m *Memory) Made(path string, made Content, hunks []linemap.Hunk) {
	m.mu.Lock()
	defer m.mu.Unlock()
	next := Version{Content: made}
	if f := m.files[path]; f != nil {
		next.Unseen, next.Unsure = f.last().Unseen.Through(hunks), f.last().Unsure.Through(hunks)
	} else {
		added := make([]linemap.Range, len(hunks))
		for i, h := range hunks {
			added[i] = h.New
		}
		next.Unseen = linemap.Set{}.With(made.All()).Without(added...)
	}
	m.store(m.add(path, next))
}

// Move gives what is remembered of one path to another.
func (m *Memory) Move(from, to string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.drop(m.files[to])
	if f := m.files[from]; f != nil {
		m.drop(f)
		f.path = strings.Clone(to)
		m.files[f.path] = f
		m.store(f)
	}
}

// Forget drops a file.
func (m *Memory) Forget(path string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.drop(m.files[path])
}

// add makes v the last version of a file, which the caller must then store.
func (m *Memory) add(path string, v Version) *file {
	m.now++
	f := m.files[path]
	if f == nil {
		// The path may be a slice of a whole patch, which it would keep alive.
		f = &file{path: strings.Clone(path), first: m.now}
		if m.files == nil {
			m.files = map[string]*file{}
		}
		m.files[f.path] = f
	} else {
		f.last().until = m.now
	}
	v.Since, v.until = m.now, math.MaxInt64
	f.versions = append(f.versions, v)
	return f
}

// store makes f the most recently used file, and brings the memory within its bounds.
func (m *Memory) store(f *file) {
	f.leave()
	last := f.last()
	last.worked = nil
	if len(last.Text) > m.MaxText() {
		last.Text, last.HasText = "", false
	}
	for len(f.versions) > maxVersions || len(f.versions) > 1 && f.measure() > m.recent.limit {
		f.dropVersion()
	}
	f.enter(&m.recent)
	for m.recent.size > m.recent.limit {
		old := m.recent.oldest()
		old.leave()
		old.versions = []Version{*old.last()}
		old.last().Text, old.last().HasText = "", false
		old.enter(&m.digestOnly)
	}
	for m.digestOnly.size > m.digestOnly.limit {
		m.drop(m.digestOnly.oldest())
	}
}

// dropVersion drops an old version. It spares one that was read while it can,
// since a model may make many edits by the numbers of one reading.
func (f *file) dropVersion() {
	older := f.versions[:(len(f.versions)+1)/2]
	i := max(slices.IndexFunc(older, func(v Version) bool { return !v.read }), 0)
	f.versions = slices.Delete(f.versions, i, i+1)
}

func (f *file) measure() int {
	const fixed = 256
	size := fixed + len(f.path)
	for i := range f.versions {
		size += f.versions[i].size()
	}
	return size
}

func (f *file) enter(q *queue) {
	f.queue, f.place, f.size = q, q.PushBack(f), f.measure()
	q.size += f.size
}

func (f *file) leave() {
	if f.queue != nil {
		f.queue.Remove(f.place)
		f.queue.size -= f.size
		f.queue, f.place = nil, nil
	}
}

func (m *Memory) drop(f *file) {
	if f != nil {
		f.leave()
		delete(m.files, f.path)
	}
}
