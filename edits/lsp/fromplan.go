package lsp

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
)

// FromPlan returns the edit with which an editor carries out plan, whose files are
// below the absolute path root. It applies no guard, so have one judge the plan
// first.
//
// It fails, and names the file, where the protocol has no words for a change: of
// a mode, a link, binary content, an encoding or a file's kind of line ending.
func FromPlan(plan *edits.Plan, root string, o *Options) (*WorkspaceEdit, error) {
	opts, err := o.settled()
	if err != nil {
		return nil, err
	}
	if err := checkRoot(root); err != nil {
		return nil, err
	}
	// Deletions come first and creations last, since a new folder may need the name
	// of a file that goes.
	var deletions, others, creations []DocumentChange
	for _, c := range plan.Changes() {
		steps, err := documentChanges(c, root, opts)
		switch {
		case err != nil:
			return nil, fmt.Errorf("lsp: %s: %w", quote.Path(c.After.Path), err)
		case !c.After.Exists:
			deletions = append(deletions, steps...)
		case !c.Before.Exists:
			creations = append(creations, steps...)
		default:
			others = append(others, steps...)
		}
	}
	all := slices.Concat(deletions, others, creations)
	if !opts.TextOnly {
		return &WorkspaceEdit{DocumentChanges: all}, nil
	}
	edit := &WorkspaceEdit{Changes: map[string][]TextEdit{}}
	for _, step := range all {
		edit.Changes[step.TextDocument.URI] = step.Edits
	}
	return edit, nil
}

func documentChanges(c edits.Change, root string, o Options) ([]DocumentChange, error) {
	oldURI, newURI := uriOf(root, c.Before.Path), uriOf(root, c.After.Path)
	inPlace := c.Before.Exists && c.After.Exists && oldURI == newURI
	switch {
	case o.TextOnly && !inPlace:
		return nil, errors.New("an editor without documentChanges cannot create, rename or delete a file")
	case !c.After.Exists:
		return []DocumentChange{{Kind: Delete, URI: oldURI}}, nil
	case changesMode(c):
		return nil, fmt.Errorf("the protocol cannot give a file the mode %v", c.After.Mode)
	}
	var steps []DocumentChange
	if !c.Before.Exists {
		steps = append(steps, DocumentChange{Kind: Create, URI: newURI})
	}
	if c.Before.Data != c.After.Data {
		list, err := textEdits(c, o)
		if err != nil {
			return nil, err
		}
		// The text is edited under its old name, which is what the version belongs to.
		document := &TextDocument{URI: oldURI}
		if version, open := o.Version(c.Before.Path); open && c.Before.Exists {
			document.Version = &version
		}
		steps = append(steps, DocumentChange{TextDocument: document, Edits: list})
	}
	if oldURI != newURI {
		steps = append(steps, DocumentChange{Kind: Rename, OldURI: oldURI, NewURI: newURI})
	}
	return steps, nil
}

func changesMode(c edits.Change) bool {
	if c.Before.Exists {
		return c.Before.Mode != c.After.Mode
	}
	return c.After.Mode&(fs.ModeSymlink|0o111) != 0
}

func textEdits(c edits.Change, o Options) ([]TextEdit, error) {
	if !c.After.Mode.IsRegular() {
		return nil, errors.New("the protocol cannot change where a symbolic link leads")
	}
	before, err := decode(c.Before.Data, c.Encoding, o.CountMark)
	if err != nil {
		return nil, err
	}
	after, err := decode(c.After.Data, c.Encoding, true)
	if err != nil {
		return nil, err
	}
	// The editor saves a file as it found it, and a new one as UTF-8.
	text, keepsMark := strings.CutPrefix(after.text, before.mark)
	saved, err := before.encode(text)
	newInUTF8 := c.Before.Exists || text == c.After.Data
	if err != nil || !keepsMark || saved != c.After.Data || !newInUTF8 {
		return nil, errors.New("the protocol cannot set a file's encoding or remove its byte order mark")
	}
	list := diffEdits(before.text, text, o.Columns)
	addsLF := slices.ContainsFunc(list, func(e TextEdit) bool { return strings.Contains(e.NewText, "\n") })
	if addsLF && endingForNewLines(before.text, list) != "\n" {
		return nil, errors.New("the protocol cannot change a file's kind of line ending")
	}
	return list, nil
}
