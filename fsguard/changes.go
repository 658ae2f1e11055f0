package fsguard

import (
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/text"
)

const byteOrderMark = "\uFEFF"

// editsText reports whether c changes the content of a regular file.
func editsText(c edits.Change) bool {
	return c.Before.Exists && c.After.Exists && (c.Before.Mode | c.After.Mode).IsRegular() && c.Before.Data != c.After.Data
}

// decoded returns c's content as text. A byte order mark stays.
func decoded(c edits.Change) (before, after string) {
	decode := func(data string) string {
		if content, ok := text.Transcode(data, text.EncodingOf(data, c.Encoding)); ok {
			return content
		}
		return data
	}
	return decode(c.Before.Data), decode(c.After.Data)
}

// changedRuns returns c's text, with lines that end in LF, and the runs of them that change.
func changedRuns(c edits.Change) (before, after string, runs []align.Span) {
	before, after = decoded(c)
	if !strings.Contains(before, "\n") && !strings.Contains(after, "\n") {
		before, after = strings.ReplaceAll(before, "\r", "\n"), strings.ReplaceAll(after, "\r", "\n")
	}
	return before, after, align.Within(before, after, c.Spans)
}

// changedLines counts the lines that c adds and removes.
func changedLines(c edits.Change) (n int) {
	before, after, runs := changedRuns(c)
	for _, s := range runs {
		n += align.CountLines(before[s.OldStart:s.OldEnd]) + align.CountLines(after[s.NewStart:s.NewEnd])
	}
	return n
}
