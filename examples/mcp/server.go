package main

import (
	"context"
	"fmt"
	"log"
	"maps"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/patchkit/patchkit/patch/tool"
)

func toolsOf(kit *tool.Kit) map[string]tool.Tool {
	byName := map[string]tool.Tool{}
	for _, t := range []tool.Tool{kit.Edit(), kit.ApplyPatch(), kit.PatchOperation(), kit.TextEditor(), kit.SmartPatch(), tool.SmartPatchIn(kit)} {
		byName[t.Name] = t
	}
	return byName
}

func newServer(kit *tool.Kit, names []string) (*mcp.Server, error) {
	server := mcp.NewServer(&mcp.Implementation{Name: "patchkit", Version: "1"}, nil)
	tools := toolsOf(kit)
	for _, name := range names {
		t, ok := tools[name]
		if !ok {
			return nil, fmt.Errorf("unknown tool %q: want %s", name, strings.Join(slices.Sorted(maps.Keys(tools)), ", "))
		}
		server.AddTool(&mcp.Tool{
			Name: t.Name, Description: t.Description, InputSchema: t.Schema,
			Annotations: &mcp.ToolAnnotations{OpenWorldHint: new(false)},
		}, handler(t))
	}
	return server, nil
}

// handler gives a refusal as a result, not a protocol error, so that the model sees it.
func handler(t tool.Tool) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		result := t.Call(ctx, request.Params.Arguments)
		if !result.OK && len(result.Refusals) == 0 {
			log.Printf("%s: %v", t.Name, result.Err)
		}
		return &mcp.CallToolResult{
			Content:           []mcp.Content{&mcp.TextContent{Text: result.Message}},
			StructuredContent: result,
			IsError:           !result.OK,
		}, nil
	}
}
