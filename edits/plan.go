package edits

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"golang.org/x/text/encoding"

	"github.com/patchkit/patchkit/edits/internal/explain"
	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/pathname"
)

// A File is what is, or is not, at a path.
type File struct {
	// Path is relative to the root, with slashes, and has no link among its folders.
	Path   string
	Exists bool
	// Mode holds the type and the permissions.
	Mode fs.FileMode
	// Data is the raw content; for a symbolic link, the link's text.
	Data string
	// Target is the path that a symbolic link leads to, in the form of Path.
	// It is empty if the link leaves the root.
	Target string
}

// A Change is what happens to one file. Before and After both have a Path, even
// where the file does not exist; the two differ only in a rename.
type Change struct {
	Before, After File
	// Spans, in order, cover every byte that differs.
	Spans []Span
	// Encoding is that of the data, or nil if it was edited as it stands.
	Encoding encoding.Encoding
	// Notes tell the model whatever was not plain about the change.
	Notes []string
}

// A Span says that Before.Data[OldStart:OldEnd] became After.Data[NewStart:NewEnd].
type Span struct{ OldStart, OldEnd, NewStart, NewEnd int }

// A Plan is an immutable set of changes, in which no path occurs twice.
type Plan struct{ changes []Change }

// NewPlan makes a plan by hand, or from some of another plan's changes. It works
// out Spans that are nil and checks the others, and leaves out changes that do
// nothing. If none is left, that is a [NoChange] refusal.
func NewPlan(changes ...Change) (*Plan, error) {
	var kept []Change
	seen := make(map[string]bool, len(changes))
	for _, c := range changes {
		if err := c.validate(seen); err != nil {
			return nil, fmt.Errorf("edits: change of %q: %w", c.Before.Path, err)
		}
		if c.Spans == nil {
			c.Spans = align.Narrow[Span](c.Before.Data, c.After.Data)
		}
		if !c.idle() {
			kept = append(kept, c.clone())
		}
	}
	return planOf(kept)
}

func planOf(changes []Change) (*Plan, error) {
	if len(changes) == 0 {
		return nil, refuseList(NoChange, explain.NoNetChange)
	}
	return &Plan{changes}, nil
}

// Changes returns a copy of the changes, in the order that their files were first named.
func (p *Plan) Changes() []Change {
	if p == nil {
		return nil
	}
	changes := make([]Change, len(p.changes))
	for i, c := range p.changes {
		changes[i] = c.clone()
	}
	return changes
}

func (c Change) clone() Change {
	c.Spans, c.Notes = slices.Clone(c.Spans), slices.Clone(c.Notes)
	return c
}

func (c Change) idle() bool {
	b, a := c.Before, c.After
	if !b.Exists || !a.Exists {
		return b.Exists == a.Exists
	}
	return b.Path == a.Path && b.Mode == a.Mode && b.Data == a.Data
}

func (c Change) validate(seen map[string]bool) error {
	b, a := c.Before, c.After
	for _, f := range []File{b, a} {
		switch {
		case !pathname.IsClean(f.Path):
			return fmt.Errorf("%q is not a clean relative path", f.Path)
		case seen[f.Path]:
			return fmt.Errorf("%q is in two changes", f.Path)
		case !f.Exists && f.Data != "":
			return errors.New("a file that does not exist has data")
		case f.Mode.Type()&^fs.ModeSymlink != 0:
			return errors.New("neither a regular file nor a symbolic link")
		}
	}
	seen[b.Path], seen[a.Path] = true, true
	if b.Path != a.Path && (!b.Exists || !a.Exists) {
		return errors.New("a rename needs a file before and after")
	}
	if c.Spans != nil && !align.Covers(b.Data, a.Data, c.Spans) {
		return errors.New("the spans are out of order or out of range, or the data differs outside them")
	}
	return nil
}
