package tool

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/pathname"
	"github.com/patchkit/patchkit/internal/quote"
)

// Sizes of a view, in bytes. They keep one call from filling a model's context.
const (
	maxView     = 64 << 10
	maxViewLine = 8 << 10
)

func (k *Kit) view(ctx context.Context, c call) *Result {
	shown, err := k.show(ctx, c)
	r := Report(nil, err)
	if refused := asRefusals(err); refused != nil {
		// The usual text speaks of writing, and of sending the edits again.
		r.Message = refused.Refusals[0].Message
	} else if err == nil {
		r.Message = shown
	}
	return r
}

func (k *Kit) show(ctx context.Context, c call) (string, error) {
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	name, fsys, o := c.text("path"), k.root.FS(), k.absolute()
	if clean, err := pathname.Clean(name, o.Roots...); err == nil {
		if info, err := fs.Stat(fsys, clean); err == nil && info.IsDir() {
			return listFolder(fsys, clean)
		}
	}
	content, err := edits.Read(edits.FS(fsys), name, o)
	if err != nil {
		return "", err
	}
	if content == "" {
		return "The file is empty.", nil
	}
	total := align.CountLines(content)
	span := []float64{1, -1}
	if raw := c.members["view_range"]; raw != nil {
		_ = json.Unmarshal(raw, &span) // the schema has vouched for it
	}
	if len(span) != 2 || span[0] < 1 || span[0] > float64(total) || span[1] < span[0] && span[1] != -1 {
		return "", refusal(edits.Syntax, name, fmt.Sprintf(
			`%s: "view_range" must be a first and a last line, in order, within [1, %d]. A last line of -1 is the end.`, quote.Path(name), total))
	}
	last := total
	if span[1] != -1 && span[1] < float64(total) {
		last = int(span[1])
	}
	return numbered(content, int(span[0]), last), nil
}

// numbered returns lines as they are, unescaped, since the model will copy from them.
func numbered(content string, first, last int) string {
	var b strings.Builder
	n := 0
	for line := range strings.Lines(content) {
		if n++; n < first {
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
			line = fmt.Sprintf("%s [cut: the line has %d bytes]", quote.Clip(line, maxViewLine), len(line))
		}
		fmt.Fprintf(&b, "%6d\t%s\n", n, line)
	}
	return b.String()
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
