package main

import (
	"context"
	"errors"

	"github.com/patchkit/patchkit/patch/tool"
)

// A script is a [Model] whose replies are set beforehand, so that it runs offline.
type script []Message

func (s *script) Reply(context.Context, []Message, []tool.Tool) (Message, error) {
	if len(*s) == 0 {
		return Message{}, errors.New("the script has ended")
	}
	reply := (*s)[0]
	reply.Role, *s = "model", (*s)[1:]
	return reply, nil
}

// forgetful gets a line wrong, then misses a caller, and then gets it right.
func forgetful() Model {
	const (
		misremembered = `{"path": "price.go", "old_text": "func total(items []int) int {", "new_text": "func sum(items []int) int {"}`
		declaration   = `{"path": "price.go", "old_text": "func total(cents []int)", "new_text": "func sum(cents []int)"}`
		caller        = `{"path": "cart.go", "old_text": "total(cart)", "new_text": "sum(cart)"}`
	)
	return &script{
		{Tool: "edit", Text: `{"edits": [` + misremembered + `]}`},
		{Tool: "edit", Text: `{"edits": [` + declaration + `]}`},
		{Tool: "edit", Text: `{"edits": [` + declaration + ",\n           " + caller + `]}`},
		{Text: "I renamed total to sum, here and in its caller."},
	}
}
