package stream

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
)

// A liveWriter writes each edit as it comes, but holds deletions back, since what
// replaces a deleted file may yet be refused. As an [edits.Source] it shows the
// root as if they were written.
type liveWriter struct {
	root        *fsguard.Root
	tx          *fsguard.Tx
	held        map[string]deletion // by resolved path
	lastWritten int                 // the position of the last edit written, or -1
}

type deletion struct {
	file  edits.File
	entry *entry
}

func (d deletion) change() edits.Change {
	return edits.Change{Before: d.file, After: edits.File{Path: d.file.Path}}
}

func newLiveWriter(ctx context.Context, root *fsguard.Root) (*liveWriter, error) {
	tx, err := root.Begin(ctx)
	if err != nil {
		return nil, err
	}
	return &liveWriter{root: root, tx: tx, held: map[string]deletion{}, lastWritten: -1}, nil
}

// FS lets the refusal of a missing file offer similar paths.
func (w *liveWriter) FS() fs.FS { return w.root.FS() }

// Load hides the files whose deletion is held, unless they have changed since.
func (w *liveWriter) Load(name string) (edits.File, error) {
	if w.heldAbove(name) != "" {
		return edits.File{Path: name}, nil
	}
	f, err := w.root.Load(name)
	if err != nil || !f.Exists {
		return f, err
	}
	d, isHeld := w.held[f.Path]
	deleted := isHeld && d.file.Data == f.Data
	// If other files are left in the folder, the guard refuses a file in its place.
	mayBeEmptied := f.Mode.IsDir() && len(w.heldBelow(f.Path)) > 0
	if deleted || mayBeEmptied {
		return edits.File{Path: f.Path}, nil
	}
	return f, nil
}

// heldAbove returns the held path that is one of the folders of name, or "".
func (w *liveWriter) heldAbove(name string) string {
	for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if _, ok := w.held[dir]; ok {
			return dir
		}
	}
	return ""
}

func (w *liveWriter) heldBelow(dir string) (paths []string) {
	prefix := dir + "/"
	for name := range w.held {
		if strings.HasPrefix(name, prefix) {
			paths = append(paths, name)
		}
	}
	slices.Sort(paths)
	return paths
}

func (w *liveWriter) isHeld(e *entry) bool {
	return len(e.changed) == 1 && w.held[e.changed[0]].entry == e
}

// heldEntries returns the held deletions, oldest first.
func (w *liveWriter) heldEntries() []*entry {
	var entries []*entry
	for d := range maps.Values(w.held) {
		entries = append(entries, d.entry)
	}
	slices.SortFunc(entries, func(a, b *entry) int { return cmp.Compare(a.position, b.position) })
	return entries
}

// write writes the plan of one edit, together with the held deletions that make
// room for it. The plan of a deletion is only held.
func (w *liveWriter) write(ctx context.Context, plan *edits.Plan, e *entry) error {
	if _, isDelete := e.edit.(edits.Delete); isDelete {
		file := plan.Changes()[0].Before
		w.held[file.Path] = deletion{file, e}
		return nil
	}
	var released []string
	var err error
	if len(w.held) > 0 {
		var changes []edits.Change
		changes, released = w.withDeletions(plan.Changes())
		plan, err = edits.NewPlan(changes...)
	}
	if errors.Is(err, edits.NoChange) {
		err = nil // the file was made again just as it was
	} else if err == nil {
		err = w.tx.Write(ctx, plan)
	}
	if err != nil {
		return err
	}
	w.lastWritten = e.position
	for _, name := range released {
		delete(w.held, name)
	}
	return nil
}

// withDeletions turns changes of the files as Load shows them into changes of the
// files on disk. It also returns the held paths that this takes in.
func (w *liveWriter) withDeletions(changes []edits.Change) (onDisk []edits.Change, released []string) {
	for _, c := range changes {
		name := c.After.Path
		isRename := c.Before.Path != name
		if c.Before.Exists && !isRename {
			onDisk = append(onDisk, c)
			continue
		}
		inTheWay := w.heldBelow(name)
		if above := w.heldAbove(name); above != "" {
			inTheWay = append(inTheWay, above)
		}
		for _, other := range inTheWay {
			onDisk = append(onDisk, w.held[other].change())
		}
		released = append(released, inTheWay...)

		if replaced, ok := w.held[name]; ok {
			if isRename {
				onDisk = append(onDisk, deletion{file: c.Before}.change())
			} else {
				// What takes a private file's place must not be open to more users.
				c.After.Mode &^= 0o066 &^ replaced.file.Mode
			}
			c.Before, c.Spans = replaced.file, nil
			released = append(released, name)
		}
		onDisk = append(onDisk, c)
	}
	return onDisk, released
}

// writeHeld writes a held deletion. It is no longer held, even if that fails.
func (w *liveWriter) writeHeld(ctx context.Context, name string) error {
	plan, err := edits.NewPlan(w.held[name].change())
	if err != nil {
		return err
	}
	delete(w.held, name)
	return w.tx.Write(ctx, plan)
}
