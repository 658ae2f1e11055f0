// Package mcpserver serves tools to a client of the Model Context Protocol.
package mcpserver

import (
	"context"
	"io"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/patchkit/patchkit/patch/tool"
)

// maxMessage is the longest message that is read. A longer one ends the connection,
// so this is well above the tools' own limit, which is an ordinary refusal.
const maxMessage = 128 << 20

// A Server is a set of tools, and how to answer for them.
type Server struct {
	Version string
	// Instructions, if any, tell the model about all the tools.
	Instructions string
	Tools        []tool.Tool
	// Structured adds each result as JSON. Some clients then show the model that
	// in place of the text.
	Structured bool
	// OnFault gets each error that is for the user, and that the model is not told.
	// Calls may overlap.
	OnFault func(toolName string, err error)
}

// Serve answers one client until its input or ctx ends.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	server := mcp.NewServer(&mcp.Implementation{Name: "patchkit", Version: s.Version}, &mcp.ServerOptions{Instructions: s.Instructions})
	turns := &turns{tools: s.Tools}
	for _, t := range s.Tools {
		server.AddTool(&mcp.Tool{
			Name: t.Name, Description: t.Description, InputSchema: t.Schema,
			Annotations: &mcp.ToolAnnotations{ReadOnlyHint: t.ReadOnly, OpenWorldHint: new(false)},
		}, s.handler(t, turns))
	}
	err := server.Run(ctx, &mcp.IOTransport{Reader: io.NopCloser(turns.watch(in)), Writer: nopCloser{out}, MaxLineLength: maxMessage})
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// handler gives a refusal as a result, not a protocol error, so that the model sees it.
func (s *Server) handler(t tool.Tool, turns *turns) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		turn := turns.enter()
		defer turns.leave()
		result := t.Call(turn.Context(ctx), request.Params.Arguments)
		if !result.OK && len(result.Refusals) == 0 {
			s.OnFault(t.Name, result.Err)
		}
		answer := &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: result.Message}}, IsError: !result.OK}
		if s.Structured {
			answer.StructuredContent = result
		}
		return answer, nil
	}
}

type nopCloser struct{ io.Writer }

func (nopCloser) Close() error { return nil }
