package patch

import (
	"regexp"
	"strings"

	"github.com/patchkit/patchkit/edits"
)

// Models get a hunk's counts wrong, so its lines decide where it ends. The
// counts serve where the lines leave a doubt, and to see that input was cut.

// A diffHunk is a hunk of a unified diff, as it is being read.
type diffHunk struct {
	body
	header line
	ranges ranges
}

// lacks returns how many lines each side is short of its count.
func (h *diffHunk) lacks() (old, added int) { return h.ranges.old - h.old, h.ranges.new - h.new }

// complete reports whether the counts are met exactly, if need be by empty lines.
func (h *diffHunk) complete() bool {
	old, added := h.lacks()
	return h.ranges.known && old == added && 0 <= old && old <= h.blanks
}

func (h *diffHunk) short() bool {
	old, added := h.lacks()
	return h.ranges.known && (old > 0 || added > 0) && !h.complete()
}

// diff reads one file's part of a unified diff.
func (p *parser) diff() error {
	f, err := p.fileHeader()
	if err != nil {
		return err
	}
	return p.diffHunks(f)
}

// diffHunks reads the hunks after the header f, and yields the file's edit.
func (p *parser) diffHunks(f *fileHeader) error {
	var hunks []edits.Hunk
	var last diffHunk
	for l := p.in.head(); !l.eof(); l = p.in.head() {
		if len(hunks) == 0 && isEmpty(l.text) {
			p.in.skip(l.size)
			continue
		}
		if strings.HasPrefix(l.text, "@@@") {
			return p.unsupported(l, combinedDiff)
		}
		// The first hunk after a file's names may lack its header.
		if !isHunkHeader(l.text) && (last.header.number > 0 || !f.named || !isBody(l.text) || p.opensDiff(l)) {
			break
		}
		var err error
		if last, err = p.diffHunk(f); err != nil {
			return err
		}
		if len(last.lines) > 0 {
			hunks = append(hunks, edits.Hunk{Lines: last.lines, Start: last.ranges.position(&last.body)})
		}
		f.noteEmptySides(last.ranges)
	}
	next := p.in.head()
	if len(hunks) == 0 && !f.edited && (p.startsNextFile(next) || p.fence.closedBy(next.text)) {
		f.emptyAfter = true // how models write an empty new file
	}
	// The rest of a broken hunk must not pass for prose. After a closing fence
	// that is unlikely, and the edit does not wait for the look ahead.
	vouched := p.fence.closedBy(next.text)
	if len(hunks) > 0 && !vouched {
		if err := p.checkAfterHunk(f, &last, next); err != nil {
			return err
		}
	}
	edit, err := p.fileEdit(f, hunks)
	if err != nil {
		return err
	}
	if err := p.emit(edit); err != nil || len(hunks) == 0 || !vouched {
		return err
	}
	return p.checkAfterHunk(f, &last, next)
}

func (p *parser) diffHunk(f *fileHeader) (diffHunk, error) {
	h := diffHunk{header: p.in.peek()}
	if isHunkHeader(h.header.text) {
		h.ranges = parseRanges(h.header.text)
		p.in.skip(h.header.size)
		// The counts are input, and so cannot be trusted with much memory.
		h.lines = make([]edits.Line, 0, min(h.ranges.old+h.ranges.new, max(h.ranges.old, h.ranges.new)+4, 32))
	}
	p.takeCounted(&h)
	l := p.in.head()
	for ; !l.eof() && isBody(l.text) && !p.endsHunk(f, &h, l); l = p.in.head() {
		if err := p.take(&h.body, l); err != nil {
			return h, err
		}
	}
	// Empty lines at the end are as likely a gap as context. The hunk can do
	// without them, unless they are all that it has to be placed by.
	if old, _ := h.lacks(); h.old == 0 && h.complete() {
		h.keepBlanks(old)
	}
	return h, p.checkHunkEnd(&h, l)
}

// takeCounted consumes the lines that h's counts wait for, while they have
// arrived and leave no doubt. For git's own diffs that is nearly every line.
func (p *parser) takeCounted(h *diffHunk) {
	in := p.in
	for in.margin == "" && !in.crlf && (h.old < h.ranges.old || h.new < h.ranges.new) {
		end := strings.IndexByte(in.text, '\n')
		if end < 1 || in.text[0] != ' ' && !hasSign(in.text) || strings.HasPrefix(in.text, "--") {
			return
		}
		h.add(edits.Op(in.text[0]), in.keep(in.text[1:end]))
		in.skip(end + 1)
	}
}

// checkHunkEnd refuses h if it is empty or cut off. The line after it is l.
func (p *parser) checkHunkEnd(h *diffHunk, l line) error {
	switch {
	case l.last() && !l.eof() && h.blanks == 0 && isStartOf(l.text, "--- "):
		return p.truncated(l, "a file header", "Send the diff whole.")
	case h.complete():
		return nil
	case l.eof() && len(h.lines) == 0:
		return p.truncated(h.header, "a hunk", "Send it whole.")
	case l.eof() && h.short() && h.lines[len(h.lines)-1].Op != edits.Keep:
		return p.truncated(h.header, "a hunk", "It has fewer lines than its header counts. Send it whole, with the right counts.")
	case l.eof() && p.fence.open():
		return p.truncated(h.header, "a hunk", "Send it whole, and close the code fence after it.")
	case len(h.lines) > 0:
		return nil
	case !isHunkHeader(l.text) && !p.opensDiff(l) && !p.fence.closedBy(l.text):
		return p.badPrefix(l, "")
	case h.short():
		return p.syntax(h.header, "starts a hunk with no lines", prefixAdvice)
	}
	return nil
}

