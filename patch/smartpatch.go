package patch

import (
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/pathname"
	"github.com/patchkit/patchkit/internal/quote"
)

// SmartPatch is read as an envelope, with the further rules in this file.

// checkSmartSection judges l, which starts a section or ends the envelope.
func (p *parser) checkSmartSection(l line, second bool) error {
	second = second || p.count > 0
	switch marker, path := envelopeMarker(l.text); {
	case marker == endPatch && second:
		return nil
	case marker == endPatch:
		return p.syntax(l, "ends a patch that updates no file", SmartPatch.form())
	case marker == addFile:
		return p.updatesOnly(l, "adds")
	case marker == deleteFile:
		return p.updatesOnly(l, "deletes")
	case second:
		return p.syntax(l, "starts a second section",
			`A patch has exactly one "`+updateFile+`" section. Put all of this file's chunks in it, and send a patch of its own for any other file.`)
	case p.options.Path == "":
		p.file = path
		return p.refusal(edits.BadPath, l, "names a file, but no path was given with the patch", "Give the same relative path in both places.")
	case pathname.Tidy(path) != pathname.Tidy(p.options.Path):
		p.file = path
		return p.refusal(edits.BadPath, l, "names another file than the path given with the patch, "+quote.Path(p.options.Path),
			"Give the same relative path in both places.")
	}
	return nil
}

func (p *parser) updatesOnly(l line, does string) error {
	return p.syntax(l, does+" a file, which this tool cannot do",
		`It only changes the lines of one existing file, in one "`+updateFile+`" section. Use another tool to add, delete or move files.`)
}

// checkSmartLine judges l, the next line of the body of c.
func (p *parser) checkSmartLine(c *chunk, l line) error {
	switch {
	case !c.started():
		return p.syntax(l, "comes before the first chunk header", `Start each chunk with a line "@@", bare or followed by a line of the file above the change.`)
	case c.blanks > 0 && !isEmpty(l.text):
		return p.syntax(line{number: l.number - c.blanks}, "is empty, which is an invalid hunk line prefix",
			prefixAdvice+" An unchanged empty line is a single space.")
	}
	return nil
}

// checkSmartChunk judges a chunk that has been read.
func (p *parser) checkSmartChunk(c *chunk) error {
	switch {
	case c.ranges.known:
		return p.syntax(c.header, "is a numeric hunk header",
			`Use no line numbers. Write "@@", bare or followed by a line of the file above the change.`)
	case c.started() && !c.changes() && p.atChunkEnd():
		return p.syntax(c.header, `starts an anchor-only chunk, with no "-" or "+" line`,
			`Remove this chunk, and put its text on the header of the chunk that changes: "@@ that text".`)
	}
	return nil
}
