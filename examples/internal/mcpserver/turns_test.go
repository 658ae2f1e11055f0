package mcpserver

import (
	"io"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/patch/tool"
)

func TestTurnEndsWhenInputArrivesBetweenCalls(t *testing.T) {
	var turns turns
	// Each letter stands for a call, and each reader for one write of the client's.
	in := turns.watch(io.MultiReader(strings.NewReader("ab"), strings.NewReader("c"), strings.NewReader("d")))
	start := func() *tool.Turn {
		if _, err := in.Read(make([]byte, 1)); err != nil {
			t.Fatal(err)
		}
		return turns.enter()
	}
	first := start()
	turns.leave()
	if start() != first {
		t.Error("a call that arrived with the first has another turn")
	}
	if start() != first {
		t.Error("a call that arrived while one was running has another turn")
	}
	turns.leave()
	turns.leave()
	if start() == first {
		t.Error("a call that arrived after all answers has the same turn")
	}
}
