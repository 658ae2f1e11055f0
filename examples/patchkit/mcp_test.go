package main

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A client talks to "patchkit mcp" in a process of its own.
type client struct {
	t *testing.T
	*mcp.ClientSession
}

type arguments map[string]any

func (s *session) serve(flags ...string) client {
	server := s.process(append([]string{"mcp", "--no-sync"}, flags...)...)
	server.Stderr = os.Stderr
	sdk := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	c := client{s.t, must(sdk.Connect(s.t.Context(), &mcp.CommandTransport{Command: server}, nil))}
	s.t.Cleanup(func() {
		if err := c.Close(); err != nil {
			s.t.Errorf("the server did not end cleanly: %v", err)
		}
	})
	return c
}

func (c client) call(refused bool, name string, a arguments, says string) string {
	c.t.Helper()
	answer := must(c.CallTool(c.t.Context(), &mcp.CallToolParams{Name: name, Arguments: a}))
	text := answer.Content[0].(*mcp.TextContent).Text
	if answer.IsError != refused || answer.StructuredContent != nil || !strings.Contains(text, says) {
		c.t.Fatalf("%s: refused is %v, with %v and the text:\n%s", name, answer.IsError, answer.StructuredContent, text)
	}
	return text
}

func (c client) lands(name string, a arguments, says string) string {
	c.t.Helper()
	return c.call(false, name, a, says)
}

func (c client) refused(name string, a arguments, says string) string {
	c.t.Helper()
	return c.call(true, name, a, says)
}

func edit(path, old, text string) arguments {
	return arguments{"edits": []arguments{{"path": path, "old_text": old, "new_text": text}}}
}

func TestMCPListsItsTools(t *testing.T) {
	for flags, want := range map[string][]string{
		"":                         {"amend", "edit", "notebook_edit", "read (read-only)", "replace_lines", "write"},
		"--tools apply_patch,read": {"apply_patch", "read (read-only)"},
	} {
		var got []string
		for _, listed := range must(newSession(t, nil).serve(strings.Fields(flags)...).ListTools(t.Context(), nil)).Tools {
			if listed.Annotations.ReadOnlyHint {
				listed.Name += " (read-only)"
			}
			got = append(got, listed.Name)
		}
		equal(t, "tools", want, got)
	}
}

func TestMCPHoldsAConversation(t *testing.T) {
	s := newSession(t, tree{"f": "a\na\n"})
	c := s.serve("--session", "chat")
	c.lands("read", arguments{"path": "f"}, "1|a\n2|a\n")
	s.write("f", "a\na\nmine\n")
	c.refused("write", arguments{"path": "f", "content": "x\n"}, "mine")
	refusal := c.refused("edit", edit("f", "a", "b"), "amend")
	number := must(strconv.Atoi(regexp.MustCompile(`(?m)^\[(\d+)\] `).FindStringSubmatch(refusal)[1]))
	c.lands("amend", arguments{"changes": []arguments{{"number": number, "action": "accept", "line": 2}}}, "f")
	s.holds(tree{"f": "a\nb\nmine\n"})
	s.run(0, "", "undo", "--session", "chat")
	s.holds(tree{"f": "a\na\nmine\n"})
}

func TestMCPTakesTheGuardsFlags(t *testing.T) {
	needs(t, "grep")
	files := tree{"a.py": "x = (1)\n", "b.md": "b\n", "c.env": "c\n"}
	s := newSession(t, files)
	c := s.serve("--allow", "*.py", "--allow-read", "**", "--deny", "*.env", "--strict-syntax", "--", "grep", "-q", "x", "a.py")
	c.lands("read", arguments{"path": "b.md"}, "1|b")
	c.refused("read", arguments{"path": "c.env"}, "c.env")
	c.refused("edit", edit("b.md", "b", "B"), "b.md")
	c.refused("edit", edit("a.py", "(1)", "(1"), "a.py")
	c.refused("edit", edit("a.py", "x", "y"), "grep")
	s.holds(files)
}

func TestMCPChecksNewText(t *testing.T) {
	joined, confirm := edit("env", "A=1\n", "A=3"), arguments{"changes": []arguments{{"number": 1, "action": "confirm"}}}
	s := newSession(t, tree{"env": "A=1\nB=2\n"})
	c := s.serve("--no-confirm")
	c.refused("edit", joined, "[1] ")
	c.refused("amend", confirm, "")
	c = s.serve()
	c.refused("edit", joined, "confirm")
	c.lands("amend", confirm, "env")
	s.holds(tree{"env": "A=3B=2\n"})
}

// The SDK's own limit on a message is 16 MiB, past which it hangs up.
func TestMCPTakesALargeCall(t *testing.T) {
	content := strings.Repeat(strings.Repeat("x", 1023)+"\n", 17<<10)
	answer := newSession(t, nil).serve().lands("write", arguments{"path": "big", "content": content}, "big")
	if len(answer) > 1000 {
		t.Errorf("the answer has %d bytes", len(answer))
	}
}
