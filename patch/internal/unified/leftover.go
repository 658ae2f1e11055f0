package unified

import (
	"regexp"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/internal/lines"
	"github.com/patchkit/patchkit/patch/internal/reply"
)

// This file refuses changes that a diff tells of, but that cannot be read from it.

var (
	// contextRange and normalRange start a hunk of diff -c, and of plain diff.
	contextRange = regexp.MustCompile(`^\*\*\* \d+(,\d+)? \*\*\*\*$`)
	normalRange  = regexp.MustCompile(`^\d+(,\d+)?[acd]\d+(,\d+)?$`)
	// diffNotice is what diff -r prints for a change that it does not show.
	diffNotice      = regexp.MustCompile(`^Files \S.* and \S.* differ$|^File \S.* is a .+ while file \S.* is a `)
	submoduleNotice = regexp.MustCompile(`^Submodule (.+) [0-9a-f]{7,}\.\.\.?[0-9a-f]{7,}`)
	// looseHeader is a line of git's that changes a file by itself.
	looseHeader = regexp.MustCompile(`^(rename|copy) to \S+$|^new mode 100\d{3}$|^new file mode 100755$`)
)

func (g *grammar) Notice(l lines.Line) error {
	if err := g.endTreeDiff(); err != nil {
		return err
	}
	if problem := g.leftoverProblem(l); problem != "" {
		return g.DoubtLine(Format, l, problem)
	}
	return g.checkUnsupported(l)
}

// leftoverProblem says what is wrong with l, if it seems to be a part of a diff.
// Each pattern is behind a cheap test, since a reply may be nearly all prose.
func (g *grammar) leftoverProblem(l lines.Line) string {
	text := l.Trimmed()
	switch c := text[0]; {
	case g.isLooseChange(l.Text):
		return "is a changed line outside any hunk"
	case c == '>' && opensQuotedDiff(strings.TrimLeft(text, "> ")):
		return reply.InQuote
	case (c == 'r' || c == 'c' || c == 'n') && looseHeader.MatchString(text):
		return `is a header line of git's, with no "diff --git a/old b/new" line above it`
	case c == 'F' && diffNotice.MatchString(text):
		return "tells of a change that the diff does not hold"
	case (c == '<' || c == '>') && normalRange.MatchString(strings.TrimSpace(g.Prose.Above())):
		return "is part of a diff made without -u, which is not supported"
	}
	return ""
}

func opensQuotedDiff(text string) bool {
	return strings.HasPrefix(text, gitHeader) || lines.IsNumbered(text)
}

// isLooseChange reports whether text is a changed line and no item of a list.
func (g *grammar) isLooseChange(text string) bool {
	fence := g.Prose.Fence
	text = strings.TrimPrefix(text, fence.Indent)
	if !lines.HasSign(text) || g.log.isBoundary(text) {
		return false
	}
	if fence.Info == "diff" || fence.Info == "patch" {
		return !lines.IsRule(text)
	}
	above := strings.TrimPrefix(g.Prose.Above(), fence.Indent)
	return lines.IsChange(above) && above[0] == '-' && lines.IsChange(text) && text[0] == '+'
}

// The kinds of diff that are refused by name.
const (
	binaryDiff    = "a binary diff"
	combinedDiff  = "a combined diff of a merge"
	submoduleDiff = "a submodule diff"
	symlinkDiff   = "a symlink diff"
)

func unsupported(in *lines.Reader, l lines.Line, what string) error {
	kind, advice := edits.Syntax, "Leave it out, and make that change another way."
	switch what {
	case binaryDiff:
		kind = edits.Binary
	case combinedDiff:
		advice = "Send a diff against one parent. " + form
	}
	return in.Refuse(kind, l, "is part of "+what+", which is not supported", advice)
}

// checkUnsupported refuses l, a line of prose, if it is what a diff program
// prints in place of a change that it cannot show.
func (g *grammar) checkUnsupported(l lines.Line) error {
	text := strings.TrimSuffix(l.Text, "\r")
	if text[0] != 'B' && text[0] != 'S' {
		return nil
	}
	for _, notice := range [...]struct{ prefix, what string }{{"Binary files ", binaryDiff}, {"Symbolic links ", symlinkDiff}} {
		if names, ok := strings.CutPrefix(text, notice.prefix); ok && strings.HasSuffix(names, " differ") {
			from, to, _ := strings.Cut(strings.TrimSuffix(names, " differ"), " and ")
			g.In.File = to[len(pairPrefixes(from, to, false).new):]
			return unsupported(g.In, l, notice.what)
		}
	}
	if strings.HasPrefix(text, "Submodule ") {
		if m := submoduleNotice.FindStringSubmatch(text); m != nil {
			g.In.File = m[1]
			return unsupported(g.In, l, submoduleDiff)
		}
	}
	return nil
}
