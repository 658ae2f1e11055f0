package tool

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch/tool/internal/linemap"
	"github.com/patchkit/patchkit/patch/tool/internal/page"
)

// Sizes of a view, in bytes. They keep one call from filling a model's context.
const (
	maxView     = 64 << 10
	maxViewLine = 8 << 10
)

// view returns the text editor's view of a span of lines. They are as in the file,
// unescaped, since the model will copy from them.
func (f *shownFile) view(span []int) (string, error) {
	if _, err := f.load(); err != nil {
		return "", err
	}
	total := f.content.Lines
	if total == 0 {
		return "The file is empty.", nil
	}
	if !isViewRange(span, total) {
		return "", refusal(edits.Syntax, f.given, fmt.Sprintf(
			`%s: "view_range" must be a first and a last line, in order, within [1, %d]. A last line of -1 is the end.`, quote.Path(f.given), total))
	}
	first, last := span[0], min(span[1], total)
	if last == -1 {
		last = total
	}
	var b strings.Builder
	n := 0
	for line := range strings.Lines(f.content.Text) {
		n++
		if n < first {
			continue
		}
		if n > last {
			break
		}
		if b.Len() > maxView {
			fmt.Fprintf(&b, "The view stops here. For the rest, set \"view_range\" to [%d, %d].\n", n, last)
			break
		}
		line = strings.TrimSuffix(line, "\n")
		if len(line) > maxViewLine {
			f.parts = append(f.parts, page.Part{Line: n, From: 1, To: maxViewLine - len("…"), Length: len(line)})
			line = fmt.Sprintf("%s [cut: the line has %d bytes]", quote.Clip(line, maxViewLine), len(line))
		} else {
			f.lines = append(f.lines, linemap.Line(n))
		}
		fmt.Fprintf(&b, "%6d\t%s\n", n, line)
	}
	return b.String(), nil
}

func isViewRange(span []int, total int) bool {
	return len(span) == 2 && 1 <= span[0] && span[0] <= total && (span[0] <= span[1] || span[1] == -1)
}

// listFolder lists dir two levels deep. It does not enter hidden folders, or links.
func listFolder(fsys fs.FS, dir string) (string, error) {
	var lines []string
	err := fs.WalkDir(fsys, dir, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == dir:
			return err
		case err != nil: // it is listed, but cannot be entered
			return nil
		case !entry.IsDir():
			lines = append(lines, quote.Path(name))
			return nil
		}
		lines = append(lines, quote.Path(name)+"/")
		if path.Dir(name) != dir || strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return nil
	})
	if len(lines) == 0 {
		return "The folder is empty.", err
	}
	return bounded(lines, "entries") + "\n", err
}
