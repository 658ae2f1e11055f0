package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/patch/tool"
)

func (d demo) toolCalls(ctx context.Context) error {
	kit, err := tool.Open(d.dir, tool.ApproveAll, nil)
	if err != nil {
		return err
	}
	defer kit.Close()

	edit := kit.Session("demo").Edit()
	for _, arguments := range []string{wrongCall, rightCall} {
		fmt.Fprintf(d.out, "The model calls %s.\n", edit.Name)
		result := d.follow(ctx, edit, arguments)
		if !result.OK && len(result.Refusals) == 0 {
			return result.Err
		}
		fmt.Fprintf(d.out, "It is told:\n\n%s\n\n", result.Message)
	}
	return nil
}

// follow paints a call's diff while its arguments arrive, and returns its answer.
func (d demo) follow(ctx context.Context, t tool.Tool, reply string) *tool.Result {
	var arguments strings.Builder
	preview := t.Preview(ctx)
	for token := range tokens(reply, d.pace) {
		arguments.WriteString(token)
		for _, line := range preview.Add(token) {
			d.paintLine(string(line.Op) + line.Text)
		}
		if refusal := preview.Refusal(); refusal != nil {
			fmt.Fprintf(d.out, "The host stops the model after %d of %d bytes.\n", arguments.Len(), len(reply))
			return refusal
		}
	}
	return t.Call(ctx, []byte(arguments.String()))
}
