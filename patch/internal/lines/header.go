package lines

import (
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/align"
)

// Ranges are the numbers of a header "@@ -Start,Old +NewStart,New @@".
type Ranges struct {
	Known         bool
	Start, Old    int
	NewStart, New int
}

// IsHunkHeader reports whether text is an "@@" line, with or without numbers.
func IsHunkHeader(text string) bool {
	rest, ok := strings.CutPrefix(text, "@@")
	return ok && (rest == "" || strings.IndexByte(" \t\r-", rest[0]) >= 0)
}

// ParseHeader returns the numbers of a hunk's header, if it has any, and the
// heading after them.
func ParseHeader(header string) (r Ranges, heading string) {
	start, old, rest, ok := cutRange(strings.TrimLeft(header, "@ "), "-")
	if !ok {
		return Ranges{}, ""
	}
	newStart, added, rest, ok := cutRange(strings.TrimLeft(rest, " "), "+")
	if !ok {
		return Ranges{}, ""
	}
	_, heading, _ = strings.Cut(rest, "@@")
	return Ranges{Known: true, Start: start, Old: old, NewStart: newStart, New: added}, strings.TrimSpace(heading)
}

// IsNumbered reports whether text is a hunk's header with numbers.
func IsNumbered(text string) bool {
	if !IsHunkHeader(text) {
		return false
	}
	r, _ := ParseHeader(text)
	return r.Known
}

func cutRange(s, sign string) (start, count int, rest string, ok bool) {
	rest, ok = strings.CutPrefix(s, sign)
	if !ok {
		return 0, 0, "", false
	}
	start, rest, ok = CutNumber(rest)
	count = 1
	if ok && strings.HasPrefix(rest, ",") {
		count, rest, ok = CutNumber(rest[1:])
	}
	return start, count, rest, ok
}

// Position returns [edits.Hunk.Start] for a hunk with this header and body.
func (r Ranges) Position(b *Body) int {
	switch {
	case !r.Known:
		return 0
	case b.Old > 0:
		return r.Start
	case r.Old == 0:
		return r.Start + 1 // an empty range names the line before it
	}
	// The header counts old lines that the hunk left out, so the new ones
	// could belong before, among or after them.
	return 0
}

// OpensHunk reports whether l, met outside any patch, starts a hunk.
func (in *Reader) OpensHunk(l Line) bool {
	if !IsHunkHeader(l.Text) {
		return false
	}
	if IsNumbered(l.Text) || l.Trimmed() == "@@" {
		return true
	}
	next := in.After(l).Text
	return !IsEmpty(next) && IsBody(next) || IsHunkHeader(next)
}

// HunkDialect returns the words that all formats with hunks share.
func HunkDialect() *edits.Dialect {
	return &edits.Dialect{Noun: "hunk", Old: `the context and "-" lines`, New: `the "+" lines`, Spell: SpellHunk}
}

// SpellHunk writes a fix as a hunk, with what its texts share at either end as context.
func SpellHunk(fix edits.Replace) string {
	before, after := align.SplitLines(fix.Old), align.SplitLines(fix.New)
	var b strings.Builder
	if fix.Line == 0 {
		b.WriteString("@@\n")
	} else {
		fmt.Fprintf(&b, "@@ -%d,%d +%d,%d @@\n", fix.Line, len(before), fix.Line, len(after))
	}
	head, tail := align.CommonEnds(before, after)
	write := func(op edits.Op, lines []string) {
		for _, text := range lines {
			fmt.Fprintf(&b, "%c%s\n", op, text)
		}
	}
	write(edits.Keep, before[:head])
	write(edits.Remove, before[head:len(before)-tail])
	write(edits.Add, after[head:len(after)-tail])
	write(edits.Keep, before[len(before)-tail:])
	return b.String()
}
