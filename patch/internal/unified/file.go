package unified

import (
	"io/fs"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/internal/lines"
)

// A file is what a diff says about one file.
type file struct {
	first    lines.Line
	git      bool // it starts with "diff --git"
	named    bool // it has "---" and "+++" lines
	from, to string
	// quoted is set if a diff program quoted the name, and prefixInDoubt if the
	// name starts with a folder that may be a diff's prefix.
	quoted, prefixInDoubt bool

	created, deleted bool
	source, target   string // of a rename or a copy
	copied           bool
	mode             fs.FileMode
	hasOldMode       bool
	oldID, newID     string // git's blob ids
	edited           bool   // git says that the content differs
	rewritten        bool   // git says that little of it is left

	emptyBefore, emptyAfter   bool // that version is known to be empty
	absentBefore, absentAfter bool // its date suggests that it does not exist

	hunkCount int
	hunks     []edits.Hunk
	cost      int  // the memory that they take
	shift     int  // lines that the hunks so far add, by their counts
	fromEmpty bool // the last hunk is "-0,0"
	// A created or deleted file has its text in place of hunks. If it has a line
	// of the other side, that is mixed.
	text  strings.Builder
	mixed bool
}

// moved reports whether the file is renamed or copied.
func (f *file) moved() bool { return f.source != "" && f.target != "" }

// addHunk takes in a hunk that has been read.
func (f *file) addHunk(h *hunk, in *lines.Reader) error {
	r := h.ranges
	f.shift += r.New - r.Old
	f.fromEmpty = r.Known && r.Start == 0 && r.Old == 0
	f.emptyAfter = f.emptyAfter || r == lines.Ranges{Known: true}
	// A file that exists may be dated 1970 too, so the numbers must agree.
	if f.hunkCount == 0 {
		f.created = f.created || f.absentBefore && f.fromEmpty
		f.deleted = f.deleted || f.absentAfter && r.Known && r.Start == 1 && r.New == 0 && r.NewStart == 0
	}
	if !f.created && !f.deleted {
		f.cost += h.Cost()
	}
	if err := in.Reserve(f.cost); err != nil {
		return err
	}
	switch {
	case h.Len == 0:
		return nil
	case f.created:
		f.mixed = !h.WriteFile(&f.text, edits.Add) || f.mixed
	case f.deleted:
		f.mixed = !h.WriteFile(&f.text, edits.Remove) || f.mixed
	default:
		f.hunks = append(f.hunks, edits.Hunk{
			Lines: h.Lines(), Start: r.Position(h.Body), Heading: in.Keep(h.heading), BlanksAfter: h.blanksAfter(),
		})
	}
	f.hunkCount++
	return nil
}

// editOf returns the edit that a file's header and hunks make. For a copy, that
// is the change to the new file, as if it were a rename.
func (g *grammar) editOf(f *file) (edits.Edit, error) {
	in := g.In
	text := f.text.String()
	switch next := in.Head(); {
	case f.deleted && f.incomplete():
		return nil, g.refuseBareDeletion(f, next)
	case f.incomplete() && next.Last() && lines.IsStartOf(next.Text, "@@"):
		return nil, g.unfinishedHeader(f)
	case f.hunkCount == 0 && next.EOF() && g.Prose.Fence.Open():
		return nil, g.unfinishedHeader(f)
	case f.incomplete():
		return nil, in.Syntax(f.first, "starts a file's diff that lacks its hunks or a part of its header", form)
	case f.to == "" || f.created && f.deleted:
		return nil, in.Syntax(f.first, "starts a diff that names no file", form)
	case f.created && f.mixed:
		return nil, in.Syntax(f.first, "starts a new file that has old lines",
			`Start every line of a new file with "+". To change a file that exists, name it on the "---" line too.`)
	case f.created:
		return edits.Create{Path: f.to, Text: text, Mode: f.mode, Dialect: g.dialect}, nil
	case f.deleted && f.mixed:
		return nil, in.Syntax(f.first, "starts a deletion that keeps or adds lines",
			`Start every line of a deleted file with "-". To keep the file, name it on the "+++" line too.`)
	case f.deleted:
		expect := text
		return edits.Delete{Path: f.from, Expect: &expect, Dialect: g.dialect}, nil
	case f.moved() && f.hunkCount == 0 && f.mode == 0:
		return edits.Rename{From: f.from, To: f.to, Dialect: g.dialect}, nil
	}
	update := edits.Update{Path: f.from, Hunks: f.hunks, Mode: f.mode, Base: f.oldID, Dialect: g.dialect}
	if f.moved() {
		update.MoveTo = f.to
	}
	// "-0,0" is how a new file starts, but also lines put first with no context.
	update.OrCreate = f.fromEmpty && f.hunkCount == 1 && !f.moved() && !f.prefixInDoubt && f.oldID == ""
	return update, nil
}

// incomplete reports whether the header promises more than it and the hunks give.
func (f *file) incomplete() bool {
	switch {
	case (f.source == "") != (f.target == ""), f.hasOldMode && f.mode == 0:
		return true
	case f.hunkCount > 0:
		return false
	case f.deleted:
		return f.edited && !f.emptyBefore
	case f.created:
		return (f.named || f.edited) && !f.emptyAfter
	}
	return f.named || f.edited || !f.moved() && f.mode == 0
}

// refuseBareDeletion refuses the deletion of a file whose lines are not listed.
// At the end of the input, where next is, they may also have been cut off.
func (g *grammar) refuseBareDeletion(f *file, next lines.Line) error {
	const advice = `List all of the file's lines, each with "-", so that no other version of it is deleted.`
	if next.Last() {
		return g.In.Refuse(edits.Truncated, f.first, `starts a deletion that is cut off, or has no lines as with "git diff -D"`, advice)
	}
	return g.In.Syntax(f.first, `starts a deletion with no lines, as "git diff -D" writes it`, advice)
}
