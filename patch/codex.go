package patch

import (
	"strings"

	"github.com/patchkit/patchkit/edits"
)

// The markers of an envelope.
const (
	beginPatch  = "*** Begin Patch"
	endPatch    = "*** End Patch"
	endOfFile   = "*** End of File"
	addFile     = "*** Add File:"
	deleteFile  = "*** Delete File:"
	updateFile  = "*** Update File:"
	moveTo      = "*** Move to:"
	environment = "*** Environment ID:"
)

// envelopeMarker returns the marker that text is, if any, and what follows it.
func envelopeMarker(text string) (marker, argument string) {
	text = strings.TrimSpace(text)
	if text == beginPatch || text == endPatch || text == endOfFile {
		return text, ""
	}
	for _, marker := range [...]string{addFile, deleteFile, updateFile, moveTo} {
		if argument, ok := strings.CutPrefix(text, marker); ok {
			return marker, strings.TrimSpace(argument)
		}
	}
	return "", ""
}

// envelope reads from "*** Begin Patch" to "*** End Patch".
func (p *parser) envelope() error {
	begin := p.in.head()
	p.in.skip(begin.size)
	p.dir = p.workdir(begin)
	if l := p.in.skipBlank(); strings.HasPrefix(l.trimmed(), environment) {
		p.in.skip(l.size)
	}
	var edit edits.Edit // the section just read, held until a marker ends it
	for {
		l := p.in.skipBlank()
		marker, path := envelopeMarker(l.text)
		if edit == nil && p.format == Codex && p.options.Path != "" && isChunkHeader(l.text) {
			marker, path, l.size = updateFile, p.options.Path, 0
		} else if err := p.checkSectionEnd(begin, l, marker); err != nil {
			return err
		}
		if p.format == SmartPatch {
			if err := p.checkSmartSection(l, edit != nil); err != nil {
				return err
			}
		}
		if edit != nil {
			if err := p.emit(edit); err != nil {
				return err
			}
		}
		p.in.skip(l.size)
		if marker == endPatch {
			return p.checkAfterEnvelope()
		}
		p.file = p.inWorkdir(path)
		var err error
		if edit, err = p.section(l, marker); err != nil {
			if next := p.in.head(); next.last() && next.trimmed() != endPatch {
				return p.unfinishedEnvelope(begin)
			}
			return err
		}
	}
}

// checkAfterEnvelope refuses a changed line right under the end marker.
func (p *parser) checkAfterEnvelope() error {
	if l := p.in.head(); isChange(l.text) && !p.opensDiff(l) && !isSearchMarker(l.trimmed()) {
		return p.syntax(l, "is a changed line after the end of its envelope", `Put "`+endPatch+`" after the last hunk.`)
	}
	return nil
}

// checkSectionEnd refuses l unless it starts a section or ends the envelope.
func (p *parser) checkSectionEnd(begin, l line, marker string) error {
	switch {
	case marker == endPatch:
		return nil
	case l.last():
		return p.unfinishedEnvelope(begin)
	case marker == addFile || marker == deleteFile || marker == updateFile:
		return nil
	case marker == beginPatch:
		return p.syntax(l, "starts an envelope inside another", `End the first with the line "`+endPatch+`".`)
	case marker == moveTo:
		return p.syntax(l, "is out of place", `Put it right after the line "`+updateFile+` path".`)
	case strings.HasPrefix(l.trimmed(), "*** "):
		return p.syntax(l, "is not a marker that can stand here",
			`Use "`+addFile+` path", "`+deleteFile+` path", "`+updateFile+` path" or "`+endPatch+`".`)
	case p.file == "":
		return p.syntax(l, "comes before any file is named", p.format.form())
	}
	if p.neverEnds(l) {
		return p.unfinishedEnvelope(begin)
	}
	if p.format == SmartPatch {
		return p.badPrefix(l, "")
	}
	return p.badPrefix(l, ` In a new file every line starts with "+". After the last hunk, write "`+endPatch+`".`)
}

