package codex

import (
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/internal/lines"
	"github.com/patchkit/patchkit/patch/internal/reply"
)

// The body of a section may come with no envelope, and goes to the caller's file.

// ownsBareHunk reports whether l starts a hunk outside any patch that is this
// format's to read or refuse. One with numbers is more likely a unified diff's.
func (g *grammar) ownsBareHunk(l lines.Line) bool {
	detected := g.Format == nil && g.Path != "" && !lines.IsNumbered(l.Text)
	return (g.Format == g.format || detected) && g.In.OpensHunk(l)
}

// opensBody reports whether the input is a body that does not start with "@@",
// and whether it is a new file's. Its first lines could be a list, so it takes a
// header after them, or that the caller asked for this format.
func (g *grammar) opensBody() (opens, creates bool) {
	in, asked := g.In, g.Only == Format
	if g.Prose.Begun || g.Path == "" || !g.Allows(Format) {
		return false, false
	}
	if c, _ := in.At(0); strings.IndexByte(" -+", c) < 0 && (c != '@' || !asked) {
		return false, false
	}
	first := in.Head()
	// Looking ahead from each of many blank lines would be quadratic.
	if in.Offset() > 0 && first.Trimmed() == "" {
		return false, false
	}
	changes, creates := false, true
	for l := range in.Ahead(first) {
		_, isFence := reply.ParseFence(l.Text)
		switch {
		case l.Text == endPatch || l.Text == endOfFile:
			return changes && asked, creates && l.Text != endOfFile
		case isChunkHeader(l.Text):
			return changes || asked && !lines.IsHunkHeader(first.Text), false
		case !lines.IsBody(l.Text), markerOf(l) != "", opensOtherPatch(l.Text), isFence && !changes:
			return false, false
		}
		changes = changes || lines.IsChange(l.Text) || asked && lines.HasSign(l.Text)
		creates = creates && (lines.IsEmpty(l.Text) || l.Text[0] == '+' || l.Text[0] == '\\')
	}
	return changes && asked, creates
}

// bareBody reads the body of a section, which starts at first.
func (g *grammar) bareBody(first lines.Line, creates bool) error {
	in, fence := g.In, g.Prose.Fence
	in.File = g.Path
	if err := g.Claim(Format, first); err != nil {
		return err
	}
	in.StartPatch(first, fence.Margin(first))
	marker := updateFile
	if creates {
		marker = addFile
	}
	edit, err := g.sections.read(first, marker)
	if err != nil {
		return err
	}
	update, isUpdate := edit.(edits.Update)
	switch end := in.SkipBlank(); {
	case !end.EOF() && !fence.ClosedBy(end.Text) && markerOf(end) != endPatch:
		return in.BadPrefix(end, g.badLinesInFence(end), "")
	case isUpdate && len(update.Hunks) == 0, end.EOF() && fence.Open():
		return in.Truncated(first, "a hunk", "Send it whole.")
	}
	return g.Emit(edit)
}

// badLinesInFence returns the bad lines after first, up to the end of any open fence.
func (g *grammar) badLinesInFence(first lines.Line) []lines.Line {
	bad := g.sections.badLinesAfter(first)
	for i, l := range bad {
		if g.Prose.Fence.ClosedBy(l.Text) {
			return bad[:i]
		}
	}
	return bad
}
