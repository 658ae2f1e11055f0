// Patchkit applies the edits that a language model wrote: exactly where they
// were meant, whole or not at all. Run "patchkit --help", or see docs/command.md.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	// With SIGPIPE caught, a reader that goes away cannot kill a write halfway.
	signaled, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	// A context of its own has no cause but context.Canceled, whichever signal it was.
	ctx, cancel := context.WithCancel(context.Background())
	context.AfterFunc(signaled, func() {
		cancel()
		stop() // a second signal ends the process at once
	})
	os.Exit(run(ctx, os.Args[1:], console{
		in:       os.Stdin,
		out:      outputTo(os.Stdout),
		err:      outputTo(os.Stderr),
		terminal: openTerminal,
	}))
}
