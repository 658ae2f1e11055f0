package elision

import (
	"path"
	"slices"
	"strings"
)

// Examples are the parts of a file that show code and are none. A placeholder
// there is how a sketch is written.
type Examples struct {
	text string
	// fences has the start and the end of each code fence, in order.
	fences []int
	// indent, if set, starts each line of a document's indented code.
	indent string
}

// FindExamples finds the code fences of a file, and the indented code of a document.
func FindExamples(name, text string) *Examples {
	e := &Examples{text: text}
	marks := "`" // outside documents, a row of tildes is mostly an underline
	switch strings.ToLower(path.Ext(name)) {
	case ".md", ".mdx", ".mdc", ".markdown", ".rmd", ".qmd":
		marks, e.indent = "`~", "    "
	case ".rst":
		e.indent = "  "
	case ".adoc", ".asciidoc":
		marks = "`-"
	}
	var open string
	var start, offset int
	for line := range strings.Lines(text) {
		fence, info := cutFence(line, marks)
		switch {
		case open == "":
			open, start = fence, offset
		case strings.HasPrefix(fence, open) && info == "":
			e.fences = append(e.fences, start, offset)
			open = ""
		}
		offset += len(line)
	}
	return e
}

// cutFence returns the three or more marks that start a fence's line, and the text after them.
func cutFence(line, marks string) (fence, info string) {
	line = strings.TrimSpace(strings.TrimLeft(line, " \t>"))
	for _, bullet := range []string{"- ", "* ", "1. "} {
		line = strings.TrimPrefix(line, bullet)
	}
	if line == "" || strings.IndexByte(marks, line[0]) < 0 {
		return "", ""
	}
	info = strings.TrimLeft(line, line[:1])
	fence = line[:len(line)-len(info)]
	if len(fence) < 3 || strings.Contains(info, "`") {
		return "", ""
	}
	return fence, info
}

// Contain reports whether the line that starts at offset is part of an example.
func (e *Examples) Contain(offset int) bool {
	line := e.text[offset:]
	if e.indent != "" && (strings.HasPrefix(line, e.indent) || strings.HasPrefix(line, "\t")) {
		return true
	}
	boundsBefore, _ := slices.BinarySearch(e.fences, offset)
	return boundsBefore%2 == 1
}
