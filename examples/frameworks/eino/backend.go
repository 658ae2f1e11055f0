package eino

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/cloudwego/eino/adk/filesystem"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch/tool"
)

// A Backend is a [filesystem.Backend] that stays within Root's scope, and writes
// through Session. Paths are relative to the root, or absolute and under it.
type Backend struct {
	Root    *fsguard.Root
	Session *tool.Session
}

// answerKey is the context's key for a *string that the [Middleware] sends to the
// model. Eino has no other way for notes, and ends the agent at an error.
type answerKey struct{}

func tell(ctx context.Context, result *tool.Result) error {
	if answer, ok := ctx.Value(answerKey{}).(*string); ok {
		*answer = result.Message
	}
	return result.Err
}

// fail tells the model of a mistake in its request.
func fail(ctx context.Context, err error) error {
	return tell(ctx, &tool.Result{Message: err.Error(), Err: err})
}

// Write creates a file, or replaces one that the model has read whole.
func (b Backend) Write(ctx context.Context, r *filesystem.WriteRequest) error {
	return tell(ctx, b.Session.WriteFile(ctx, r.FilePath, r.Content))
}

// Edit replaces text. A refusal speaks of the arguments by eino's names.
func (b Backend) Edit(ctx context.Context, r *filesystem.EditRequest) error {
	if r.OldString == "" {
		return fail(ctx, errors.New("old_string is empty: use write_file to create a file"))
	}
	dialect := &edits.Dialect{Old: "old_string", New: "new_string", All: "replace_all", Create: "write_file"}
	edit := edits.Replace{Path: r.FilePath, Old: r.OldString, New: r.NewString, All: r.ReplaceAll, Dialect: dialect}
	return tell(ctx, b.Session.Apply(ctx, []edits.Edit{edit}))
}

// Read returns some lines of a file, which the session then counts as seen.
func (b Backend) Read(ctx context.Context, r *filesystem.ReadRequest) (*filesystem.FileContent, error) {
	text, err := b.Session.ReadText(ctx, r.FilePath, tool.Range{Start: max(r.Offset, 1), Count: max(r.Limit, 0)})
	if err != nil {
		return nil, fail(ctx, err)
	}
	return &filesystem.FileContent{Content: strings.TrimSuffix(text, "\n")}, nil
}

// relative returns name as package fs takes it. The root rejects what lies outside.
func (b Backend) relative(name string) string {
	for _, root := range b.Root.Paths() {
		if inside, err := filepath.Rel(root, name); err == nil && filepath.IsLocal(inside) {
			return filepath.ToSlash(inside)
		}
	}
	return filepath.ToSlash(filepath.Clean(name))
}
