package lsp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/align"
)

// applyEdits returns text with the edits made. A refusal calls the file name.
func applyEdits(name, text string, list []TextEdit, columns Columns) (string, error) {
	// The sort is stable because insertions at one place keep their order.
	list = slices.Clone(list)
	slices.SortStableFunc(list, func(a, b TextEdit) int {
		return cmp.Or(a.Range.Start.compare(b.Range.Start), a.Range.End.compare(b.Range.End))
	})
	ending := endingForNewLines(text, list)
	var out strings.Builder
	out.Grow(len(text))
	c := cursor{text: text, columns: columns}
	for _, e := range list {
		copied := c.offset
		start, err := passOver(&c, name, e.Range)
		if err != nil {
			return "", err
		}
		out.WriteString(text[copied:start])
		out.WriteString(strings.ReplaceAll(e.NewText, "\n", ending))
	}
	out.WriteString(text[c.offset:])
	return out.String(), nil
}

// passOver moves c to the end of r, and returns the offset of its start.
func passOver(c *cursor, name string, r Range) (start int, err error) {
	refuseRange := func(kind edits.Kind, why string) error {
		refusal := refuse(kind, name, fmt.Sprintf("the range %d:%d-%d:%d (counting from 0) %s",
			r.Start.Line, r.Start.Character, r.End.Line, r.End.Character, why))
		refusal.Line = int(r.Start.Line) + 1
		return refusal
	}
	switch {
	case r.End.compare(r.Start) < 0:
		return 0, refuseRange(edits.Syntax, "ends before it starts.")
	case r.Start.compare(c.at) < 0:
		return 0, refuseRange(edits.Overlap, "overlaps another edit of the file.")
	}
	err = c.seek(r.Start)
	start = c.offset
	// Servers append at the line after the last, even if that has no newline.
	if r.Start.compare(Position{Line: c.at.Line + 1}) > 0 {
		return 0, refuseRange(edits.Mismatch, "starts past the end of the file, which may have changed. Ask for the edit again.")
	}
	if err != nil || c.seek(r.End) != nil {
		return 0, refuseRange(edits.Mismatch, fmt.Sprintf(
			"cuts a character in two when counted in %s. The file has changed, or the columns are in another unit.", c.columns))
	}
	return start, nil
}

// endingForNewLines returns what an LF in new text stands for. As in an editor,
// it is the file's own ending. Edits that spell out a CR are taken as they are, and
// so are those of a file with mixed endings.
func endingForNewLines(text string, list []TextEdit) string {
	crs, lfs := strings.Count(text, "\r"), strings.Count(text, "\n")
	switch {
	case crs == 0 || slices.ContainsFunc(list, func(e TextEdit) bool { return strings.Contains(e.NewText, "\r") }):
		return "\n"
	case lfs == 0:
		return "\r"
	case crs == lfs && crs == strings.Count(text, "\r\n"):
		return "\r\n"
	}
	return "\n"
}

// diffEdits returns the edits that turn before into after: one for each run of
// changed lines, without what the run keeps at either end.
func diffEdits(before, after string, columns Columns) []TextEdit {
	var list []TextEdit
	c := cursor{text: before, columns: columns}
	for _, s := range changedLines(before, after) {
		head, tail := align.Common(before[s.OldStart:s.OldEnd], after[s.NewStart:s.NewEnd])
		// No position lies between a CR and its LF.
		if insideCRLF(before, s.OldStart+head) {
			head--
		}
		if insideCRLF(before, s.OldEnd-tail) {
			tail--
		}
		start := c.positionOf(s.OldStart + head)
		end := c.positionOf(s.OldEnd - tail)
		list = append(list, TextEdit{Range{start, end}, after[s.NewStart+head : s.NewEnd-tail]})
	}
	return list
}

func changedLines(before, after string) []align.Span {
	if !strings.Contains(before, "\n") && !strings.Contains(after, "\n") {
		before, after = strings.ReplaceAll(before, "\r", "\n"), strings.ReplaceAll(after, "\r", "\n")
	}
	return align.Lines(before, after)
}

func insideCRLF(text string, offset int) bool {
	return offset > 0 && strings.HasPrefix(text[offset-1:], "\r\n")
}
