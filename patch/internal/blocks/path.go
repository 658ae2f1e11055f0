package blocks

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/patchkit/patchkit/patch/internal/lines"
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

// A givenPath is the path that a line gives.
type givenPath struct {
	name string
	// marked is set if quotes, a tag or a label show that it is a path.
	marked bool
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
	isTag := text[0] == '<' && (strings.HasSuffix(text, ">") || strings.HasSuffix(text, "CDATA["))
	return isTag && !hasPathSigns(pathIn(text).name) && pathInTag(text) == ""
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

// pathIn returns the path that a line is, without its Markdown, or none.
func pathIn(text string) givenPath {
	if name := pathInTag(text); name != "" && text[0] == '<' {
		return givenPath{name, true}
	}
	name, marked := undecorate(text)
	if !couldBePath(name, marked, name != text) {
		return givenPath{}
	}
	return givenPath{name, marked}
}

// couldBePath tells a path from prose. The line that name is from may have had
// marks that show a path, or other decoration.
func couldBePath(name string, marked, decorated bool) bool {
	switch {
	case !strings.ContainsFunc(name, isAlphanumeric), strings.ContainsAny(name, "`*<>|\""):
		return false
	case strings.ContainsAny(name[len(name)-1:], ".,;!?"):
		return false
	case strings.ContainsAny(name, " \t"):
		words := strings.Fields(name)
		endsAsPath := hasExtension(name) || strings.Contains(words[len(words)-1], "/")
		return endsAsPath && (marked || !isSentence(words))
	case marked || hasPathSigns(name):
		return true
	case decorated:
		// "Then:" and "## Changes" are prose, but "**Makefile**" is not.
		return isBareFileName(name)
	}
	return !isCapitalized(name) || !opensSentence(name)
}

// undecorate takes off what models put around a path, and reports whether
// that included quotes or a label, which show that it is one.
func undecorate(text string) (name string, marked bool) {
	if strings.Contains(text, " (") {
		text = remarkAfter.ReplaceAllString(text, "")
	}
	// There may be several layers, as in "### File: **`name`**:".
	const maxLayers = 4
	for range maxLayers {
		before := text
		text = withoutBullet(text)
		if label, rest, _ := strings.Cut(text, ":"); strings.Trim(rest, "* ") != "" && isFileLabel(label) {
			text, marked = rest, true
		}
		text = strings.Trim(strings.TrimSuffix(text, ":"), "* \t")
		if isQuoted(text) {
			text, marked = text[1:len(text)-1], true
		} else if strings.HasPrefix(text, "[") {
			text = cmp.Or(pathInTag(text), text)
		}
		if text == before {
			break
		}
	}
	return text, marked
}

// withoutBullet takes off the signs of a list item, a heading, a comment or a banner.
func withoutBullet(text string) string {
	bullet, rest, ok := strings.Cut(text, " ")
	if !ok || !isBullet(bullet) {
		return text
	}
	if i := strings.LastIndexByte(rest, ' '); i >= 0 && strings.Trim(rest[i+1:], "#-=*/>") == "" {
		return rest[:i]
	}
	return rest
}

func isFileLabel(label string) bool {
	labels := []string{"file", "filename", "filepath", "file path", "path", "new file"}
	return slices.Contains(labels, strings.ToLower(strings.Trim(label, "*")))
}

func isQuoted(text string) bool {
	return len(text) > 2 && text[0] == text[len(text)-1] && strings.IndexByte("`\"'", text[0]) >= 0
}

// isBullet reports whether word starts a list item, a heading or a comment.
func isBullet(word string) bool {
	return word == "//" || word == "/*" || word == "<!--" || strings.Trim(word, "#-*=") == "" || isItemNumber(word)
}

func isItemNumber(word string) bool {
	rest := strings.TrimLeft(word, "0123456789")
	return rest == "." || rest == ")"
}

// isSentence tells "Now change main.go" from "release notes.md".
func isSentence(words []string) bool {
	first, last := words[0], len(words)-1
	switch {
	case strings.Contains(first, "/"):
		return false
	case len(words) > 5 || opensSentence(first):
		return true
	case isCapitalized(first) && strings.Contains(words[last], "/"):
		return true
	}
	return slices.ContainsFunc(words[:last], func(word string) bool {
		return lines.IsAmong(strings.ToLower(word), "at called file for from in inside into named of the this to")
	})
}

// opensSentence reports whether sentences about an edit often start with word.
func opensSentence(word string) bool {
	return lines.IsAmong(strings.ToLower(strings.TrimRight(word, ",:")), "add adding also and change changing create creating edit editing "+
		"finally first fix for here here's i i'll in let's modify next now ok second sure then to update updated updating use")
}

// isBareFileName reports whether name is a usual one that has no extension.
func isBareFileName(name string) bool {
	return lines.IsAmong(name, "AUTHORS BUILD CHANGELOG CNAME CODEOWNERS COPYING LICENSE NOTICE README VERSION WORKSPACE") ||
		strings.HasSuffix(name, "file") && !lines.IsAmong(strings.ToLower(name), "file lockfile profile")
}

func hasPathSigns(name string) bool { return strings.ContainsAny(name, `./\`) }

func hasExtension(name string) bool {
	ext := path.Ext(name)
	return len(ext) > 1 && !strings.ContainsFunc(ext[1:], func(r rune) bool { return !isAlphanumeric(r) })
}

func isCapitalized(word string) bool { return word != "" && 'A' <= word[0] && word[0] <= 'Z' }

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
