package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch/tool"
)

func (c *command) show(context.Context) int {
	checkpoints := c.kit.Root().Checkpoints()
	find := checkpoints.Show
	if c.since != "" {
		find = checkpoints.Since
	}
	plan, err := find(cmp.Or(c.since, c.operand))
	if err != nil {
		return c.failInHistory("There is nothing to show.", err)
	}
	return c.printPlan(plan, nil, "This is from the history. Nothing was written.")
}

func (c *command) mark(ctx context.Context) int {
	// A mark starts a history here, so look for another one first.
	elsewhere := c.historyNote()
	mark, err := c.kit.Root().Checkpoints().Mark(ctx, c.operand)
	if err != nil {
		return c.failInHistory("Nothing was marked.", err)
	}
	res := tool.Report(nil, nil)
	res.ID, res.Message = mark.ID, fmt.Sprintf("Marked this point as %s.", mark.ID)
	addNote(res, elsewhere)
	return c.report(res)
}

func (c *command) undo(ctx context.Context) int {
	done, err := c.kit.Root().Undo(ctx, c.operand)
	if err != nil {
		return c.failInHistory("Nothing was undone.", err)
	}
	reversal := &fsguard.Reversal{Result: *done}
	// With no id, all that was taken back is an interrupted commit, as a note says.
	if done.ID != "" {
		reversal.Undone = []string{done.ID}
	}
	return c.reportReversal(reversal)
}

func (c *command) rewind(ctx context.Context) int {
	reversal, err := c.kit.Root().Checkpoints().Rewind(ctx, c.operand)
	if err != nil {
		return c.failInHistory("Nothing was rewound.", err)
	}
	return c.reportReversal(reversal)
}

func (c *command) redo(ctx context.Context) int {
	reversal, err := c.kit.Root().Checkpoints().Redo(ctx)
	if err != nil {
		return c.failInHistory("Nothing was redone.", err)
	}
	return c.reportReversal(reversal)
}

func (c *command) reportReversal(reversal *fsguard.Reversal) int {
	res := withBackups(c.kit.Report(&reversal.Result, nil))
	res.Message = commitsLine("Undid", reversal.Undone) + commitsLine("Redid", reversal.Redone) + res.Message
	return c.report(res)
}

func commitsLine(done string, ids []string) string {
	switch len(ids) {
	case 0:
		return ""
	case 1:
		return done + " commit " + ids[0] + ".\n"
	}
	return done + " commits " + quote.List(ids, 20) + ".\n"
}

// failInHistory reports the error of a verb that works on the history. A refusal's
// usual text would ask a model to send its edits again.
func (c *command) failInHistory(outcome string, err error) int {
	res := tool.Report(nil, err)
	if len(res.Refusals) > 0 {
		var lines []string
		if refused, ok := errors.AsType[*edits.Error](err); ok {
			lines = append(lines, refused.Notes...)
		}
		lines = append(lines, outcome)
		for _, r := range res.Refusals {
			lines = append(lines, r.Message)
		}
		res.Message = strings.Join(lines, "\n")
	}
	addNote(res, c.historyNote())
	return c.report(res)
}

// historyNote says where the history is, if this folder has none and one above it has.
func (c *command) historyNote() string {
	root, found := fsguard.FindHistory(c.realDir())
	if !found || root == c.realDir() {
		return ""
	}
	return "The history is in a folder above this one. To use it, add: -C " + shellWord(root)
}
