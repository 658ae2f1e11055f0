package eino_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/cloudwego/eino-ext/components/model/openai"
	"github.com/cloudwego/eino/adk"

	"github.com/patchkit/patchkit/examples/frameworks/eino"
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

	model, err := openai.NewChatModel(ctx, &openai.ChatModelConfig{BaseURL: os.Getenv("BASE_URL"), APIKey: os.Getenv("API_KEY"), Model: os.Getenv("MODEL")})
	if err != nil {
		log.Print(err)
		return
	}
	tools := chat.Tools()
	config := &adk.ChatModelAgentConfig{Name: "coder", Description: "Edits files.", Model: model}
	config.ToolsConfig.Tools = eino.Tools(tools)
	config.Handlers = []adk.ChatModelAgentMiddleware{&eino.Middleware{Tools: tools, Show: show}}
	agent, err := adk.NewChatModelAgent(ctx, config)
	if err != nil {
		log.Print(err)
		return
	}
	events := adk.NewRunner(ctx, adk.RunnerConfig{Agent: agent, EnableStreaming: true}).Query(ctx, "Correct the typos in README.md.")
	for event, ok := events.Next(); ok; event, ok = events.Next() {
		message, _, err := adk.GetMessage(event)
		fmt.Println(message, err, event.Err)
	}
}
