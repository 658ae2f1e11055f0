// Package mock is a scripted model on loopback, which speaks three vendors' protocols.
package mock

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// A Turn is one reply of the model: a call of a tool.
type Turn struct {
	// Tool is a function's name, or [BuiltIn] with an operation as its Arguments.
	Tool, Arguments string
	// Cut ends the reply at the token limit.
	Cut bool
	// Await, if set, holds the end of the reply back until it is closed.
	Await <-chan struct{}
	// Endless goes on with the arguments until the client hangs up.
	Endless bool
}

// BuiltIn is the apply_patch tool of OpenAI's Responses API.
const BuiltIn = "built-in apply_patch"

// A Model plays its turns, and then says "Done."
type Model struct {
	URL string

	t        *testing.T
	turns    []Turn
	mu       sync.Mutex
	requests []object
}

type object = map[string]any

// Start serves a model until the test ends.
func Start(t *testing.T, turns ...Turn) *Model {
	m := &Model{t: t, turns: turns}
	server := httptest.NewServer(http.HandlerFunc(m.serve))
	t.Cleanup(server.Close)
	t.Cleanup(server.CloseClientConnections)
	m.URL = server.URL
	return m
}

func (m *Model) serve(w http.ResponseWriter, r *http.Request) {
	var request object
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		m.t.Errorf("the request is not JSON: %v", err)
	}
	m.mu.Lock()
	m.requests = append(m.requests, request)
	n := len(m.requests)
	m.mu.Unlock()
	out := &reply{t: m.t, w: w, r: r, id: callID(n)}
	if n <= len(m.turns) {
		out.Turn = m.turns[n-1]
	}
	w.Header().Set("Content-Type", "text/event-stream")
	switch {
	case strings.HasSuffix(r.URL.Path, "/messages"):
		out.messages()
	case strings.HasSuffix(r.URL.Path, "/responses"):
		out.responses()
	case request["stream"] == true:
		out.chatChunks()
	default:
		out.chatCompletion()
	}
}

func callID(turn int) string { return fmt.Sprint("call_", turn) }

// Answer returns, as JSON, what the client's last request gives as the result of
// a turn's call. Turns count from 1.
func (m *Model) Answer(turn int) string {
	var answer []byte
	m.walk(func(o object) {
		isOutput := o["call_id"] == callID(turn) && o["output"] != nil
		if isOutput || o["tool_use_id"] == callID(turn) || o["tool_call_id"] == callID(turn) {
			answer, _ = json.Marshal(o) // it was decoded from JSON
		}
	})
	return string(answer)
}

// Offered returns the name of each tool that the last request declares with a
// schema, and the type of a built-in one.
func (m *Model) Offered() (names []string) {
	m.walk(func(o object) {
		schema, _ := o["parameters"].(object)
		if schema == nil {
			schema, _ = o["input_schema"].(object)
		}
		if schema["type"] == "object" && schema["properties"] != nil {
			names = append(names, fmt.Sprint(o["name"]))
		} else if o["type"] == "apply_patch" {
			names = append(names, BuiltIn)
		}
	})
	return names
}

// walk visits each object of the last request.
func (m *Model) walk(visit func(object)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for pending := []any{m.requests[len(m.requests)-1]}; len(pending) > 0; pending = pending[1:] {
		switch v := pending[0].(type) {
		case []any:
			pending = append(pending, v...)
		case object:
			visit(v)
			for _, member := range v {
				pending = append(pending, member)
			}
		}
	}
}

// A reply is a turn on its way to the client.
type reply struct {
	Turn
	t  *testing.T
	w  http.ResponseWriter
	r  *http.Request
	id string
}

func (r *reply) send(event object) {
	data, _ := json.Marshal(event) // it holds plain values
	if name, ok := event["type"].(string); ok {
		fmt.Fprintf(r.w, "event: %s\n", name)
	}
	fmt.Fprintf(r.w, "data: %s\n\n", data)
	_ = http.NewResponseController(r.w).Flush() // the client may have hung up
}

// stream sends text in small pieces, and then waits as the turn says.
func (r *reply) stream(text string, send func(piece string)) {
	for piece := range slices.Chunk([]rune(text), 5) {
		send(string(piece))
	}
	patience := time.After(20 * time.Second)
	for r.Await != nil || r.Endless {
		select {
		case <-r.Await:
			return
		case <-r.r.Context().Done():
			return
		case <-patience:
			r.t.Errorf("%s: the client did not react while the arguments streamed", r.id)
			return
		case <-time.After(5 * time.Millisecond):
			if r.Endless {
				send("more")
			}
		}
	}
}

// reason picks the protocol's word for how the reply ends.
func (r *reply) reason(text, call, cut string) string {
	switch {
	case r.Tool == "":
		return text
	case r.Cut:
		return cut
	}
	return call
}
