package patch

import (
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/patch/internal/blocks"
	"github.com/patchkit/patchkit/patch/internal/codex"
	"github.com/patchkit/patchkit/patch/internal/jsonedit"
	"github.com/patchkit/patchkit/patch/internal/reply"
	"github.com/patchkit/patchkit/patch/internal/unified"
)

// A Format is a way to write edits.
type Format string

// The formats. All but SmartPatch can be detected.
const (
	Edits      Format = "edits"      // JSON edits, and the arguments of common edit tools
	Codex      Format = "codex"      // "*** Begin Patch" envelopes
	SmartPatch Format = "smartpatch" // a strict envelope that updates Options.Path alone
	Unified    Format = "unified"    // diff -u and git diff
	Blocks     Format = "blocks"     // SEARCH/REPLACE blocks
	Frames     Format = "frames"     // one JSON hunk a line, for streaming
)

// formats has a row for each format. The grammars are offered a line in this
// order. A row with no grammar is read by another of its package.
var formats = []reply.Row{
	{Format: jsonedit.Edits, New: jsonedit.New},
	{Format: codex.Format, New: codex.New},
	{Format: codex.SmartPatch},
	{Format: unified.Format, New: unified.New},
	{Format: blocks.Format, New: blocks.New},
	{Format: jsonedit.Frames},
}

// lookUp returns the format that f names, or nil if f is empty.
func (f Format) lookUp() (*reply.Format, error) {
	if f == "" {
		return nil, nil
	}
	var names []string
	for _, row := range formats {
		if row.Format.Name == string(f) {
			return row.Format, nil
		}
		names = append(names, row.Format.Name)
	}
	last := len(names) - 1
	return nil, fmt.Errorf("patch: unknown format %q: want %s or %s", f, strings.Join(names[:last], ", "), names[last])
}
