package main

import (
	"context"
)

func (c *command) apply(ctx context.Context) int {
	list, err := c.read(ctx)
	if err != nil {
		return c.fail(err)
	}
	if !c.yes {
		return c.report(withBackups(c.kit.Apply(ctx, list)))
	}
	// With nobody to ask, the lock can be held from the first read.
	done, err := c.kit.Root().Apply(ctx, list, &c.options.Edits)
	if err == nil && c.out.terminal && !c.json {
		c.out.preview(done.Written)
		c.out.raw("\n")
	}
	return c.report(withBackups(c.kit.Report(done, err)))
}
