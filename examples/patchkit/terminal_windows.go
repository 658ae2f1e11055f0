package main

import (
	"os"

	"golang.org/x/sys/windows"
)

const (
	terminalIn  = "CONIN$"
	terminalOut = "CONOUT$"
	endOfInput  = "Ctrl-Z and Enter"
)

// showsColor turns on the console's reading of ANSI codes.
func showsColor(f *os.File) bool {
	console := windows.Handle(f.Fd())
	var mode uint32
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
