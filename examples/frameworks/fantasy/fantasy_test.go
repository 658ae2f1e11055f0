package fantasy

import (
	"testing"

	sdk "charm.land/fantasy"
	"charm.land/fantasy/providers/openaicompat"

	"github.com/patchkit/patchkit/examples/frameworks/internal/mock"
)

func newAgent(t *testing.T, p *mock.Project, url string) sdk.Agent {
	provider, err := openaicompat.New(openaicompat.WithBaseURL(url), openaicompat.WithAPIKey("none"))
	if err != nil {
		t.Fatal(err)
	}
	model, err := provider.LanguageModel(t.Context(), "mock")
	if err != nil {
		t.Fatal(err)
	}
	model, tools := Adapt(model, p.Session.Tools(), p.Show)
	return sdk.NewAgent(model, sdk.WithTools(tools...))
}

func TestStream(t *testing.T) {
	mock.Converse(t, mock.Abilities{Streams: true, StopsEarly: true}, func(p *mock.Project, url string) error {
		_, err := newAgent(t, p, url).Stream(t.Context(), sdk.AgentStreamCall{Prompt: "Go on."})
		return err
	})
}

func TestGenerate(t *testing.T) {
	mock.Converse(t, mock.Abilities{}, func(p *mock.Project, url string) error {
		_, err := newAgent(t, p, url).Generate(t.Context(), sdk.AgentCall{Prompt: "Go on."})
		return err
	})
}
