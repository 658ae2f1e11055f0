package history

import (
	"errors"
	"slices"

	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// A Version is a file as an entry found it or left it.
type Version struct {
	Entry *Entry
	File  *record.File
	// Written tells the version that the entry left from the one that it found.
	Written bool
}

// State identifies the version.
func (v Version) State() record.State {
	if v.Written {
		return v.File.After
	}
	return v.File.Before
}

// Has reports whether a file in that state has the version's content. After a
// crash, a file may be as the last write but one of a transaction left it.
func (v Version) Has(s record.State) bool {
	if v.Written {
		return v.File.Wrote(s)
	}
	return s.SameContent(v.File.Before)
}

// A Step is one change to one file. The paths of its versions differ in a rename.
type Step struct{ From, To Version }

func (s Step) renames() bool { return s.From.File.Path != s.To.File.Path }

// Idle reports whether the step leaves the file as it found it.
func (s Step) Idle() bool { return !s.renames() && s.From.State() == s.To.State() }

// Steps returns what the entry did, in order. A file has several steps if someone
// else changed it between two writes of a transaction.
func (e *Entry) Steps() []Step {
	var first, later []Step
	vacated := map[string]Version{}
	for _, f := range e.Files {
		var steps []Step
		for part := f; part != nil; part = part.Earlier {
			steps = append(steps, Step{Version{e, part, false}, Version{e, part, true}})
		}
		slices.Reverse(steps)
		first, later = append(first, steps[0]), append(later, steps[1:]...)
		if steps[0].From.State().Exists() && !steps[0].To.State().Exists() {
			vacated[f.Path] = steps[0].From
		}
	}
	moved := map[string]bool{}
	for i, s := range first {
		f := s.To.File
		source, sourceLeft := vacated[f.From]
		creates := !f.Before.Exists() && f.After.Exists()
		if creates && sourceLeft && !moved[f.From] {
			first[i].From, moved[f.From] = source, true
		}
	}
	first = slices.DeleteFunc(first, func(s Step) bool { return moved[s.To.File.Path] })
	return append(first, later...)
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
	if err := f.Verify(original); err != nil || !v.Written {
		return original, err
	}
	written := tree.File{Info: tree.Info{Exists: true, Mode: state.Mode(), Owner: original.Owner}, Path: f.Path}
	written.Data, err = v.Entry.Content(f, original.Data, l.Limit)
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
				l.backups[s.From.State().Sum] = s.From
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
