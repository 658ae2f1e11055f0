package tool

import (
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
)

// maxList bounds, in bytes, each of a message's two lists: files and notes.
const maxList = 7000

func describe(files []File) string {
	if len(files) == 0 {
		return "No file was changed."
	}
	lines := make([]string, len(files))
	for i, f := range files {
		lines[i] = f.sentence()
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
	if f.Backup != "" {
		return s + ". Backup: " + quote.Path(f.Backup)
	}
	return s + "."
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
		if notes[i] = note; !strings.Contains(note, name) {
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
	return text + "\n" + bounded(lines, "notes")
}

// bounded joins as many lines as fit in maxList, and counts the rest.
func bounded(lines []string, noun string) string {
	size := 0
	for i, line := range lines {
		if size += len(line) + 1; size > maxList && i > 0 {
			return strings.Join(lines[:i], "\n") + fmt.Sprintf("\nMore %s, not shown: %d.", noun, len(lines)-i)
		}
	}
	return strings.Join(lines, "\n")
}
