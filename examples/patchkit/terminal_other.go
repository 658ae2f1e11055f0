//go:build !windows

package main

import "os"

const (
	terminalIn  = "/dev/tty"
	terminalOut = "/dev/tty"
	endOfInput  = "Ctrl-D"
)

func showsColor(*os.File) bool { return true }
