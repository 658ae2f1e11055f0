package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
)

func (c *command) diff(ctx context.Context) int {
	list, err := c.read(ctx)
	if err != nil {
		return c.fail(err)
	}
	var notes []string
	plan, err := edits.Resolve(c.kit.Root(), list, &c.options.Edits)
	if err == nil {
		notes, err = c.kit.Root().DryRunNotes(plan)
	}
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return c.fail(err)
	}
	return c.printPlan(plan, notes, "The edits fit and pass the checks. Nothing was written.")
}

// printPlan gives a person the preview of a plan, and a program its exact diff.
// The message is for JSON.
func (c *command) printPlan(plan *edits.Plan, notes []string, message string) int {
	isPreview := c.out.terminal && !c.json
	if advice := gitApplyNote(c.realDir()); advice != "" && !isPreview {
		notes = append(notes, advice)
	}
	switch {
	case c.json:
		res := c.kit.Report(&fsguard.Result{Written: plan, Notes: notes}, nil)
		res.Message = strings.Join(append([]string{message}, res.Notes...), "\nNote: ")
		return c.report(res)
	case isPreview:
		c.out.preview(plan)
	default:
		c.out.raw(diffgen.Unified(plan, nil))
	}
	c.err.notes(append(notes, c.notesOf(plan)...))
	return exitDone
}

// notesOf returns the notes on a plan's changes, as a result words them. A result
// also counts changed lines, so it is made only of the changes that have notes.
func (c *command) notesOf(plan *edits.Plan) []string {
	noted := slices.DeleteFunc(plan.Changes(), func(change edits.Change) bool { return len(change.Notes) == 0 })
	part, _ := edits.NewPlan(noted...) // Its only error here is that there are none.
	return c.kit.Report(&fsguard.Result{Written: part}, nil).Notes
}

// realDir returns the folder's absolute path, with no link in it.
func (c *command) realDir() string {
	paths := c.kit.Root().Paths()
	return paths[len(paths)-1]
}

// gitApplyNote says what git apply needs if dir is below the top of a repository.
// There git counts a diff's paths from the top, and skips those outside the current
// folder without a word.
func gitApplyNote(dir string) string {
	for top := dir; ; top = filepath.Dir(top) {
		// In a worktree or a submodule, .git is a file.
		_, err := os.Lstat(filepath.Join(top, ".git"))
		if err == nil {
			below, err := filepath.Rel(top, dir)
			if err != nil || below == "." {
				return ""
			}
			return "This folder is below the top of its git repository, where a plain git apply skips the diff in silence. " +
				"Use: git apply --directory=" + shellWord(filepath.ToSlash(below))
		}
		if top == filepath.Dir(top) {
			return ""
		}
	}
}

// shellWord quotes a word, if it needs that, for a user to paste into a POSIX shell.
func shellWord(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:"
	if strings.Trim(filepath.ToSlash(word), plain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
