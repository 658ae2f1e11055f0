package tool

import (
	"context"

	"github.com/patchkit/patchkit/patch/tool/internal/memory"
)

// A Turn is the calls that a model wrote together, before it saw the answer to any.
// Their line and cell numbers all count in what it knew then, in whatever order they
// run. Outside a turn, a call counts in what the calls before it have made.
type Turn struct {
	known map[*conversation]knowledge
}

// knowledge is what a model knew at one moment.
type knowledge struct {
	at    memory.Stamp
	cells knownNotebooks
}

// NewTurn starts a turn. Call it for each reply of the model, before its first call runs.
func (s Set) NewTurn() *Turn {
	turn := &Turn{known: map[*conversation]knowledge{}}
	for _, t := range s {
		if t.conversation != nil {
			turn.known[t.conversation] = t.conversation.knownNow()
		}
	}
	return turn
}

type turnKey struct{}

// Context returns ctx for a call of the turn: to one of the set's tools, or a Go call
// of their session.
func (t *Turn) Context(ctx context.Context) context.Context {
	return context.WithValue(ctx, turnKey{}, t)
}

func (conv *conversation) knownNow() knowledge {
	return knowledge{conv.memory.Now(), conv.cells.state()}
}

// knownFor returns what the model knew when it wrote the call that has ctx.
func (conv *conversation) knownFor(ctx context.Context) knowledge {
	if turn, ok := ctx.Value(turnKey{}).(*Turn); ok {
		if known, ok := turn.known[conv]; ok {
			return known
		}
	}
	return conv.knownNow()
}
