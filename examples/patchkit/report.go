package main

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch/tool"
)

// report prints a result, and returns its exit code.
func (c *command) report(res *tool.Result) int {
	if wasInterrupted(res) {
		res = tool.Report(nil, &edits.Error{
			Refusals: []*edits.Refusal{{Kind: edits.Declined, Message: "The command was interrupted."}},
			Notes:    res.Notes,
		})
	}
	code, to, prefix := exitDone, c.out, ""
	switch {
	case len(res.Refusals) > 0:
		code, to = exitRefused, c.err
	case !res.OK:
		code, to, prefix = exitFault, c.err, "patchkit: "
		res.Message = strings.Join(append([]string{res.Err.Error()}, res.Notes...), "\n")
	}
	if c.json {
		c.out.result(*res)
	} else {
		to.line(prefix + res.Message)
	}
	return code
}

func (c *command) fail(err error) int { return c.report(tool.Report(nil, err)) }

// wasInterrupted reports a clean cancellation, which counts as the user's no. One
// that carries more, such as files that could not be restored, stays a fault.
func wasInterrupted(res *tool.Result) bool {
	if !errors.Is(res.Err, context.Canceled) || len(res.Refusals) > 0 || len(res.Files) > 0 {
		return false
	}
	return strings.HasSuffix(res.Err.Error(), context.Canceled.Error())
}

// addNote adds a note, unless it is empty, to a result and to its message.
func addNote(res *tool.Result, note string) {
	if note != "" {
		res.Notes = append(res.Notes, note)
		res.Message += "\nNote: " + note
	}
}

// withBackups adds to a result's message where the earlier versions are. The tools
// leave that out, since a model cannot read them.
func withBackups(res *tool.Result) *tool.Result {
	var backups []string
	for _, f := range res.Files {
		backups = append(backups, f.Backup)
	}
	backups = slices.DeleteFunc(backups, func(name string) bool { return name == "" })
	if len(backups) > 0 {
		res.Message += "\nBackup: " + quote.List(backups, 20)
	}
	return res
}
