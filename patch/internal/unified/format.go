// Package unified reads unified diffs: those of diff and git, in the logs and
// mails that git puts them in, and as models write them.
package unified

import (
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/internal/lines"
	"github.com/patchkit/patchkit/patch/internal/newname"
	"github.com/patchkit/patchkit/patch/internal/reply"
)

const form = "Write each file's diff like this:\n--- a/dir/file\n+++ b/dir/file\n@@ -1,2 +1,2 @@\n unchanged line\n-old line\n+new line"

// Format is the format of this package.
var Format = &reply.Format{Name: "unified", Noun: "a unified diff", Form: form, Starts: "-+@*FSNIR" + hexDigits}

// A grammar finds the diffs of one reply.
type grammar struct {
	*reply.Scan
	dialect *edits.Dialect
	body    lines.Body // of the hunk being read

	// The prose before a diff sets these, and they hold for all of its files.
	dir        string // what the paths count from
	terminator string // starts the line that ends a heredoc or a tag around it

	prefixes prefixes // those last seen on the two names of a file
	counted  bool     // an earlier hunk met its counts, so the writer can count
	tree     treeDiff
	log      commitLog
}

// New returns the grammar for one scan.
func New(s *reply.Scan) reply.Grammar {
	d := lines.HunkDialect()
	d.Line = `the first number of the "@@" header`
	d.Create, d.Delete = `a diff from "--- /dev/null"`, `a diff to "+++ /dev/null"`
	return &grammar{Scan: s, dialect: d, body: lines.Body{Join: s.JoinLines, Share: s.In.IsString()}}
}

func (g *grammar) Read(i int) (bool, error) {
	in := g.In
	if i == 0 && g.Allows(Format) {
		if found, err := g.readCommit(); found {
			return true, err
		}
	}
	// JSON may follow on this line, and must not wait for its end.
	if !in.Has(i, "diff --") && !in.Has(i, "--- ") && !in.Has(i, "+++ ") && !in.Has(i, "@@") && !in.Has(i, "*** ") {
		return false, nil
	}
	switch l := in.Head(); {
	case g.opensFile(l):
		return true, g.readFile(l)
	case in.OpensHunk(l):
		return true, g.readBareHunks(l)
	case contextRange.MatchString(l.Trimmed()):
		return true, in.Syntax(l, "is part of a context diff, which is not supported", form)
	case lines.IsFileLine(l.Trimmed()) && in.OpensHunk(in.After(l)):
		return true, in.Syntax(l, `is half of a file header, which has a "---" and a "+++" line`, form)
	}
	return false, nil
}

func (g *grammar) End() error {
	if err := g.endTreeDiff(); err != nil {
		return err
	}
	afterCommand := g.Format == Format && g.Patches > 0 && strings.HasPrefix(g.Prose.Last.Trimmed(), "diff -")
	if afterCommand || g.Allows(Format) && g.StopsIn(gitHeader, "--- ", "@@ -") {
		return g.CutBeforePatch()
	}
	return nil
}

// start begins the patch whose first line is l.
func (g *grammar) start(l lines.Line) error {
	if err := g.Claim(Format, l); err != nil {
		return err
	}
	g.In.StartPatch(l, lines.Indentation(l.Text))
	// Only a heredoc shows that a "cd" in the prose is for the diff.
	last := g.Prose.Last.Text
	if last == "" || startsFilePart(last) {
		return nil
	}
	g.terminator, g.dir = g.Prose.Terminator(), ""
	var err error
	if g.terminator != "" && strings.Contains(last, "<<") {
		g.dir, err = g.Workdir()
	}
	return err
}

// readFile reads one file's part of a diff, which starts at l.
func (g *grammar) readFile(l lines.Line) error {
	if err := g.start(l); err != nil {
		return err
	}
	f, err := g.readHeader()
	if err == nil {
		err = g.readHunks(f)
	}
	if err == nil {
		return nil
	}
	if err := g.Fault(err); err != nil {
		return err
	}
	g.skipFile(l)
	return nil
}

