package bench

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

// BenchmarkCommand applies git's diff of 1,000 files and its reverse by turns,
// with the command and with git apply, which neither syncs nor keeps backups.
// Goal without syncing: patchkit/git at most 2.
func BenchmarkCommand(b *testing.B) {
	command := filepath.Join(b.TempDir(), "patchkit.exe") // a name that every system runs
	mustRun(b, filepath.Join("..", ".."), "", "go", "build", "-o", command, "./examples/patchkit")
	cases := Corpus(b)[:1000]
	reversed := make([]Case, len(cases))
	for i, c := range cases {
		reversed[i] = Case{Path: c.Path, Before: c.After, After: c.Before}
	}
	forward, back := gitDiffOf(b, cases), gitDiffOf(b, reversed)

	side := func(b *testing.B, name string, argv ...string) Side {
		dir := b.TempDir()
		mustWrite(b, dir, cases)
		next, other := forward, back
		run := func() {
			mustRun(b, dir, next, argv...)
			next, other = other, next
		}
		run()
		mustHold(b, dir, cases)
		run()
		mustHold(b, dir, reversed)
		return Side{name, run}
	}
	// The seeded edits break Go's syntax, so the checks would refuse them.
	apply := []string{command, "apply", "--yes", "--no-check"}
	for _, mode := range []struct {
		name string
		argv []string
	}{{"sync", apply}, {"no-sync", append(apply, "--no-sync")}} {
		b.Run(mode.name, func(b *testing.B) {
			Ratio(b, side(b, "patchkit", mode.argv...), side(b, "git", "git", "apply", "--whitespace=nowarn"))
		})
	}
}

func mustRun(b *testing.B, dir, input string, argv ...string) {
	b.Helper()
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(input)
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%q: %v\n%.2000s", argv, err, out)
	}
}

func mustHold(b *testing.B, dir string, cases []Case) {
	b.Helper()
	for _, c := range cases {
		if data, err := os.ReadFile(filepath.Join(dir, c.Path)); err != nil || string(data) != c.After {
			b.Fatalf("%s: wrong result; error %v", c.Path, err)
		}
	}
}

func mustWrite(b *testing.B, dir string, cases []Case) {
	b.Helper()
	tree := fstest.MapFS{}
	for _, c := range cases {
		tree[c.Path] = &fstest.MapFile{Data: []byte(c.Before)}
	}
	if err := os.CopyFS(dir, tree); err != nil {
		b.Fatal(err)
	}
}
