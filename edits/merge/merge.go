// Package merge combines changes that were made to a file independently. [Text]
// merges two versions of one file, and [Plan] carries a plan over to files that
// changed while a host held it.
//
// The merge is three-way and by line. Changes to different lines merge, also if
// the lines are neighbours, and a change that both sides made counts once.
// Anything else is a conflict: other changes to the same lines, two insertions
// at one place, or changes among repeated lines that could be read in several ways.
//
// Encoding, line endings and byte order mark are merged apart from
// the lines, so a file that one side saved as CRLF or UTF-16 still merges.
// Time and memory are nearly linear in the size of the files.
package merge

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/internal/threeway"
)

// A ConflictError says that two versions cannot be merged. It matches [edits.Stale].
type ConflictError struct {
	// Conflicts are in order. There are none if the content is not text.
	Conflicts []Conflict
}

// A Conflict is a stretch of the base, and what each side has in its place.
type Conflict struct{ Base, Ours, Theirs Lines }

// Lines are whole lines of one version.
type Lines struct {
	// Start counts from 1. With no Text, it is the line that follows the place.
	Start int
	// Text is decoded, with LF for the line ending that the whole file has.
	Text string
}

func (e *ConflictError) Error() string {
	if len(e.Conflicts) == 0 {
		return "merge: both sides changed content that cannot be merged as text"
	}
	return fmt.Sprintf("merge: %s, from line %d of the base on", quote.Count(len(e.Conflicts), "conflict"), e.Conflicts[0].Base.Start)
}

// Unwrap returns [edits.Stale].
func (e *ConflictError) Unwrap() error { return edits.Stale }

// Text returns base with the changes of both ours and theirs. All are a file's
// raw content. The only error is a [*ConflictError].
func Text(base, ours, theirs string) (string, error) {
	merged, conflicts, ok := threeway.Content(base, ours, theirs, nil)
	if ok {
		return merged, nil
	}
	failure := &ConflictError{}
	for _, c := range conflicts {
		failure.Conflicts = append(failure.Conflicts, Conflict{Lines(c.Base), Lines(c.Ours), Lines(c.Theirs)})
	}
	return "", failure
}

// Plan returns a plan that makes the changes of plan to the files as src has
// them now, and keeps what others changed meanwhile. Each file that cannot be
// merged is an [edits.Stale] refusal that quotes the lines. If others have made
// every change already, that is [edits.NoChange].
func Plan(plan *edits.Plan, src edits.Source) (*edits.Plan, error) {
	if src == nil {
		return nil, errors.New("merge: nil source")
	}
	changes := plan.Changes()
	var refused []*edits.Refusal
	for i, c := range changes {
		var err error
		changes[i], err = carry(c, src)
		if all, ok := errors.AsType[*edits.Error](err); ok {
			refused = append(refused, all.Refusals...)
		} else if one, ok := errors.AsType[*edits.Refusal](err); ok {
			refused = append(refused, one)
		} else if err != nil {
			return nil, err
		}
	}
	if len(refused) > 0 {
		return nil, &edits.Error{Refusals: refused}
	}
	return edits.NewPlan(changes...)
}

func carry(c edits.Change, src edits.Source) (edits.Change, error) {
	source, err := load(src, c.Before)
	target := source
	if err == nil && c.After.Path != c.Before.Path {
		target, err = load(src, edits.File{Path: c.After.Path})
	}
	if err != nil {
		return c, err
	}
	merged, clash := threeway.Change(c, source, target)
	if clash != nil {
		return c, refusal(clash)
	}
	if source.Data != c.Before.Data {
		merged.Notes = append(merged.Notes, "Someone else changed this file meanwhile, and their changes are kept.")
	}
	return merged, nil
}

// load returns what is now where the plan expects a file, or expects none.
func load(src edits.Source, expected edits.File) (edits.File, error) {
	f, err := src.Load(expected.Path)
	// The plan itself may clear the way for a new file, by emptying a folder or
	// deleting a file that stands where a folder must be. A commit judges that.
	blocked := errors.Is(err, edits.NotRegular) || f.Mode.IsDir()
	switch {
	case blocked:
		return edits.File{Path: expected.Path}, nil
	case err != nil:
		return f, err
	case f.Path != expected.Path || f.Mode.Type()&^fs.ModeSymlink != 0:
		return f, refusal(&threeway.Clash{Path: expected.Path, Cause: "no longer leads to the file that the edits were for"})
	}
	return f, nil
}

func refusal(clash *threeway.Clash) *edits.Refusal {
	return clash.Refusal(threeway.Wording{
		Base:   "The edits were made for",
		Theirs: "They would give",
		Advice: "Read the file again, and base the edits on what it holds now.",
	})
}
