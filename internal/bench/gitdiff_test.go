package bench

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch"
)

// gitDiffOf returns what git prints for the changes of all cases.
func gitDiffOf(b *testing.B, cases []Case) string {
	b.Helper()
	dir := b.TempDir()
	for _, c := range cases {
		for side, text := range map[string]string{"a": c.Before, "b": c.After} {
			path := filepath.Join(dir, side, c.Path)
			if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
				b.Fatal(err)
			}
			if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
				b.Fatal(err)
			}
		}
	}
	git := exec.Command("git", "diff", "--no-index", "--no-prefix", "a", "b")
	git.Dir, git.Env = dir, []string{"GIT_CONFIG_NOSYSTEM=1"}
	out, err := git.Output()
	if len(out) == 0 { // it exits with 1 when there are differences
		b.Fatalf("git diff: %v", err)
	}
	return string(out)
}

// BenchmarkGitDiff parses git's diff of the corpus and makes every new file.
func BenchmarkGitDiff(b *testing.B) {
	cases := Corpus(b)
	diff := gitDiffOf(b, cases)
	before, after := Files{}, Files{}
	for _, c := range cases {
		before[c.Path], after[c.Path] = c.Before, c.After
	}

	ours := func(each func(path, text string)) {
		list, err := patch.Parse(diff, nil)
		if err != nil {
			b.Fatal(err)
		}
		plan, err := edits.Resolve(before, list, nil)
		if err != nil {
			b.Fatal(err)
		}
		for _, c := range plan.Changes() {
			each(c.After.Path, c.After.Data)
		}
	}
	theirs := func(each func(path string, text []byte)) {
		files, _, err := gitdiff.Parse(strings.NewReader(diff))
		if err != nil {
			b.Fatal(err)
		}
		for _, f := range files {
			// Room for the result spares the peer the cost of growing it.
			out := bytes.NewBuffer(make([]byte, 0, len(after[f.NewName])))
			if err := gitdiff.Apply(out, strings.NewReader(before[f.OldName]), f); err != nil {
				b.Fatal(err)
			}
			each(f.NewName, out.Bytes())
		}
	}

	right := 0
	check := func(path, text string) {
		if text == after[path] {
			right++
		}
	}
	ours(check)
	theirs(func(path string, text []byte) { check(path, string(text)) })
	if right != 2*len(cases) {
		b.Fatalf("%d of %d results are right", right, 2*len(cases))
	}
	Ratio(b,
		Side{"go-gitdiff", func() { theirs(func(string, []byte) {}) }},
		Side{"patchkit", func() { ours(func(string, string) {}) }})
}
