package patch

import (
	"strings"

	"github.com/patchkit/patchkit/edits"
)

// Hunks with no file header go to the caller's file.

// opensHunk reports whether l, met in prose, starts a hunk.
func (p *parser) opensHunk(l line) bool {
	if !isHunkHeader(l.text) {
		return false
	}
	if parseRanges(l.text).known || l.trimmed() == "@@" {
		return true
	}
	next := p.in.after(l).text
	return !isEmpty(next) && isBody(next) || isHunkHeader(next)
}

// opensBody reports whether the input is the body of an envelope's section that
// does not start with "@@", and whether it is a new file's. Its first lines could
// be a list, so it takes a header after them, or that the caller asked for Codex.
func (p *parser) opensBody() (opens, creates bool) {
	if p.begun || p.options.Path == "" || p.format != "" && p.format != Codex {
		return false, false
	}
	c, _ := p.in.at(0)
	if c != ' ' && c != '-' && c != '+' && (c != '@' || p.format != Codex) {
		return false, false
	}
	// Looking ahead from each of many blank lines would be quadratic.
	if p.in.offset > 0 && p.in.head().trimmed() == "" {
		return false, false
	}
	changes, creates := false, true
	for l := p.in.head(); l.start < maxAhead && !l.long; l = p.in.after(l) {
		_, isFence := parseFence(l.text)
		switch marker, _ := envelopeMarker(l.text); {
		case l.eof() || l.text == endPatch || l.text == endOfFile:
			return changes && p.format == Codex, creates && l.text != endOfFile
		case isChunkHeader(l.text):
			return changes || p.format == Codex && !isHunkHeader(p.in.head().text), false
		case !isBody(l.text) || marker != "" || isSearchMarker(l.trimmed()) || isHalfHeader(l.text) || isFence && !changes:
			return false, false
		}
		changes = changes || isChange(l.text) || p.format == Codex && hasSign(l.text)
		creates = creates && (isEmpty(l.text) || l.text[0] == '+' || l.text[0] == '\\')
	}
	return changes && p.format == Codex, creates
}

// bareHunks reads the hunks that start at l.
func (p *parser) bareHunks(l line) error {
	format := p.format
	if format != Unified && format != Codex && format != SmartPatch {
		format = Codex
		if parseRanges(l.text).known || p.options.Path == "" {
			format = Unified
		}
	}
	switch {
	case p.options.Path == "" || format == SmartPatch || p.found:
		return p.syntax(l, "starts a hunk with no file header right above it", format.form())
	case p.doubts[Unified] != nil:
		return p.doubts[Unified]
	case isChange(p.last.text):
		return p.syntax(p.last, "is a changed line before the first hunk", `Start each hunk with a line "@@".`)
	}
	p.file = p.options.Path
	if format == Unified {
		return p.enter(Unified, l, func() error { return p.diffHunks(&fileHeader{first: l, from: p.file, to: p.file}) })
	}
	return p.bareBody(l, false)
}

// bareBody reads the body of a section, which starts at l.
func (p *parser) bareBody(l line, creates bool) error {
	p.file = p.options.Path
	marker := updateFile
	if creates {
		marker = addFile
	}
	return p.enter(Codex, l, func() error {
		edit, err := p.section(l, marker)
		if err != nil {
			return err
		}
		update, isUpdate := edit.(edits.Update)
		switch end := p.in.skipBlank(); {
		case !end.eof() && !p.fence.closedBy(end.text) && end.trimmed() != endPatch:
			return p.badPrefix(end, "")
		case isUpdate && len(update.Hunks) == 0 || end.eof() && p.fence.open():
			return p.truncated(l, "a hunk", "Send it whole.")
		}
		return p.emit(edit)
	})
}

func isHalfHeader(text string) bool {
	return strings.HasPrefix(text, "--- ") || strings.HasPrefix(text, "+++ ")
}
