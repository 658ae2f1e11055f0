package fsguard

import (
	"maps"
	"slices"

	"golang.org/x/text/encoding"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// A writeLog sums up the writes of a transaction. It holds at most three versions
// of a file, however many writes there were.
type writeLog struct {
	files   []*pathLog
	byPath  map[string]*pathLog
	folders record.Folders
	// vacated are the folders that lost a file.
	vacated map[string]bool
}

// A pathLog is what happened at one path. Its Before is what a rollback
// restores: first, or else the last version that someone else left there.
type pathLog struct {
	record.Write
	first    tree.File
	encoding encoding.Encoding
	notes    []string
}

func newWriteLog() *writeLog {
	return &writeLog{byPath: map[string]*pathLog{}, folders: record.Folders{}, vacated: map[string]bool{}}
}

func (l *writeLog) has(name string) bool { return l.byPath[name] != nil }

// interrupted reports whether someone else changed the file between two writes.
func (a *pathLog) interrupted() bool { return !a.first.Same(a.Before) }

func (l *writeLog) interrupted() bool { return slices.ContainsFunc(l.files, (*pathLog).interrupted) }

// relate returns a copy of batch that says how each write follows the earlier ones.
func (l *writeLog) relate(batch *record.Batch) *record.Batch {
	related := &record.Batch{Writes: slices.Clone(batch.Writes), Folders: batch.Folders}
	for i := range related.Writes {
		w := &related.Writes[i]
		if a := l.byPath[w.From]; a != nil && a.From != "" {
			w.From = a.From
		}
		if a := l.byPath[w.After.Path]; a != nil {
			w.Continues = a.After.Same(w.Before)
			if w.Before.Exists && w.After.Exists {
				w.From = a.From
			}
		}
	}
	return related
}

// add enters a related batch, and the changes, if any, that it was made from.
func (l *writeLog) add(batch *record.Batch, changes []edits.Change) {
	for _, w := range batch.Writes {
		a := l.byPath[w.After.Path]
		if a == nil {
			a = &pathLog{first: w.Before}
			l.files, l.byPath[w.After.Path] = append(l.files, a), a
		}
		if !w.Continues {
			a.Before = w.Before
		}
		a.After, a.From = w.After, w.From
		if !w.After.Exists {
			markParents(l.vacated, w.After.Path)
		}
	}
	for _, c := range changes {
		a := l.byPath[c.After.Path]
		a.notes = append(a.notes, c.Notes...)
		if c.Encoding != nil {
			a.encoding = c.Encoding
		}
	}
	l.folders.Add(batch.Folders)
}

// undoable returns one batch that stands for all so far.
func (l *writeLog) undoable() *record.Batch {
	batch := &record.Batch{Folders: maps.Clone(l.folders)}
	for _, a := range l.files {
		batch.Writes = append(batch.Writes, a.Write)
	}
	return batch
}

// net returns the plan from the first versions to the last.
func (l *writeLog) net() (*edits.Plan, error) {
	writes := make([]record.Write, len(l.files))
	for i, a := range l.files {
		writes[i] = record.Write{Before: a.first, After: a.After, From: a.From}
	}
	changes := pairRenames(writes)
	for i := range changes {
		a := l.byPath[changes[i].After.Path]
		changes[i].Encoding, changes[i].Notes = a.encoding, a.notes
	}
	return edits.NewPlan(changes...)
}
