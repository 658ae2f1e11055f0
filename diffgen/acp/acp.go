// Package acp shows an [edits.Plan] as the content of a tool call in version 1 of
// the Agent Client Protocol, which editors display as a diff.
//
// The types here have the protocol's JSON form, so any SDK's types convert from
// them by way of JSON.
package acp

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/internal/text"
)

// A Content is one item of a tool call's content: a diff, or a line of text.
type Content struct {
	// Type is "diff", or "content" for a line of text.
	Type string `json:"type"`
	// Path is the absolute path of a diff's file. OldText and NewText are its whole
	// text, and OldText is nil if it is new.
	Path    string  `json:"path,omitempty"`
	OldText *string `json:"oldText,omitempty"`
	NewText *string `json:"newText,omitempty"`
	// Content is the line of text.
	Content *TextBlock `json:"content,omitempty"`
}

// A TextBlock is a content block of the Type "text", in Markdown.
type TextBlock struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// FromPlan returns the content that shows plan, whose files are below the absolute
// path root.
//
// The protocol's diff has only a path and two texts. So that a user sees all that
// they approve, a line of text tells of anything else: a deletion, a rename, a
// mode, a link, or content that is not text.
func FromPlan(plan *edits.Plan, root string) ([]Content, error) {
	separator := "/"
	switch {
	case windowsRoot.MatchString(root):
		separator = `\`
	case !strings.HasPrefix(root, "/"):
		return nil, fmt.Errorf("acp: the root %q is not an absolute path", root)
	}
	content := []Content{}
	for _, c := range plan.Changes() {
		before, after, caveat := texts(c)
		for _, line := range describe(c, caveat) {
			content = append(content, Content{Type: "content", Content: &TextBlock{Type: "text", Text: line}})
		}
		newTextFile := !c.Before.Exists && caveat == "" && c.After.Mode.IsRegular()
		if before == after && !newTextFile {
			continue
		}
		name := strings.TrimRight(root, "/"+separator) + "/" + c.After.Path
		diff := Content{Type: "diff", Path: strings.ReplaceAll(name, "/", separator), NewText: &after}
		if c.Before.Exists {
			diff.OldText = &before
		}
		content = append(content, diff)
	}
	return content, nil
}

// windowsRoot goes by the path's form, since the editor may run on another system.
var windowsRoot = regexp.MustCompile(`^([A-Za-z]:[/\\]|\\\\)`)

// texts returns both sides of c as an editor shows them, and what they fail to show.
func texts(c edits.Change) (before, after, caveat string) {
	if c.Before.Exists && c.After.Exists && c.Before.Data == c.After.Data {
		return "", "", ""
	}
	before, after = textOf(c.Before, c), textOf(c.After, c)
	switch {
	case strings.Contains(before, "\x00") || strings.Contains(after, "\x00"):
		return "", "", fmt.Sprintf("is binary, and goes from %d to %d bytes", len(c.Before.Data), len(c.After.Data))
	case !utf8.ValidString(before) || !utf8.ValidString(after):
		return strings.ToValidUTF8(before, "\ufffd"), strings.ToValidUTF8(after, "\ufffd"),
			"is not UTF-8, so some of its characters cannot be shown"
	case c.Before.Data != "" && c.After.Data != "" && markOf(c.Before.Data) != markOf(c.After.Data):
		return before, after, "changes its encoding or its byte order mark"
	}
	return before, after, ""
}

func textOf(f edits.File, c edits.Change) string {
	if !f.Mode.IsRegular() {
		return ""
	}
	decoded, ok := text.Transcode(f.Data, text.EncodingOf(f.Data, c.Encoding))
	if !ok {
		return f.Data
	}
	return strings.TrimPrefix(decoded, text.BOM)
}

func markOf(data string) string {
	for _, mark := range []string{text.BOM, "\xff\xfe", "\xfe\xff"} {
		if strings.HasPrefix(data, mark) {
			return mark
		}
	}
	return ""
}

// describe returns a sentence for each thing about c that a diff does not show.
func describe(c edits.Change, caveat string) (lines []string) {
	name := code(c.After.Path)
	add := func(what string) { lines = append(lines, name+" "+what+".") }
	isLink, wasLink := c.After.Mode&fs.ModeSymlink != 0, c.Before.Mode&fs.ModeSymlink != 0
	if c.Before.Path != c.After.Path {
		add("is renamed from " + code(c.Before.Path))
	}
	switch {
	case !c.After.Exists:
		add("is deleted")
	case isLink:
		add("is a symbolic link to " + code(c.After.Data))
	case wasLink:
		add("is no longer a symbolic link")
	case c.Before.Exists && c.Before.Mode != c.After.Mode:
		add(fmt.Sprintf("changes its mode from %v to %v", c.Before.Mode, c.After.Mode))
	case !c.Before.Exists && c.After.Mode&0o111 != 0:
		add("is executable")
	}
	if caveat != "" {
		add(caveat)
	}
	return lines
}

// code returns a Markdown code span, in which no part of a name counts as markup.
func code(name string) string {
	name = quote.Visible(name)
	fence := "`"
	for strings.Contains(name, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		name = " " + name + " "
	}
	return fence + name + fence
}
