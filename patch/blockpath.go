package patch

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A block's file is named in the prose above it, so it has to be told from a
// sentence. In doubt a line is a path: a wrong path is refused as missing,
// while an overlooked one would send the block to the file before.

var (
	// taggedPath finds a path in a tag, in an attribute, or as a link's text.
	taggedPath = regexp.MustCompile(`<(?:path|file|file_?path|file_?name)>([^<]+)|\b(?:path|file|file_?path|file_?name|title)="([^"]+)"|^\[([^\]]+)\]\([^)]*\)$`)
	// remarkAfter is a note such as "(new file)" after a path.
	remarkAfter = regexp.MustCompile(` \([^()]*\):?$`)
)

// blockPath returns the path given for the block that starts here, if any.
func (p *parser) blockPath() string {
	return cmp.Or(pathIn(p.above), fencePath(p.label))
}

// fencePath returns the path in a fence's info string, as in "go:main.go".
func fencePath(info string) string {
	if name := pathInTag(info); hasPathSigns(name) {
		return name
	}
	if name := info[strings.IndexAny(info, ": ")+1:]; !strings.ContainsAny(name, " ={") && hasPathSigns(name) {
		return name
	}
	return ""
}

// isWrapper reports whether text is a tag such as <diff>, which may come
// between a path and its block.
func isWrapper(text string) bool {
	return text[0] == '<' && (strings.HasSuffix(text, ">") || strings.HasSuffix(text, "CDATA[")) && !hasPathSigns(pathIn(text)) && pathInTag(text) == ""
}

func pathInTag(text string) string {
	if !strings.ContainsAny(text, "<=[") {
		return ""
	}
	if m := taggedPath.FindStringSubmatch(text); m != nil {
		return strings.Trim(cmp.Or(m[1:]...), " \t`")
	}
	return ""
}

// pathIn returns the path that a line is, without its Markdown, or "".
func pathIn(text string) string {
	if name := pathInTag(text); name != "" && text[0] == '<' {
		return name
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
	case code || hasPathSigns(name):
	case name != text:
		// "Then:" and "## Changes" are prose, but "**Makefile**" is not.
		if !isBareFileName(name) {
			return ""
		}
	case isCapitalized(name) && isOpener(name):
		return ""
	}
	return name
}

// undecorate takes off what models put around a path, and reports whether
// that included quotes or a label, which show that it is one.
func undecorate(text string) (name string, code bool) {
	if strings.Contains(text, " (") {
		text = remarkAfter.ReplaceAllString(text, "")
	}
	for range 4 { // layers, as in "### File: **`name`**:"
		if bullet, rest, ok := strings.Cut(text, " "); ok && isBullet(bullet) {
			text = rest
			if i := strings.LastIndexByte(text, ' '); i >= 0 && strings.Trim(text[i+1:], "#-=*/>") == "" {
				text = text[:i] // the end of a comment or a banner
			}
		}
		if label, rest, ok := strings.Cut(text, ":"); ok && strings.Trim(rest, "* ") != "" &&
			slices.Contains([]string{"file", "filename", "filepath", "file path", "path", "new file"}, strings.ToLower(strings.Trim(label, "*"))) {
			text, code = rest, true
		}
		text = strings.Trim(strings.TrimSuffix(text, ":"), "* \t")
		if n := len(text); n > 2 && text[0] == text[n-1] && strings.IndexByte("`\"'", text[0]) >= 0 {
			text, code = text[1:n-1], true
		} else if strings.HasPrefix(text, "[") {
			text = cmp.Or(pathInTag(text), text)
		}
	}
	return text, code
}

// isBullet reports whether word starts a list item, a heading or a comment.
func isBullet(word string) bool {
	return word == "//" || word == "/*" || word == "<!--" || strings.Trim(word, "#-*=") == "" || strings.TrimLeft(word, "0123456789") == "."
}

// isSentence tells "Now change main.go" from "release notes.md".
func isSentence(words []string) bool {
	first, last := words[0], len(words)-1
	switch {
	case strings.Contains(first, "/"):
		return false
	case len(words) > 5 || isOpener(first):
		return true
	case isCapitalized(first) && strings.Contains(words[last], "/"):
		return true
	}
	return slices.ContainsFunc(words[:last], func(word string) bool {
		return isAmong(strings.ToLower(word), "at called file for from in inside into named of the this to")
	})
}

// isOpener reports whether sentences about an edit often start with word.
func isOpener(word string) bool {
	return isAmong(strings.ToLower(strings.TrimRight(word, ",:")), "add adding also and change changing create creating edit editing "+
		"finally first fix for here here's i i'll in let's modify next now ok second sure then to update updated updating use")
}

// isAmong reports whether word is one of the words in list.
func isAmong(word, list string) bool {
	for other := range strings.SplitSeq(list, " ") {
		if word == other {
			return true
		}
	}
	return false
}

// isBareFileName reports whether name is a usual one that has no extension.
func isBareFileName(name string) bool {
	return name == "LICENSE" || name == "README" ||
		strings.HasSuffix(name, "file") && !isAmong(strings.ToLower(name), "file lockfile profile")
}

func hasPathSigns(name string) bool { return strings.ContainsAny(name, `./\`) }

func hasExtension(name string) bool {
	ext := path.Ext(name)
	return len(ext) > 1 && !strings.ContainsFunc(ext[1:], func(r rune) bool { return !isAlphanumeric(r) })
}

func isCapitalized(word string) bool { return word != "" && 'A' <= word[0] && word[0] <= 'Z' }

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
