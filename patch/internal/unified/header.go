package unified

import (
	"io/fs"
	"strings"

	"github.com/patchkit/patchkit/patch/internal/lines"
	"github.com/patchkit/patchkit/patch/internal/reply"
)

const (
	gitHeader = "diff --git "
	hexDigits = "0123456789abcdef"
)

// opensFile reports whether l starts a file's part of a diff.
func (g *grammar) opensFile(l lines.Line) bool {
	text := strings.TrimLeft(l.Text, " \t")
	if strings.HasPrefix(text, gitHeader) || isCombinedHeader(text) {
		return true
	}
	name, ok := strings.CutPrefix(text, "--- ")
	if !ok {
		return false
	}
	next := g.In.After(l)
	plus := strings.TrimPrefix(next.Text, lines.Indentation(l.Text))
	if next.Last() && lines.IsStartOf(plus, "+++ ") {
		// The input stops here: in a header, unless this is a line of prose.
		name, _, _ = strings.Cut(name, "\t")
		looksLikePath := name == "a" || strings.ContainsAny(name, `./\`) && !strings.Contains(name, " ")
		return plus != "" || looksLikePath
	}
	return strings.HasPrefix(plus, "+++ ")
}

func isCombinedHeader(text string) bool {
	return strings.HasPrefix(text, "diff --cc ") || strings.HasPrefix(text, "diff --combined ")
}

// startsFilePart reports whether text is one of the lines that diff programs
// write between two files.
func startsFilePart(text string) bool {
	for _, prefix := range [...]string{"diff -", "Index: ", "Only in ", "Binary files "} {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// startsNextFile reports whether l shows that a file's hunks are over.
func (g *grammar) startsNextFile(l lines.Line) bool {
	return startsFilePart(l.Text) || g.opensFile(l) || g.commitStyle(l) != noCommit
}

// readHeader reads the lines before a file's first hunk.
func (g *grammar) readHeader() (*file, error) {
	in := g.In
	f := &file{first: in.Head()}
	if isCombinedHeader(f.first.Text) {
		in.File = unquote(strings.SplitN(f.first.Text, " ", 3)[2])
		return nil, unsupported(in, f.first, combinedDiff)
	}
	if names, ok := strings.CutPrefix(f.first.Text, gitHeader); ok {
		// Git does not quote a name that ends in a space.
		f.git, f.quoted = true, strings.HasSuffix(names, `"`) || strings.HasSuffix(names, " ")
		f.to = in.Keep(gitName(names))
		in.File = f.to
		in.Skip(f.first.Size)
		if err := g.readGitLines(f); err != nil {
			return nil, err
		}
	}
	if minus := in.Head(); strings.HasPrefix(minus.Text, "--- ") && (g.opensFile(minus) || minus.Last()) {
		plus := in.After(minus)
		if !strings.HasPrefix(plus.Text, "+++ ") || plus.Last() && plus.Trimmed() != "+++ "+devNull {
			return nil, g.unfinishedHeader(f)
		}
		g.takeNames(f, in.Keep(minus.Text[4:]), in.Keep(plus.Text[4:]))
		in.Skip(minus.Size)
		in.Skip(plus.Size)
	}
	f.from = f.to
	if f.moved() {
		f.from, f.to = f.source, f.target
	}
	f.from, f.to = reply.InDir(g.dir, f.from), reply.InDir(g.dir, f.to)
	in.File = f.from
	return f, nil
}

func (g *grammar) unfinishedHeader(f *file) error {
	return g.In.Truncated(f.first, "a file's diff", "Send it whole, with its hunks.")
}

// readGitLines reads git's extended header lines.
func (g *grammar) readGitLines(f *file) error {
	in := g.In
	for {
		l := in.Head()
		key, value := cutGitKey(l.Text)
		var err error
		switch key {
		case "":
			if l.Last() && l.Text != "" && isGitLineStart(l.Text) {
				return g.unfinishedHeader(f)
			}
			return nil
		case "old mode ":
			f.hasOldMode = true
			_, err = parseMode(in, l, value)
		case "new mode ", "new file mode ":
			f.created = f.created || key == "new file mode "
			f.mode, err = parseMode(in, l, value)
		case "deleted file mode ":
			f.deleted = true
			_, err = parseMode(in, l, value)
		case "rename from ", "copy from ":
			f.source, f.copied = in.Keep(unquote(value)), key == "copy from "
			in.File = f.source
		case "rename to ", "copy to ":
			f.target = in.Keep(unquote(value))
			if l.Last() && !strings.HasSuffix(f.first.Text, strings.TrimPrefix(value, `"`)) {
				return g.unfinishedHeader(f)
			}
		case "similarity index ", "dissimilarity index ":
			f.edited = l.Trimmed() != "similarity index 100%"
			f.rewritten = key == "dissimilarity index "
		case "index ":
			err = f.takeIndex(in, l, value)
		default:
			err = unsupported(in, l, binaryDiff)
		}
		if err != nil {
			return err
		}
		in.Skip(l.Size)
	}
}

var gitKeys = [...]string{
	"index ", "old mode ", "new mode ", "new file mode ", "deleted file mode ", "rename from ", "rename to ",
	"similarity index ", "dissimilarity index ", "copy from ", "copy to ", "Binary files ", "GIT binary patch",
}

func cutGitKey(text string) (key, value string) {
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
		if lines.IsStartOf(text, key) {
			return true
		}
	}
	return lines.IsStartOf(text, "--- ")
}

// parseMode returns the permissions for mode, which is from the line l.
func parseMode(in *lines.Reader, l lines.Line, mode string) (fs.FileMode, error) {
	switch strings.TrimSpace(mode) {
	case "100644", "100664":
		return 0o644, nil
	case "100755":
		return 0o755, nil
	case "120000":
		return 0, unsupported(in, l, symlinkDiff)
	case "160000":
		return 0, unsupported(in, l, submoduleDiff)
	}
	if l.Last() {
		return 0, in.Truncated(l, "a header line", "Send the diff whole.")
	}
	return 0, in.Syntax(l, "has an unknown mode", "Write 100644, or 100755 for an executable file.")
}

// takeIndex takes in the value of l, a line "index before..after mode".
func (f *file) takeIndex(in *lines.Reader, l lines.Line, value string) error {
	ids, mode, _ := strings.Cut(strings.TrimSpace(value), " ")
	before, after, _ := strings.Cut(in.Keep(ids), "..")
	f.edited, f.oldID, f.newID = true, blobID(before), blobID(after)
	f.emptyBefore, f.emptyAfter = isEmptyBlob(before), isEmptyBlob(after)
	if mode == "120000" || mode == "160000" {
		_, err := parseMode(in, l, mode)
		return err
	}
	return nil
}

// shortestID is the fewest digits that git abbreviates an id to.
const shortestID = 4

// blobID returns id if it can name content, and otherwise "". Zeros name none.
func blobID(id string) string {
	if len(id) < shortestID || strings.Trim(id, hexDigits) != "" || strings.Trim(id, "0") == "" {
		return ""
	}
	return id
}

// isEmptyBlob reports whether id abbreviates git's SHA-1 or SHA-256 id of empty content.
func isEmptyBlob(id string) bool {
	return len(id) >= shortestID && (lines.IsStartOf(id, "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391") ||
		lines.IsStartOf(id, "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813"))
}
