//go:build unix

package fsguard

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/edits"
)

// parseMarked rejects a text with "!", passes over one with "?", and panics at "#".
func parseMarked(text string) error {
	switch {
	case strings.Contains(text, "!"):
		return errors.New("an exclamation")
	case strings.Contains(text, "?"):
		return errors.ErrUnsupported
	case strings.Contains(text, "#"):
		panic("a hash")
	}
	return nil
}

func TestCheckSyntax(t *testing.T) {
	const broke, isNew = "it parsed before this change", "the new file does not parse"
	for name, c := range map[string]struct {
		file, before, after, note string
	}{
		"whole":              {"d/a.x", "a", "b", ""},
		"a break":            {"d/a.X", "a", "!", broke},
		"broken before":      {"a.x", "!", "!!", ""},
		"passed over":        {"a.x", "a", "?", ""},
		"passed over before": {"a.x", "?", "!", ""},
		"a panic":            {"a.x", "a", "#", ""},
		"another file":       {"a.y", "a", "!", ""},
		"a new file":         {"a.x", "", "!", isNew},
	} {
		for _, strict := range []bool{false, true} {
			t.Run(fmt.Sprint(name, " strict=", strict), func(t *testing.T) {
				start, change := files{c.file: c.before}, edit(c.file, c.before, c.after)
				if c.before == "" {
					start, change = files{}, create(c.file, c.after)
				}
				p := inMemory(t, start)
				r := p.open(Options{Checks: []Check{CheckSyntax("*.x", parseMarked)}, StrictSyntax: strict})
				if strict && c.note == broke {
					p.refused(p.try(r, change), edits.CheckFailed)
					equal(t, "the file", p.read(c.file), c.before)
					return
				}
				notes := strings.Join(p.commit(r, change).Notes, "\n")
				if (notes == "") != (c.note == "") || !strings.Contains(notes, c.note) {
					t.Errorf("the notes are %q, want %q", notes, c.note)
				}
				equal(t, "the file", p.read(c.file), c.after)
			})
		}
	}
}

func TestTextIsParsedOnce(t *testing.T) {
	var parsed []string
	count := func(text string) error { parsed = append(parsed, text); return nil }
	p := inMemory(t, files{"f": "a"})
	r := p.open(Options{Checks: []Check{CheckSyntax("*", count)}})
	p.must(r.DryRun(p.plan(edit("f", "a", "b"))))
	p.commit(r, edit("f", "a", "b"))
	equal(t, "the texts parsed", parsed, []string{"b"})
}

func TestEveryObjectionAtOnce(t *testing.T) {
	const before = "package a\n\nvar x = 1\n"
	final := func(edits.Change) error { return &edits.Refusal{Kind: edits.CheckFailed, Message: "Never."} }
	p := inMemory(t, files{"a.go": before})
	r := p.open(Options{Checks: append(DefaultChecks(), final)})
	got := p.refused(p.try(r, edit("a.go", before, "package a\n\n(rest of the code ...)\n")), edits.CheckFailed, edits.CheckFailed, edits.CheckFailed)
	var confirmable []bool
	for _, refusal := range got.Refusals {
		confirmable = append(confirmable, refusal.Confirmable)
	}
	equal(t, "which are confirmable", confirmable, []bool{true, true, false})
}

func TestNotesOfChecksAreBounded(t *testing.T) {
	p := inMemory(t, files{})
	var list []edits.Change
	for i := range maxCheckNotes + 5 {
		list = append(list, create(fmt.Sprint(i), "!"))
	}
	notes := p.commit(p.open(Options{Checks: []Check{CheckSyntax("*", parseMarked)}}), list...).Notes
	equal(t, "the last notes", notes[maxCheckNotes:], []string{"5 more syntax errors are not shown."})
}

func TestOnlyFor(t *testing.T) {
	for glob, want := range map[string][]string{
		"*.go": {"a.go d/b.GO"}, "**/*.go": {"a.go d/b.GO"}, "/*.go": {"a.go"}, "d/": {"d/b.GO"}, "*.{md,rs}": {"README.md"}, "*.py": nil,
	} {
		var calls []string
		step := OnlyFor(glob, func(_ context.Context, _ string, touched []string) error {
			calls = append(calls, strings.Join(touched, " "))
			return nil
		})
		p := inMemory(t, files{})
		p.commit(p.open(Options{Format: []Step{step}}), create("a.go", "a"), create("README.md", "r"), create("d/b.GO", "b"))
		equal(t, "the calls for "+glob, calls, want)
	}
}

func TestMalformedGlobIsTheHostsFault(t *testing.T) {
	pass := func(context.Context, string, []string) error { return nil }
	for _, o := range []Options{{Checks: []Check{CheckSyntax("[", parseMarked)}}, {Verify: []Step{OnlyFor("[", pass)}}} {
		p := inMemory(t, files{"f": "a"})
		p.faulted(p.try(p.open(o), edit("f", "a", "b")), "malformed glob")
		equal(t, "the file", p.read("f"), "a")
	}
}
