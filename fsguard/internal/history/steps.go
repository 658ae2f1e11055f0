package history

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// A Version is a file as an entry found it, or as one of its writes left it.
type Version struct {
	Entry *Entry
	File  *record.File
	// Writes counts the file's revisions up to this version.
	Writes int
}

// Written tells a version that the entry wrote from one that it found.
func (v Version) Written() bool { return v.Writes > 0 }

// State identifies the version.
func (v Version) State() record.State {
	if v.Written() {
		return v.File.Revisions[v.Writes-1].State
	}
	return v.File.Before
}

// Has reports whether a file in that state has the version's content. After a
// crash, a file may be as the last write but one of a transaction left it.
func (v Version) Has(s record.State) bool {
	if v.Writes == len(v.File.Revisions) {
		return v.File.Wrote(s)
	}
	return s.SameContent(v.State())
}

// A Step is one change to one file. The paths of its versions differ in a rename.
type Step struct{ From, To Version }

func (s Step) renames() bool { return s.From.File.Path != s.To.File.Path }

// Idle reports whether the step leaves the file as it found it.
func (s Step) Idle() bool { return !s.renames() && s.From.State() == s.To.State() }

// Steps returns what the entry did, in order.
func (e *Entry) Steps() (steps []Step) {
	hasDeltas := e.HasDeltas()
	batches := map[int][]pathWrite{}
	for _, f := range e.Files {
		for _, w := range e.writesTo(f, hasDeltas) {
			batches[w.batch] = append(batches[w.batch], w)
		}
	}
	for _, batch := range slices.Sorted(maps.Keys(batches)) {
		steps = append(steps, pairRenames(batches[batch])...)
	}
	return steps
}

// A pathWrite is a step that stays at one path. A rename is two.
type pathWrite struct {
	Step
	batch int
	// oldOrigin and newOrigin are the paths that the files before and after it had first.
	oldOrigin, newOrigin string
}

// writesTo returns the writes to f's path, in order.
func (e *Entry) writesTo(f *record.File, hasDeltas bool) (writes []pathWrite) {
	var parts []*record.File
	for part := f; part != nil; part = part.Earlier {
		parts = append(parts, part)
	}
	slices.Reverse(parts)
	origin := f.Path
	for n, part := range parts {
		// The first release kept no content between two writes, so they count as one.
		if !hasDeltas {
			step := Step{Version{e, part, 0}, Version{e, part, len(part.Revisions)}}
			writes = append(writes, pathWrite{step, n, f.Path, part.From})
			continue
		}
		for i, v := range part.Revisions {
			writes = append(writes, pathWrite{Step{Version{e, part, i}, Version{e, part, i + 1}}, v.Batch, origin, v.From})
			origin = cmp.Or(v.From, f.Path)
		}
	}
	return writes
}

// pairRenames returns the steps of one batch, with one for the two writes of a rename.
func pairRenames(writes []pathWrite) (steps []Step) {
	vacated := map[string]Version{}
	for _, w := range writes {
		if w.From.State().Exists() && !w.To.State().Exists() {
			vacated[w.oldOrigin] = w.From
		}
	}
	moved := map[string]bool{}
	for _, w := range writes {
		source, sourceLeft := vacated[w.newOrigin]
		creates := !w.From.State().Exists() && w.To.State().Exists()
		if creates && sourceLeft {
			w.From, moved[source.File.Path] = source, true
			delete(vacated, w.newOrigin)
		}
		steps = append(steps, w.Step)
	}
	return slices.DeleteFunc(steps, func(s Step) bool { return moved[s.To.File.Path] })
}

// Steps returns the changes to make along the route, in order. Changes to a file
// that nobody came between are one step, so those that cancel out cannot conflict.
func (r Route) Steps() []Step {
	var steps []Step
	last := map[string]int{} // for each path, the index of the last step that touches it
	add := func(s Step) {
		i, ok := last[s.From.File.Path]
		if ok && s.continues(steps[i]) {
			steps[i].To = s.To
			return
		}
		last[s.From.File.Path], last[s.To.File.Path] = len(steps), len(steps)
		steps = append(steps, s)
	}
	for _, e := range r.Back {
		for _, s := range slices.Backward(e.Steps()) {
			add(Step{From: s.To, To: s.From})
		}
	}
	for _, e := range r.Forward {
		for _, s := range e.Steps() {
			add(s)
		}
	}
	return steps
}

func (s Step) continues(earlier Step) bool {
	return !s.renames() && !earlier.renames() && s.From.State() == earlier.To.State()
}

// A Loader reads versions.
type Loader struct {
	Store *Store
	// Limit bounds the size of a file.
	Limit int64
	// backups are those of every entry by their hash, once they were needed.
	backups map[string]Version
}

// Load returns the file that v stands for. If the entry is from a release that kept
// no new content, and no backup has the same, that is [record.ErrNoDelta].
func (l *Loader) Load(v Version) (tree.File, error) {
	f, state := v.File, v.State()
	if !state.Exists() {
		return tree.File{Path: f.Path}, nil
	}
	original, err := v.Entry.Original(f, l.Limit)
	if err != nil {
		return tree.File{}, err
	}
	if err := f.Verify(original); err != nil || !v.Written() {
		return original, err
	}
	written := tree.File{Info: tree.Info{Exists: true, Mode: state.Mode(), Owner: original.Owner}, Path: f.Path}
	written.Data, err = v.Entry.Content(f, v.Writes, original.Data, l.Limit)
	if errors.Is(err, record.ErrNoDelta) {
		written.Data, err = l.fromBackup(state)
	}
	return written, err
}

// fromBackup finds content in the backup of whichever entry replaced it.
func (l *Loader) fromBackup(state record.State) (string, error) {
	if l.backups == nil {
		l.backups = map[string]Version{}
		for e, err := range l.Store.All {
			if err != nil {
				continue // Only an entry that is needed may fail the call.
			}
			for _, s := range e.Steps() {
				if !s.From.Written() {
					l.backups[s.From.State().Sum] = s.From
				}
			}
		}
	}
	backup, ok := l.backups[state.Sum]
	if !ok {
		return "", record.ErrNoDelta
	}
	file, err := l.Load(backup)
	return file.Data, err
}
