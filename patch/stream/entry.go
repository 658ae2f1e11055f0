package stream

import (
	"hash/maphash"
	"slices"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/pathname"
)

// An editID is what the model calls an edit by: its path, and a frame's seq.
type editID struct {
	path   string // cleaned; empty if it could not be read
	seq    int
	hasSeq bool
}

// unique reports whether the id tells its edit from every other.
func (id editID) unique() bool { return id.path != "" && id.hasSeq }

// An entry is one edit of the stream, or text that failed to be one.
type entry struct {
	editID
	edit     edits.Edit // nil for unreadable text
	position int        // among all that was scanned, in all responses
	response int        // from 1
	number   int        // its event's Seq

	// These are set once the edit is accepted.
	changed []string // the resolved paths of the files that it changed
	effect  uint64   // a hash of what it did, to check a replay against
}

// namesOf returns the cleaned paths that an edit gives, its own first.
func namesOf(e edits.Edit, roots []string) []string {
	var first, second string
	switch e := e.(type) {
	case edits.Frame:
		first = e.Path
	case edits.Replace:
		first = e.Path
	case edits.Create:
		first = e.Path
	case edits.Delete:
		first = e.Path
	case edits.Update:
		first, second = e.Path, e.MoveTo
	case edits.Rename:
		first, second = e.From, e.To
	case edits.Copy:
		first, second = e.From, e.To
	case edits.Swap:
		first, second = e.A, e.B
	}
	names := []string{pathname.Tidy(first, roots...)}
	if second != "" {
		names = append(names, pathname.Tidy(second, roots...))
	}
	return names
}

// pathsOf returns the paths of a plan's files. A rename has two.
func pathsOf(plan *edits.Plan) []string {
	var paths []string
	for _, c := range plan.Changes() {
		paths = append(paths, c.Before.Path, c.After.Path)
	}
	return slices.Compact(paths)
}

// textHash stands for the old and new text of an edit, wherever it is to go. It is
// zero for an edit that has none.
func textHash(seed maphash.Seed, e edits.Edit) uint64 {
	var sum maphash.Hash
	sum.SetSeed(seed)
	write := func(texts ...string) {
		maphash.WriteComparable(&sum, len(texts))
		for _, text := range texts {
			maphash.WriteComparable(&sum, text)
		}
	}
	switch e := e.(type) {
	case edits.Frame:
		write(e.Old...)
		write(e.New...)
	case edits.Replace:
		write(e.Old, e.New)
	case edits.Create:
		write(e.Text)
	case edits.Update:
		for _, hunk := range e.Hunks {
			for _, line := range hunk.Lines {
				maphash.WriteComparable(&sum, line)
			}
		}
	default:
		return 0
	}
	return sum.Sum64()
}
