package tool

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"sync"
)

// A Reply follows the tool calls in one reply of a model, as they stream in. It
// previews them, and keeps a call that was cut short from running: SDKs empty or
// repair such arguments, and a repaired call would write half a file.
//
// It is safe for concurrent use.
type Reply struct {
	tools Set
	show  func(id string, line PreviewLine)
	turn  *Turn

	mu    sync.Mutex
	calls map[string]*streamedCall
	cut   bool
}

type streamedCall struct {
	arguments strings.Builder
	// preview is nil for a tool that is not in the set.
	preview *Preview
}

// NewReply starts a reply, whose calls are one [Turn]. Show, which may be nil, gets
// each line of the calls' diffs as soon as it is known. It must not use the reply.
func (s Set) NewReply(show func(id string, line PreviewLine)) *Reply {
	return &Reply{tools: s, show: show, turn: s.NewTurn(), calls: map[string]*streamedCall{}}
}

// Add takes the next piece of a call's arguments. Add each call of the reply as
// it starts, with its tool's name and an empty piece; later pieces need no name.
//
// It reports whether the call will be refused however it goes on. The host may
// then stop the model, and answer the call as usual. That is known only of the
// reply's first call, since the files may change before a later one runs.
func (r *Reply) Add(ctx context.Context, id, name, piece string) (refused bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	call := r.calls[id]
	if call == nil {
		call = &streamedCall{}
		for _, t := range r.tools {
			if t.Name == name {
				call.preview = t.Preview(ctx)
			}
		}
		r.calls[id] = call
	}
	call.arguments.WriteString(piece)
	if call.preview == nil {
		return false
	}
	for _, line := range call.preview.Add(piece) {
		if r.show != nil {
			r.show(id, line)
		}
	}
	return len(r.calls) == 1 && call.preview.Refusal() != nil
}

// Cut records that the reply ended at the model's token limit. None of its calls
// will run, since one that is whole may be the first half of a change.
func (r *Reply) Cut() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cut = true
}

// Refusal returns the answer to a call that must not run, because it or the reply
// stops early. Otherwise it returns nil. It serves the host's own tools too.
func (r *Reply) Refusal(id string) *Result {
	r.mu.Lock()
	defer r.mu.Unlock()
	call := r.calls[id]
	switch {
	case r.cut:
		return Truncated()
	case call == nil || !stopsEarly(call.arguments.String()):
		return nil
	case len(r.calls) == 1 && call.preview != nil && call.preview.Refusal() != nil:
		return call.preview.Refusal()
	}
	return Truncated()
}

// Call answers a call once the reply has ended: with [Reply.Refusal], or else by
// running the tool. If pieces of the call were added, they count in place of
// arguments.
func (r *Reply) Call(ctx context.Context, id, name string, arguments []byte) *Result {
	if refusal := r.Refusal(id); refusal != nil {
		return refusal
	}
	r.mu.Lock()
	if call := r.calls[id]; call != nil && call.arguments.Len() > 0 {
		arguments = []byte(call.arguments.String())
	}
	r.mu.Unlock()
	return r.tools.Call(r.turn.Context(ctx), name, arguments)
}

// stopsEarly reports whether text is the start of a JSON value, and not a whole one.
func stopsEarly(text string) bool {
	return errors.Is(json.NewDecoder(strings.NewReader(text)).Decode(new(json.RawMessage)), io.ErrUnexpectedEOF)
}
