package mcpserver

import (
	"bufio"
	"io"
	"sync"

	"github.com/patchkit/patchkit/patch/tool"
)

// turns groups the calls that a model wrote together. MCP does not say which those
// are, but a model waits for all their answers before it writes more. So a turn
// ends when input arrives while no call is running.
type turns struct {
	tools tool.Set

	mu      sync.Mutex
	running int
	present *tool.Turn // nil between turns
}

// watch returns the client's input, and notes when any arrives. The start of a call
// would not tell: a quick one can end before the next of its turn has started.
func (t *turns) watch(in io.Reader) io.Reader {
	// One read then takes all that a pipe holds, however little the decoder asks for.
	const pipeSize = 64 << 10
	return bufio.NewReaderSize(watchedInput{in, t}, pipeSize)
}

type watchedInput struct {
	io.Reader
	turns *turns
}

func (in watchedInput) Read(p []byte) (int, error) {
	n, err := in.Reader.Read(p)
	if n > 0 {
		in.turns.endIfIdle()
	}
	return n, err
}

func (t *turns) endIfIdle() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.running == 0 {
		t.present = nil
	}
}

// enter returns the turn of a call that starts. The call must leave before it is answered.
func (t *turns) enter() *tool.Turn {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.present == nil {
		t.present = t.tools.NewTurn()
	}
	t.running++
	return t.present
}

func (t *turns) leave() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.running--
}
