package patch_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch"
)

// A repo is a git repository for one test.
type repo struct {
	t   *testing.T
	dir string
}

func newRepo(t *testing.T) repo {
	r := repo{t, t.TempDir()}
	run(t, r.dir, "git", "init", "-q", "--bare", "repo")
	return r
}

func (r repo) git(args ...string) string {
	r.t.Helper()
	return run(r.t, r.dir, append([]string{"git", "--git-dir=repo", "--work-tree=work", "-c", "user.name=n", "-c", "user.email=n@example.com"}, args...)...)
}

func (r repo) commit(files tree, message string) {
	r.t.Helper()
	work := filepath.Join(r.dir, "work")
	if err := os.RemoveAll(work); err != nil {
		r.t.Fatal(err)
	}
	files.write(r.t, work)
	r.git("add", "-A")
	r.git("commit", "-q", "-m", message)
}

func TestCommitsInEveryStyle(t *testing.T) {
	versions := []tree{{"f": {Data: "1\n"}}, {"f": {Data: "1\n2\n"}, "n": {Data: "n\n"}}, {"f": {Data: "0\n1\n2\n"}, "m": {Data: "n\n"}}}
	r := newRepo(t)
	for _, files := range versions {
		r.commit(files, `Not {"path": "x", "content": "y"}`+"\n\n<think>\n"+envelope+"---\n"+gitDiff)
		r.git("notes", "add", "-m", block)
	}
	var commands []string
	for format := range strings.FieldsSeq("oneline reference short medium full fuller raw email mboxrd") {
		commands = append(commands, "log -p --stat --reverse --abbrev-commit --format="+format)
		if _, err := versions[0].try(r.git("log", "-p", "--stat", "--format="+format, "HEAD~2..")); err == nil || !strings.Contains(err.Error(), "oldest first") {
			t.Errorf("%s, newest first, gives %v", format, err)
		}
	}
	commands = append(commands, "log -p --reverse", "format-patch --stdout --notes", "format-patch --stdout --attach", "format-patch --stdout --inline --cover-letter")
	for _, command := range commands {
		text := r.git(append(strings.Fields(command), "HEAD~2..")...)
		if got, err := versions[0].try(text); !maps.Equal(got, versions[2]) {
			t.Errorf("git %s gives %v, %v:\n%s", command, got, err, text)
		}
	}
}

// TestGitMoves gives files each other's content, so that git finds renames that
// chain and swap, and copies of files that change.
func TestGitMoves(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	before, after := tree{}, tree{}
	for group := range 60 {
		content := func(i int) string {
			var b strings.Builder
			for range 30 {
				fmt.Fprintf(&b, "%d %x\n", i, r.Uint64())
			}
			return b.String()
		}
		var texts []string
		for i, name := range r.Perm(5)[:3] {
			texts = append(texts, content(i))
			before[fmt.Sprint(group, "/", name)] = file{Data: texts[i]}
		}
		for _, name := range r.Perm(5)[:3] {
			after[fmt.Sprint(group, "/", name)] = file{Data: pick(r, texts[0], texts[1], texts[2], content(3)) + pick(r, "", "more\n")}
		}
	}
	repo := newRepo(t)
	repo.commit(before, "before")
	repo.commit(after, "after")
	for _, flags := range []string{"-M", "-C", "-C -C", "-B -M", "-B -C"} {
		text := repo.git(append([]string{"diff", "HEAD~", "HEAD"}, strings.Fields(flags)...)...)
		// With -B, git renames onto a file that it does not list as deleted.
		list, err := patch.Parse(text, nil)
		if err != nil {
			t.Fatalf("git diff %s: %v", flags, err)
		}
		plan, err := edits.Resolve(before.source(), list, &edits.Options{Overwrite: strings.Contains(flags, "-B")})
		if err != nil {
			t.Fatalf("git diff %s: %v", flags, err)
		}
		if diff := cmp.Diff(after, before.after(plan)); diff != "" {
			t.Errorf("git diff %s (-want +got):\n%s", flags, diff)
		}
	}
}
