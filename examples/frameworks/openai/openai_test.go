package openai

import (
	"slices"
	"strings"
	"testing"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"

	"github.com/patchkit/patchkit/examples/frameworks/internal/mock"
	"github.com/patchkit/patchkit/patch/tool"
)

func run(t *testing.T, p *mock.Project, tools tool.Set, url string) error {
	agent := &Agent{Client: sdk.NewClient(option.WithBaseURL(url), option.WithAPIKey("none")), Tools: tools, Show: p.Show}
	input := responses.ResponseInputParam{responses.ResponseInputItemParamOfMessage("Go on.", responses.EasyInputMessageRoleUser)}
	_, err := agent.Run(t.Context(), responses.ResponseNewParams{Model: "mock"}, input)
	return err
}

func TestConversation(t *testing.T) {
	mock.Converse(t, mock.Abilities{Streams: true, StopsEarly: true}, func(p *mock.Project, url string) error {
		return run(t, p, p.Session.Tools(), url)
	})
}

func TestBuiltInApplyPatch(t *testing.T) {
	p := mock.NewProject(t)
	model := mock.Start(t,
		mock.Turn{Tool: mock.BuiltIn, Await: p.Previewed,
			Arguments: `{"type": "update_file", "path": "job.py", "diff": "@@\n def run():\n-    return 1\n+    return \"é\"\n"}`},
		// A diff that is cut looks whole, so only the response's status tells.
		mock.Turn{Tool: mock.BuiltIn, Arguments: `{"type": "create_file", "path": "half.md", "diff": "+one\n+tw"}`, Cut: true},
		mock.Turn{Tool: mock.BuiltIn, Arguments: `{"type": "create_file", "path": "secret.txt", "diff": "+a\n+b"}`, Endless: true},
		mock.Turn{Tool: mock.BuiltIn, Arguments: `{"type": "create_file", "path": "old.md", "diff": "+a\n"}`},
		mock.Turn{Tool: mock.BuiltIn, Arguments: `{"type": "delete_file", "path": "old.md"}`},
	)
	if err := run(t, p, tool.Set{p.Session.Read(), p.Session.PatchOperation()}, model.URL); err != nil {
		t.Fatal(err)
	}
	if got := model.Offered(); !slices.Equal(got, []string{"read", mock.BuiltIn}) {
		t.Errorf("the tools offered are %q", got)
	}
	for i, status := range []string{"completed", "failed", "failed", "completed", "completed"} {
		if got := model.Answer(i + 1); !strings.Contains(got, `"status":"`+status+`","type":"apply_patch_call_output"`) {
			t.Errorf("turn %d is not %s: %s", i+1, status, got)
		}
	}
	model.WantAnswer(2, tool.Truncated().Message)
	model.WantAnswer(3, "off limits")
	p.WantFile("job.py", "def run():\r\n    return \"é\"\r\n")
	p.WantFile("half.md", "")
	p.WantFile("old.md", "")
}
