package main

import (
	"context"
	"errors"

	"github.com/patchkit/patchkit/patch/tool"
)

// A script is a [Model] whose replies are set beforehand, so that it runs offline.
type script []Message

func (s *script) Reply(context.Context, []Message, tool.Set) (Message, error) {
	if len(*s) == 0 {
		return Message{}, errors.New("the script has ended")
	}
	reply := (*s)[0]
	reply.Role, *s = "model", (*s)[1:]
	return reply, nil
}

// forgetful misses a caller, then gets a line wrong, and then corrects just that.
func forgetful() Model {
	const (
		declaration   = `{"path": "price.go", "old_text": "func total(cents []int)", "new_text": "func sum(cents []int)"}`
		misremembered = `{"path": "cart.go", "old_text": "return total(items)", "new_text": "return sum(items)"}`
	)
	return &script{
		{Tool: "read", Text: `{"path": "price.go"}`},
		{Tool: "edit", Text: `{"edits": [` + declaration + `]}`},
		{Tool: "edit", Text: `{"edits": [` + declaration + ",\n           " + misremembered + `]}`},
		{Tool: "amend", Text: `{"changes": [{"number": 2, "action": "replace", "old_text": "total(cart)", "new_text": "sum(cart)"}]}`},
		{Text: "I renamed total to sum, here and in its caller."},
	}
}
