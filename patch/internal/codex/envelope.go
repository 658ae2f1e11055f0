package codex

import (
	"strings"

	"github.com/patchkit/patchkit/patch/internal/lines"
	"github.com/patchkit/patchkit/patch/internal/reply"
)

// envelope reads from begin, the line "*** Begin Patch", to "*** End Patch".
func (g *grammar) envelope(begin lines.Line) error {
	in := g.In
	if err := g.Claim(g.format, begin); err != nil {
		return err
	}
	dir, err := g.workdir(begin)
	if err != nil {
		return err
	}
	g.sections.dir = dir
	in.StartPatch(begin, g.margin(begin))
	begin = in.Head()
	in.Skip(begin.Size)
	if l := in.SkipBlank(); strings.HasPrefix(l.Trimmed(), environment) {
		in.Skip(l.Size)
	}
	for first := true; ; first = false {
		l := in.SkipBlank()
		if markerOf(l) == endPatch {
			return g.endEnvelope(l, first)
		}
		if err := g.nextSection(begin, l, first); err != nil {
			if err := g.Fault(err); err != nil {
				return err
			}
			g.skipSection(l)
		}
	}
}

// workdir returns the folder that the envelope's paths count from.
func (g *grammar) workdir(begin lines.Line) (string, error) {
	if g.sections.strict {
		return "", nil
	}
	dir, err := g.Workdir()
	// Two commands may run in one shell, where the first one's "cd" still holds.
	if err == nil && dir == "" && g.changedDir && g.Prose.Terminator() != "" {
		err = g.In.Syntax(begin, `starts an envelope for which the "cd" before an earlier one may still hold`,
			`Leave out the "cd", and give each path from the project root.`)
	}
	g.changedDir = g.changedDir || dir != ""
	return dir, err
}

// margin returns the indentation that the whole envelope has. A marker may be
// padded by itself, so it takes a fence or all the other lines to show that.
func (g *grammar) margin(begin lines.Line) string {
	indent := lines.Indentation(begin.Text)
	if indent == "" || g.Prose.Fence.Margin(begin) != "" {
		return indent
	}
	for l := range g.In.Ahead(begin) {
		rest, indented := strings.CutPrefix(l.Text, indent)
		switch {
		case !indented && markerOf(l) == "" && l.Trimmed() != "":
			return ""
		case strings.HasPrefix(rest, endPatch):
			return indent
		}
	}
	return indent
}

// nextSection reads the section that starts at l, and yields its edit once a
// marker shows that it is whole.
func (g *grammar) nextSection(begin, l lines.Line, first bool) error {
	in := g.In
	marker, path := parseMarker(l.Text)
	if first && !g.sections.strict && g.Path != "" && isChunkHeader(l.Text) {
		marker, path, l.Size = updateFile, g.Path, 0
	} else if err := g.checkBoundary(begin, l); err != nil {
		return err
	}
	if g.sections.strict {
		if err := g.checkSmartSection(l, !first); err != nil {
			return err
		}
	}
	in.Skip(l.Size)
	in.File = in.Keep(reply.InDir(g.sections.dir, path))
	edit, err := g.sections.read(l, marker)
	if err != nil {
		if next := in.Head(); next.Last() && markerOf(next) != endPatch {
			return g.unfinished(begin)
		}
		return err
	}
	next := in.SkipBlank()
	if err := g.checkBoundary(begin, next); err != nil {
		return err
	}
	if g.sections.strict && markerOf(next) != endPatch {
		return g.checkSmartSection(next, true)
	}
	return g.Emit(edit)
}

// skipSection consumes the rest of the faulty section that starts at first.
func (g *grammar) skipSection(first lines.Line) {
	for {
		l := g.In.Head()
		marker := markerOf(l)
		startsNext := l.Number > first.Number && startsSection(marker) && !g.sections.strict
		if l.EOF() || marker == endPatch || startsNext {
			return
		}
		g.In.SkipLine(l)
	}
}

func startsSection(marker string) bool {
	return marker == addFile || marker == deleteFile || marker == updateFile
}

// endEnvelope consumes the end marker l, and refuses a changed line right under it.
func (g *grammar) endEnvelope(l lines.Line, empty bool) error {
	in := g.In
	if empty && g.sections.strict && g.Count == 0 {
		return in.Syntax(l, "ends a patch that updates no file", form)
	}
	in.Skip(l.Size)
	// A patch in another format is refused as such.
	if next := in.Head(); lines.IsChange(next.Text) && !opensOtherPatch(next.Text) {
		return in.Syntax(next, "is a changed line after the end of its envelope", `Put "`+endPatch+`" after the last hunk.`)
	}
	return nil
}

// opensOtherPatch reports whether text, which starts as a changed line does, may
// be the start of a diff or a block.
func opensOtherPatch(text string) bool {
	return lines.IsFileLine(text) || strings.HasPrefix(text, "---") && strings.Contains(text, " SEARCH")
}

// checkBoundary refuses l unless it starts a section or ends the envelope.
func (g *grammar) checkBoundary(begin, l lines.Line) error {
	in := g.In
	switch marker := markerOf(l); {
	case marker == endPatch:
		return nil
	case l.Last():
		return g.unfinished(begin)
	case startsSection(marker):
		return nil
	case marker == BeginPatch:
		return in.Syntax(l, "starts an envelope inside another", `End the first with the line "`+endPatch+`".`)
	case marker == moveTo:
		return in.Syntax(l, "is out of place", `Put it right after the line "`+updateFile+` path".`)
	case strings.HasPrefix(l.Trimmed(), "*** "):
		return in.Syntax(l, "is not a marker that can stand here",
			`Use "`+addFile+` path", "`+deleteFile+` path", "`+updateFile+` path" or "`+endPatch+`".`)
	case in.File == "":
		return in.Syntax(l, "comes before any file is named", form)
	case g.neverEnds(l):
		return g.unfinished(begin)
	case g.sections.strict:
		return g.sections.badPrefix(l, "")
	}
	return g.sections.badPrefix(l, ` In a new file every line starts with "+". After the last hunk, write "`+endPatch+`".`)
}

// neverEnds reports whether only prose is left from l on, so that it is the end
// marker that is missing, and not the prefix of l.
func (g *grammar) neverEnds(l lines.Line) bool {
	for ; l.Start < lines.MaxAhead && !strings.Contains(l.Text, endPatch); l = g.In.After(l) {
		if l.EOF() {
			return true
		}
	}
	return false
}

func (g *grammar) unfinished(begin lines.Line) error {
	return g.In.Truncated(begin, "an envelope", `Send it whole, and end it with the line "`+endPatch+`".`)
}