// skipFile consumes the rest of the faulty part that starts at first.
func (g *grammar) skipFile(first lines.Line) {
	in := g.In
	for l := in.Head(); !l.EOF() && !g.Prose.Fence.ClosedBy(l.Text); l = in.Head() {
		startsNext := strings.HasPrefix(l.Text, gitHeader) || !strings.HasPrefix(first.Trimmed(), gitHeader) && g.opensFile(l)
		if l.Number > first.Number && startsNext {
			return
		}
		in.SkipLine(l)
	}
}

// readBareHunks reads hunks with no file header, which go to the caller's file.
func (g *grammar) readBareHunks(l lines.Line) error {
	if err := g.CheckBareHunk(Format, l, true); err != nil {
		return err
	}
	if err := g.start(l); err != nil {
		return err
	}
	g.In.File = g.Path
	return g.readHunks(&file{first: l, from: g.Path, to: g.Path})
}

// readHunks reads the hunks of f, and yields its edit.
func (g *grammar) readHunks(f *file) error {
	in := g.In
	var last hunk
	for l := in.Head(); !l.EOF(); l = in.Head() {
		if f.hunkCount == 0 && lines.IsEmpty(l.Text) {
			in.Skip(l.Size)
			continue
		}
		if strings.HasPrefix(l.Text, "@@@") {
			return unsupported(in, l, combinedDiff)
		}
		// The first hunk after a file's names may lack its header.
		headerless := last.Body == nil && f.named && lines.IsBody(l.Text) && !g.opensFile(l)
		if !lines.IsHunkHeader(l.Text) && !headerless {
			break
		}
		if err := g.readHunk(f, &last); err != nil {
			return err
		}
		if err := f.addHunk(&last, in); err != nil {
			return err
		}
	}
	next := in.Head()
	if f.hunkCount == 0 {
		if !f.edited && (g.startsNextFile(next) || g.closes(next)) {
			f.emptyAfter = true // how models write an empty new file
		}
		return g.yieldFile(f)
	}
	// The rest of a broken hunk must not pass for prose. After a closing fence
	// that is unlikely, and the edit does not wait for the look ahead.
	if g.closes(next) {
		before := g.Count
		if err := g.yieldFile(f); err != nil {
			return err
		}
		return g.RetractSince(before, g.checkAfterHunk(f, &last, next))
	}
	if err := g.checkAfterHunk(f, &last, next); err != nil {
		return err
	}
	return g.yieldFile(f)
}

// yieldFile checks the edit of f, and passes it on.
func (g *grammar) yieldFile(f *file) error {
	edit, err := g.editOf(f)
	if err != nil {
		return err
	}
	if err := g.checkNewName(f, edit); err != nil {
		return err
	}
	if g.log.last == nil {
		g.log.countBefore = g.Count
	}
	if err := g.log.checkOrder(g.In, f); err != nil {
		return g.RetractSince(g.log.countBefore, err)
	}
	return g.addToTreeDiff(f, edit)
}

// checkNewName refuses a doubtful name for a file that the edit makes.
func (g *grammar) checkNewName(f *file, edit edits.Edit) error {
	name := newname.Of(edit)
	switch {
	case f.created && f.prefixInDoubt:
		return g.In.Refuse(edits.BadPath, f.first, "starts a new file whose first folder may be only a diff's prefix",
			`Write "+++ b/" and then the whole path from the project root.`)
	case f.quoted && strings.Contains(name, `\`):
		return g.In.Refuse(edits.BadPath, f.first, "starts a new file with a backslash in its name, which would be taken for a slash",
			"Use slashes between folders, and no backslash in a name.")
	case f.quoted:
		return nil // a program wrote this name, however odd it is
	}
	return newname.CheckAt(edit, f.first.Number)
}
