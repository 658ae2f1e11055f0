package patch_test

import (
	"crypto/sha1"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch"
)

type file struct {
	Data       string
	Executable bool
}

type tree map[string]file

func (t tree) source() edits.Source {
	fsys := fstest.MapFS{}
	for name, f := range t {
		fsys[name] = &fstest.MapFile{Data: []byte(f.Data), Mode: f.mode()}
	}
	return edits.FS(fsys)
}

func (f file) mode() fs.FileMode {
	if f.Executable {
		return 0o755
	}
	return 0o644
}

// apply returns the plan that text makes, and the tree after it.
func (t tree) apply(tb testing.TB, text string) (*edits.Plan, tree) {
	tb.Helper()
	list, err := patch.Parse(text, nil)
	if err != nil {
		tb.Fatalf("Parse: %v\n%.2000s", err, text)
	}
	plan, err := edits.Resolve(t.source(), list, nil)
	if err != nil {
		tb.Fatalf("Resolve: %v\n%.2000s", err, text)
	}
	return plan, t.after(plan)
}

// after returns the tree that plan makes of t.
func (t tree) after(plan *edits.Plan) tree {
	after := maps.Clone(t)
	for _, c := range plan.Changes() {
		delete(after, c.Before.Path)
	}
	for _, c := range plan.Changes() {
		if c.After.Exists {
			after[c.After.Path] = file{c.After.Data, c.After.Mode&0o100 != 0}
		}
	}
	return after
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// hostileLine returns a line that is often a marker of some format.
func hostileLine(r *rand.Rand) string {
	if r.IntN(2) == 0 {
		return fmt.Sprint("line ", r.IntN(30))
	}
	return pick(r, "", " ", "-", "- ", "--", "-- a/x", "++ b/x", "- item", "+", "@@", "@@ -1 +1 @@", `\ No newline at end of file`,
		"diff --git a/x b/x", "```", "*** End Patch", "*** Add File: x", "<<<<<<< SEARCH", "=======", ">>>>>>> REPLACE",
		"-------", ":start_line:1", `{"old_text": "a"}`, "\tindented", "é")
}

func randomLines(r *rand.Rand, n int, endings []string) []string {
	lines := make([]string, n)
	for i := range lines {
		lines[i] = hostileLine(r) + pick(r, endings...)
	}
	return lines
}

// randomTrees returns a tree and a changed one, with n files between them.
func randomTrees(r *rand.Rand, n int, mixed bool) (before, after tree) {
	before, after = tree{}, tree{}
	name := func(i int) string {
		return fmt.Sprintf(pick(r, "f%d", "a/f%d", "b/d/f%d.go", "my file %d", "é%d", `q"%d`, "tab\t%d", "x b/%d", "-%d ", "[id]{%d}"), i)
	}
	join := func(lines []string) string {
		text := strings.Join(lines, "")
		if r.IntN(5) == 0 {
			return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
		}
		return text
	}
	for i := range n {
		endings := []string{pick(r, "\n", "\r\n")}
		if mixed {
			endings = append(endings, "\n")
		}
		lines := randomLines(r, pick(r, 0, 1, 5, 30), endings)
		old, from := file{join(lines), r.IntN(5) == 0}, name(i)
		for range r.IntN(4) {
			at := r.IntN(len(lines) + 1)
			lines = slices.Replace(lines, at, min(at+r.IntN(3), len(lines)), randomLines(r, r.IntN(3), endings)...)
		}
		changed := file{join(lines), old.Executable != (r.IntN(5) == 0)}
		switch r.IntN(6) {
		case 0:
			before[from] = old
		case 1:
			after[from] = changed
		case 2:
			before[from], after[name(n+i)] = old, changed
		default:
			before[from], after[from] = old, changed
		}
	}
	return before, after
}

func (t tree) write(tb testing.TB, dir string) {
	tb.Helper()
	for name, f := range t {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(f.Data), f.mode()); err != nil {
			tb.Fatal(err)
		}
	}
}

