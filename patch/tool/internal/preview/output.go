package preview

import (
	"github.com/patchkit/patchkit/edits"
)

// A Line is a line of the diff. Package tool's PreviewLine documents its fields.
type Line struct {
	Path    string
	Hunk    int
	Op      edits.Op
	Text    string
	Number  int
	Restart bool
}

// An output gathers diff lines, and numbers them and their hunks.
type output struct {
	lines []Line // not yet handed out

	path    string
	hunk    int
	number  int  // of the next line; zero if unknown
	opens   bool // the next line is the first of a new hunk
	restart bool // the next line voids those of its hunk so far
}

// startHunk starts a hunk, which counts once it has a line.
func (o *output) startHunk(path string, number int) {
	o.path, o.number, o.opens, o.restart = path, number, true, false
}

// restartHunk starts the present hunk again.
func (o *output) restartHunk(path string, number int) {
	o.path, o.number, o.restart = path, number, !o.opens
}

func (o *output) add(diff ...edits.Line) {
	for _, l := range diff {
		if o.opens {
			o.hunk++
		}
		o.lines = append(o.lines, Line{Path: o.path, Hunk: o.hunk, Op: l.Op, Text: l.Text, Number: o.number, Restart: o.restart})
		o.opens, o.restart = false, false
		if o.number > 0 && l.Op != edits.Remove {
			o.number++
		}
	}
}