// endsHunk reports whether l, which could be a line of h, comes after it.
func (p *parser) endsHunk(f *fileHeader, h *diffHunk, l line) bool {
	switch {
	case isEmpty(l.text) || l.text[0] == '\\':
		return false
	case strings.HasPrefix(l.text, "--- ") && p.opensDiff(l):
		return h.complete() || p.isNextHeader(f, h, l)
	case !h.complete():
		return p.isSignature(l) && gitVersion.MatchString(p.in.after(l).text)
	case p.isSignature(l), l.last() && isStartOf(l.text, "--- "):
		return true
	case h.blanks == 0 && l.trimmed() != "":
		return false
	}
	return !p.hunkGoesOn(l)
}

// isNextHeader tells the next file's "---" and "+++" from the removal of a
// line "-- x" and the addition of "++ y", in a hunk that has not met its counts.
func (p *parser) isNextHeader(f *fileHeader, h *diffHunk, minus line) bool {
	plus := p.in.after(minus)
	next := p.in.after(plus)
	old, added := h.lacks()
	old, added = old-h.blanks, added-h.blanks
	awaited := h.ranges.known && old == 1 && added == 1
	switch {
	case !strings.HasPrefix(plus.text, "+++ "):
		return false
	case next.eof():
		return !awaited
	case isHunkHeader(next.text):
		// A count that is one too large looks the same. But git would start
		// the next file otherwise, and a hunk with context would end in some.
		hasContext := h.old+h.new > len(h.lines)
		// Nor does a diff program put a removal right after an addition.
		afterAdd := h.blanks == 0 && len(h.lines) > 0 && h.lines[len(h.lines)-1].Op == edits.Add
		return !awaited || afterAdd || !f.git && hasContext
	}
	from, _ := stampedName(minus.text[4:])
	to, _ := stampedName(plus.text[4:])
	return !h.ranges.known && (from == devNull || to == devNull || withoutPrefix(from, to, false) != to)
}

// hunkGoesOn reports whether the lines from l on, which follow a gap after a
// hunk that has met its counts, change something and so are more of the hunk.
func (p *parser) hunkGoesOn(l line) bool {
	// A list does not start right under an indented line, but a change does.
	listed, context := false, false
	for ; !l.eof() && l.start < maxAhead && isBody(l.text); l = p.in.after(l) {
		if hasSign(l.text) {
			if p.opensDiff(l) {
				return false
			}
			if isChange(l.text) || p.fence.open() || context && !listed && !isRule(l.text) {
				return true
			}
			listed = true
		}
		context = l.trimmed() != ""
	}
	return isHunkHeader(l.text)
}

// checkAfterHunk refuses first, the line that ended the file's last hunk h, if
// it seems to be a line of h that lost its prefix.
func (p *parser) checkAfterHunk(f *fileHeader, h *diffHunk, first line) error {
	if first.eof() || p.isSignature(first) || p.startsNextFile(first) {
		return nil
	}
	closes := p.fence.closedBy(first.text)
	fenced := p.fence.open() && !closes
	adjoins := h.blanks == 0 && !closes && h.short()
	lost := fenced && !h.complete() || adjoins && f.created
	// Outside a fence, prose may follow. After a hunk that seems whole, only
	// the adjoining lines can be told from it.
	nearOnly := closes || h.complete() && !fenced
	if nearOnly && h.blanks > 0 {
		return nil
	}
	for l := first; !lost && !l.eof() && l.start < maxAhead; l = p.in.after(l) {
		_, isFence := parseFence(l.text)
		if isFence && l.start > 0 || p.startsNextFile(l) || nearOnly && isEmpty(l.text) {
			break
		}
		adjoins = adjoins && !isEmpty(l.text)
		lost = isChange(l.text) || (fenced || adjoins) && hasSign(l.text)
	}
	if lost {
		return p.badPrefix(first, "")
	}
	return nil
}

// startsNextFile reports whether l is one of the lines that diff programs
// write between two files.
func (p *parser) startsNextFile(l line) bool {
	for _, prefix := range [...]string{"diff ", "Index: ", "Only in ", "Binary files "} {
		if strings.HasPrefix(l.text, prefix) {
			return true
		}
	}
	return p.opensDiff(l) || opensCommit(l.text)
}

// gitVersion is the signature that git puts under a mail.
var gitVersion = regexp.MustCompile(`^\d+\.\d+\.\d`)

// isSignature reports whether l ends a mail's body, and is not the removal of "- ".
func (p *parser) isSignature(l line) bool {
	if l.text != "-- " && l.text != "--" {
		return false
	}
	next := p.in.after(l).text
	return isEmpty(next) || !isBody(next) && !isHunkHeader(next)
}

func hasSign(text string) bool { return text != "" && (text[0] == '-' || text[0] == '+') }

// isChange reports whether text is a changed line that could not as well be a
// Markdown list item or rule.
func isChange(text string) bool {
	if !hasSign(text) {
		return false
	}
	item := len(text) > 2 && text[1] == ' ' && text[2] != ' ' && text[2] != '\t'
	// A line of a block comment has one space before its star.
	comment := strings.HasPrefix(text[1:], " * ") || strings.HasPrefix(text[1:], " */")
	return comment || !item && !isRule(text)
}

func isRule(text string) bool { return len(text) > 1 && strings.Trim(text, "- \r") == "" }
