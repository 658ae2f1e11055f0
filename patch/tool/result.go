package tool

import (
	"errors"
	"slices"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
)

// A Result is the outcome of a call. In JSON its lists are never null.
type Result struct {
	OK bool `json:"ok"`
	// Message is the whole answer for the model. Its wording is not stable.
	Message string `json:"message"`
	// ID names the commit for [fsguard.Root.Undo].
	ID string `json:"id"`
	// Diff is what was written, as a git diff.
	Diff     string           `json:"diff"`
	Files    []File           `json:"files"`
	Notes    []string         `json:"notes"`
	Refusals []*edits.Refusal `json:"refusals"`
	// Err is nil if OK. With no Refusals it is a fault for the host to see to,
	// such as a full disk or a cancelled context, and Message does not quote it.
	Err error `json:"-"`
}

// A File says what happened to one file.
type File struct {
	Path   string `json:"path"`
	Action Action `json:"action"`
	// From is the path before a rename.
	From string `json:"from,omitempty"`
	// Lines are the places that changed, in the file as it is now.
	Lines []Range `json:"lines"`
	// Added and Removed count lines.
	Added   int `json:"added"`
	Removed int `json:"removed"`
	// Backup is where the earlier version is kept: relative to the root, or absolute.
	Backup string `json:"backup"`
}

// An Action is what was done to a file.
type Action string

// The actions. A renamed file may be edited as well.
const (
	Created Action = "create"
	Edited  Action = "edit"
	Deleted Action = "delete"
	Renamed Action = "rename"
)

// A Range is Count lines from line Start. If Count is zero, lines were removed before Start.
type Range struct {
	Start int `json:"start"`
	Count int `json:"count"`
}

// Report makes a result of what a write returned, for a host that commits,
// streams or undoes by itself. Either argument may be nil.
func Report(done *fsguard.Result, err error) *Result {
	r := &Result{OK: err == nil, Err: err, Files: []File{}, Notes: []string{}, Refusals: []*edits.Refusal{}}
	if done != nil {
		r.ID, r.Diff = done.ID, diffgen.Unified(done.Written, nil)
		for _, c := range done.Written.Changes() {
			r.Files = append(r.Files, fileOf(c, done.Backups[c.Before.Path]))
			r.Notes = append(r.Notes, notesOf(c)...)
		}
		r.Notes = append(r.Notes, done.Notes...)
	}
	outcome := "The call failed for a reason outside its arguments. Tell the user, and read the files before you try again."
	if refused := asRefusals(err); refused != nil {
		r.Refusals, outcome = slices.Concat(r.Refusals, refused.Refusals), refused.Error()
	} else if err == nil {
		outcome = describe(r.Files)
	}
	r.Message = withNotes(outcome, r.Notes)
	return r
}

func asRefusals(err error) *edits.Error {
	if all, ok := errors.AsType[*edits.Error](err); ok && len(all.Refusals) > 0 {
		return all
	}
	if one, ok := errors.AsType[*edits.Refusal](err); ok {
		return &edits.Error{Refusals: []*edits.Refusal{one}}
	}
	return nil
}

func fileOf(c edits.Change, backup string) File {
	f := File{Path: c.After.Path, Action: Edited, Lines: []Range{}, Backup: backup}
	switch {
	case !c.After.Exists:
		f.Action = Deleted
		_, f.Removed = diffgen.Stat(c)
		return f
	case !c.Before.Exists:
		f.Action = Created
		if f.Added, _ = diffgen.Stat(c); f.Added > 0 {
			f.Lines = []Range{{1, f.Added}}
		}
		return f
	case c.Before.Path != c.After.Path:
		f.Action, f.From = Renamed, c.Before.Path
	}
	for _, h := range changedLines(c) {
		f.Lines = append(f.Lines, Range{h.NewStart, h.NewCount})
		f.Added, f.Removed = f.Added+h.NewCount, f.Removed+h.OldCount
	}
	return f
}
