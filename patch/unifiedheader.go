package patch

import (
	"io/fs"
	"strings"

	"github.com/patchkit/patchkit/edits"
)

const gitHeader = "diff --git "

// The kinds of diff that are refused by name.
const (
	binaryDiff    = "a binary diff"
	combinedDiff  = "a combined diff of a merge"
	copyDiff      = "a copy"
	submoduleDiff = "a submodule diff"
	symlinkDiff   = "a symlink diff"
)

// A fileHeader is what a unified diff says about a file before its hunks.
type fileHeader struct {
	first    line
	git      bool // it starts with "diff --git"
	named    bool // it has "---" and "+++" lines
	from, to string
	mode     fs.FileMode

	created, deleted        bool
	renameFrom, renameTo    string
	oldMode                 bool // an "old mode" line was seen
	edited                  bool // git says that the content differs
	emptyBefore, emptyAfter bool // that version is known to be empty
	epochBefore, epochAfter bool // diff -N dates an absent file to 1970
}

// opensDiff reports whether l starts a file's part of a unified diff.
func (p *parser) opensDiff(l line) bool {
	text := strings.TrimLeft(l.text, " \t")
	if strings.HasPrefix(text, gitHeader) || isCombinedHeader(text) {
		return true
	}
	name, ok := strings.CutPrefix(text, "--- ")
	if !ok {
		return false
	}
	next := p.in.after(l)
	plus := strings.TrimPrefix(next.text, indentation(l.text))
	if next.last() && isStartOf(plus, "+++ ") {
		// The input stops here: in a header, unless this is a line of prose.
		name, _, _ = strings.Cut(name, "\t")
		return plus != "" || name == "a" || hasPathSigns(name) && !strings.Contains(name, " ")
	}
	return strings.HasPrefix(plus, "+++ ")
}

func isCombinedHeader(text string) bool {
	return strings.HasPrefix(text, "diff --cc ") || strings.HasPrefix(text, "diff --combined ")
}

// fileHeader reads the lines before a file's first hunk.
func (p *parser) fileHeader() (*fileHeader, error) {
	f := &fileHeader{first: p.in.head()}
	if isCombinedHeader(f.first.text) {
		p.file = unquote(strings.SplitN(f.first.text, " ", 3)[2])
		return nil, p.unsupported(f.first, combinedDiff)
	}
	names, git := strings.CutPrefix(f.first.text, gitHeader)
	if git {
		f.git = true
		f.to = p.in.keep(gitName(names))
		f.from, p.file = f.to, f.to
		p.in.skip(f.first.size)
		if err := p.gitLines(f); err != nil {
			return nil, err
		}
	}
	if minus := p.in.head(); strings.HasPrefix(minus.text, "--- ") && (p.opensDiff(minus) || minus.last()) {
		plus := p.in.after(minus)
		if !strings.HasPrefix(plus.text, "+++ ") || plus.last() && plus.trimmed() != "+++ "+devNull {
			return nil, p.unfinishedHeader(f)
		}
		f.takeNames(p.in.keep(minus.text[4:]), p.in.keep(plus.text[4:]))
		p.in.skip(minus.size)
		p.in.skip(plus.size)
	}
	if f.renameFrom != "" && f.renameTo != "" {
		f.from, f.to = f.renameFrom, f.renameTo
	}
	p.file = f.from
	return f, nil
}

func (p *parser) unfinishedHeader(f *fileHeader) error {
	return p.truncated(f.first, "a file's diff", "Send it whole, with its hunks.")
}

