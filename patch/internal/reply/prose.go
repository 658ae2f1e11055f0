package reply

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/patchkit/patchkit/patch/internal/lines"
)

// maxRecent is how many lines of prose are remembered.
const maxRecent = 128

// Prose is what a scan remembers of the text around the patches.
type Prose struct {
	// Begun is set once anything but white space and reasoning has been consumed.
	Begun bool
	// Fence is the code fence that is open, if any.
	Fence Fence
	// Last is the last line since the last patch that was not blank, and Previous
	// the one before that.
	Last, Previous lines.Line
	// Recent has the lines since the last patch that were not blank, in order.
	Recent []Text
	// Forgot is set if there was more of them than Recent holds.
	Forgot bool

	first lines.Line // the first line, to quote if no edit follows
}

// A Text is a line of prose, trimmed.
type Text struct {
	Text   string
	Number int
	Kind   Kind
}

// A Kind is the part that a line of prose plays.
type Kind int

// The kinds of prose.
const (
	Words      Kind = iota
	OpenFence       // opens a code fence
	CloseFence      // closes it
	Fragment        // is only a part of its line
)

// Passed notes that a patch was consumed.
func (p *Prose) Passed() {
	p.Begun, p.Forgot = true, false
	p.Last, p.Previous, p.Recent = lines.Line{}, lines.Line{}, p.Recent[:0]
}

// Interrupt notes that the present line, of which before is the start, goes on
// with something that is not prose.
func (p *Prose) Interrupt(before string, number int) {
	p.Begun, p.Last, p.Previous = true, lines.Line{}, lines.Line{}
	p.remember(Text{strings.TrimSpace(before), number, Fragment})
}

func (p *Prose) remember(t Text) {
	if len(p.Recent) == maxRecent {
		p.Recent, p.Forgot = append(p.Recent[:0], p.Recent[maxRecent/2:]...), true
	}
	p.Recent = append(p.Recent, t)
}

// Above returns the line right above the last one, if that is prose too.
func (p *Prose) Above() string {
	if p.Previous.Number == p.Last.Number-1 {
		return p.Previous.Text
	}
	return ""
}

var (
	heredoc = regexp.MustCompile(`<<-?\s*\\?['"]?(\w+)`)
	openTag = regexp.MustCompile(`<([\w:-]+)[^<>]*>$`)
)

// Terminator returns how a line starts that closes the heredoc or the tag that the
// last line opened. It returns "" if that line opened none.
func (p *Prose) Terminator() string {
	text := p.Last.Trimmed()
	if !strings.Contains(text, "<") {
		return ""
	}
	if strings.HasSuffix(text, "<![CDATA[") {
		return "]]>"
	}
	if m := openTag.FindStringSubmatch(text); m != nil {
		return "</" + m[1] + ">"
	}
	if m := heredoc.FindStringSubmatch(text); m != nil {
		return m[1]
	}
	return ""
}

// A Fence is the opening line of a Markdown code block.
type Fence struct{ Indent, Mark, Info string }

// ParseFence returns the fence that text is, if it is one.
func ParseFence(text string) (Fence, bool) {
	rest := strings.TrimSpace(text)
	if !strings.HasPrefix(rest, "```") && !strings.HasPrefix(rest, "~~~") {
		return Fence{}, false
	}
	info := strings.TrimLeft(rest, rest[:1])
	f := Fence{lines.Indentation(text), rest[:len(rest)-len(info)], strings.TrimSpace(info)}
	return f, !strings.Contains(info, "`")
}

// Open reports whether f is a fence, and not the zero value.
func (f Fence) Open() bool { return f.Mark != "" }

// ClosedBy reports whether the line text closes f.
func (f Fence) ClosedBy(text string) bool {
	if !f.Open() {
		return false
	}
	end, ok := ParseFence(text)
	return ok && end.Info == "" && strings.HasPrefix(end.Mark, f.Mark)
}

// Margin returns the indentation of l if that is the fence's own, as it is when
// both are in a Markdown list.
func (f Fence) Margin(l lines.Line) string {
	if f.Open() && lines.Indentation(l.Text) == f.Indent {
		return f.Indent
	}
	return ""
}

// stops are the bytes that end a line, or may start a tag or an inline patch.
var stops = [256]bool{'\n': true, '<': true, '{': true, '[': true, '"': true, '\'': true}

// readProse consumes the rest of the line, or else up to the end of a patch or of
// reasoning that starts in it. It holds no more than the head of a line.
func (s *Scan) readProse() error {
	in := s.In
	long := false
	for i := 0; ; i++ {
		if i >= lines.MaxHead {
			// The rest may be quoted, so it starts with a whole character.
			for i > lines.MaxHead-utf8.UTFMax && !utf8.RuneStart(in.Window()[i-1]) {
				i--
			}
			in.Skip(i - 1)
			i, long, s.Prose.Forgot = 0, true, true
		}
		window := in.Window()
		for end := min(len(window), lines.MaxHead); i < end && !stops[window[i]]; {
			i++
		}
		var found bool
		var err error
		switch c, ok := in.At(i); {
		case !ok || c == '\n':
			l := lines.Line{Text: in.Window()[:i], Number: in.Number(), Size: min(i+1, len(in.Window())), Ended: ok}
			in.Skip(l.Size)
			if long {
				s.Prose.Interrupt("", l.Number)
				return nil
			}
			return s.noteProse(l)
		case c == '<':
			found, err = s.readTag(i)
		case stops[c]:
			leads := !long && strings.TrimRight(in.Window()[:i], " \t") == ""
			found, err = s.readInline(i, leads)
		}
		if found || err != nil {
			return err
		}
	}
}

func (s *Scan) readInline(i int, leads bool) (bool, error) {
	for _, g := range s.inline {
		if found, err := g.ReadInline(i, leads); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

// noteProse takes in a line of prose, and shows it to the grammars.
func (s *Scan) noteProse(l lines.Line) error {
	p, text := &s.Prose, l.Trimmed()
	if text == "" {
		return nil
	}
	if p.first.Number == 0 {
		p.first = l
	}
	p.Begun, p.Previous, p.Last = true, p.Last, l
	kind := Words
	switch fence, isFence := ParseFence(l.Text); {
	case isFence && p.Fence.ClosedBy(l.Text):
		kind, p.Fence = CloseFence, Fence{}
	case isFence:
		kind, p.Fence = OpenFence, fence
	}
	p.remember(Text{text, l.Number, kind})
	for _, g := range s.grammars {
		if err := g.Notice(l); err != nil {
			return err
		}
	}
	return nil
}
