package bench

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/patchkit/patchkit/edits"
)

// A Case is a real file and seeded edits to it, from top to bottom. Each old
// text is whole lines, and occurs once in Before and once when its turn comes.
// No two overlap.
type Case struct {
	Path, Before, After string
	Edits               []edits.Replace
}

// List returns the edits as Resolve takes them.
func (c Case) List() []edits.Edit {
	list := make([]edits.Edit, len(c.Edits))
	for i, e := range c.Edits {
		list[i] = e
	}
	return list
}

const (
	corpusFiles = 2000
	maxEdits    = 20
	maxContext  = 10
)

// Corpus draws 2,000 Go files from GOROOT/src, whatever their size, and makes
// 1 to 20 edits to each. One version of Go always gives the same cases.
func Corpus(tb testing.TB) []Case {
	tb.Helper()
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		tb.Fatalf("go env GOROOT: %v", err)
	}
	src := os.DirFS(filepath.Join(strings.TrimSpace(string(goroot)), "src"))
	names, err := goFiles(src)
	if err != nil {
		tb.Fatal(err)
	}
	r := rand.New(rand.NewPCG(1, 2))
	var cases []Case
	for _, i := range r.Perm(len(names)) {
		data, err := fs.ReadFile(src, names[i])
		if err != nil {
			tb.Fatal(err)
		}
		text := string(data)
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00\uFEFF") || !strings.HasSuffix(text, "\n") {
			continue // the peers' plain replacement would mean something else
		}
		if c := newCase(r, names[i], text); c.After != c.Before {
			cases = append(cases, c)
		}
		if len(cases) == corpusFiles {
			return cases
		}
	}
	tb.Fatalf("GOROOT has only %d usable files", len(cases))
	return nil
}

func goFiles(src fs.FS) (names []string, err error) {
	err = fs.WalkDir(src, ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.Name() == "testdata":
			return fs.SkipDir
		case d.Type().IsRegular() && strings.HasSuffix(name, ".go"):
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

// newCase edits as a model does: it changes a few lines, and quotes one to
// three on either side, or more until the quotation is unique.
func newCase(r *rand.Rand, path, text string) Case {
	c := Case{Path: path, Before: text, After: text}
	lines := slices.Collect(strings.Lines(text))
	places := make([]int, 1+r.IntN(maxEdits))
	for i := range places {
		places[i] = r.IntN(len(lines))
	}
	slices.Sort(places)
	free := 0 // the first line that no edit has quoted
	for _, start := range places {
		removed, added := change(r, lines, start)
		end := start + removed
		for context := 1 + r.IntN(3); context <= maxContext; context++ {
			from, to := max(start-context, 0), min(end+context, len(lines))
			if from < free {
				break
			}
			e := edits.Replace{
				Path: path,
				Old:  strings.Join(lines[from:to], ""),
				New:  strings.Join(lines[from:start], "") + added + strings.Join(lines[end:to], ""),
			}
			if e.Old != e.New && once(c.Before, e.Old) && once(c.After, e.Old) {
				c.Edits, free = append(c.Edits, e), to
				c.After = strings.Replace(c.After, e.Old, e.New, 1)
				break
			}
		}
	}
	return c
}

func once(text, part string) bool {
	i := strings.Index(text, part)
	return i >= 0 && !strings.Contains(text[i+1:], part)
}

var identifier = regexp.MustCompile(`[A-Za-z_]\w*`)

// change returns how many lines to remove at start, and what to put there.
func change(r *rand.Rand, lines []string, start int) (removed int, added string) {
	upTo := func(n int) int { return min(1+r.IntN(n), len(lines)-start) }
	reword := func(line string) string {
		words := identifier.FindAllStringIndex(line, -1)
		if len(words) == 0 {
			return line
		}
		end := words[r.IntN(len(words))][1]
		return fmt.Sprintf("%sV%d%s", line[:end], r.IntN(100), line[end:])
	}
	switch kind := r.IntN(10); {
	case kind < 4: // change a word
		return 1, reword(lines[start])
	case kind < 6: // insert lines like those elsewhere in the file
		from := r.IntN(len(lines))
		for _, line := range lines[from:min(from+1+r.IntN(6), len(lines))] {
			added += reword(line)
		}
		return 0, added
	case kind < 7: // delete
		return upTo(4), ""
	default: // rewrite a block, keeping some of its lines
		removed = upTo(12)
		for _, line := range lines[start : start+removed] {
			switch r.IntN(4) {
			case 0:
				added += reword(line)
			case 1:
				added += reword(line) + reword(lines[r.IntN(len(lines))])
			default:
				added += line
			}
		}
		return removed, added
	}
}

// Files is an [edits.Source] in memory, so that no side pays for reading.
type Files map[string]string

// Load returns the named text as a regular file.
func (f Files) Load(name string) (edits.File, error) {
	data, ok := f[name]
	if !ok {
		return edits.File{Path: name}, nil
	}
	return edits.File{Path: name, Exists: true, Mode: 0o644, Data: data}, nil
}
