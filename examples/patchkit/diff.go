package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch/tool"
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
	res := c.describe(plan, notes)
	if c.out.terminal && !c.json {
		c.out.preview(plan)
		c.err.notes(res.Notes)
		return exitDone
	}
	addNote(res, gitApplyNote(c.realDir()))
	if c.json {
		res.Message = strings.Join(append([]string{message}, res.Notes...), "\nNote: ")
		return c.report(res)
	}
	c.out.raw(diffgen.Unified(plan, nil))
	c.err.notes(res.Notes)
	return exitDone
}

// describe returns the files and the notes of a plan that is not being written.
func (c *command) describe(plan *edits.Plan, notes []string) *tool.Result {
	return c.kit.Report(&fsguard.Result{Written: plan, Notes: notes}, nil)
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
	if strings.Trim(word, plain+string(filepath.Separator)) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
