package main

import (
	"context"
	"fmt"
	"io"

	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch/stream"
)

func (c *command) stream(ctx context.Context) int {
	var done *fsguard.Result
	err := c.withInput(ctx, func(in io.Reader) error {
		s, err := c.newStream(ctx)
		if err != nil {
			return err
		}
		_, _ = s.ReadFrom(in) // Finish returns the same error.
		done, err = s.Finish()
		return err
	})
	return c.report(withBackups(c.kit.Report(done, err)))
}

func (c *command) newStream(ctx context.Context) (*stream.Stream, error) {
	o := &stream.Options{Staged: c.staged, Patch: c.patch, Edits: c.options.Edits, OnEvent: c.event}
	if c.yes {
		return stream.New(ctx, c.kit.Root(), o)
	}
	return c.kit.Stream(ctx, o)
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
