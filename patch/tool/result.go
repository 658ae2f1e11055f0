package tool

import (
	"errors"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch/tool/internal/call"
	"github.com/patchkit/patchkit/patch/tool/internal/linemap"
)

// A Result is the outcome of a call. In JSON no list is null.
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
	// Numbers has, in a session, the number of each refusal, for [Session.Correct].
	Numbers []int `json:"numbers,omitempty"`
	// Plan is what was written, with each file before and after, or nil.
	Plan *edits.Plan `json:"-"`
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
	return outcome{done: done, err: err}.result(call.Plain, true)
}

// Truncated is the answer to a tool call in a reply that hit the model's token
// limit. Send it in place of running the call: some SDKs hand over such a call with
// its arguments emptied or closed, so that no tool could tell that it was cut.
func Truncated() *Result {
	return Report(nil, refusal(edits.Truncated, "",
		"Your reply hit its length limit before this call was complete, so the call was not run. Use several smaller calls: fewer edits in each, or a long file in parts."))
}

func refusal(kind edits.Kind, path, message string) error {
	return &edits.Error{Refusals: []*edits.Refusal{{Kind: kind, Path: path, Message: message}}}
}

// asRefusals returns err as refusals, or nil if it is for the host.
func asRefusals(err error) *edits.Error {
	if isApproverFault(err) {
		return nil
	}
	if all, ok := errors.AsType[*edits.Error](err); ok && len(all.Refusals) > 0 {
		return all
	}
	if one, ok := errors.AsType[*edits.Refusal](err); ok {
		return &edits.Error{Refusals: []*edits.Refusal{one}}
	}
	return nil
}

func fileOf(c edits.Change, hunks []linemap.Hunk, backup string) File {
	f := File{Path: c.After.Path, Action: Edited, Lines: []Range{}, Backup: backup}
	switch {
	case !c.After.Exists:
		f.Action = Deleted
	case !c.Before.Exists:
		f.Action = Created
	case c.Before.Path != c.After.Path:
		f.Action, f.From = Renamed, c.Before.Path
	}
	for _, h := range hunks {
		f.Added, f.Removed = f.Added+h.New.Len(), f.Removed+h.Old.Len()
		if c.After.Exists {
			f.Lines = append(f.Lines, Range{h.New.Start, h.New.Len()})
		}
	}
	return f
}
