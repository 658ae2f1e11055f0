package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/patchkit/patchkit/patch/tool"
)

// A Model is a language model with tools. Implement it over a vendor's SDK.
type Model interface {
	// Reply returns the model's next message.
	Reply(ctx context.Context, history []Message, tools tool.Set) (Message, error)
}

// A Message is one turn of the user, the model or a tool.
type Message struct {
	Role string
	Text string
	// Tool is the tool that the model calls, with Text as the arguments.
	Tool string
}

// maxTurns stops a model that never gets it right.
const maxTurns = 20

// work lets the model call tools until it answers in words, and tells log of each turn.
func work(ctx context.Context, model Model, tools tool.Set, task string, log io.Writer) error {
	var history []Message
	add := func(m Message) {
		history = append(history, m)
		if m.Tool != "" {
			m.Role += " calls " + m.Tool
		}
		fmt.Fprintf(log, "== %s\n%s\n\n", m.Role, m.Text)
	}
	add(Message{Role: "user", Text: task})
	for range maxTurns {
		reply, err := model.Reply(ctx, history, tools)
		if err != nil {
			return err
		}
		add(reply)
		if reply.Tool == "" {
			return nil
		}
		result := tools.Call(ctx, reply.Tool, []byte(reply.Text))
		// A refusal is for the model to act on; anything else is the host's.
		if !result.OK && len(result.Refusals) == 0 {
			return result.Err
		}
		add(Message{Role: "tool", Text: result.Message})
	}
	return errors.New("the model did not finish")
}
