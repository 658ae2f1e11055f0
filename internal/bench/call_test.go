package bench

import (
	"encoding/json"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch/tool"
)

// historyEntries is how many commits a history keeps by default.
const historyEntries = 100

// BenchmarkCall sets a whole call of the edit tool, with a full history and the
// default checks, beside what agents usually do: read, replace, diff and write.
// Neither side syncs. The goal is at most 2.
func BenchmarkCall(b *testing.B) {
	for _, name := range []string{"file.txt", "file.go"} {
		b.Run(name, func(b *testing.B) {
			guarded, plain := newEditedFile(b, name), newEditedFile(b, name)
			call := guarded.byTool(b)
			for range historyEntries {
				call()
			}
			Ratio(b, Side{"tool", call}, Side{"usual", plain.asUsual(b)})
			guarded.check(b)
			plain.check(b)
		})
	}
}

// BenchmarkFullHistory sets calls that each drop an old entry beside the first
// calls in a new folder. The goal is at most 1.3.
func BenchmarkFullHistory(b *testing.B) {
	const calls = 20
	full := newEditedFile(b, "file.txt").byTool(b)
	for range historyEntries {
		full()
	}
	timed := func(call func()) float64 {
		call() // the very first makes the history's folder
		start := time.Now()
		for range calls {
			call()
		}
		return time.Since(start).Seconds() / calls
	}
	var fulls, firsts []float64
	Rounds(b, func() {
		firsts = append(firsts, timed(newEditedFile(b, "file.txt").byTool(b)))
		fulls = append(fulls, timed(full))
	})
	b.ReportMetric(Median(fulls)*1e3, "full-ms")
	b.ReportMetric(Median(firsts)*1e3, "first-ms")
	b.ReportMetric(Median(fulls)/Median(firsts), "full/first")
}

// An editedFile is 30 KB of Go, two folders deep. Each edit counts up a number
// in its middle, so that no version comes twice.
type editedFile struct {
	dir, name string
	edits     int
}

func newEditedFile(b *testing.B, base string) *editedFile {
	f := &editedFile{dir: b.TempDir(), name: "internal/store/" + base}
	mustWrite(b, f.dir, []Case{{Path: f.name, Before: f.content()}})
	return f
}

func (f *editedFile) content() string {
	const function = `// lookup%[1]d returns the item for key, or says why there is none.
func (s *Store) lookup%[1]d(key string) (*Item, error) {
	item, ok := s.items[key]
	if !ok || item.Version < %[1]d {
		return nil, fmt.Errorf("no item %%q in table %[1]d", key)
	}
	return item, nil
}

`
	var text strings.Builder
	text.WriteString("package store\n\nimport \"fmt\"\n\n")
	for i := 0; text.Len() < 30<<10; i++ {
		if i == 55 {
			text.WriteString(f.line() + "\n")
		}
		fmt.Fprintf(&text, function, i)
	}
	return text.String()
}

func (f *editedFile) line() string { return fmt.Sprintf("const revision = %d\n", 1_000_000+f.edits) }

// nextCall returns the arguments of the next edit, as a model sends them.
func (f *editedFile) nextCall() []byte {
	old := f.line()
	f.edits++
	return fmt.Appendf(nil, `{"edits": [{"path": %q, "old_text": %q, "new_text": %q}]}`, f.name, old, f.line())
}

func (f *editedFile) byTool(b *testing.B) (call func()) {
	kit, err := tool.Open(f.dir, tool.ApproveAll, &tool.Options{Guard: fsguard.Options{NoSync: true}})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { kit.Close() })
	edit := kit.Edit()
	return func() {
		if res := edit.Call(b.Context(), f.nextCall()); !res.OK || res.Diff == "" {
			b.Fatalf("%+v", res)
		}
	}
}

// asUsual also parses a Go file once, which the tool's checks have to do.
func (f *editedFile) asUsual(b *testing.B) (call func()) {
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	return func() {
		var arguments struct {
			Edits []struct {
				Path string `json:"path"`
				Old  string `json:"old_text"`
				New  string `json:"new_text"`
			} `json:"edits"`
		}
		must(json.Unmarshal(f.nextCall(), &arguments))
		e := arguments.Edits[0]
		name := filepath.Join(f.dir, e.Path)
		data, err := os.ReadFile(name)
		must(err)
		before := string(data)
		after := strings.Replace(before, e.Old, e.New, 1)
		if filepath.Ext(name) == ".go" {
			_, err = parser.ParseFile(token.NewFileSet(), name, after, parser.SkipObjectResolution)
			must(err)
		}
		if udiff.Unified("a/"+e.Path, "b/"+e.Path, before, after) == "" {
			b.Fatal("no diff")
		}
		must(os.WriteFile(name, []byte(after), 0o644))
	}
}

func (f *editedFile) check(b *testing.B) {
	mustHold(b, f.dir, []Case{{Path: f.name, After: f.content()}})
}
