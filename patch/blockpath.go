package patch

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// A block's file is named in the prose above it, so it has to be told from a
// sentence. In doubt a line is a path: a wrong path is refused as missing,
// while an overlooked one would send the block to the file before.

// blockPath returns the path given for the block that starts here, if any.
func (p *parser) blockPath() string {
	if name := pathIn(p.above); name != "" {
		return name
	}
	// A fence may carry it, as in "```go:main.go".
	info := p.fence.info
	if name := info[strings.IndexByte(info, ':')+1:]; !strings.ContainsAny(name, " ={") && hasPathSigns(name) {
		return name
	}
	return ""
}

// otherFile returns a file that a sentence names in place of the given one. A
// word counts if it has a folder or the same extension: "os.Exit" is no file.
func otherFile(sentence, file string) string {
	if file == "" || strings.Contains(sentence, path.Base(file)) {
		return ""
	}
	for word := range strings.FieldsSeq(sentence) {
		word = strings.TrimRight(strings.Trim(word, "`*\"'(),:;"), ".`*")
		if hasExtension(word) && (path.Ext(word) == path.Ext(file) || strings.Contains(word, "/") && !strings.Contains(word, "://")) {
			return word
		}
	}
	return ""
}

// isWrapper reports whether text is a tag such as <diff>, which may come
// between a path and its block.
func isWrapper(text string) bool {
	return text[0] == '<' && !strings.Contains(text, "<path>") && (strings.HasSuffix(text, ">") || strings.HasSuffix(text, "CDATA["))
}

// pathIn returns the path that a line is, without its Markdown, or "".
func pathIn(text string) string {
	if _, rest, ok := strings.Cut(text, "<path>"); ok {
		name, _, _ := strings.Cut(rest, "</path>")
		return strings.TrimSpace(name)
	}
	name, code := undecorate(text)
	words := strings.Fields(name)
	switch {
	case !strings.ContainsFunc(name, isAlphanumeric), strings.ContainsAny(name, "`*<>|\""),
		strings.ContainsAny(name[len(name)-1:], ".,;!?"):
		return ""
	case len(words) > 1:
		if !hasExtension(name) && !strings.Contains(words[len(words)-1], "/") || !code && isSentence(words) {
			return ""
		}
	case name != text && !code && !hasPathSigns(name):
		// "Then:" and "## Changes" are prose, but "**Makefile**" is not.
		if !strings.HasSuffix(name, "file") && name != "LICENSE" && name != "README" {
			return ""
		}
	}
	return name
}

// undecorate takes off what models put around a path, and reports whether
// that included quotes or a label, which show that it is one.
func undecorate(text string) (name string, code bool) {
	for range 4 { // layers, as in "### File: **`name`**:"
		if bullet, rest, ok := strings.Cut(text, " "); ok && (bullet == "//" || strings.Trim(bullet, "#-*") == "" ||
			strings.TrimLeft(bullet, "0123456789") == ".") {
			text = rest
		}
		if label, rest, ok := strings.Cut(text, ":"); ok && strings.Trim(rest, "* ") != "" &&
			slices.Contains([]string{"file", "filename", "file path", "path", "new file"}, strings.ToLower(strings.Trim(label, "*"))) {
			text, code = rest, true
		}
		text = strings.Trim(strings.TrimSuffix(text, ":"), "* \t")
		if n := len(text); n > 2 && text[0] == text[n-1] && strings.IndexByte("`\"'", text[0]) >= 0 {
			text, code = text[1:n-1], true
		}
	}
	return text, code
}

// isSentence tells "Now change main.go" from "release notes.md".
func isSentence(words []string) bool {
	openers := strings.Fields("add also and change create edit finally first fix for here here's i i'll in let's modify next now then to update")
	return len(words) > 5 && !strings.Contains(words[0], "/") || slices.Contains(openers, strings.ToLower(strings.TrimRight(words[0], ",:")))
}

func hasPathSigns(name string) bool { return strings.ContainsAny(name, `./\`) }

func hasExtension(name string) bool {
	ext := path.Ext(name)
	return len(ext) > 1 && !strings.ContainsFunc(ext[1:], func(r rune) bool { return !isAlphanumeric(r) })
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
