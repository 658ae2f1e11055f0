package tool

import (
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch/tool/internal/call"
)

// maxList bounds, in bytes, each of a message's two lists: files and notes.
const maxList = 7000

// describe says what was done to each file.
func describe(files []File, wording call.Wording) string {
	if wording == call.Codex {
		return inCodexWords(files)
	}
	if len(files) == 0 {
		return "No file was changed."
	}
	lines := make([]string, len(files))
	for i, f := range files {
		lines[i] = f.sentence()
		if wording == call.WithBackups && f.Backup != "" {
			lines[i] += " Backup: " + quote.Path(f.Backup)
		}
	}
	return bounded(lines, "files")
}

func (f File) sentence() string {
	var s string
	switch name := quote.Path(f.Path); f.Action {
	case Created:
		s = "Created " + name
	case Deleted:
		s = "Deleted " + name
	case Renamed:
		s = "Renamed " + quote.Path(f.From) + " to " + name + places(f.Lines)
	case Edited:
		s = "Edited " + name + places(f.Lines)
	}
	if f.Added+f.Removed > 0 {
		s += fmt.Sprintf(" (+%d -%d)", f.Added, f.Removed)
	}
	return s + "."
}

// inCodexWords is the report of a success that Codex's models expect.
func inCodexWords(files []File) string {
	var lines []string
	for _, letter := range []string{"A", "M", "D"} {
		for _, f := range files {
			if f.Action.letter() == letter {
				lines = append(lines, letter+" "+quote.Path(f.Path))
			}
		}
	}
	return "Success. Updated the following files:\n" + bounded(lines, "files")
}

func (a Action) letter() string {
	switch a {
	case Created:
		return "A"
	case Deleted:
		return "D"
	}
	return "M"
}

// places reads " at line 3" or " at lines 3, 7-9".
func places(ranges []Range) string {
	const shown = 10
	if len(ranges) == 0 {
		return ""
	}
	noun := "lines"
	if len(ranges) == 1 && ranges[0].Count <= 1 {
		noun = "line"
	}
	var words []string
	for _, r := range ranges[:min(len(ranges), shown)] {
		word := fmt.Sprint(r.Start)
		if r.Count > 1 {
			word += fmt.Sprint("-", r.Start+r.Count-1)
		}
		words = append(words, word)
	}
	s := " at " + noun + " " + strings.Join(words, ", ")
	if len(ranges) > shown {
		s += fmt.Sprintf(" and %d more", len(ranges)-shown)
	}
	return s
}

// notesOf returns a change's notes, each naming its file.
func notesOf(c edits.Change) []string {
	name := quote.Path(c.After.Path)
	notes := make([]string, len(c.Notes))
	for i, note := range c.Notes {
		notes[i] = note
		if !strings.Contains(note, name) {
			notes[i] = name + ": " + note
		}
	}
	return notes
}

func withNotes(text string, notes []string) string {
	if len(notes) == 0 {
		return text
	}
	lines := make([]string, len(notes))
	for i, note := range notes {
		lines[i] = "Note: " + strings.TrimSuffix(note, "\n")
	}
	return strings.TrimSuffix(text, "\n") + "\n" + bounded(lines, "notes")
}

// bounded joins as many lines as fit in maxList, and counts the rest.
func bounded(lines []string, noun string) string {
	size := 0
	for i, line := range lines {
		size += len(line) + 1
		if size > maxList && i > 0 {
			return strings.Join(lines[:i], "\n") + fmt.Sprintf("\nMore %s, not shown: %d.", noun, len(lines)-i)
		}
	}
	return strings.Join(lines, "\n")
}
