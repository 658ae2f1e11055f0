package openai_test

import (
	"context"
	"fmt"
	"log"
	"os"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/responses"

	"github.com/patchkit/patchkit/examples/frameworks/openai"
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

	agent := &openai.Agent{Client: sdk.NewClient(), Tools: tool.Set{chat.Read(), chat.PatchOperation(), chat.Amend()}, Show: show}
	conversation, err := agent.Run(ctx, responses.ResponseNewParams{Model: os.Getenv("MODEL")}, responses.ResponseInputParam{
		responses.ResponseInputItemParamOfMessage("Correct the typos in README.md.", responses.EasyInputMessageRoleUser),
	})
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(len(conversation), "items")
}
