package diffgen_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
)

var (
	gitApply = []string{"git", "apply", "--whitespace=nowarn"}
	gnuPatch = []string{"patch", "-p1", "--force", "--fuzz=0"}
)

// A node is what a diff can say of a file.
type node struct {
	Data string
	Mode fs.FileMode
}

func nodeOf(data string, mode fs.FileMode) node {
	if mode&fs.ModeSymlink != 0 {
		return node{data, fs.ModeSymlink}
	}
	return node{data, mode & 0o100}
}

func put(dir string, f edits.File) error {
	name := filepath.Join(dir, f.Path)
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	if f.Mode&fs.ModeSymlink != 0 {
		return os.Symlink(f.Data, name)
	}
	return os.WriteFile(name, []byte(f.Data), f.Mode)
}

func readTree(dir string) (map[string]node, error) {
	tree := map[string]node{}
	return tree, filepath.Walk(dir, func(name string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() {
			return err
		}
		data, err := os.Readlink(name)
		if info.Mode().IsRegular() {
			var raw []byte
			raw, err = os.ReadFile(name)
			data = string(raw)
		}
		tree[name[len(dir)+1:]] = nodeOf(data, info.Mode())
		return err
	})
}

// checkWith has a real tool apply the plan's diff, and compares the trees.
func checkWith(t *testing.T, tool []string, plan *edits.Plan, o *diffgen.Options) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("needs GNU patch, and a disk that takes any name")
	}
	dir := t.TempDir()
	want := map[string]node{}
	for _, c := range plan.Changes() {
		if c.Before.Exists {
			if err := put(dir, c.Before); err != nil {
				t.Fatal(err)
			}
		}
		if c.After.Exists {
			want[c.After.Path] = nodeOf(c.After.Data, c.After.Mode)
		}
	}
	cmd := exec.Command(tool[0], tool[1:]...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(diffgen.Unified(plan, o))
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
	// GNU patch says "Hunk" only of one that fails or is not where its numbers say.
	if out, err := cmd.CombinedOutput(); err != nil || strings.Contains(string(out), "Hunk") {
		t.Fatalf("%s: %v\n%s", tool[0], err, out)
	}
	got, err := readTree(dir)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("after %s (-want +got):\n%s", tool[0], diff)
	}
}

func randomPath(r *rand.Rand, id string) string {
	odd := func() string {
		return pick(r, "", "", "", "", " ", "a b", `"`, "\t", "\n", "\r", "é", "à…", "\xFF", "\u202E", "\x1b", "\x7f", "-", "'", " b", "#", "*")
	}
	return pick(r, "", "", "a/", "b/", "x b/", "dev/null/") + odd() + id + odd()
}

func randomChange(r *rand.Rand, id int) edits.Change {
	c := randomEdit(r, randomPath(r, fmt.Sprint("f", id, "_")))
	other := randomPath(r, fmt.Sprint("g", id, "_"))
	c.Before.Mode = pick[fs.FileMode](r, 0o644, 0o644, 0o755)
	c.After.Mode = pick(r, c.Before.Mode, c.Before.Mode, 0o644, 0o755)
	switch r.IntN(16) {
	case 0:
		c.After.Data = pick(r, "", c.After.Data)
		return create(c.After)
	case 1:
		c.Before.Data = pick(r, "", c.Before.Data)
		return remove(c.Before)
	case 2:
		c.After.Path = other
	case 3:
		return change(c.Before, withMode(file(other, c.Before.Data), c.After.Mode))
	case 4:
		return change(c.Before, withMode(c.Before, c.Before.Mode^0o111))
	case 5:
		return change(c.Before, withMode(file(pick(r, other, c.Before.Path), ""), c.After.Mode))
	case 6:
		l := link(c.Before.Path, "some where")
		return pick(r, create(l), remove(l), change(l, c.After), change(c.Before, l),
			change(l, link(other, l.Data)), change(l, link(l.Path, "else")))
	}
	return c
}

func TestToolsGiveThePlannedTree(t *testing.T) {
	for seed := range uint64(24) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			r := rand.New(rand.NewPCG(seed, 1))
			changes := make([]edits.Change, 80)
			for i := range changes {
				changes[i] = randomChange(r, i)
			}
			plan, o := planOf(t, changes...), &diffgen.Options{Context: pick(r, 0, 0, 1, 2, 50, -1)}
			git := gitApply
			if o.Context < 0 {
				git = append(slices.Clone(git), "--unidiff-zero")
			}
			checkWith(t, git, plan, o)
			checkWith(t, gnuPatch, plan, o)
		})
	}
}

func TestGitSwapsFilesAndFolders(t *testing.T) {
	checkWith(t, gitApply, planOf(t,
		create(file("a/x", "1\n")), remove(file("a", "2\n")),
		create(file("b", "3\n")), remove(file("b/x", "4\n")),
		change(file("c", "5\n"), file("c/x", "6\n")),
		change(file("d/x", "7\n"), file("d", "7\n")),
		create(file("e/x", "8\n")), remove(link("e", "elsewhere")),
	), nil)
}
