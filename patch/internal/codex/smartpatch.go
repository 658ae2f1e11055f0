package codex

import (
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/pathname"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch/internal/lines"
)

// SmartPatch is read as an envelope, with the further rules in this file.

// checkSmartSection judges l, which starts a section.
func (g *grammar) checkSmartSection(l lines.Line, second bool) error {
	const samePath = "Give the same relative path in both places."
	in := g.In
	switch marker, path := parseMarker(l.Text); {
	case marker == addFile:
		return updatesOnly(in, l, "adds")
	case marker == deleteFile:
		return updatesOnly(in, l, "deletes")
	case second || g.Count > 0:
		return in.Syntax(l, "starts a second section",
			`A patch has exactly one "`+updateFile+`" section. Put all of this file's chunks in it, and send a patch of its own for any other file.`)
	case g.Path == "":
		in.File = path
		return in.Refuse(edits.BadPath, l, "names a file, but no path was given with the patch", samePath)
	case pathname.Tidy(path) != pathname.Tidy(g.Path):
		in.File = path
		return in.Refuse(edits.BadPath, l, "names another file than the path given with the patch, "+quote.Path(g.Path), samePath)
	}
	return nil
}

func updatesOnly(in *lines.Reader, l lines.Line, does string) error {
	return in.Syntax(l, does+" a file, which this tool cannot do",
		`It only changes the lines of one existing file, in one "`+updateFile+`" section. Use another tool to add, delete or move files.`)
}

// checkSmartLine judges l, the next line of the body of c.
func (r *sectionReader) checkSmartLine(c *chunk, l lines.Line) error {
	switch {
	case !r.strict:
	case !c.started():
		return r.in.Syntax(l, "comes before the first chunk header", `Start each chunk with a line "@@", bare or followed by a line of the file above the change.`)
	case c.Blanks > 0 && !lines.IsEmpty(l.Text):
		return r.in.Syntax(lines.Line{Number: l.Number - c.Blanks}, "is empty, which is an invalid hunk line prefix",
			lines.PrefixAdvice+" An unchanged empty line is a single space.")
	}
	return nil
}

// checkSmartChunk judges a chunk that has been read.
func (r *sectionReader) checkSmartChunk(c *chunk) error {
	switch {
	case c.ranges.Known:
		return r.in.Syntax(c.header, "is a numeric hunk header",
			`Use no line numbers. Write "@@", bare or followed by a line of the file above the change.`)
	case c.started() && !c.Changes() && r.atChunkEnd():
		return r.in.Syntax(c.header, `starts an anchor-only chunk, with no "-" or "+" line`,
			`Remove this chunk, and put its text on the header of the chunk that changes: "@@ that text".`)
	}
	return nil
}

// spellChunk writes a fix as a chunk, unless it needs a line number.
func spellChunk(fix edits.Replace) string {
	if fix.Line != 0 {
		return ""
	}
	return lines.SpellHunk(fix)
}
