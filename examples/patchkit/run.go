package main

import (
	"context"
	"errors"
	"io"
	"syscall"

	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/fsguard/syntax"
	"github.com/patchkit/patchkit/patch/tool"
)

// Exit codes.
const (
	exitDone    = 0
	exitRefused = 1
	exitFault   = 2
)

// A console is the command's ties to its caller.
type console struct {
	in       io.Reader
	out, err *output
	// terminal opens the user's terminal, which in, out and err need not be.
	terminal func() (*terminal, error)
}

// A command is one run of the program.
type command struct {
	console
	settings
	kit    *tool.Kit
	prompt *prompt // nil until the first question
}

func run(ctx context.Context, args []string, con console) int {
	c := &command{console: con}
	var code int
	switch err := c.parse(args); {
	case err != nil:
		code = c.fail(err)
	case c.help:
		c.out.raw(usage)
	case c.version:
		c.out.raw("patchkit " + version() + "\n")
	default:
		code = c.execute(ctx)
	}
	if c.out.failure != nil {
		if !errors.Is(c.out.failure, syscall.EPIPE) {
			c.err.line("patchkit: " + c.out.failure.Error())
		}
		return exitFault
	}
	return code
}

func (c *command) execute(ctx context.Context) int {
	if err := c.open(); err != nil {
		return c.fail(err)
	}
	defer c.close()
	return c.verb.run(c, ctx)
}

// open makes the kit that the settings ask for.
func (c *command) open() error {
	o := &c.options
	if len(c.argv) > 0 {
		o.Guard.Verify = []fsguard.Step{fsguard.Command(c.timeout, c.argv...)}
	}
	if !o.NoDefaultChecks {
		o.Guard.Checks = syntax.Checks()
		o.Edits.CheckNewText = true
	}
	o.NoDiff = !c.json
	c.patch.JoinLines = true
	approve := c.approve
	if c.verb.name == "mcp" {
		// In MCP it is the client that asks its user before a call.
		approve = tool.ApproveAll
	}
	kit, err := tool.Open(c.dir, approve, o)
	if err != nil {
		return err
	}
	c.kit = kit
	if o.Absolute { // for the verbs that resolve without the kit
		o.Edits.Roots = kit.Root().Paths()
	}
	return nil
}

func (c *command) close() {
	_ = c.kit.Close() // all that was written is on the disk by now
	if c.prompt != nil {
		_ = c.prompt.close()
	}
}