// gitLines reads git's extended header lines.
func (p *parser) gitLines(f *fileHeader) error {
	for {
		l := p.in.head()
		key, value := gitLine(l.text)
		var err error
		switch key {
		case "":
			if l.last() && l.text != "" && isGitLineStart(l.text) {
				return p.unfinishedHeader(f)
			}
			return nil
		case "old mode ":
			f.oldMode = true
			_, err = p.gitMode(l, value)
		case "new mode ", "new file mode ":
			f.created = f.created || key == "new file mode "
			f.mode, err = p.gitMode(l, value)
		case "deleted file mode ":
			f.deleted = true
			_, err = p.gitMode(l, value)
		case "rename from ":
			f.renameFrom = p.in.keep(unquote(value))
			p.file = f.renameFrom
		case "rename to ":
			f.renameTo = p.in.keep(unquote(value))
			if l.last() && !strings.HasSuffix(f.first.text, strings.TrimPrefix(value, `"`)) {
				return p.unfinishedHeader(f)
			}
		case "similarity index ", "dissimilarity index ":
			f.edited = l.trimmed() != "similarity index 100%"
		case "index ":
			err = p.gitIndex(f, l, value)
		case "copy from ", "copy to ":
			p.file = unquote(value)
			err = p.unsupported(l, copyDiff)
		default:
			err = p.unsupported(l, binaryDiff)
		}
		if err != nil {
			return err
		}
		p.in.skip(l.size)
	}
}

var gitKeys = [...]string{
	"index ", "old mode ", "new mode ", "new file mode ", "deleted file mode ", "rename from ", "rename to ",
	"similarity index ", "dissimilarity index ", "copy from ", "copy to ", "Binary files ", "GIT binary patch",
}

func gitLine(text string) (key, value string) {
	for _, key := range gitKeys {
		if value, ok := strings.CutPrefix(text, key); ok {
			return key, value
		}
	}
	return "", ""
}

// isGitLineStart reports whether a header line could start with text.
func isGitLineStart(text string) bool {
	for _, key := range gitKeys {
		if isStartOf(text, key) {
			return true
		}
	}
	return isStartOf(text, "--- ")
}

func (p *parser) gitMode(l line, mode string) (fs.FileMode, error) {
	switch strings.TrimSpace(mode) {
	case "100644", "100664":
		return 0o644, nil
	case "100755":
		return 0o755, nil
	case "120000":
		return 0, p.unsupported(l, symlinkDiff)
	case "160000":
		return 0, p.unsupported(l, submoduleDiff)
	}
	if l.last() {
		return 0, p.truncated(l, "a header line", "Send the diff whole.")
	}
	return 0, p.syntax(l, "has an unknown mode", "Write 100644, or 100755 for an executable file.")
}

// gitIndex takes in a line "index before..after mode".
func (p *parser) gitIndex(f *fileHeader, l line, value string) error {
	ids, mode, _ := strings.Cut(strings.TrimSpace(value), " ")
	before, after, _ := strings.Cut(ids, "..")
	f.edited = true
	f.emptyBefore, f.emptyAfter = isEmptyBlob(before), isEmptyBlob(after)
	if mode == "120000" || mode == "160000" {
		_, err := p.gitMode(l, mode)
		return err
	}
	return nil
}

// isEmptyBlob reports whether id abbreviates git's SHA-1 or SHA-256 id of empty content.
func isEmptyBlob(id string) bool {
	return len(id) >= 4 && (isStartOf(id, "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391") ||
		isStartOf(id, "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813"))
}

// takeNames takes in what follows "---" and "+++".
func (f *fileHeader) takeNames(minus, plus string) {
	var from, to string
	from, f.epochBefore = stampedName(minus)
	to, f.epochAfter = stampedName(plus)
	f.named = true
	f.created = f.created || from == devNull
	f.deleted = f.deleted || to == devNull
	switch {
	// Only git's line can tell a prefix from a folder of that name.
	case from == devNull && (f.to == "" || !strings.HasSuffix(to, f.to)):
		f.to = strings.TrimPrefix(to, "b/")
	case to == devNull && (f.to == "" || !strings.HasSuffix(from, f.to)):
		f.to = strings.TrimPrefix(from, "a/")
	case from != devNull && to != devNull:
		f.to = withoutPrefix(from, to, f.git)
	}
	f.from = f.to
}

// noteEmptySides takes in a hunk's numbers, which confirm what a date of 1970
// suggests. A file that exists may have that date too.
func (f *fileHeader) noteEmptySides(r ranges) {
	f.emptyAfter = f.emptyAfter || r == ranges{known: true}
	f.created = f.created || f.epochBefore && r.known && r.start == 0 && r.old == 0
	f.deleted = f.deleted || f.epochAfter && r.known && r.start == 1 && r.new == 0 && r.newStart == 0
}

