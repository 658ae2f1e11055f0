// Package outline reads the structure of a file from its indentation and
// punctuation, in any language: which function, type or heading a line is under.
// It is a reading for people and models, so no edit is placed by it alone.
package outline

import (
	"slices"
	"strings"
)

// Indent returns the spaces and tabs that a line starts with.
func Indent(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

// IsFiller reports whether s is only white space and brackets, which say nothing
// of where they are.
func IsFiller(s string) bool { return strings.TrimLeft(s, " \t\r\n()[]{};,") == "" }

// IsComment reports whether a line starts as a comment does in a common language.
func IsComment(line string) bool {
	return startsWithAny(strings.TrimSpace(line), "#", "//", "/*", "* ", "-- ", ";", "%")
}

// Opens reports whether the line after this one is likely to be indented further.
func Opens(line string) bool {
	line = strings.TrimSpace(line)
	for _, comment := range []string{" // ", " # "} {
		line, _, _ = strings.Cut(line, comment)
	}
	line = strings.TrimSpace(line)
	if line == "" || IsComment(line) || strings.HasSuffix(line, "/>") || strings.Contains(line, "</") {
		return false
	}
	if strings.ContainsAny(line[len(line)-1:], `{([:=>|&+\?`) {
		return true
	}
	unclosed := strings.Count(line, "(") > strings.Count(line, ")") || strings.HasPrefix(line, "<")
	return unclosed || endsWithAny(line, " then", " do", "else", "begin") || startsWithAny(line, "def ", "if ", "for ", "while ", "- ")
}

// Closes reports whether a line ends a block, or a part of one.
func Closes(line string) bool {
	line = strings.TrimSpace(line)
	if startsWithAny(line, "}", ")", "]", "</", "/>") {
		return true
	}
	word := line[:len(line)-len(strings.TrimLeft(line, "abcdefghijklmnopqrstuvwxyz"))]
	switch word {
	case "end", "fi", "done", "esac", "else", "elif", "elsif", "except", "finally", "rescue", "case", "default":
		// The same words can be names, as in "done()" or "end = 1".
		rest := line[len(word):]
		return rest == "" || strings.ContainsAny(rest[:1], " :;{") && !strings.HasPrefix(rest, " =") && !strings.HasPrefix(rest, " :=")
	}
	return false
}

// OpensString reports whether a string that spans lines may start or end in this one.
func OpensString(line string) bool {
	if IsComment(line) {
		return false
	}
	bare := strings.NewReplacer(`\\`, "", `\"`, "", "\\`", "", `'"'`, "", "'`'", "").Replace(line)
	unpaired := func(mark string) bool { return strings.Count(bare, mark)%2 == 1 }
	// An apostrophe is unpaired too, but does not end a line.
	opensWithSingle := unpaired("'") && strings.HasSuffix(strings.TrimSpace(bare), "'")
	return slices.ContainsFunc([]string{"`", `"`, "'''"}, unpaired) || opensWithSingle || opensHereDocument(bare) || opensOtherString(bare)
}

func opensHereDocument(line string) bool {
	_, after, found := strings.Cut(line, "<<")
	name := strings.TrimLeft(after, `<-~ '"`)
	startsWithCapital := name != "" && 'A' <= name[0] && name[0] <= 'Z'
	return found && (startsWithCapital || strings.ContainsAny(after[:len(after)-len(name)], `'"`))
}

// opensOtherString knows Lua's long brackets and YAML's block scalars.
func opensOtherString(line string) bool {
	inLongBrackets := strings.Contains(line, "= [[") && !strings.Contains(line, "]]")
	return inLongBrackets || endsWithAny(strings.TrimSpace(line), "[[", "[=[", "[==[", ": |", ": |-", ": |+", ": >", ": >-")
}

// isHeading reports whether a line heads a part of a document or of a settings
// file, in which nothing need be indented.
func isHeading(line string) bool {
	line = strings.TrimRight(line, " \t\r\n")
	isSection := strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]")
	return isSection || headingLevel(line) > 0
}

// headingLevel returns the number of "#" that start a Markdown heading, or zero.
func headingLevel(line string) int {
	rest := strings.TrimLeft(line, "#")
	if !strings.HasPrefix(rest, " ") {
		return 0
	}
	return len(line) - len(rest)
}

// namesBlock reports whether a line can be the first of a function, type or the like.
func namesBlock(line string) bool {
	trimmed := strings.TrimSpace(line)
	return !IsFiller(trimmed) && !IsComment(trimmed) && !Closes(trimmed) && trimmed != "*/"
}

// isStatement reports whether a line opens a block that has no name of its own.
func isStatement(line string) bool {
	return startsWithAny(strings.TrimSpace(line), "if ", "if(", "for ", "for(", "while ", "while(", "switch ", "match ", "with ", "try", "select ", "return ")
}

func startsWithAny(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

func endsWithAny(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}
