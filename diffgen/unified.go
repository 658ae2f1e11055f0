package diffgen

import (
	"io/fs"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/align"
)

// Unified returns the plan as a git diff. Content is neither decoded nor
// escaped, binary content included, so show people a [Preview] instead.
func Unified(plan *edits.Plan, o *Options) string {
	w := writer{context: o.context(), checkedSpans: true}
	for _, c := range plan.Changes() {
		w.change(c)
	}
	return w.String()
}

// Strings returns the diff of two versions of the file at path, in the form of
// [Unified], or "" if they are equal.
func Strings(path, before, after string, o *Options) string {
	w := writer{context: o.context()}
	w.file(edits.File{Path: path, Exists: true, Data: before}, edits.File{Path: path, Exists: true, Data: after}, nil)
	return w.String()
}

// Excerpt returns the diff of one edit of a stream, in the form of [Unified] and
// with the line numbers of the whole file, or "" if the edit changes nothing.
// It has no more context than e does. Where lines end in CR alone, the diff ends
// them in LF.
func Excerpt(e edits.Excerpt, o *Options) string {
	w := writer{context: o.context(), linesAbove: max(e.LinesAbove, 0)}
	c := e.Change
	c.Before.Data, c.After.Data, _ = breakAtCR(content(c.Before), content(c.After))
	w.change(c)
	return w.String()
}

const noNewline = "\\ No newline at end of file\n"

type writer struct {
	strings.Builder
	context, linesAbove int
	checkedSpans        bool // those that are given cover every difference, as a plan's do
}

func (w *writer) change(c edits.Change) {
	before, after := c.Before, c.After
	if !before.Exists || !after.Exists || !isLink(before) && !isLink(after) {
		w.file(before, after, c.Spans)
	} else if isLink(before) != isLink(after) || before.Path != after.Path || before.Data != after.Data {
		// The only change to a link that both git and GNU patch take.
		w.file(before, edits.File{Path: before.Path}, nil)
		w.file(edits.File{Path: after.Path}, after, nil)
	}
}

func (w *writer) file(before, after edits.File, spans []edits.Span) {
	d := diff{before: content(before), after: content(after)}
	if w.checkedSpans && spans != nil {
		d.runs = align.WithinCovering(d.before, d.after, spans)
	} else {
		d = compare(d.before, d.after, spans)
	}
	extended := extendedHeader(before, after)
	if extended == "" && len(d.runs) == 0 {
		return
	}
	var few [12]group
	groups := d.appendGroups(few[:0], w.context, w.linesAbove)
	w.Grow(len(extended) + 2*(len(before.Path)+len(after.Path)) + estimate(groups))
	w.WriteString("diff --git ")
	oldName := w.path("a/", before.Path)
	w.WriteByte(' ')
	newName := w.path("b/", after.Path)
	w.WriteByte('\n')
	w.WriteString(extended)
	if len(groups) > 0 {
		w.side("--- ", oldName, before.Exists)
		w.side("+++ ", newName, after.Exists)
	}
	var room [64]byte
	for _, g := range groups {
		w.Write(append(g.appendHeader(room[:0]), '\n'))
		for op, text := range d.blocks(g) {
			w.lines(op, text)
		}
	}
}

// estimate is a little over the size of the groups as text, so that the
// output is allocated once.
func estimate(groups []group) int {
	const fileHeaders, hunkHeader = 64 + 2*len(noNewline), 40
	size := fileHeaders
	for _, g := range groups {
		size += hunkHeader + g.end - g.start + g.old.count + g.new.count
		for _, r := range g.runs {
			size += r.NewEnd - r.NewStart
		}
	}
	return size
}

func (w *writer) side(mark, name string, exists bool) {
	if !exists {
		name = "/dev/null"
	}
	w.WriteString(mark)
	w.WriteString(name)
	w.WriteByte('\n')
}

// path writes a file's name as git spells it, and returns what it wrote.
func (w *writer) path(prefix, name string) string {
	start := w.Len()
	if needsQuotes(name) {
		w.WriteString(gitPath(prefix + name))
	} else {
		w.WriteString(prefix)
		w.WriteString(name)
	}
	return w.String()[start:]
}

func (w *writer) lines(op edits.Op, text string) {
	for line := range strings.Lines(text) {
		w.WriteByte(byte(op))
		w.WriteString(line)
	}
	if !align.StartsLine(text, len(text)) {
		w.WriteString("\n" + noNewline)
	}
}

// content ignores the data of a hand-made file that does not exist.
func content(f edits.File) string {
	if !f.Exists {
		return ""
	}
	return f.Data
}

func isLink(f edits.File) bool { return f.Exists && f.Mode&fs.ModeSymlink != 0 }
