package main

import (
	"errors"
	"io"
	"os"

	"golang.org/x/term"
)

// A terminal is where the user is asked.
type terminal struct {
	in    io.Reader
	out   *output
	close func() error
}

func isTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) }

// openTerminal opens the process's own terminal, since the patch may be on standard input.
func openTerminal() (*terminal, error) {
	in, err := os.OpenFile(terminalIn, os.O_RDWR, 0)
	if err != nil {
		if isTerminal(os.Stdin) && isTerminal(os.Stderr) {
			return &terminal{os.Stdin, outputTo(os.Stderr), func() error { return nil }}, nil
		}
		return nil, err
	}
	out, err := os.OpenFile(terminalOut, os.O_RDWR, 0)
	if err != nil {
		return nil, errors.Join(err, in.Close())
	}
	return &terminal{in, outputTo(out), func() error { return errors.Join(in.Close(), out.Close()) }}, nil
}
