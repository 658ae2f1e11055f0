package codex

import (
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/internal/lines"
	"github.com/patchkit/patchkit/patch/internal/reply"
)

// A sectionReader reads what follows the line that names a file, which is in.File.
type sectionReader struct {
	in      *lines.Reader
	dialect *edits.Dialect
	strict  bool   // the rules of SmartPatch hold
	dir     string // what the paths count from
	adding  bool   // the section is a new file's
	body    lines.Body
}

// read reads the section that header, which has the given marker, starts.
func (r *sectionReader) read(header lines.Line, marker string) (edits.Edit, error) {
	in := r.in
	r.adding = false
	switch {
	case in.File == "":
		return nil, in.Syntax(header, "names no file", `Write "`+marker+` dir/file".`)
	case marker == addFile:
		return r.newFile()
	case marker == updateFile:
		return r.update(header)
	}
	if l := in.SkipBlank(); lines.HasSign(l.Text) || strings.HasPrefix(l.Text, "@") {
		return nil, in.Syntax(l, "follows a deletion", `"`+deleteFile+` path" stands alone, with no lines after it.`)
	}
	return edits.Delete{Path: in.File, Dialect: r.dialect}, nil
}

func (r *sectionReader) update(header lines.Line) (edits.Edit, error) {
	in := r.in
	l := in.Head()
	for ; !l.EOF() && lines.IsEmpty(l.Text); l = in.Head() {
		in.Skip(l.Size)
	}
	marker, to := parseMarker(l.Text)
	switch {
	case marker != moveTo:
		to = ""
	case r.strict:
		return nil, updatesOnly(in, l, "moves")
	case to == "":
		return nil, in.Syntax(l, "names no file", `Write "`+moveTo+` dir/file".`)
	default:
		to = in.Keep(reply.InDir(r.dir, to))
		in.Skip(l.Size)
	}
	if l := in.Head(); r.opensFileHeader(l) {
		return nil, in.Syntax(l, "starts the file header of a unified diff", `Leave out the "---" and "+++" lines: the line above names the file.`)
	}
	hunks, err := r.chunks()
	switch {
	case err != nil:
		return nil, err
	// If no marker follows, that line is the fault, and the caller refuses it.
	case len(hunks) > 0 || markerOf(in.Head()) == "":
		return edits.Update{Path: in.File, Hunks: hunks, MoveTo: to, Dialect: r.dialect}, nil
	case to != "":
		return edits.Rename{From: in.File, To: to, Dialect: r.dialect}, nil
	}
	return nil, in.Syntax(header, "starts a section with no hunks", form)
}

// opensFileHeader reports whether l is followed by "+++" and "@@", as a diff's "---" is.
func (r *sectionReader) opensFileHeader(l lines.Line) bool {
	if !strings.HasPrefix(l.Text, "--- ") {
		return false
	}
	plus := r.in.After(l)
	return strings.HasPrefix(plus.Text, "+++ ") && lines.IsHunkHeader(r.in.After(plus).Text)
}

// newFile reads the lines of a new file.
func (r *sectionReader) newFile() (edits.Edit, error) {
	in, body := r.in, &r.body
	r.adding = true
	body.Reset()
	for {
		l := in.Head()
		marker := markerOf(l)
		switch {
		case marker == endOfFile, body.Len == 0 && lines.IsHunkHeader(l.Text):
			in.Skip(l.Size) // habits from updates, which say nothing here
			continue
		case l.EOF() || marker != "" || !lines.IsBody(l.Text):
			return r.created()
		case l.Text == " ":
			l.Text = ""
		case r.isBad(l.Text):
			return nil, in.Syntax(l, "is not an added line", lines.ListMore(r.badLinesAfter(l))+`Start every line of a new file with "+".`)
		}
		if err := body.Take(in, l); err != nil {
			return nil, err
		}
	}
}

// created returns the new file that has the lines in the body.
func (r *sectionReader) created() (edits.Edit, error) {
	if err := r.in.Failure(); err != nil {
		return nil, err
	}
	var text strings.Builder
	r.body.WriteFile(&text, edits.Add)
	return edits.Create{Path: r.in.File, Text: text.String(), Dialect: r.dialect}, nil
}

// isBad reports whether text, which is no marker, cannot be a line of the section.
func (r *sectionReader) isBad(text string) bool {
	if r.adding {
		isBlank := text == " " || lines.IsEmpty(text)
		return !lines.IsBody(text) || !isBlank && (text[0] == ' ' || text[0] == '-')
	}
	return !lines.IsBody(text) && !isChunkHeader(text)
}

// badPrefix refuses l, the present line, and those like it in the rest of the section.
func (r *sectionReader) badPrefix(l lines.Line, moreAdvice string) error {
	return r.in.BadPrefix(l, r.badLinesAfter(l), moreAdvice)
}

func (r *sectionReader) badLinesAfter(first lines.Line) []lines.Line {
	var bad []lines.Line
	for l := range r.in.Ahead(r.in.After(first)) {
		marker := markerOf(l)
		switch {
		case marker == "" && r.isBad(l.Text):
			bad = append(bad, l)
		case marker != "" && marker != endOfFile:
			return bad
		}
	}
	return bad
}
