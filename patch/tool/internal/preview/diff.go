package preview

import (
	"strings"

	"github.com/patchkit/patchkit/edits"
)

// The lines that structure an envelope.
const (
	beginPatch = "*** Begin Patch"
	endPatch   = "*** End Patch"
	addFile    = "*** Add File:"
	updateFile = "*** Update File:"
	deleteFile = "*** Delete File:"
)

// Bodies that make a section whole, so that its file can be judged.
const (
	placeholderFile = "+" + placeholder + "\n"
	placeholderHunk = "@@\n" + placeholderFile
)

// A diffReader reads a body that is already a diff. It only tells the lines apart,
// to show them and to know when a hunk or section is whole. It refuses nothing on
// its own, so a line that it misreads costs at most a line of the preview.
type diffReader struct {
	*call
	body *body
	// judging is false for text that is more than a plain envelope, such as one in
	// prose, whose meaning may depend on what follows.
	judging bool
	begun   bool

	path      string
	inSection bool
	hunkLines int // of the present hunk
	blanks    int // empty lines that are context only if more of the hunk follows
	// These are offsets in the input.
	firstHunk, thisHunk int
}

func (c *call) readDiff(b *body) *diffReader {
	r := &diffReader{call: c, body: b}
	// A diff with no markers is one section. Its lines wait until the file is named.
	if b.form != envelope && b.ready {
		r.judging = true
		r.startSection(b.path, c.lexer.pos, stubFor(b.form))
	}
	return r
}

func stubFor(f form) string {
	if f == newFile {
		return placeholderFile
	}
	return placeholderHunk
}

func (r *diffReader) line(t token) {
	line := withoutEnding(t.text)
	switch {
	case r.body.form == envelope && r.takeMarker(line, t):
	case !r.inSection:
	case strings.HasPrefix(line, "@"):
		r.endHunk(t.start)
	default:
		r.show(line)
	}
}

func (r *diffReader) end(t token) {
	if r.inSection {
		r.show(withoutEnding(t.text))
	}
}

// reread shows a diff that came before the name of its file.
func (r *diffReader) reread(b *body, whole string, _ int) {
	if b.form == envelope || r.inSection {
		return
	}
	r.startSection(b.path, 0, stubFor(b.form))
	for line := range strings.Lines(whole) {
		r.line(token{text: line})
	}
}

func (r *diffReader) show(line string) {
	if line == "" {
		r.blanks++
		return
	}
	op := edits.Op(line[0])
	if op != edits.Keep && op != edits.Add && op != edits.Remove {
		return
	}
	for range r.blanks {
		r.output.add(edits.Line{Op: r.blankOp()})
	}
	r.output.add(edits.Line{Op: op, Text: line[1:]})
	r.blanks, r.hunkLines = 0, r.hunkLines+1
}

// blankOp returns what an empty line with no prefix does.
func (r *diffReader) blankOp() edits.Op {
	// Only the lines of a new file have numbers.
	if r.output.number > 0 {
		return edits.Add
	}
	return edits.Keep
}

// takeMarker reports whether line is a marker of the envelope, and obeys it.
func (r *diffReader) takeMarker(line string, t token) bool {
	line = strings.TrimRight(line, " \t")
	if !r.begun && line != "" {
		r.begun, r.judging = true, line == beginPatch && r.body.ready
	}
	if line == endPatch {
		r.inSection, r.judging = false, false
		return true
	}
	for _, section := range [...]struct{ marker, stub string }{{addFile, placeholderFile}, {updateFile, placeholderHunk}, {deleteFile, ""}} {
		if path, ok := strings.CutPrefix(line, section.marker); ok {
			r.endSection(t.start)
			r.startSection(strings.TrimSpace(path), t.end, section.stub)
			return true
		}
	}
	return false
}

// closing returns what completes the arguments after text.
func (r *diffReader) closing(text string) []byte {
	if r.body.form == envelope {
		text += endPatch + "\n"
	}
	return r.lexer.endingWith(text)
}

func (r *diffReader) mayAsk() bool {
	return r.judging && r.rehearser.refusal == nil && r.rehearser.due(r.lexer.pos)
}

// startSection judges a file as soon as it is named, with stub for its lines.
func (r *diffReader) startSection(path string, at int, stub string) {
	r.path, r.inSection = path, true
	r.firstHunk, r.thisHunk, r.hunkLines, r.blanks = at, at, 0, 0
	if r.mayAsk() {
		r.showDeletions(r.rehearser.judge(ofPlaceholder(ofFile), r.lexer.input[:at], r.closing(stub)))
	}
	if stub == placeholderFile {
		r.output.startHunk(path, 1)
	} else {
		r.output.startHunk(path, 0)
	}
}

func (r *diffReader) endSection(at int) {
	if r.inSection && r.mayAsk() {
		r.rehearser.judge(ofWholeEdits, r.lexer.input[:at], r.closing(""))
	}
}

// endHunk is for a hunk's header at an offset, which shows that any hunk before it is whole.
func (r *diffReader) endHunk(at int) {
	r.blanks = 0
	if r.hunkLines == 0 {
		return
	}
	if !r.tool.AcceptsFixes && r.mayAsk() {
		r.judgeHunk(at)
	}
	r.thisHunk, r.hunkLines = at, 0
	r.output.startHunk(r.path, 0)
}

// judgeHunk refuses the hunk that ends at an offset if its lines are nowhere in the
// file. Hunks are placed together, so any other refusal may yet be lifted, and so
// may a miss that the hunk would not have on its own.
func (r *diffReader) judgeHunk(at int) {
	isMiss := ofKind(edits.NotFound, edits.AlreadyApplied)
	input := r.lexer.input
	_, alone := r.rehearser.try(input[:r.firstHunk], input[r.thisHunk:at], r.closing(""))
	if r.rehearser.holds(alone, isMiss) {
		r.rehearser.judge(isMiss, input[:at], r.closing("")) // this has the hunk's right number
	}
}
