package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch/tool"
)

func (c *command) diff(ctx context.Context) int {
	plan, err := c.dryRun(ctx)
	if err != nil {
		return c.report(tool.Report(nil, err))
	}
	res := tool.Report(&fsguard.Result{Written: plan}, nil)
	switch {
	case c.json:
		res.Message = "The edits fit and pass the checks. Nothing was written."
		for _, note := range res.Notes {
			res.Message += "\nNote: " + note
		}
		return c.report(res)
	case c.out.terminal:
		c.out.preview(plan)
	default:
		c.out.raw(res.Diff)
	}
	c.err.notes(res.Notes)
	return exitDone
}

func (c *command) dryRun(ctx context.Context) (*edits.Plan, error) {
	list, err := c.read(ctx)
	if err != nil {
		return nil, err
	}
	plan, err := edits.Resolve(c.kit.Root(), list, &c.options.Edits)
	if err == nil {
		err = c.kit.Root().DryRun(plan)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return plan, err
}

func (c *command) apply(ctx context.Context) *tool.Result {
	list, err := c.read(ctx)
	if err != nil {
		return tool.Report(nil, err)
	}
	if !c.yes {
		return c.kit.Apply(ctx, list)
	}
	// With nobody to ask, the lock can be held from the first read.
	done, err := c.kit.Root().Apply(ctx, list, &c.options.Edits)
	if err == nil && c.out.terminal && !c.json {
		c.out.preview(done.Written)
		c.out.raw("\n")
	}
	return tool.Report(done, err)
}

func (c *command) undo(ctx context.Context) *tool.Result {
	res := tool.Report(c.kit.Root().Undo(ctx, c.operand))
	if res.OK {
		res.Message = "Undid commit " + res.ID + ".\n" + res.Message
	} else if len(res.Refusals) > 0 {
		// The usual text goes on to ask for the edits again.
		res.Message = "Nothing was undone."
		for _, r := range res.Refusals {
			res.Message += "\n" + r.Message
		}
	}
	return res
}

// A history is what log prints as JSON.
type history struct {
	OK      bool            `json:"ok"`
	Message string          `json:"message"`
	Entries []fsguard.Entry `json:"entries"`
}

func (c *command) log() int {
	entries, err := c.kit.Root().Log()
	if session := c.options.Guard.History.Session; session != "" {
		entries = slices.DeleteFunc(entries, func(e fsguard.Entry) bool { return e.Session != session })
	}
	h, code := history{OK: err == nil, Entries: append([]fsguard.Entry{}, entries...)}, exitDone
	if err != nil {
		h.Message, code = err.Error(), exitFault
	}
	if c.json {
		c.out.json(h)
		return code
	}
	for _, e := range entries {
		c.out.line(logLine(e))
	}
	if err != nil {
		c.err.line("patchkit: " + h.Message)
	} else if len(entries) == 0 {
		c.err.line("The history is empty.")
	}
	return code
}

func logLine(e fsguard.Entry) string {
	line := fmt.Sprintf("%4s  %s  ", e.ID, e.Time.Local().Format(time.DateTime))
	if e.Session != "" {
		line += "[" + quote.Line(e.Session, 80) + "]  "
	}
	line += quote.List(e.Paths, 5)
	if e.Undone {
		line += "  (undone)"
	}
	return line
}
