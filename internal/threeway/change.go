package threeway

import (
	"fmt"
	"io/fs"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/internal/text"
)

// A Clash says why a change cannot be made to the files as they are.
type Clash struct {
	Path string
	// Cause finishes a sentence that starts with the path.
	Cause     string
	Conflicts []Conflict
}

// Change carries c over to the present files: source is what is now at the path
// of c.Before, and target at that of c.After. The result may change nothing.
func Change(c edits.Change, source, target edits.File) (edits.Change, *Clash) {
	base, theirs := c.Before, c.After
	if base.Path != theirs.Path && target.Exists {
		if source.Exists || !sameContent(target, theirs) {
			return c, &Clash{Path: theirs.Path, Cause: "was created by someone else"}
		}
		source = target // Someone else has made the same move.
	}
	merged := c
	merged.Before = source
	switch {
	case sameContent(source, base) && (!source.Exists || !theirs.Exists):
		return merged, nil
	case !source.Exists && !theirs.Exists, !base.Exists && sameContent(source, theirs):
		merged.After, merged.Spans = source, nil
		return merged, nil
	case !source.Exists:
		return c, &Clash{Path: base.Path, Cause: "was deleted or moved by someone else"}
	case !base.Exists:
		return c, &Clash{Path: base.Path, Cause: "was created by someone else"}
	case !theirs.Exists:
		return c, &Clash{Path: base.Path, Cause: "would be deleted, but was changed by someone else", Conflicts: lostLines(c, source)}
	}
	return mergeFile(c, source)
}

// lostLines returns the changes in ours that the deletion c would take with it.
func lostLines(c edits.Change, ours edits.File) (conflicts []Conflict) {
	before, errBefore := text.Shown(c.Before.Data, c.Encoding)
	after, errAfter := text.Shown(ours.Data, c.Encoding)
	if errBefore != nil || errAfter != nil {
		return nil
	}
	base, changed := split(before), split(after)
	for _, run := range align.Tokens(base, changed) {
		conflicts = append(conflicts, Conflict{Base: linesOf(base, run.OldStart, run.OldEnd), Ours: linesOf(changed, run.NewStart, run.NewEnd)})
	}
	return conflicts
}

func sameContent(a, b edits.File) bool {
	return a.Exists == b.Exists && a.Mode.Type() == b.Mode.Type() && a.Data == b.Data
}

// mergeFile is [Change] where all three versions exist.
func mergeFile(c edits.Change, ours edits.File) (edits.Change, *Clash) {
	base, theirs := c.Before, c.After
	merged := c
	merged.Before = ours
	// A mode of zero says that the plan does not know it, and leaves it as it is.
	changesMode := theirs.Mode != base.Mode && theirs.Mode != 0
	switch {
	case !changesMode:
		merged.After.Mode = ours.Mode
	case ours.Mode != base.Mode && ours.Mode != theirs.Mode && base.Mode != 0:
		return c, &Clash{Path: base.Path, Cause: "was given another mode by someone else"}
	}
	if sameContent(ours, base) {
		return merged, nil
	}
	merged.Spans = nil
	if sameContent(theirs, base) || sameContent(theirs, ours) {
		merged.After.Data, merged.After.Target = ours.Data, ours.Target
		return merged, nil
	}
	if (base.Mode|ours.Mode|theirs.Mode)&fs.ModeSymlink != 0 {
		return c, &Clash{Path: base.Path, Cause: "was changed by someone else, and a symbolic link cannot be merged"}
	}
	data, conflicts, ok := Content(base.Data, ours.Data, theirs.Data, c.Encoding)
	switch {
	case ok:
		merged.After.Data = data
		return merged, nil
	case len(conflicts) == 0:
		return c, &Clash{Path: base.Path, Cause: "was changed by someone else, and cannot be merged as text"}
	}
	return c, &Clash{Path: base.Path, Cause: "was changed by someone else in the same lines", Conflicts: conflicts}
}

// Bounds on what a refusal quotes, which keep it within the size of one message.
const (
	maxConflicts = 3
	maxQuoted    = 1050
	maxLineBytes = 160
)

// Wording is what a caller says of a clash.
type Wording struct {
	// Base and Theirs head the lines of those versions. Advice ends the message.
	Base, Theirs, Advice string
}

// Refusal words the clash, and quotes the lines of its first conflicts.
func (c *Clash) Refusal(w Wording) *edits.Refusal {
	refusal := &edits.Refusal{Kind: edits.Stale, Path: c.Path}
	var b strings.Builder
	b.WriteString(quote.Path(c.Path) + " " + c.Cause + ".\n")
	shown := c.Conflicts[:min(len(c.Conflicts), maxConflicts)]
	for _, conflict := range shown {
		room := maxQuoted / (3 * len(shown))
		fmt.Fprintf(&b, "Their version, at line %d:\n%s", conflict.Ours.Start, quoteLines(conflict.Ours.Text, conflict.Base.Text, room))
		b.WriteString(w.Base + ":\n" + quoteLines(conflict.Base.Text, conflict.Ours.Text, room))
		b.WriteString(w.Theirs + ":\n" + quoteLines(conflict.Theirs.Text, conflict.Base.Text, room))
	}
	if rest := len(c.Conflicts) - len(shown); rest > 0 {
		b.WriteString("Not shown: " + quote.Count(rest, "more conflict") + ".\n")
	}
	if len(shown) > 0 {
		refusal.Line = shown[0].Ours.Start
	}
	refusal.Message = b.String() + w.Advice
	return refusal
}

// quoteLines quotes content in about room bytes. If that is too little, it starts
// at the first line that differs from other.
func quoteLines(content, other string, room int) string {
	lines, others := split(content), split(other)
	if len(lines) == 0 {
		return "  (no lines)\n"
	}
	var b strings.Builder
	first := 0
	for len(content) > room && first < min(len(lines)-1, len(others)) && lines[first] == others[first] {
		first++
	}
	if first > 0 {
		b.WriteString("  (" + quote.Count(first, "line") + ")\n")
	}
	for i, line := range lines[first:] {
		row := "  |" + quote.Line(strings.TrimRight(line, "\r\n"), min(maxLineBytes, room-20)) + "\n"
		if i > 0 && b.Len()+len(row) > room-20 {
			b.WriteString("  (" + quote.Count(len(lines)-first-i, "more line") + ")\n")
			break
		}
		b.WriteString(row)
	}
	return b.String()
}
