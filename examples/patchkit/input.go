package main

import (
	"context"
	"io"
	"os"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch"
)

func (c *command) read(ctx context.Context) (list []edits.Edit, err error) {
	err = c.withInput(ctx, func(in io.Reader) error {
		list, err = patch.Read(in, &c.patch)
		return err
	})
	return list, err
}

// withInput calls use with the content of FILE.
func (c *command) withInput(ctx context.Context, use func(io.Reader) error) error {
	if c.operand == "" || c.operand == "-" {
		if f, ok := c.in.(*os.File); ok && isTerminal(f) {
			c.err.line("Reading the patch from the terminal. End it with " + endOfInput + ".")
		}
		return use(interruptibly(ctx, c.in))
	}
	// Opening a named pipe waits for its writer.
	f, err := await(ctx, func() (*os.File, error) { return os.Open(c.operand) })
	if err != nil {
		return err
	}
	defer f.Close()
	return use(interruptibly(ctx, f))
}

// interruptibly leaves a regular file as it is: it never blocks, and the parser
// can refuse it by its size.
func interruptibly(ctx context.Context, r io.Reader) io.Reader {
	if f, ok := r.(*os.File); ok {
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			return f
		}
	}
	return interruptible{ctx, r}
}

// An interruptible is a reader that fails as soon as its context ends.
type interruptible struct {
	ctx context.Context
	r   io.Reader
}

func (i interruptible) Read(p []byte) (int, error) {
	// An abandoned read must not write to p.
	own := make([]byte, min(len(p), 64<<10))
	n, err := await(i.ctx, func() (int, error) { return i.r.Read(own) })
	return copy(p, own[:n]), err
}

// await returns what call does, or abandons it when ctx ends: there is no portable
// way to cancel a wait on a pipe or a terminal.
func await[T any](ctx context.Context, call func() (T, error)) (none T, _ error) {
	if ctx.Err() != nil {
		return none, ctx.Err()
	}
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = call()
		done <- err
	}()
	select {
	case err := <-done:
		// Ctrl-C also ends a pipe's writer, and that end is not the patch's.
		if ctx.Err() == nil {
			return value, err
		}
	case <-ctx.Done():
	}
	return none, ctx.Err()
}
