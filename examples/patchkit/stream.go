package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch/stream"
	"github.com/patchkit/patchkit/patch/tool"
)

func (c *command) stream(ctx context.Context) *tool.Result {
	o := &stream.Options{Staged: c.staged || !c.yes, Patch: c.patch, Edits: c.options.Edits, OnEvent: c.event}
	if !c.yes {
		o.Approve = func(ctx context.Context, plan *edits.Plan) error {
			approved, err := c.approve(ctx, plan)
			if approved == nil && err == nil {
				return errors.New("the user said no")
			}
			return err
		}
	}
	var done *fsguard.Result
	err := c.withInput(ctx, func(in io.Reader) error {
		s, err := stream.New(ctx, c.kit.Root(), o)
		if err != nil {
			return err
		}
		_, _ = s.ReadFrom(in) // Finish returns the same error
		done, err = s.Finish()
		return err
	})
	return tool.Report(done, err)
}

func (c *command) event(e stream.Event) {
	switch {
	case c.json:
		c.out.json(e)
	case c.yes && e.Verdict == stream.OK:
		c.out.diff(e.Diff)
	default:
		// The preview or the refusal follows at the end.
		c.err.line(fmt.Sprintf("%4d  %s: %s", e.Seq, quote.Path(e.Path), e.Verdict))
	}
}
