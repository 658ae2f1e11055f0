package tool

import (
	"context"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/tool/internal/call"
	"github.com/patchkit/patchkit/patch/tool/internal/schema"
)

// Write returns the tool "write", which creates, appends to or replaces a file:
// {"path", "append", "content"}. It replaces only a file whose present version
// the model has seen whole, and keeps its mode, line endings and encoding.
func (s *Session) Write() Tool {
	const description = `Create a text file with its folders, or replace all of one. ` +
		`A file that exists is replaced only if you have seen all of it as it is now, so read it first; to change a part, edit it instead. ` +
		`With append, content is added as new lines at the end, with no need to read; use that to write a very long file in parts, each of whole lines. ` +
		`Write content in full, never a comment that stands for unchanged code. The file's line endings and encoding are kept.`
	return s.conversation.newTool(toolSpec{
		name: "write", description: description,
		// The long text comes last, so that a preview can refuse before it is written.
		arguments: schema.Object(
			schema.String("path", "The file, relative to the project root."),
			schema.Optional(schema.Boolean("append", "True to add content at the end of the file. Otherwise null.")),
			schema.String("content", "The whole text of the file, or the lines to add."),
		),
		changes: func(v schema.Value) (*call.Call, error) {
			if v.Bool("append") {
				return writing(v.Text("path"), v.Text("content"), call.Append)
			}
			return writing(v.Text("path"), v.Text("content"), call.Rewrite)
		},
	})
}

// WriteFile is the write tool as a Go call.
func (s *Session) WriteFile(ctx context.Context, path, content string) *Result {
	return s.write(ctx, path, content, call.Rewrite)
}

// AppendFile adds content as new lines at the end of a file, or creates the file.
func (s *Session) AppendFile(ctx context.Context, path, content string) *Result {
	return s.write(ctx, path, content, call.Append)
}

func (s *Session) write(ctx context.Context, path, content string, how call.Write) *Result {
	c, err := writing(path, content, how)
	if err != nil {
		return s.conversation.fail(err)
	}
	return s.conversation.run(ctx, c)
}

func writing(path, content string, how call.Write) (*call.Call, error) {
	c, err := callOf(edits.Create{Path: path, Text: content, Dialect: &edits.Dialect{Noun: "write", New: "content"}})
	if err != nil {
		return nil, err
	}
	c.Items[0].Write = how
	return c, nil
}