// neverEnds reports whether only prose is left from l on, so that it is the end
// marker that is missing, and not the prefix of l.
func (p *parser) neverEnds(l line) bool {
	for ; l.start < maxAhead && !strings.Contains(l.text, endPatch); l = p.in.after(l) {
		if l.eof() {
			return true
		}
	}
	return false
}

func (p *parser) unfinishedEnvelope(begin line) error {
	return p.truncated(begin, "an envelope", `Send it whole, and end it with the line "`+endPatch+`".`)
}

// section reads what follows the header of one file's section.
func (p *parser) section(header line, marker string) (edits.Edit, error) {
	if p.file == "" {
		return nil, p.syntax(header, "names no file", `Write "`+marker+` dir/file".`)
	}
	dialect := p.dialect(wording{format: p.format})
	switch marker {
	case addFile:
		text, err := p.addedText()
		return edits.Create{Path: p.file, Text: text, Dialect: dialect}, err
	case deleteFile:
		if l := p.in.skipBlank(); !l.eof() && (l.text[0] == '-' || l.text[0] == '+' || l.text[0] == '@') {
			return nil, p.syntax(l, "follows a deletion", `"`+deleteFile+` path" stands alone, with no lines after it.`)
		}
		return edits.Delete{Path: p.file, Dialect: dialect}, nil
	}
	update := edits.Update{Path: p.file, Dialect: dialect}
	l := p.in.head()
	for ; !l.eof() && isEmpty(l.text); l = p.in.head() {
		p.in.skip(l.size)
	}
	if marker, to := envelopeMarker(l.text); marker == moveTo {
		if p.format == SmartPatch {
			return nil, p.updatesOnly(l, "moves")
		}
		if to == "" {
			return nil, p.syntax(l, "names no file", `Write "`+moveTo+` dir/file".`)
		}
		update.MoveTo = p.inWorkdir(to)
		p.in.skip(l.size)
	}
	if l := p.in.head(); strings.HasPrefix(l.text, "--- ") && p.opensDiff(l) && isHunkHeader(p.in.after(p.in.after(l)).text) {
		return nil, p.syntax(l, "starts the file header of a unified diff", `Leave out the "---" and "+++" lines: the line above names the file.`)
	}
	var err error
	if update.Hunks, err = p.chunks(); err != nil {
		return nil, err
	}
	// If no marker follows, that line is the fault, and the caller refuses it.
	next, _ := envelopeMarker(p.in.head().text)
	switch {
	case len(update.Hunks) > 0 || next == "":
		return update, nil
	case update.MoveTo != "":
		return edits.Rename{From: update.Path, To: update.MoveTo, Dialect: dialect}, nil
	}
	return nil, p.syntax(header, "starts a section with no hunks", p.format.form())
}

// addedText reads the lines of a new file.
func (p *parser) addedText() (string, error) {
	var b body
	for {
		l := p.in.head()
		marker, _ := envelopeMarker(l.text)
		switch {
		case marker == endOfFile, len(b.lines) == 0 && isHunkHeader(l.text):
			p.in.skip(l.size) // habits from updates, which say nothing here
		case l.eof() || marker != "" || !isBody(l.text):
			text, _ := wholeFile(edits.Add, edits.Hunk{Lines: b.lines})
			return text, nil
		case l.text != " " && !isEmpty(l.text) && (l.text[0] == ' ' || l.text[0] == '-'):
			return "", p.syntax(l, "is not an added line", `Start every line of a new file with "+".`)
		default:
			if l.text == " " {
				l.text = ""
			}
			if err := p.take(&b, l); err != nil {
				return "", err
			}
		}
	}
}

// A chunk is a hunk of an envelope, as it is being read.
type chunk struct {
	body
	header  line // the last "@@" line, if any
	ranges  ranges
	anchors []string
	atEOF   bool
}

func (c *chunk) started() bool { return c.header.number > 0 || len(c.lines) > 0 }

