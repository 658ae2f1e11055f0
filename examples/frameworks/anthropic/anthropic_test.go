package anthropic

import (
	"testing"

	sdk "github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"

	"github.com/patchkit/patchkit/examples/frameworks/internal/mock"
	"github.com/patchkit/patchkit/patch/tool"
)

func run(t *testing.T, p *mock.Project, url string) error {
	agent := &Agent{Client: sdk.NewClient(option.WithBaseURL(url), option.WithAPIKey("none")), Tools: p.Session.Tools(), Show: p.Show}
	_, err := agent.Run(t.Context(), sdk.MessageNewParams{
		Model: "mock", MaxTokens: 100, Messages: []sdk.MessageParam{sdk.NewUserMessage(sdk.NewTextBlock("Go on."))},
	})
	return err
}

func TestConversation(t *testing.T) {
	mock.Converse(t, mock.Abilities{Streams: true, StopsEarly: true}, func(p *mock.Project, url string) error { return run(t, p, url) })
}

func TestWholeCallInAReplyThatIsCut(t *testing.T) {
	p := mock.NewProject(t)
	model := mock.Start(t, mock.Turn{Tool: "write", Arguments: `{"path": "a", "content": "a"}`, Cut: true})
	if err := run(t, p, model.URL); err != nil {
		t.Fatal(err)
	}
	model.WantAnswer(1, tool.Truncated().Message)
	p.WantFile("a", "")
}
