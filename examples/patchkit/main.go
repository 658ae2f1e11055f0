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
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	// The first signal restores the files; a second one ends the process at once.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args[1:], console{
		in:       os.Stdin,
		out:      outputTo(os.Stdout),
		err:      outputTo(os.Stderr),
		terminal: openTerminal,
	}))
}
