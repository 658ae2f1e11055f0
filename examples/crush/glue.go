package main

import (
	"context"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/tool"
)

// fileTools returns the host's four tools for one conversation.
func fileTools(chat *tool.Session) map[string]handler {
	// With these, a refusal uses the words of the host's schemas.
	words := &edits.Dialect{Old: "old_string", New: "new_string", All: "replace_all"}
	replace := func(ctx context.Context, path string, changes ...change) response {
		var list []edits.Edit
		for _, c := range changes {
			list = append(list, edits.Replace{Path: path, Old: c.OldString, New: c.NewString, All: c.ReplaceAll, Dialect: words})
		}
		return respond(chat.Apply(ctx, list))
	}
	return map[string]handler{
		"edit": typed(func(ctx context.Context, p editParams) response {
			return replace(ctx, p.FilePath, p.change)
		}),
		"multiedit": typed(func(ctx context.Context, p multiEditParams) response {
			return replace(ctx, p.FilePath, p.Edits...)
		}),
		"write": typed(func(ctx context.Context, p writeParams) response {
			return respond(chat.WriteFile(ctx, p.FilePath, p.Content))
		}),
		"view": typed(func(ctx context.Context, p viewParams) response {
			return respond(chat.ReadFile(ctx, p.FilePath, tool.Page{Offset: p.Offset, Limit: p.Limit, Column: p.Column}))
		}),
	}
}

func respond(result *tool.Result) response {
	r := response{Text: result.Message, IsError: !result.OK}
	if !result.OK && len(result.Refusals) == 0 {
		r.Fault = result.Err
	}
	for _, c := range result.Plan.Changes() {
		r.OldContent, r.NewContent = c.Before.Data, c.After.Data
	}
	return r
}
