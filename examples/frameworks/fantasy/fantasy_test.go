package fantasy

import (
	"context"
	"testing"

	sdk "charm.land/fantasy"
	"charm.land/fantasy/providers/openaicompat"

	"github.com/patchkit/patchkit/examples/frameworks/internal/mock"
	"github.com/patchkit/patchkit/patch/tool"
)

func connect(t *testing.T, url string) sdk.LanguageModel {
	provider, err := openaicompat.New(openaicompat.WithBaseURL(url), openaicompat.WithAPIKey("none"))
	if err != nil {
		t.Fatal(err)
	}
	model, err := provider.LanguageModel(t.Context(), "mock")
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func newAgent(p *mock.Project, model sdk.LanguageModel) sdk.Agent {
	model, tools := Adapt(model, p.Session.Tools(), p.Show)
	return sdk.NewAgent(model, sdk.WithTools(tools...))
}

func TestStream(t *testing.T) {
	mock.Converse(t, mock.Abilities{Streams: true, StopsEarly: true}, func(p *mock.Project, url string) error {
		_, err := newAgent(p, connect(t, url)).Stream(t.Context(), sdk.AgentStreamCall{Prompt: "Go on."})
		return err
	})
}

func TestGenerate(t *testing.T) {
	mock.Converse(t, mock.Abilities{}, func(p *mock.Project, url string) error {
		_, err := newAgent(p, connect(t, url)).Generate(t.Context(), sdk.AgentCall{Prompt: "Go on."})
		return err
	})
}

// limited reports the token limit for a reply with calls, as fantasy's provider
// for Anthropic does and those for OpenAI do not.
type limited struct{ sdk.LanguageModel }

func (m limited) Stream(ctx context.Context, call sdk.Call) (sdk.StreamResponse, error) {
	parts, err := m.LanguageModel.Stream(ctx, call)
	return func(yield func(sdk.StreamPart) bool) {
		parts(func(part sdk.StreamPart) bool {
			if part.FinishReason == sdk.FinishReasonToolCalls {
				part.FinishReason = sdk.FinishReasonLength
			}
			return yield(part)
		})
	}, err
}

func TestWholeCallInAReplyThatIsCut(t *testing.T) {
	p := mock.NewProject(t)
	server := mock.Start(t, mock.Turn{Tool: "write", Arguments: `{"path": "a", "content": "a"}`, Cut: true})
	if _, err := newAgent(p, limited{connect(t, server.URL)}).Stream(t.Context(), sdk.AgentStreamCall{Prompt: "Go on."}); err != nil {
		t.Fatal(err)
	}
	server.WantAnswer(1, tool.Truncated().Message)
	p.WantFile("a", "")
}
