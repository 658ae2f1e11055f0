package anthropic_test

import (
	"context"
	"fmt"
	"log"
	"os"

	sdk "github.com/anthropics/anthropic-sdk-go"

	"github.com/patchkit/patchkit/examples/frameworks/anthropic"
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

	agent := &anthropic.Agent{Client: sdk.NewClient(), Tools: chat.Tools(), Show: show}
	conversation, err := agent.Run(ctx, sdk.MessageNewParams{
		Model: os.Getenv("MODEL"), MaxTokens: 16_000,
		Messages: []sdk.MessageParam{sdk.NewUserMessage(sdk.NewTextBlock("Correct the typos in README.md."))},
	})
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(len(conversation), "messages")
}
