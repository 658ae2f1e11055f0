package fantasy_test

import (
	"context"
	"fmt"
	"log"
	"os"

	sdk "charm.land/fantasy"
	"charm.land/fantasy/providers/openaicompat"

	"github.com/patchkit/patchkit/examples/frameworks/fantasy"
	"github.com/patchkit/patchkit/patch/tool"
)

// A whole agent. It needs a real model, so the tests compile it and do not run it.
func Example() {
	ctx := context.Background()
	kit, err := tool.Open(".", tool.ApproveAll, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer kit.Close()
	chat := kit.Session("chat-1")
	show := func(_ string, line tool.PreviewLine) { fmt.Printf("%c %q\n", line.Op, line.Text) }

	provider, err := openaicompat.New(openaicompat.WithBaseURL(os.Getenv("BASE_URL")), openaicompat.WithAPIKey(os.Getenv("API_KEY")))
	if err != nil {
		log.Print(err)
		return
	}
	model, err := provider.LanguageModel(ctx, os.Getenv("MODEL"))
	if err != nil {
		log.Print(err)
		return
	}
	model, tools := fantasy.Adapt(model, chat.Tools(), show)
	result, err := sdk.NewAgent(model, sdk.WithTools(tools...)).Stream(ctx, sdk.AgentStreamCall{Prompt: "Correct the typos in README.md."})
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(result.Response.Content.Text())
}
