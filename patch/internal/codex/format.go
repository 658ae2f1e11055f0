// Package codex reads "*** Begin Patch" envelopes, their strict variety
// SmartPatch, and the sections of one that come without an envelope.
package codex

import (
	"regexp"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/internal/lines"
	"github.com/patchkit/patchkit/patch/internal/reply"
)

// BeginPatch is the first line of an envelope.
const BeginPatch = "*** Begin Patch"

// The other markers of an envelope.
const (
	endPatch    = "*** End Patch"
	endOfFile   = "*** End of File"
	addFile     = "*** Add File:"
	deleteFile  = "*** Delete File:"
	updateFile  = "*** Update File:"
	moveTo      = "*** Move to:"
	environment = "*** Environment ID:"
)

const (
	noun = `a "` + BeginPatch + `" envelope`
	form = "Write the patch like this:\n" + BeginPatch + "\n" + updateFile + " dir/file\n@@\n" + lines.SampleHunk + endPatch
)

// The formats of this package.
var (
	Format     = &reply.Format{Name: "codex", Noun: noun, Form: form, Starts: "*@"}
	SmartPatch = &reply.Format{Name: "smartpatch", Noun: noun, Form: form}
)

// A grammar finds the envelopes of one reply.
type grammar struct {
	*reply.Scan
	format   *reply.Format // Format, or SmartPatch if the caller asked for that
	sections sectionReader
	// changedDir is set once a "cd" held for an envelope.
	changedDir bool
}

// New returns the grammar for one scan.
func New(s *reply.Scan) reply.Grammar {
	g := &grammar{Scan: s, format: Format, sections: sectionReader{in: s.In, dialect: newDialect()}}
	g.sections.body.Join, g.sections.body.Share = s.JoinLines, s.In.IsString()
	d := g.sections.dialect
	if s.Only == SmartPatch {
		g.format, g.sections.strict = SmartPatch, true
		d.Noun, d.Spell = "chunk", spellChunk
	} else {
		d.Create, d.Delete = `"`+addFile+` path"`, `"`+deleteFile+` path"`
	}
	return g
}

func newDialect() *edits.Dialect {
	d := lines.HunkDialect()
	d.Anchor = `a header "@@ text", where text is a line above it, such as the first line of its function`
	d.AtEOF = `a last line "` + endOfFile + `"`
	return d
}

// parseMarker returns the marker that text is, if any, and what follows it. Some
// models end a marker with stars as well.
func parseMarker(text string) (marker, argument string) {
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "*** ") {
		return "", ""
	}
	text = strings.TrimSuffix(text, " ***")
	if text == BeginPatch || text == endPatch || text == endOfFile {
		return text, ""
	}
	for _, marker := range [...]string{addFile, deleteFile, updateFile, moveTo} {
		if argument, ok := strings.CutPrefix(text, marker); ok {
			return marker, strings.TrimSpace(argument)
		}
	}
	return "", ""
}

func markerOf(l lines.Line) string {
	marker, _ := parseMarker(l.Text)
	return marker
}

func (g *grammar) Read(i int) (bool, error) {
	in := g.In
	if opens, creates := g.opensBody(); opens {
		return true, g.bareBody(in.Head(), creates)
	}
	// JSON may follow on this line, and must not wait for its end.
	if !in.Has(i, "**") && !in.Has(i, "@@") {
		return false, nil
	}
	l := in.Head()
	switch marker := markerOf(l); {
	case marker == BeginPatch:
		return true, g.envelope(l)
	case marker == endPatch && g.Patches > 0 && g.Prose.Last.Number == 0:
		return false, nil // doubled, with nothing in between to lose
	case marker != "":
		return true, in.Syntax(l, `is outside any envelope: no line "`+BeginPatch+`" is open before it`, form)
	case g.ownsBareHunk(l):
		if err := g.CheckBareHunk(g.format, l, !g.sections.strict); err != nil {
			return true, err
		}
		return true, g.bareBody(l, false)
	}
	return false, nil
}

var misspelt = regexp.MustCompile(`(?i)^\*{3,} *(begin patch\W*$|(add|update|delete) file: *[^\s*]+$)`)

func (g *grammar) Notice(l lines.Line) error {
	switch text := l.Trimmed(); {
	case text[0] == '>' && markerOf(lines.Line{Text: strings.TrimLeft(text, "> ")}) != "":
		return g.DoubtLine(Format, l, reply.InQuote)
	case text[0] == '*' && misspelt.MatchString(text):
		return g.DoubtLine(Format, l, "is not a marker as it must be written")
	}
	return nil
}

func (g *grammar) End() error {
	opensHeredoc := g.Format == Format && g.Patches > 0 && strings.Contains(g.Prose.Last.Text, "apply_patch <<")
	if opensHeredoc || g.Allows(g.format) && g.StopsIn(BeginPatch) {
		return g.CutBeforePatch()
	}
	return nil
}