func run(t *testing.T, dir string, argv ...string) string {
	t.Helper()
	if _, err := exec.LookPath(argv[0]); err != nil {
		t.Skip(err)
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "LC_ALL=C"}
	out, err := cmd.Output()
	if err != nil && (argv[0] != "diff" || cmd.ProcessState.ExitCode() != 1) {
		t.Fatalf("%s: %v", argv, err)
	}
	return string(out)
}

func TestRealDiffs(t *testing.T) {
	if filepath.Separator != '/' {
		t.Skip("needs file modes, and names with quotes and tabs")
	}
	for seed := range uint64(4) {
		// A hunk with no CR does not speak of line ends. With no context either,
		// it cannot say that it adds an LF line to a file with both kinds.
		mixed, least := seed%2 == 1, fmt.Sprint("-U", seed%2)
		before, after := randomTrees(rand.New(rand.NewPCG(seed, 0)), 200, mixed)
		dir := t.TempDir()
		before.write(t, filepath.Join(dir, "a"))
		after.write(t, filepath.Join(dir, "b"))
		run(t, dir, "git", "init", "-q", "--bare", "repo")
		git := func(args ...string) string { return run(t, dir, append([]string{"git", "--git-dir=repo"}, args...)...) }
		var ids []string
		for _, side := range []string{"a", "b"} {
			git("--work-tree="+side, "add", "-A")
			ids = append(ids, strings.TrimSpace(git("write-tree")))
		}
		for _, flags := range []string{"diff -M", "diff -M " + least, "diff --no-renames -U1 --no-prefix",
			"-c core.quotePath=false -c diff.suppressBlankEmpty=true diff -M --stat -p"} {
			t.Run(fmt.Sprint(seed, " git ", flags), func(t *testing.T) {
				plan, got := before.apply(t, git(append(strings.Fields(flags), ids...)...))
				if diff := cmp.Diff(after, got); diff != "" {
					t.Fatalf("(-want +got):\n%s", diff)
				}
				_, got = before.apply(t, diffgen.Unified(plan, nil))
				if diff := cmp.Diff(after, got); diff != "" {
					t.Errorf("our own diff (-want +got):\n%s", diff)
				}
			})
		}
		for _, flags := range []string{"-ruN", "-rN " + least} {
			t.Run(fmt.Sprint(seed, " diff ", flags), func(t *testing.T) {
				_, got := before.apply(t, run(t, dir, strings.Fields("diff "+flags+" a b")...))
				if diff := cmp.Diff(contents(after), contents(got)); diff != "" {
					t.Errorf("(-want +got):\n%s", diff)
				}
			})
		}
	}
}

// contents returns what diff can tell of a tree: not modes, nor empty files.
func contents(t tree) map[string]string {
	texts := map[string]string{}
	for name, f := range t {
		if f.Data != "" {
			texts[name] = f.Data
		}
	}
	return texts
}

