package blocks

import (
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/internal/lines"
)

const longerMarkers = "If the file's own text has such lines, make the block's three markers longer than those, and equally long."

// A block is a block whose divider is not yet chosen. Its lines are in grammar.text.
type block struct {
	first       lines.Line
	open, close marker
	style       style
	start       int // Roo's line number
	// dividers has the lines of "=", one for each size.
	dividers []divider
	// ruleFirst is set if the first line is Roo's rule, with no line number before it.
	ruleFirst bool
}

// A divider is the first line of "=" of its size in a block.
type divider struct {
	size       int
	count      int  // lines of this size
	start, end int  // its offsets in the block's text
	numbered   bool // the next line is Roo's line number
}

// readBlock reads from first, the opener, to its closer.
func (g *grammar) readBlock(first lines.Line, open marker) error {
	in := g.In
	if err := g.Claim(Format, first); err != nil {
		return err
	}
	in.StartPatch(first, g.Prose.Fence.Margin(first))
	b := block{first: in.Head(), open: open}
	if open.dashed {
		b.style = cline
	}
	in.Skip(b.first.Size)
	path, other := g.fileOfBlock()
	if other == "" {
		in.File = in.Keep(path.name)
	}
	if err := g.readRooHeader(&b); err != nil {
		return err
	}
	if err := g.readBody(&b); err != nil {
		return err
	}
	if path.name != "" && path.name != g.previousFile() {
		g.files = append(g.files, in.Keep(path.name))
	}
	edit, err := g.editOf(&b)
	if pathErr := g.checkPath(&b, path, other, err == nil && edit.Old == ""); pathErr != nil {
		err = pathErr
	}
	if err != nil {
		return g.Fault(err)
	}
	return g.Emit(edit)
}

// readRooHeader reads Roo's lines after the opener, if there are any.
func (g *grammar) readRooHeader(b *block) error {
	in := g.In
	for _, key := range [...]string{startLine, endLine} {
		l := in.Head()
		value, ok := strings.CutPrefix(l.Trimmed(), key)
		if !ok || l.Last() {
			continue
		}
		n, rest, ok := lines.CutNumber(strings.TrimSpace(value))
		if !ok || rest != "" {
			return in.Syntax(l, "has no line number", `Write "`+key+`12", or leave the line out.`)
		}
		if key == startLine {
			b.start = n
		}
		b.style = roo
		in.Skip(l.Size)
	}
	l := in.Head()
	if b.style == roo && l.Trimmed() == rooRule {
		in.Skip(l.Size)
	}
	b.ruleFirst = b.style == aider && l.Text == rooRule
	return nil
}

// readBody reads the lines of a block, and its closer.
func (g *grammar) readBody(b *block) error {
	in := g.In
	g.text.Reset()
	indent := lines.Indentation(b.first.Text)
	var quoted map[marker]bool // openers in the content, whose closers are content too
	for {
		l := in.Peek()
		if l.EOF() || l.Last() && in.Failure() != nil {
			return in.Truncated(b.first, "a block", fmt.Sprintf("Send it whole, and end it with the line %q.", b.open.closer()))
		}
		in.Skip(l.Size)
		text := strings.TrimPrefix(l.Text, indent)
		if m, ok := parseCloser(text); ok && !quoted[m] && b.open.closedBy(m) {
			b.close = m
			return nil
		}
		if m, ok := parseOpener(text); ok {
			if m == b.open {
				return in.Syntax(l, fmt.Sprintf("starts a block inside the block of line %d", b.first.Number),
					fmt.Sprintf("End that one first, with the line %q. %s", b.open.closer(), longerMarkers))
			}
			if quoted == nil {
				quoted = map[marker]bool{}
			}
			quoted[m] = true
		}
		start := g.text.Len()
		g.text.Add("", unescape(l.Text))
		if m, ok := parseDivider(text); ok {
			b.addDivider(divider{size: m.size, count: 1, start: start, end: g.text.Len(), numbered: strings.HasPrefix(in.Head().Text, startLine)})
		}
	}
}

func (b *block) addDivider(d divider) {
	for i := range b.dividers {
		if b.dividers[i].size == d.size {
			b.dividers[i].count++
			return
		}
	}
	b.dividers = append(b.dividers, d)
}

// divide returns the line between the old and the new lines. Of several, that is
// the one as long as a marker.
func (g *grammar) divide(b *block) (divider, error) {
	var chosen divider
	total, fitting := 0, 0
	for _, d := range b.dividers {
		total += d.count
		if d.size == b.open.size || d.size == b.close.size {
			chosen = d
			fitting += d.count
		}
	}
	switch {
	case total == 0:
		return chosen, g.In.Syntax(b.first, `starts a block with no "=======" line between its old and new lines`, form)
	case total == 1:
		return b.dividers[0], nil
	case fitting != 1:
		return chosen, g.In.Syntax(b.first, fmt.Sprintf(`starts a block with %d lines of "=", and it is unclear which is the divider`, total),
			"A block has one divider, as long as its other two markers. "+longerMarkers)
	}
	return chosen, nil
}

// editOf returns the edit of a block that has been read.
func (g *grammar) editOf(b *block) (edits.Replace, error) {
	in := g.In
	d, err := g.divide(b)
	if err != nil {
		return edits.Replace{}, err
	}
	text := g.text.String()
	before, after := text[:d.start], text[d.end:]
	// If the dashes are the file's own, such as an underline, the new lines
	// likely have some too.
	keepsDashes := strings.HasPrefix(after, "---") || b.ruleFirst && strings.Contains(after, "\n---")
	switch {
	case d.numbered:
		err = in.Syntax(b.first, "starts a block with "+startLine+" in its REPLACE section", "Put it only right after the SEARCH marker.")
	case b.ruleFirst && before != rooRule+"\n" && !keepsDashes:
		err = in.Syntax(b.first, `starts a block whose first line, "`+rooRule+`", could be the file's text or a separator`,
			`If it is the file's, start the SEARCH section one line earlier. If not, leave it out.`)
	case before == "\n" && b.start == 0:
		err = in.Syntax(b.first, "starts a block whose SEARCH section is one empty line, which says too little about its place",
			"Give some lines of the file around the change. To create a file, put no line at all before the divider.")
	}
	return edits.Replace{Path: in.File, Old: before, New: after, Line: b.start, WholeLines: true, Dialect: g.dialect(b.style)}, err
}
