package main

import (
	"context"
	"strings"
	"sync"

	"github.com/patchkit/patchkit/examples/internal/mcpserver"
	"github.com/patchkit/patchkit/patch/tool"
)

// mcp serves one session's tools until the client goes away.
func (c *command) mcp(ctx context.Context) int {
	tools, err := c.chosenTools(c.kit.Session(c.options.Guard.History.Session))
	if err != nil {
		return c.fail(err)
	}
	var logging sync.Mutex
	server := mcpserver.Server{
		Version:      version(),
		Instructions: "These tools read and change the files in " + c.realDir() + ". A path is relative to that folder, or absolute and under it.",
		Tools:        tools,
		OnFault: func(toolName string, err error) {
			logging.Lock()
			defer logging.Unlock()
			c.err.line("patchkit: " + toolName + ": " + err.Error())
		},
	}
	if err := server.Serve(ctx, c.in, c.out.w); err != nil {
		return c.fail(err)
	}
	return exitDone
}

func (c *command) chosenTools(session *tool.Session) (tool.Set, error) {
	if c.tools == "" {
		return session.Tools(), nil
	}
	names := strings.Split(c.tools, ",")
	for i, name := range names {
		names[i] = strings.TrimSpace(name)
	}
	return session.ToolsNamed(names...)
}