func marshal[T any](t *testing.T, value T) string {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// speller returns the function by which the format of text writes a fix.
func speller(t *testing.T, text string) func(edits.Replace) string {
	t.Helper()
	list, err := patch.Parse(text, nil)
	if err != nil {
		t.Fatal(err)
	}
	if update, ok := list[0].(edits.Update); ok {
		return update.Dialect.Spell
	}
	return list[0].(edits.Replace).Dialect.Spell
}

func TestEveryFormatGivesTheSameBytes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	lf := []string{"\n"}
	for range 500 {
		above, below := randomLines(r, r.IntN(4), lf), randomLines(r, r.IntN(4), lf)
		old := slices.Concat(randomLines(r, r.IntN(3), lf), []string{"once\n"}, randomLines(r, r.IntN(3), lf))
		added := slices.Concat(old[:r.IntN(2)], randomLines(r, r.IntN(3), lf), []string{"new\n"}, old[len(old)-r.IntN(2):])
		ending := pick(r, "\n", "\r\n")
		text := func(lines []string) string {
			return strings.ReplaceAll(strings.Join(slices.Concat(above, lines, below), ""), "\n", ending)
		}
		fix := edits.Replace{Path: "f", Old: strings.Join(old, ""), New: strings.Join(added, "")}
		numbered := fix
		numbered.Line = len(above) + 1
		bare := func(text string) string { return marshal(t, strings.Split(strings.TrimSuffix(text, "\n"), "\n")) }
		hunk := speller(t, envelope)(fix)
		for _, reply := range []string{
			marshal(t, fix),
			marshal(t, map[string]string{"file_path": "f", "old_string": fix.Old, "new_string": fix.New}),
			marshal(t, map[string]string{"type": "update_file", "path": "f", "diff": hunk}),
			"*** Begin Patch\n*** Update File: f\n" + hunk + "*** End Patch\n",
			"diff --git a/f b/f\n--- a/f\n+++ b/f\n" + speller(t, fileDiff)(numbered),
			speller(t, block)(fix),
			speller(t, "f\n--- SEARCH\n===\n+++ REPLACE")(fix),
			speller(t, "f\n<<<<<<< SEARCH\n:start_line:1\n=======\n>>>>>>> REPLACE")(numbered),
			fmt.Sprintf(`{"path": "f", "oldStart": %d, "oldLines": %s, "newLines": %s, "baseSha": "%x", "seq": 1}`,
				numbered.Line, bare(fix.Old), bare(fix.New), sha1.Sum([]byte(text(old)))),
		} {
			if _, got := (tree{"f": {Data: text(old)}}).apply(t, reply); got["f"].Data != text(added) {
				t.Fatalf("%s\ngives %q, want %q", reply, got["f"].Data, text(added))
			}
		}
	}
}

// sloppy rewrites a diff with the slips that models make in its form.
func sloppy(r *rand.Rand, diff string) string {
	counts, blanks, git := r.IntN(3), r.IntN(2) == 0, r.IntN(2) == 0
	var b strings.Builder
	for text := range strings.Lines(diff) {
		switch {
		case strings.HasPrefix(text, "@@") && counts == 1:
			text = pick(r, "@@\n", "@@ ... @@\n")
		case strings.HasPrefix(text, "@@") && counts == 2:
			text = fmt.Sprintf("@@ -%d,%d +1,%d @@\n", 1+r.IntN(40), 1+r.IntN(9), 1+r.IntN(9))
		case text == " \n" && blanks:
			text = "\n"
		case strings.HasPrefix(text, "diff ") && !git:
			text = pick(r, "", "\n")
		}
		b.WriteString(text)
	}
	// With no fence, it takes right counts or a gap to show where the diff ends.
	if counts == 2 || r.IntN(2) == 0 {
		return "Here:\n```diff\n" + b.String() + "```\n- one\n- two\n"
	}
	gap := "\n"
	if counts == 0 {
		gap = pick(r, "", "\n")
	}
	return "Here:\n\n" + b.String() + gap + "That changes:\n\n- one\n- two\n"
}

func TestSloppyDiffs(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 1000 {
		before, after := tree{}, tree{}
		var diff string
		for _, name := range []string{"f", "d/g"} {
			// Every other line is unique, so that each hunk has one place.
			var old, changed string
			for i := range 12 {
				text := pick(r, "", "", "- item", "+ sum", "-- note", "\tcode", "  code", "```", "@@")
				old += fmt.Sprintln(text) + fmt.Sprintln("line", i)
				if i == 5 || r.IntN(8) == 0 {
					text = pick(r, "new", " new", "++ new", "\nnew")
				}
				changed += fmt.Sprintln(text) + fmt.Sprintln("line", i)
			}
			before[name], after[name] = file{Data: old}, file{Data: changed}
			diff += diffgen.Strings(name, old, changed, nil)
		}
		reply := sloppy(r, diff)
		if _, got := before.apply(t, reply); !cmp.Equal(after, got) {
			t.Fatalf("%s\n(-want +got):\n%s", reply, cmp.Diff(after, got))
		}
	}
}
