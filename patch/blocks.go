package patch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
)

const (
	usualMarker    = 7
	shortestMarker = 3

	// Roo's lines after the SEARCH marker.
	startLine = ":start_line:"
	endLine   = ":end_line:"
	rooRule   = "-------"

	longerMarkers = "If the file's own text has such lines, make the block's three markers longer than those, and equally long."
)

// A marker is the run of signs before SEARCH or REPLACE.
type marker struct {
	size   int
	dashed bool // "-" and "+", not "<" and ">"
}

// parseMarker reads a run of one of signs, then word.
func parseMarker(text, signs, word string) (marker, bool) {
	if text == "" || strings.IndexByte(signs, text[0]) < 0 {
		return marker{}, false
	}
	rest := strings.TrimLeft(text, text[:1])
	m := marker{size: len(text) - len(rest), dashed: text[0] == '-' || text[0] == '+'}
	return m, m.size >= shortestMarker && strings.TrimSuffix(strings.TrimSpace(rest), ">") == word
}

func isSearchMarker(text string) bool {
	_, ok := parseMarker(text, "<-", "SEARCH")
	return ok
}

// closedBy reports whether end closes the block that m opened. Models miscount
// the signs, and end a dashed block with the older ">". But a long opener was
// chosen to make shorter markers content.
func (m marker) closedBy(end marker) bool {
	switch {
	case end.dashed && !m.dashed:
		return false
	case m.size > usualMarker:
		return end.size >= m.size
	}
	return end.size >= min(m.size, usualMarker-2)
}

// A draft is a block whose divider is not yet chosen.
type draft struct {
	first       line
	open, close marker
	tool        tool
	start       int // Roo's line number
	lines       []string
	dividers    []divider
}

type divider struct{ index, size int }

// block reads from a SEARCH marker to its REPLACE marker.
func (p *parser) block() error {
	d := draft{first: p.in.head()}
	d.open, _ = parseMarker(d.first.trimmed(), "<-", "SEARCH")
	if d.open.dashed {
		d.tool = cline
	}
	p.in.skip(d.first.size)
	if p.file = p.in.keep(p.blockPath()); p.file == "" {
		inherited := cmp.Or(p.previous, p.options.Path)
		if other := p.otherFile(inherited, p.previous == ""); other != "" {
			return p.syntax(d.first, "starts a block that may be meant for "+quote.Path(other)+" or "+quote.Path(inherited),
				"Put its file's name alone on the line above it, in backticks if it has spaces.")
		}
		p.file = inherited
	}
	p.previous = p.file
	if err := p.blockHeader(&d); err != nil {
		return err
	}
	if err := p.blockBody(&d); err != nil {
		return err
	}
	if p.file == "" {
		return p.syntax(d.first, "starts a block with no file name alone on the line above it", Blocks.form())
	}
	at, err := p.divide(&d)
	if err != nil {
		return err
	}
	before, after := d.lines[:at], d.lines[at+1:]
	if len(after) > 0 && strings.HasPrefix(after[0], startLine) {
		return p.syntax(d.first, "starts a block with "+startLine+" in its REPLACE section", "Put it only right after the SEARCH marker.")
	}
	// Roo's rule may come without a line number. If it were the file's own,
	// such as an underline, the new lines would have one too.
	if d.tool == plain && len(before) > 1 && before[0] == rooRule &&
		!slices.ContainsFunc(after, func(text string) bool { return strings.HasPrefix(text, "---") }) {
		before, d.tool = before[1:], roo
	}
	return p.emit(edits.Replace{
		Path: p.file, Old: blockText(before), New: blockText(after), Line: d.start, WholeLines: true,
		Dialect: p.dialect(wording{Blocks, d.tool}),
	})
}

// blockHeader reads Roo's lines after the SEARCH marker, if there are any.
func (p *parser) blockHeader(d *draft) error {
	for _, key := range [...]string{startLine, endLine} {
		l := p.in.head()
		value, ok := strings.CutPrefix(l.trimmed(), key)
		if !ok || l.last() {
			continue
		}
		n, rest, ok := cutNumber(strings.TrimSpace(value))
		if !ok || rest != "" {
			return p.syntax(l, "has no line number", `Write "`+key+`12", or leave the line out.`)
		}
		if key == startLine {
			d.start = n
		}
		d.tool = roo
		p.in.skip(l.size)
	}
	if l := p.in.head(); d.tool == roo && l.trimmed() == rooRule {
		p.in.skip(l.size)
	}
	return nil
}

// blockBody reads the lines of a block, and its closing marker.
func (p *parser) blockBody(d *draft) error {
	indent := indentation(d.first.text)
	var quotes map[marker]bool // openers in the content, whose closers are content too
	for {
		l := p.in.peek()
		if l.eof() {
			return p.truncated(d.first, "a block", fmt.Sprintf("Send it whole, and end it with the line %q.", d.open.closer()))
		}
		p.in.skip(l.size)
		text := strings.TrimPrefix(l.text, indent)
		if m, ok := parseMarker(text, "=", ""); ok {
			d.dividers = append(d.dividers, divider{len(d.lines), m.size})
		} else if m, ok := parseMarker(text, ">+", "REPLACE"); ok && !quotes[m] && d.open.closedBy(m) {
			d.close = m
			return nil
		} else if m, ok := parseMarker(text, "<-", "SEARCH"); ok && m == d.open {
			return p.syntax(l, fmt.Sprintf("starts a block inside the block of line %d", d.first.number),
				fmt.Sprintf("End that one first, with the line %q. %s", d.open.closer(), longerMarkers))
		} else if ok {
			if quotes == nil {
				quotes = map[marker]bool{}
			}
			quotes[m] = true
		}
		d.lines = append(d.lines, l.text)
	}
}

func (m marker) closer() string {
	sign := ">"
	if m.dashed {
		sign = "+"
	}
	return strings.Repeat(sign, min(m.size, maxQuote)) + " REPLACE"
}

// divide returns the index of the line between the old and the new lines.
func (p *parser) divide(d *draft) (int, error) {
	total := len(d.dividers)
	if total == 0 {
		return 0, p.syntax(d.first, `starts a block with no "=======" line between its old and new lines`, Blocks.form())
	}
	if total > 1 {
		d.dividers = slices.DeleteFunc(d.dividers, func(v divider) bool { return v.size != d.open.size && v.size != d.close.size })
	}
	if len(d.dividers) != 1 {
		return 0, p.syntax(d.first, fmt.Sprintf(`starts a block with %d lines of "=", and it is unclear which is the divider`, total),
			"A block has one divider, as long as its other two markers. "+longerMarkers)
	}
	return d.dividers[0].index, nil
}

func blockText(lines []string) string {
	size := 0
	for _, text := range lines {
		size += len(text) + 1
	}
	var b strings.Builder
	b.Grow(size)
	for _, text := range lines {
		b.WriteString(unescape(text))
		b.WriteByte('\n')
	}
	return b.String()
}

// unescape drops the backslash by which Roo makes a marker content.
func unescape(text string) string {
	if rest, ok := strings.CutPrefix(text, `\`); ok && isEscapable(rest) {
		return rest
	}
	return text
}

func isEscapable(text string) bool {
	for _, prefix := range [...]string{"<<<<<", "=====", ">>>>>", rooRule, "+++++++", startLine, endLine} {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}
