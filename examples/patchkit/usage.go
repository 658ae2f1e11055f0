package main

import (
	_ "embed"
	"runtime/debug"
)

//go:embed usage.txt
var usage string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
