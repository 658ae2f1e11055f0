package patch

import (
	"errors"
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/edits"
)

// errStopped unwinds the parser once the caller has left its loop.
var errStopped = errors.New("the scan was stopped")

// A parser passes over prose until a line opens a patch, and hands the input
// to that format's method, which consumes the patch whole. So the markers of
// one format are only content inside another.
type parser struct {
	in      *input
	options Options
	yield   func(edits.Edit, error) bool

	format   Format // asked for or detected; empty until then
	found    bool   // a patch was seen, if only an empty one
	count    int    // edits and refused frames yielded
	file     string // the path of the edit being read, for refusals
	dir      string // what the paths of the envelope being read count from
	previous string // the path of the last block
	within   field  // the JSON string that is being read as input, if any
	dialects map[wording]*edits.Dialect

	surroundings
}

func (p *parser) run() error {
	for {
		if _, ok := p.in.at(0); !ok {
			return p.finish()
		}
		if err := p.step(); err != nil {
			return err
		}
	}
}

// step consumes a patch, or a line of prose.
func (p *parser) step() error {
	p.file, p.dir, p.in.margin, p.in.crlf = "", "", "", false
	if p.in.inLine {
		return p.prose()
	}
	if opens, creates := p.opensBody(); opens {
		return p.bareBody(p.in.head(), creates)
	}
	i := p.in.span(0, " \t")
	c, _ := p.in.at(i)
	switch c {
	case '{':
		if p.format == Frames && !p.fence.holdsCode() || p.options.Format == Edits && !p.begun {
			p.in.skip(i)
			return p.json(true)
		}
	case 'F', 'S', 'c':
		if (p.format == "" || p.format == Unified) && (p.in.has(0, "From ") || p.in.has(0, mailSubject) || p.in.has(0, "commit ")) {
			if l := p.in.head(); opensCommit(l.text) {
				return p.commitMessage(l)
			}
		}
	case '*', '-', '+', '<', '>', '@', 'd':
		// JSON may follow on this line, and must not wait for its end.
		if p.in.has(i, "diff --") || c != 'd' && p.in.has(i+1, string(c)) {
			return p.marked(p.in.head())
		}
	}
	return p.prose()
}

// marked consumes what starts at l, a line that may be a marker.
func (p *parser) marked(l line) error {
	text := l.trimmed()
	switch {
	case text == beginPatch:
		return p.enter(Codex, l, p.envelope)
	case isSearchMarker(text):
		return p.enter(Blocks, l, p.block)
	case p.opensDiff(l):
		return p.enter(Unified, l, p.diff)
	case p.opensHunk(l):
		return p.bareHunks(l)
	}
	if err := p.stray(l); err != nil {
		return err
	}
	return p.prose()
}

// enter reads the patch that l opens, by the line ends and indentation of l.
func (p *parser) enter(format Format, l line, read func() error) error {
	if format == Codex && p.format == SmartPatch {
		format = SmartPatch
	}
	if err := p.claim(format, l); err != nil {
		return err
	}
	p.in.crlf = strings.HasSuffix(l.text, "\r")
	// Other markers may be padded, so for them it takes a fence to show that
	// the whole patch is indented, as in a Markdown list.
	if margin := indentation(l.text); format == Unified || p.fence.open() && margin == p.fence.indent {
		p.in.margin = margin
	}
	err := read()
	p.passed()
	return err
}

// claim records that the input, which holds one format only, has format at l.
func (p *parser) claim(format Format, l line) error {
	switch {
	case p.options.Format != "" && format != p.format:
		return p.syntax(l, "starts "+format.noun()+", which is not accepted here", p.format.form())
	case p.format != "" && format != p.format:
		return p.syntax(l, fmt.Sprintf("starts %s, after %s", format.noun(), p.format.noun()),
			"Write all the changes in one format.")
	}
	p.format, p.found = format, true
	return p.raiseDoubt()
}

// emit yields an edit, unless it only seems complete because reading failed.
func (p *parser) emit(edit edits.Edit) error {
	if err := p.in.failure(); err != nil {
		return err
	}
	return p.send(edit, nil)
}

func (p *parser) send(edit edits.Edit, err error) error {
	if p.count++; p.count > p.options.MaxEdits {
		return p.tooManyEdits()
	}
	if !p.yield(edit, err) {
		return errStopped
	}
	return nil
}

// isStartOf reports whether whole, cut short, could have become part.
func isStartOf(part, whole string) bool { return strings.HasPrefix(whole, part) }

func indentation(s string) string { return s[:len(s)-len(strings.TrimLeft(s, " \t"))] }
