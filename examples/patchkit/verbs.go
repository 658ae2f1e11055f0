package main

import (
	"context"
	"slices"
	"strings"
)

// A verb is one thing that the command does, and what it takes.
type verb struct {
	name string
	// run returns the exit code.
	run func(*command, context.Context) int
	// flags are those that it has besides the ones that every verb has.
	flags string
	// operand and argv say whether it takes a word, and a command after "--".
	operand, argv bool
}

// Groups of flags.
const (
	commonFlags  = "C session allow deny "
	writingFlags = "json yes no-sync "
	editingFlags = "encoding ignore timeout strict-syntax accept-fixes first-match overwrite absolute no-check "
	// Diff has all of apply's flags, so that one word turns a command into its dry run.
	patchFlags = writingFlags + editingFlags + "format path "
)

func verbs() []verb {
	return []verb{
		{name: "diff", run: (*command).diff, flags: patchFlags, operand: true},
		{name: "apply", run: (*command).apply, flags: patchFlags, operand: true, argv: true},
		{name: "stream", run: (*command).stream, flags: patchFlags + "staged", operand: true, argv: true},
		{name: "mcp", run: (*command).mcp, flags: editingFlags + "no-sync tools allow-read no-confirm", argv: true},
		{name: "log", run: (*command).log, flags: "json"},
		{name: "show", run: (*command).show, flags: "json since", operand: true},
		{name: "mark", run: (*command).mark, flags: writingFlags, operand: true},
		{name: "undo", run: (*command).undo, flags: writingFlags, operand: true},
		{name: "rewind", run: (*command).rewind, flags: writingFlags, operand: true},
		{name: "redo", run: (*command).redo, flags: writingFlags},
	}
}

func verbNamed(name string) (verb, bool) {
	for _, v := range verbs() {
		if v.name == name {
			return v, true
		}
	}
	return verb{}, false
}

// verbNames lists the verbs for a message.
func verbNames() string {
	var names []string
	for _, v := range verbs() {
		names = append(names, v.name)
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}

func (v verb) takes(flag string) bool {
	return slices.Contains(strings.Fields(commonFlags+v.flags), flag)
}
