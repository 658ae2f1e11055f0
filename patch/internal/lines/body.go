package lines

import (
	"strings"

	"github.com/patchkit/patchkit/edits"
)

// A Body gathers the lines of a hunk, for envelopes and unified diffs alike.
type Body struct {
	// Join allows [edits.Line.Joined] in a hunk of very many lines.
	Join bool
	// Share says that the input is one string that stays, so lines need no copy.
	Share bool

	Len      int      // lines in all
	Old, New int      // lines on each side
	LastOp   edits.Op // that of the last line
	// Blanks counts the empty lines after those. They are context only if more
	// of the hunk follows.
	Blanks int

	// A short hunk that may share the input has its lines in few. Any other has
	// them in text, with their prefixes.
	few     []edits.Line
	text    Text
	runs    int  // of lines with one op
	blankCR bool // the empty lines have a CR
	// oldEnd and newEnd give the line, from 1, that ends that side of the file
	// with no newline, or are zero.
	oldEnd, newEnd int
}

// Reset empties b for the next hunk.
func (b *Body) Reset() {
	b.text.Reset()
	*b = Body{Join: b.Join, Share: b.Share, few: b.few[:0], text: b.text}
}

// Take consumes l, the present line of in, for which IsBody holds.
func (b *Body) Take(in *Reader, l Line) error {
	if l.Long {
		l = in.Peek()
		if err := in.Failure(); err != nil {
			return err
		}
	}
	in.Skip(l.Size)
	if IsEmpty(l.Text) {
		b.Blanks++
		b.blankCR = l.Text != ""
		return nil
	}
	op := edits.Op(l.Text[0])
	switch {
	case op == '\\' && b.Len == 0:
		return in.Syntax(l, "follows no line", `Put it right after the line that has no newline.`)
	case op == '\\':
		b.KeepBlanks(b.Blanks)
		if b.LastOp != edits.Add {
			b.oldEnd = b.Len
		}
		if b.LastOp != edits.Remove {
			b.newEnd = b.Len
		}
	case b.oldEnd > 0 && op != edits.Add, b.newEnd > 0 && op != edits.Remove:
		return in.Syntax(l, "comes after the end of the file",
			`Put "\ No newline at end of file" only after the file's last line, or leave it out.`)
	default:
		b.KeepBlanks(b.Blanks)
		b.Add(op, l.Text[1:])
	}
	return nil
}

// Add appends a line.
func (b *Body) Add(op edits.Op, text string) {
	if b.Share && b.text.Len() == 0 && b.Len+1 < joinFrom {
		b.few = append(b.few, edits.Line{Op: op, Text: text})
	} else {
		b.moveToText()
		b.text.Add(string(rune(op)), text)
	}
	b.Len++
	if op != b.LastOp {
		b.runs++
	}
	b.LastOp = op
	if op != edits.Add {
		b.Old++
	}
	if op != edits.Remove {
		b.New++
	}
}

func (b *Body) moveToText() {
	for _, l := range b.few {
		b.text.Add(string(rune(l.Op)), l.Text)
	}
	b.few = b.few[:0]
}

// KeepBlanks makes context of n of the empty lines after the hunk.
func (b *Body) KeepBlanks(n int) {
	text := ""
	if b.blankCR {
		text = "\r"
	}
	for range n {
		b.Add(edits.Keep, text)
	}
	b.Blanks -= n
}

// Changes reports whether the hunk has a line that is not context.
func (b *Body) Changes() bool { return b.Old != b.Len || b.New != b.Len }

// Cost returns about how many bytes a hunk with these lines takes beside their text.
func (b *Body) Cost() int {
	// A hunk counts twice, for the slice of them that grows.
	const hunkSize, lineSize = 2 * 96, 24
	if b.joins() {
		return hunkSize + lineSize*b.runs
	}
	return hunkSize + lineSize*b.Len
}

func (b *Body) joins() bool { return b.Join && b.Len >= joinFrom }

// joinFrom is how many lines a hunk needs for joining them to be worth it.
const joinFrom = 256

// Lines returns the lines, in a slice of just their size.
func (b *Body) Lines() []edits.Line {
	if b.joins() {
		return b.joinedLines()
	}
	list := append(make([]edits.Line, 0, b.Len), b.few...)
	b.text.each(func(line string) {
		list = append(list, edits.Line{Op: edits.Op(line[0]), Text: line[1:]})
	})
	for _, end := range [...]int{b.oldEnd, b.newEnd} {
		if end > 0 {
			list[end-1].NoEOL = true
		}
	}
	return list
}

// joinedLines returns one Line for each run of lines with one op.
func (b *Body) joinedLines() []edits.Line {
	list := make([]edits.Line, 0, b.runs)
	var all strings.Builder
	all.Grow(b.text.Len() - b.Len)
	n, start := 0, 0
	b.text.each(func(line string) {
		n++
		if op := edits.Op(line[0]); n == 1 || op != list[len(list)-1].Op {
			list, start = append(list, edits.Line{Op: op}), all.Len()
		} else {
			list[len(list)-1].Joined = true
			all.WriteByte('\n')
		}
		all.WriteString(line[1:])
		run := &list[len(list)-1]
		run.Text, run.NoEOL = all.String()[start:], n == b.oldEnd || n == b.newEnd
	})
	return list
}

// WriteFile appends the lines to a file that hunks list whole, all with op. It
// reports false if there is any other line, but an empty one may have lost its prefix.
func (b *Body) WriteFile(file *strings.Builder, op edits.Op) bool {
	b.moveToText()
	file.Grow(b.text.Len() - b.Len)
	n, ok := 0, true
	b.text.each(func(line string) {
		n++
		emptyContext := edits.Op(line[0]) == edits.Keep && IsEmpty(line[1:])
		ok = ok && (edits.Op(line[0]) == op || emptyContext)
		file.WriteString(line[1:])
		if n != b.oldEnd && n != b.newEnd {
			file.WriteByte('\n')
		}
	})
	return ok
}
