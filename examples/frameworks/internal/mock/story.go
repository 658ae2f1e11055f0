package mock

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/patchkit/patchkit/patch/tool"
)

// A Project is a folder that holds job.py, and a session on it.
type Project struct {
	Dir     string
	Kit     *tool.Kit
	Session *tool.Session
	// Previewed is closed at the first line that Show gets for the first turn.
	Previewed chan struct{}

	t    *testing.T
	once sync.Once
}

// NewProject makes a project that lasts until the test ends. It denies secret.txt.
func NewProject(t *testing.T) *Project {
	p := &Project{Dir: t.TempDir(), Previewed: make(chan struct{}), t: t}
	for name, data := range map[string]string{"job.py": "def run():\r\n    return 1\r\n", "secret.txt": "return of the key\n"} {
		if err := os.WriteFile(filepath.Join(p.Dir, name), []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var o tool.Options
	o.Guard.Deny = []string{"secret.txt"}
	kit, err := tool.Open(p.Dir, tool.ApproveAll, &o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = kit.Close() })
	p.Kit, p.Session = kit, kit.Session("test")
	return p
}

// Show takes the lines of a preview.
func (p *Project) Show(id string, _ tool.PreviewLine) {
	if id == callID(1) {
		p.once.Do(func() { close(p.Previewed) })
	}
}

// WantFile checks a file's content, which is "" if it must not exist.
func (p *Project) WantFile(name, want string) {
	p.t.Helper()
	got, err := os.ReadFile(filepath.Join(p.Dir, name))
	if string(got) != want || (err == nil) != (want != "") {
		p.t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

// WantAnswer checks that the result of a turn's call reached the model with these texts in it.
func (m *Model) WantAnswer(turn int, texts ...string) {
	m.t.Helper()
	for _, text := range texts {
		quoted, _ := json.Marshal(text) // a string cannot fail
		if got := m.Answer(turn); !strings.Contains(got, string(quoted[1:len(quoted)-1])) {
			m.t.Errorf("the answer to turn %d lacks %q: %s", turn, text, got)
		}
	}
}

// Abilities are what an adapter does beyond answering calls.
type Abilities struct{ Streams, StopsEarly bool }

// Converse takes an adapter through the conversation that each must manage. Run
// lets an agent with the project's tools talk to the model at url.
func Converse(t *testing.T, can Abilities, run func(p *Project, url string) error) {
	p := NewProject(t)
	turns := []Turn{
		{Tool: "write", Arguments: `{"path": "notes.md", "content": "# Notes\n\nCafé\n"}`},
		{Tool: "write", Arguments: `{"path": "half.md", "content": "one\ntw`, Cut: true},
		{Tool: "edit", Arguments: `{"edits": [{"path": "job.py", "old_text": "retrun 1", "new_text": "return 2"}]}`},
		{Tool: "edit", Arguments: `{"edits": [{"path": "job.py", "old_text": "return 1", "new_text": "return 2"}]}`},
		{Tool: "write", Arguments: `{"path": "secret.txt", "content": "a"}`},
	}
	if can.Streams {
		turns[0].Await = p.Previewed
	}
	if can.StopsEarly {
		turns[4].Arguments, turns[4].Endless = `{"path": "secret.txt", "content": "a\n`, true
	}
	model := Start(t, turns...)
	if err := run(p, model.URL); err != nil {
		t.Fatal(err)
	}
	for _, offered := range p.Session.Tools() {
		if !slices.Contains(model.Offered(), offered.Name) {
			t.Errorf("%s is not among the tools offered: %q", offered.Name, model.Offered())
		}
	}
	model.WantAnswer(1, "notes.md")
	model.WantAnswer(2, tool.Truncated().Message)
	model.WantAnswer(3, "return 1")
	model.WantAnswer(5, "off limits")
	p.WantFile("notes.md", "# Notes\n\nCafé\n")
	p.WantFile("half.md", "")
	p.WantFile("job.py", "def run():\r\n    return 2\r\n")
}
