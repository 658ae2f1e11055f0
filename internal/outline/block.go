package outline

import (
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/text"
)

// A Block is what a line heads: the lines below it up to the next that starts
// something else at its depth. If it heads nothing, it is the rest of the block
// that it is in. The text is read only as far as it is asked about, and only once.
type Block struct {
	doc      *text.Document
	first    string
	firstEnd int
	depth    int
	nested   *bool // whether the next line is indented further, once that is known
	scanned  int   // the block goes on at least up to here
	ended    bool  // and no further
	byGit    bool
}

// BlockOf returns the block of the given line.
func BlockOf(d *text.Document, line text.Range) *Block {
	first := d.Slice(line.Start, line.End)
	return &Block{doc: d, first: first, firstEnd: line.End, depth: len(Indent(first)), scanned: line.End}
}

// HeadedBy returns the text for which git would name the given line in a hunk's
// header. For an outermost line, that is up to the next that starts with a letter.
func HeadedBy(d *text.Document, line text.Range) *Block {
	b := BlockOf(d, line)
	b.byGit = startsWithName(b.first)
	return b
}

func startsWithName(line string) bool {
	return line != "" && ('a' <= line[0]|0x20 && line[0]|0x20 <= 'z' || line[0] == '_' || line[0] == '$')
}

// Adjoins reports whether pos is in the first line, or starts the next.
func (b *Block) Adjoins(pos int) bool { return pos <= b.firstEnd }

// Reaches reports whether text that starts at pos, below the first line, starts
// in the block.
func (b *Block) Reaches(pos int) bool {
	for !b.ended && b.scanned <= pos && b.scanned < b.doc.Len() {
		line := b.doc.LineAround(b.scanned)
		b.ended = b.endsAt(b.doc.Slice(line.Start, line.End))
		if !b.ended {
			b.scanned = line.End
		}
	}
	return !b.ended || pos < b.scanned
}

func (b *Block) endsAt(line string) bool {
	if b.byGit {
		return startsWithName(line)
	}
	if isHeading(b.first) && b.depth == 0 {
		return isHeading(line) && headingLevel(line) <= headingLevel(b.first)
	}
	if !namesBlock(line) {
		return false
	}
	depth := len(Indent(line))
	if b.nested == nil {
		b.nested = new(depth > b.depth)
	}
	// An outermost line is in no block, so one that heads nothing reaches to the next block.
	startsAnother := *b.nested || b.depth == 0 && Opens(line)
	return depth < b.depth || depth == b.depth && startsAnother
}

// reach is how far above a place its enclosing lines are looked for.
const reach = 64 << 10

// Enclosing returns the present lines, at most two, that name what pos is in:
// the outermost and the innermost block, or a heading. The file's name says
// whether "#" starts a heading or a comment.
func Enclosing(name string, d *text.Document, pos int) (lines []int) {
	own := d.LineAround(min(pos, max(d.Len()-1, 0)))
	number := d.Line(own.Start)
	depth := firstDepth(d.Slice(own.Start, min(own.Start+1024, d.Len())))
	above := d.Slice(max(own.Start-reach, 0), own.Start)
	flat := depth == 0
	for above != "" && (depth > 0 || flat) {
		start := strings.LastIndexByte(above[:len(above)-1], '\n') + 1
		line := above[start:]
		above, number = above[:start], number-1
		switch indent := len(Indent(line)); {
		case flat && headsPart(name, line, above):
			return []int{number}
		case flat || indent >= depth || strings.TrimSpace(line) == "" || IsComment(line):
		case !namesBlock(line):
			depth = indent + 1 // as in "} else {", whose block is named by a line as deep
		case isStatement(line) && indent > 0 || strings.HasSuffix(strings.TrimSpace(line), ";"):
			depth = indent
		default:
			lines, depth = append(lines, number), indent
		}
	}
	if len(lines) < 2 {
		return lines
	}
	return []int{lines[len(lines)-1], lines[0]}
}

// headsPart reports whether a line of the named file is a heading, given the text above it.
func headsPart(name, line, above string) bool {
	if !endsWithAny(strings.ToLower(name), ".md", ".mdx", ".markdown") {
		return isHeading(line) && headingLevel(line) == 0
	}
	// An odd number of fences above puts the line in a block of code.
	return headingLevel(line) > 0 && strings.Count(above[max(len(above)-reach, 0):], "```")%2 == 0
}

// firstDepth returns the indentation of the first line that is not blank. A line
// that closes a block counts as inside it.
func firstDepth(lines string) int {
	for line := range strings.Lines(lines) {
		if Closes(line) {
			return len(Indent(line)) + 1
		} else if strings.TrimSpace(line) != "" {
			return len(Indent(line))
		}
	}
	return 0
}

// maxOutlined is how much of a file an outline covers.
const maxOutlined = 1 << 20

// Of returns the present lines that head the parts of a file: its outermost
// blocks, with those just inside if they are few, or else its headings.
func Of(name string, d *text.Document) []int {
	const few = 6
	var outer, inner, headings []int
	number, last, lastDepth, innerDepth := 0, 0, 0, 0
	shown, pos, lastHeading := d.Shown(0, min(d.Len(), maxOutlined)), 0, 0
	for line := range strings.Lines(shown) {
		number++
		if headsPart(name, line, shown[lastHeading:pos]) {
			headings, lastHeading = append(headings, number), pos
		}
		pos += len(line)
		if !namesBlock(line) {
			continue
		}
		// A line heads a block if the next is indented further.
		depth := len(Indent(line))
		switch {
		case last == 0 || depth <= lastDepth:
		case lastDepth == 0:
			outer, innerDepth = append(outer, last), depth
		case lastDepth == innerDepth:
			inner = append(inner, last)
		}
		last, lastDepth = number, depth
		if isStatement(line) {
			last = 0
		}
	}
	switch {
	case len(outer) >= few:
		return outer
	case len(outer) == 0 || len(headings) > len(outer)+len(inner):
		return headings
	}
	return slices.Sorted(slices.Values(slices.Concat(outer, inner)))
}
