// Package lsp converts between an [edits.Plan] and the WorkspaceEdit of the
// Language Server Protocol.
//
// [FromPlan] is for a host that has an editor apply a plan. [Resolve] is for one
// that applies a language server's rename or quick fix under its own guard.
//
// The types here have the protocol's JSON form, so any SDK's types convert to and
// from them by way of JSON.
package lsp

import (
	"encoding/json"
	"errors"
	"fmt"

	"golang.org/x/text/encoding"
)

// A WorkspaceEdit is a set of changes to files. If it has both fields,
// DocumentChanges counts.
type WorkspaceEdit struct {
	// Changes has the text edits for each URI.
	Changes map[string][]TextEdit `json:"changes,omitempty"`
	// DocumentChanges happen in order, each to the result of those before it.
	DocumentChanges []DocumentChange `json:"documentChanges,omitempty"`
}

// A DocumentChange edits the text of a file or, if it has a Kind, creates, renames
// or deletes one.
type DocumentChange struct {
	TextDocument *TextDocument `json:"textDocument,omitempty"`
	// Edits all count in the text as it is before any of them.
	Edits []TextEdit `json:"edits,omitzero"`

	Kind Kind `json:"kind,omitempty"`
	// URI is the file to create or delete, and OldURI and NewURI are those of a rename.
	URI     string      `json:"uri,omitempty"`
	OldURI  string      `json:"oldUri,omitempty"`
	NewURI  string      `json:"newUri,omitempty"`
	Options FileOptions `json:"options,omitzero"`
}

// A Kind is an operation on a whole file.
type Kind string

// The operations on a whole file.
const (
	Create Kind = "create"
	Rename Kind = "rename"
	Delete Kind = "delete"
)

// FileOptions adjust an operation on a whole file.
type FileOptions struct {
	// Overwrite and IgnoreIfExists say what a creation or a rename does about a
	// file in its way. Overwrite wins.
	Overwrite      bool `json:"overwrite,omitempty"`
	IgnoreIfExists bool `json:"ignoreIfExists,omitempty"`
	// Recursive lets a deletion take a folder that has files.
	Recursive         bool `json:"recursive,omitempty"`
	IgnoreIfNotExists bool `json:"ignoreIfNotExists,omitempty"`
}

// A TextDocument names a file, and the version of it that is meant, if known.
type TextDocument struct {
	URI     string `json:"uri"`
	Version *int   `json:"version"`
}

// A TextEdit puts NewText in place of a range.
type TextEdit struct {
	Range   Range  `json:"range"`
	NewText string `json:"newText"`
}

// UnmarshalJSON requires both fields. A snippet edit has no newText, and would
// otherwise be read as a deletion.
func (e *TextEdit) UnmarshalJSON(data []byte) error {
	var given struct {
		Range   struct{ Start, End *Position }
		NewText *string
	}
	err := json.Unmarshal(data, &given)
	switch {
	case err != nil:
		return err
	case given.Range.Start == nil || given.Range.End == nil:
		return errors.New("lsp: a text edit has no range")
	case given.NewText == nil:
		return errors.New("lsp: a text edit has no newText; snippet edits are not supported")
	}
	*e = TextEdit{Range{*given.Range.Start, *given.Range.End}, *given.NewText}
	return nil
}

// A Range is the text from Start up to End.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// A Position is a place between two characters. Both numbers count from 0. A line
// ends in LF, CRLF or CR.
type Position struct {
	Line uint32 `json:"line"`
	// Character counts in the unit that [Options.Columns] names.
	Character uint32 `json:"character"`
}

// Columns is the unit of [Position.Character], as agreed in positionEncoding.
type Columns string

// The units of a column.
const (
	UTF16 Columns = "utf-16" // code units; the protocol's default
	UTF8  Columns = "utf-8"  // bytes
	UTF32 Columns = "utf-32" // code points
)

// Options describe the other side of the connection. Nil is their zero value.
type Options struct {
	// Columns is the agreed unit. Empty means UTF16.
	Columns Columns
	// CountMark makes a byte order mark the first character of the first line. An
	// editor hides it, but a server that reads the file for itself may not.
	CountMark bool
	// Version gives the version of a file that is open in the editor. [FromPlan]
	// names it, and [Resolve] refuses an edit that names another.
	Version func(path string) (version int, open bool)
	// TextOnly makes [FromPlan] fill Changes, for an editor without the
	// documentChanges capability. A plan can then only edit existing files.
	TextOnly bool
	// Encoding names a file's encoding for [Resolve], as in [edits.Options].
	Encoding func(path string) encoding.Encoding
}

// settled returns a checked copy of o with the defaults filled in.
func (o *Options) settled() (Options, error) {
	var s Options
	if o != nil {
		s = *o
	}
	switch s.Columns {
	case "":
		s.Columns = UTF16
	case UTF16, UTF8, UTF32:
	default:
		return s, fmt.Errorf("lsp: %q is not a position encoding", s.Columns)
	}
	if s.Version == nil {
		s.Version = func(string) (int, bool) { return 0, false }
	}
	if s.Encoding == nil {
		s.Encoding = func(string) encoding.Encoding { return nil }
	}
	return s, nil
}
