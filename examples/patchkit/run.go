package main

import (
	"context"
	"errors"
	"io"
	"strings"
	"syscall"

	"github.com/patchkit/patchkit/edits"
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
		code = c.report(tool.Report(nil, err))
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
	var err error
	if c.kit, err = tool.Open(c.dir, c.approve, &c.options); err != nil {
		return c.report(tool.Report(nil, err))
	}
	defer c.close()
	if c.options.Absolute { // for the verbs that resolve without the kit
		c.options.Edits.Roots = c.kit.Root().Paths()
	}
	var res *tool.Result
	switch c.verb {
	case "diff":
		return c.diff(ctx)
	case "log":
		return c.log()
	case "apply":
		res = c.apply(ctx)
	case "stream":
		res = c.stream(ctx)
	case "undo":
		res = c.undo(ctx)
	}
	return c.report(res)
}

func (c *command) close() {
	_ = c.kit.Close() // all that was written is on the disk by now
	if c.prompt != nil {
		_ = c.prompt.close()
	}
}

// report prints a result, and returns its exit code.
func (c *command) report(res *tool.Result) int {
	if errors.Is(res.Err, context.Canceled) && len(res.Refusals) == 0 {
		res = interrupted(res)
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

// interrupted turns a clean cancellation into the user's no. One that carries
// more, such as files that could not be restored, stays a fault.
func interrupted(res *tool.Result) *tool.Result {
	if len(res.Files) > 0 || !strings.HasSuffix(res.Err.Error(), context.Canceled.Error()) {
		return res
	}
	return tool.Report(nil, &edits.Refusal{Kind: edits.Declined, Message: "The command was interrupted."})
}
