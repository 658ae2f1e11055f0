package eino

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cloudwego/eino-ext/components/model/openai"
	"github.com/cloudwego/eino/adk"
	"github.com/cloudwego/eino/adk/filesystem"
	fstools "github.com/cloudwego/eino/adk/middlewares/filesystem"

	"github.com/patchkit/patchkit/examples/frameworks/internal/mock"
	"github.com/patchkit/patchkit/patch/tool"
)

func run(t *testing.T, url string, config *adk.ChatModelAgentConfig, streaming bool) (err error) {
	config.Name, config.Description = "coder", "Edits files."
	config.Model, err = openai.NewChatModel(t.Context(), &openai.ChatModelConfig{BaseURL: url, APIKey: "none", Model: "mock"})
	if err != nil {
		return err
	}
	agent, err := adk.NewChatModelAgent(t.Context(), config)
	if err != nil {
		return err
	}
	events := adk.NewRunner(t.Context(), adk.RunnerConfig{Agent: agent, EnableStreaming: streaming}).Query(t.Context(), "Go on.")
	for event, ok := events.Next(); ok; event, ok = events.Next() {
		if event.Err != nil {
			return event.Err
		}
		if _, _, err := adk.GetMessage(event); err != nil {
			return err
		}
	}
	return nil
}

func TestTools(t *testing.T) {
	for _, streaming := range []bool{true, false} {
		t.Run(fmt.Sprint("streaming=", streaming), func(t *testing.T) {
			mock.Converse(t, mock.Abilities{Streams: streaming, StopsEarly: streaming}, func(p *mock.Project, url string) error {
				tools := p.Session.Tools()
				config := &adk.ChatModelAgentConfig{Handlers: []adk.ChatModelAgentMiddleware{&Middleware{Tools: tools, Show: p.Show}}}
				config.ToolsConfig.Tools = Tools(tools)
				return run(t, url, config, streaming)
			})
		})
	}
}

func TestBackend(t *testing.T) {
	p := mock.NewProject(t)
	absolute, _ := json.Marshal(filepath.Join(p.Dir, "job.py"))
	model := mock.Start(t,
		mock.Turn{Tool: "ls", Arguments: `{"path": "."}`},
		mock.Turn{Tool: "grep", Arguments: `{"pattern": "RETURN", "-i": true, "output_mode": "content"}`},
		mock.Turn{Tool: "read_file", Arguments: `{"file_path": "secret.txt"}`},
		mock.Turn{Tool: "write_file", Arguments: `{"file_path": "half.md", "content": "one\ntw`, Cut: true},
		mock.Turn{Tool: "edit_file", Arguments: `{"file_path": "job.py", "old_string": "retrun 1", "new_string": "return 2"}`},
		mock.Turn{Tool: "edit_file", Arguments: `{"file_path": "job.py", "old_string": "():\n    return 1", "new_string": "():\n    return 2"}`},
		mock.Turn{Tool: "read_file", Arguments: `{"file_path": ` + string(absolute) + `}`},
		mock.Turn{Tool: "write_file", Arguments: `{"file_path": "job.py", "content": "def run():\n    return 3\n"}`},
		mock.Turn{Tool: "glob", Arguments: `{"pattern": "**/*"}`},
		mock.Turn{Tool: "read_file", Arguments: `{"file_path": "../outside"}`},
	)
	files, err := fstools.New(t.Context(), &fstools.MiddlewareConfig{Backend: Backend{Root: p.Kit.Root(), Session: p.Session}})
	if err != nil {
		t.Fatal(err)
	}
	if err := run(t, model.URL, &adk.ChatModelAgentConfig{Handlers: []adk.ChatModelAgentMiddleware{&Middleware{}, files}}, true); err != nil {
		t.Fatal(err)
	}
	model.WantAnswer(1, "job.py")
	model.WantAnswer(2, "job.py:2:    return 1")
	model.WantAnswer(3, "secret.txt")
	model.WantAnswer(4, tool.Truncated().Message)
	model.WantAnswer(5, "return 1", "old_string")
	model.WantAnswer(7, "2\t    return 2")
	model.WantAnswer(9, "job.py")
	model.WantAnswer(10, "../outside")
	for _, turn := range []int{1, 2, 9} {
		if got := model.Answer(turn); strings.Contains(got, "secret") || strings.Contains(got, ".patchkit") {
			t.Errorf("turn %d shows a denied file: %s", turn, got)
		}
	}
	if strings.Contains(model.Answer(3), "the key") {
		t.Error("a denied file was read")
	}
	p.WantFile("half.md", "")
	p.WantFile("job.py", "def run():\r\n    return 3\r\n")
}

func TestGrep(t *testing.T) {
	p := mock.NewProject(t)
	b := Backend{Root: p.Kit.Root(), Session: p.Session}
	if err := b.Write(t.Context(), &filesystem.WriteRequest{FilePath: "d/a.md", Content: "a\nb\nc\nd\n"}); err != nil {
		t.Fatal(err)
	}
	for want, request := range map[string]filesystem.GrepRequest{
		"d/a.md:1 d/a.md:2 d/a.md:3 d/a.md:4": {Pattern: "^[bc]", BeforeLines: 1, AfterLines: 5, Glob: "*.md"},
		"d/a.md:2 d/a.md:3":                   {Pattern: "b.c\n", EnableMultiline: true, Path: "d"},
		"job.py:1":                            {Pattern: "d", FileType: "py"},
		"":                                    {Pattern: `b\sc`},
	} {
		matches, err := b.GrepRaw(t.Context(), &request)
		var got []string
		for _, m := range matches {
			got = append(got, fmt.Sprint(m.Path, ":", m.Line))
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%+v: got %q, %v", request, got, err)
		}
	}
}