// chunks reads the hunks of an update, up to a line that is no part of them.
func (p *parser) chunks() ([]edits.Hunk, error) {
	var hunks []edits.Hunk
	for {
		c, err := p.chunk()
		if err == nil && p.format == SmartPatch {
			err = p.checkSmartChunk(&c)
		}
		switch {
		case err != nil:
			return nil, err
		case len(c.lines) > 0:
			hunks = append(hunks, edits.Hunk{Lines: c.lines, Start: c.ranges.position(&c.body), Anchors: c.anchors, AtEOF: c.atEOF})
		case (c.atEOF || len(c.anchors) > 0 || c.ranges.known) && p.atChunkEnd():
			return nil, p.syntax(c.header, "starts a hunk with no lines", prefixAdvice)
		default:
			return hunks, nil
		}
	}
}

// atChunkEnd reports whether a chunk stopped at its end and not at a bad line.
func (p *parser) atChunkEnd() bool {
	l := p.in.head()
	marker, _ := envelopeMarker(l.text)
	return l.eof() || marker != "" || isChunkHeader(l.text)
}

func isChunkHeader(text string) bool {
	return isHunkHeader(text) || text == "@" || strings.HasPrefix(text, "@ ")
}

// chunk reads one hunk with its headers. It is empty if none is left.
func (p *parser) chunk() (chunk, error) {
	var c chunk
	for {
		l := p.in.head()
		switch {
		case l.eof():
			return c, nil
		case isChunkHeader(l.text):
			if len(c.lines) > 0 || p.format == SmartPatch && c.started() {
				return c, nil
			}
			c.takeHeader(p.in)
			continue
		case isEmpty(l.text) && !c.started():
			p.in.skip(l.size)
			continue
		}
		if marker := p.markerIn(&c, l); marker == endOfFile && c.started() {
			p.in.skip(l.size)
			c.atEOF = true
			return c, nil
		} else if marker != "" || !isBody(l.text) {
			return c, nil
		}
		if p.format == SmartPatch {
			if err := p.checkSmartLine(&c, l); err != nil {
				return c, err
			}
		}
		if err := p.take(&c.body, l); err != nil {
			return c, err
		}
	}
}

// takeHeader consumes an "@@" line: bare, with numbers, or with an anchor.
func (c *chunk) takeHeader(in *input) {
	c.header, c.blanks = in.peek(), 0
	in.skip(c.header.size)
	if r := parseRanges(c.header.text); r.known {
		c.ranges = r
		return
	}
	anchor := strings.TrimSuffix(strings.TrimLeft(c.header.trimmed(), "@"), " @@")
	if anchor = strings.TrimSpace(anchor); anchor != "" && anchor != "..." {
		c.anchors = append(c.anchors, in.keep(anchor))
	}
}

// markerIn returns the marker that l is, met while reading c. In a hunk, a
// marker with a space before it is context, except the envelope's last line.
func (p *parser) markerIn(c *chunk, l line) string {
	if l.text == "" || l.text[0] == '+' || l.text[0] == '-' {
		return ""
	}
	marker, _ := envelopeMarker(l.text)
	if l.text[0] == ' ' && c.started() && (marker != endPatch || p.envelopeGoesOn(l)) {
		return ""
	}
	return marker
}

// envelopeGoesOn reports whether more of an envelope follows the line end.
func (p *parser) envelopeGoesOn(end line) bool {
	next := p.in.after(end)
	if isChange(next.text) || isChunkHeader(next.text) {
		return true
	}
	for l, rest := next, false; !l.eof() && l.start < maxAhead; rest, l = l.long, p.in.after(l) {
		switch marker, _ := envelopeMarker(l.text); {
		case rest: // of a long line
		case marker == endPatch:
			return true
		case l.text == beginPatch, marker == "" && !isBody(l.text) && !isChunkHeader(l.text):
			return false
		}
	}
	return false
}
