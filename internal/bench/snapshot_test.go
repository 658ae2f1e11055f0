package bench

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/patchkit/patchkit/fsguard"
)

// BenchmarkSnapshot sets a second snapshot of 100,000 unchanged files, and its
// comparison with the first, beside git status.
func BenchmarkSnapshot(b *testing.B) {
	dir := b.TempDir()
	write := func(name, data string) {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(data), 0o644)); err != nil {
			b.Fatal(err)
		}
	}
	git := func(args ...string) string {
		out, err := exec.Command("git", append([]string{"-C", dir, "-c", "user.name=b", "-c", "user.email=b@example.com"}, args...)...).Output()
		if err != nil {
			b.Fatalf("git %s: %v", args, err)
		}
		return string(out)
	}
	for i := range 100_000 {
		write(fmt.Sprintf("top%d/pkg%d/file%d.go", i/2500, i/50, i), fmt.Sprintln("package", i%50))
	}
	write(".gitignore", "*.o\n")
	write("top0/a.o", "ignored\n")
	time.Sleep(time.Second) // or git would read the newest files on every run
	git("init", "-q")
	git("add", ".")
	git("commit", "-qm", "files")

	root, err := fsguard.Open(dir, nil)
	if err != nil {
		b.Fatal(err)
	}
	defer root.Close()
	take := func() *fsguard.Snapshot {
		s, err := root.Snapshot(b.Context())
		if err != nil {
			b.Fatal(err)
		}
		return s
	}
	start := time.Now()
	first := take()
	firstTime := time.Since(start)
	Ratio(b, Side{"snapshot", func() {
		if changed := first.Changed(take()); len(changed) > 0 {
			b.Fatal(changed)
		}
	}}, Side{"git-status", func() {
		if out := git("status", "--porcelain"); out != "" {
			b.Fatal(out)
		}
	}})
	b.ReportMetric(firstTime.Seconds()*1e3, "first-ms")

	write("top0/new.go", "1")
	before := take()
	write("top0/new.go", "2")
	if changed := before.Changed(take()); !slices.Equal(changed, []string{"top0/new.go"}) {
		b.Fatalf("a change of the same size shows as %q", changed)
	}
}
