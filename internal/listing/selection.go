package listing

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/internal/text"
)

// A Focus is a present line that is worth quoting, with its neighbours if there is room.
type Focus struct {
	Line int
	// Above and Below are the most neighbours to quote.
	Above, Below int
	// Pos, if it is far inside a long line, makes that line start near it.
	Pos int
	// Remark, if set, goes on a row of its own below the line. Line 0 is for one
	// above the file's first.
	Remark string
}

// A Selection is some lines of a document, which need not be next to each other.
type Selection struct {
	doc     *text.Document
	rows    map[int]string
	remarks map[int]string
	room    int
	// Shown counts the focuses that there was room for. They are the first ones.
	Shown int
	// GapRemark, if set, is said of each run of lines that is not quoted.
	GapRemark string
}

// What a row takes beside its text, and a row that marks a gap, in bytes.
const (
	rowCost = 7
	gapCost = 36
)

// Select chooses what to quote in about size bytes: first each focus, in the
// order given, and then their neighbours, nearest first.
func Select(d *text.Document, focuses []Focus, size int) *Selection {
	s := &Selection{doc: d, rows: make(map[int]string), remarks: make(map[int]string), room: size}
	for _, f := range focuses {
		if !s.add(f) {
			break
		}
		s.Shown++
	}
	open := slices.Clone(focuses[:s.Shown])
	for distance := 1; len(open) > 0; distance++ {
		for i := range open {
			f := &open[i]
			if distance <= f.Below && !s.add(Focus{Line: f.Line + distance}) {
				f.Below = 0
			}
			if distance <= f.Above && !s.add(Focus{Line: f.Line - distance}) {
				f.Above = 0
			}
		}
		open = slices.DeleteFunc(open, func(f Focus) bool { return distance >= max(f.Above, f.Below) })
	}
	// A gap of a line or two takes about as much room as the lines do.
	for _, line := range s.Lines() {
		if s.Has(line+2) || s.Has(line+3) {
			s.add(Focus{Line: line + 1})
			s.add(Focus{Line: line + 2})
		}
	}
	return s
}

// add takes a line if the file has it and there is room. The first always fits.
func (s *Selection) add(f Focus) bool {
	exists := 1 <= f.Line && f.Line <= s.doc.LineCount()
	if !exists && f.Remark == "" {
		return false
	}
	row, known := s.rows[f.Line]
	cost := len(f.Remark)
	if f.Remark != "" {
		cost += rowCost
	}
	if exists && !known {
		row = Text(s.doc, f.Line, f.Pos)
		cost += len(row) + rowCost + gapCost*(1-s.neighbours(f.Line))
	}
	if cost > s.room && len(s.rows) > 0 {
		return false
	}
	s.room -= cost
	if exists {
		s.rows[f.Line] = row
	}
	if f.Remark != "" {
		s.remarks[f.Line] += "\n" + f.Remark
	}
	return true
}

func (s *Selection) neighbours(line int) (n int) {
	for _, next := range []int{line - 1, line + 1} {
		if s.Has(next) {
			n++
		}
	}
	return n
}

// Has reports whether a line is selected.
func (s *Selection) Has(line int) bool {
	_, ok := s.rows[line]
	return ok
}

// Lines returns the selected lines in order.
func (s *Selection) Lines() []int { return slices.Sorted(maps.Keys(s.rows)) }

// String returns the rows, numbered as in the base, with each gap marked.
func (s *Selection) String() string {
	lines := s.Lines()
	if len(lines) == 0 {
		return "(no lines)"
	}
	width := len(strconv.Itoa(s.doc.NumberOfLine(lines[len(lines)-1])))
	var b strings.Builder
	b.WriteString(s.remarks[0])
	for i, line := range lines {
		if i > 0 && line > lines[i-1]+1 {
			b.WriteString("\n(" + quote.Count(line-lines[i-1]-1, "more line") + s.GapRemark + ")")
		}
		fmt.Fprintf(&b, "\n%*s|%s%s", width, baseLabel(s.doc, line), s.rows[line], s.remarks[line])
	}
	return b.String()[1:]
}
