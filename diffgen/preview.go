package diffgen

import (
	"fmt"
	"os"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/quote"
)

// Preview returns the plan for a person to read: for each file a heading with
// its counts and then its hunks, and for several files a total. The layout is
// not stable; parse [Unified] or use [Hunks] instead.
//
// Text is decoded, and no line is cut short. What a terminal would obey or a
// reader would miss is spelled out, in paths too: <U+001B>, <U+202E>, <0xFF>.
// The heading names line endings that are all CRLF or all CR; otherwise each CR
// shows as <CR>. Of binary content, which is any with a NUL, only the size shows.
func Preview(plan *edits.Plan, o *Options) string {
	p := printer{color: o.color()}
	changes := plan.Changes()
	var added, removed int
	for i, c := range changes {
		if i > 0 {
			p.WriteByte('\n')
		}
		s := newSection(c, o)
		plus, minus := p.section(s, s.groups)
		added, removed = added+plus, removed+minus
	}
	if len(changes) > 1 {
		p.WriteByte('\n')
		p.title(fmt.Sprintf("%d files", len(changes)), added, removed)
	}
	return p.String()
}

func (o *Options) color() bool { return o != nil && o.Color && os.Getenv("NO_COLOR") == "" }

// A section is one file of a preview.
type section struct {
	view
	change edits.Change
	groups []group
	crlf   bool
}

func newSection(c edits.Change, o *Options) *section {
	v := viewOf(c)
	return &section{v, c, v.groups(o.context(), 0), v.allCRLF()}
}

// ANSI styles.
const (
	bold      = "\x1b[1m"
	faint     = "\x1b[2m"
	red       = "\x1b[31m"
	green     = "\x1b[32m"
	cyan      = "\x1b[36m"
	reverse   = "\x1b[7m"
	noReverse = "\x1b[27m"
	reset     = "\x1b[0m"
)

type printer struct {
	strings.Builder
	color bool
}

func (p *printer) style(code string) {
	if p.color {
		p.WriteString(code)
	}
}

func (p *printer) paint(code, text string) {
	p.style(code)
	p.WriteString(text)
	p.style(reset)
}

func (p *printer) title(text string, added, removed int) {
	p.paint(bold, text)
	if added+removed > 0 {
		p.WriteString("  ")
		p.paint(green, fmt.Sprintf("+%d", added))
		p.WriteByte(' ')
		p.paint(red, fmt.Sprintf("-%d", removed))
	}
	p.WriteByte('\n')
}

// section prints some of a file's groups, and returns their counts.
func (p *printer) section(s *section, groups []group) (added, removed int) {
	for _, g := range groups {
		plus, minus := s.stat(g.runs)
		added, removed = added+plus, removed+minus
	}
	p.title(s.heading(), added, removed)
	for _, g := range groups {
		p.paint(cyan, string(g.appendHeader(nil)))
		p.WriteByte('\n')
		done := g.start
		for _, r := range g.runs {
			p.lines(s, edits.Keep, s.before[done:r.OldStart], nil)
			minus, plus := s.sides(r)
			var gone, come []mark
			if p.color {
				gone, come = highlight(minus, plus)
			}
			p.lines(s, edits.Remove, minus, gone)
			p.lines(s, edits.Add, plus, come)
			done = r.OldEnd
		}
		p.lines(s, edits.Keep, s.before[done:g.end], nil)
	}
	return added, removed
}

// lines prints a block of whole lines, with the marked bytes highlighted.
func (p *printer) lines(s *section, op edits.Op, block string, marks []mark) {
	code, file := "", s.change.After
	switch op {
	case edits.Remove:
		code, file = red, s.change.Before
	case edits.Add:
		code = green
	}
	start := 0
	for line := range strings.Lines(block) {
		text, ended := strings.CutSuffix(line, "\n")
		if ended && s.crlf {
			text = text[:len(text)-1]
		}
		p.style(code)
		p.WriteByte(byte(op))
		marks = p.text(block, start, start+len(text), marks)
		if code != "" {
			p.style(reset)
		}
		p.WriteByte('\n')
		start += len(line)
	}
	if !align.StartsLine(block, len(block)) && !isLink(file) {
		p.paint(faint, strings.TrimSuffix(noNewline, "\n"))
		p.WriteByte('\n')
	}
}

// text prints block[start:end], and returns the marks that reach past it.
func (p *printer) text(block string, start, end int, marks []mark) []mark {
	for ; len(marks) > 0 && marks[0].start < end; marks = marks[1:] {
		if from, to := max(marks[0].start, start), min(marks[0].end, end); from < to {
			p.WriteString(quote.Visible(block[start:from]))
			p.WriteString(reverse + quote.Visible(block[from:to]) + noReverse)
			start = to
		}
		if marks[0].end > end {
			break
		}
	}
	p.WriteString(quote.Visible(block[start:end]))
	return marks
}