// fileEdit returns the edit that a header and its hunks make.
func (p *parser) fileEdit(f *fileHeader, hunks []edits.Hunk) (edits.Edit, error) {
	dialect := p.dialect(wording{format: Unified})
	renamed := f.renameFrom != "" && f.renameTo != ""
	switch next := p.in.head(); {
	case f.incomplete(len(hunks)) && next.last() && isStartOf(next.text, "@@"):
		return nil, p.unfinishedHeader(f)
	case f.incomplete(len(hunks)):
		return nil, p.syntax(f.first, "starts a file's diff that lacks its hunks or a part of its header", Unified.form())
	case f.to == "" || f.created && f.deleted:
		return nil, p.syntax(f.first, "starts a diff that names no file", Unified.form())
	case f.created:
		text, ok := wholeFile(edits.Add, hunks...)
		if !ok {
			return nil, p.syntax(f.first, "starts a new file that has old lines",
				`Start every line of a new file with "+". To change a file that exists, name it on the "---" line too.`)
		}
		return edits.Create{Path: f.to, Text: text, Mode: f.mode, Dialect: dialect}, nil
	case f.deleted:
		text, ok := wholeFile(edits.Remove, hunks...)
		if !ok {
			return nil, p.syntax(f.first, "starts a deletion that keeps or adds lines",
				`Start every line of a deleted file with "-". To keep the file, name it on the "+++" line too.`)
		}
		return edits.Delete{Path: f.from, Expect: &text, Dialect: dialect}, nil
	case renamed && len(hunks) == 0 && f.mode == 0:
		return edits.Rename{From: f.from, To: f.to, Dialect: dialect}, nil
	}
	return edits.Update{Path: f.from, Hunks: hunks, MoveTo: f.renameTo, Mode: f.mode, Dialect: dialect}, nil
}

// incomplete reports whether the header promises more than it and the hunks give.
func (f *fileHeader) incomplete(hunks int) bool {
	switch {
	case (f.renameFrom == "") != (f.renameTo == ""), f.oldMode && f.mode == 0:
		return true
	case hunks > 0:
		return false
	case f.deleted:
		return f.edited && !f.emptyBefore
	case f.created:
		return (f.named || f.edited) && !f.emptyAfter
	}
	return f.named || f.edited || f.renameTo == "" && f.mode == 0
}

func (p *parser) unsupported(l line, what string) error {
	kind, advice := edits.Syntax, "Leave it out, and make that change another way."
	switch what {
	case binaryDiff:
		kind = edits.Binary
	case combinedDiff:
		advice = "Send a diff against one parent. " + Unified.form()
	case copyDiff:
		advice = `Send the copy as a new file: a diff from "--- /dev/null" with all of its lines.`
	}
	return p.refusal(kind, l, "is part of "+what+", which is not supported", advice)
}

// unsupportedNotice refuses l, a line of prose, if it is what a diff program
// prints in place of a change that it cannot show.
func (p *parser) unsupportedNotice(l line) error {
	text := strings.TrimSuffix(l.text, "\r")
	if text[0] != 'B' && text[0] != 'S' {
		return nil
	}
	for _, notice := range [...]struct{ prefix, what string }{{"Binary files ", binaryDiff}, {"Symbolic links ", symlinkDiff}} {
		if names, ok := strings.CutPrefix(text, notice.prefix); ok && strings.HasSuffix(names, " differ") {
			from, to, _ := strings.Cut(strings.TrimSuffix(names, " differ"), " and ")
			p.file = withoutPrefix(from, to, false)
			return p.unsupported(l, notice.what)
		}
	}
	if strings.HasPrefix(text, "Submodule ") {
		if m := submoduleNotice.FindStringSubmatch(text); m != nil {
			p.file = m[1]
			return p.unsupported(l, submoduleDiff)
		}
	}
	return nil
}
