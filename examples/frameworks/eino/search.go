package eino

import (
	"cmp"
	"context"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/cloudwego/eino/adk/filesystem"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// LsInfo lists a folder.
func (b Backend) LsInfo(ctx context.Context, r *filesystem.LsInfoRequest) ([]filesystem.FileInfo, error) {
	return b.GlobInfo(ctx, &filesystem.GlobInfoRequest{Path: r.Path, Pattern: "*"})
}

// GlobInfo finds the files and folders that match a pattern.
func (b Backend) GlobInfo(ctx context.Context, r *filesystem.GlobInfoRequest) (found []filesystem.FileInfo, err error) {
	dir := b.relative(r.Path)
	folder, err := fs.Sub(b.Root.FS(), dir)
	if err == nil {
		_, err = fs.Stat(folder, ".")
	}
	if err != nil {
		return nil, fail(ctx, err)
	}
	err = doublestar.GlobWalk(folder, b.relative(r.Pattern), func(name string, entry fs.DirEntry) error {
		info, err := entry.Info()
		if err == nil && name != "." {
			found = append(found, filesystem.FileInfo{
				Path: path.Join(dir, name), IsDir: info.IsDir(), Size: info.Size(), ModifiedAt: info.ModTime().Format(time.RFC3339),
			})
		}
		return ctx.Err()
	}, doublestar.WithNoFollow())
	if err != nil {
		return nil, fail(ctx, err)
	}
	return found, nil
}

// GrepRaw searches text files for a regular expression. A FileType is an extension.
func (b Backend) GrepRaw(ctx context.Context, r *filesystem.GrepRequest) (found []filesystem.GrepMatch, err error) {
	flags := "(?m)"
	if r.CaseInsensitive {
		flags += "(?i)"
	}
	if r.EnableMultiline {
		flags += "(?s)"
	}
	pattern, err := regexp.Compile(flags + r.Pattern)
	if err != nil {
		return nil, fail(ctx, err)
	}
	err = fs.WalkDir(b.Root.FS(), b.relative(r.Path), func(name string, entry fs.DirEntry, err error) error {
		ofType := r.FileType == "" || path.Ext(name) == "."+r.FileType
		wanted := ofType && doublestar.MatchUnvalidated("**/"+cmp.Or(r.Glob, "*"), name)
		if err != nil || entry.IsDir() || !wanted {
			return cmp.Or(err, ctx.Err())
		}
		data, err := fs.ReadFile(b.Root.FS(), name)
		if text, isText := decode(data); err == nil && isText {
			found = append(found, grep(name, text, pattern, r)...)
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, fail(ctx, err)
	}
	return found, nil
}

// decode returns a file's text with LF endings, unless the file is binary.
func decode(data []byte) (text string, ok bool) {
	text, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	return strings.ReplaceAll(text, "\r\n", "\n"), err == nil && !strings.Contains(text, "\x00")
}

// grep returns the lines of text that match, with the lines around them, each once.
func grep(name, text string, pattern *regexp.Regexp, r *filesystem.GrepRequest) (found []filesystem.GrepMatch) {
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	var spans [][]int // the matches, as offsets in text
	if r.EnableMultiline {
		spans = pattern.FindAllStringIndex(text, -1)
	}
	start, next := 0, 0 // the line's offset, and the first line that is not reported yet
	for i, line := range lines {
		for len(spans) > 0 && spans[0][1] <= start {
			spans = spans[1:]
		}
		start += len(line) + 1
		if len(spans) > 0 && spans[0][0] < start || pattern.MatchString(line) {
			for next = max(next, i-max(r.BeforeLines, 0)); next <= min(i+max(r.AfterLines, 0), len(lines)-1); next++ {
				found = append(found, filesystem.GrepMatch{Path: name, Line: next + 1, Content: lines[next]})
			}
		}
	}
	return found
}
