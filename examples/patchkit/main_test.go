package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode"

	"github.com/google/go-cmp/cmp"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/tool"
)

// asCommand makes the test binary act as the command.
const asCommand = "PATCHKIT_TEST_AS_COMMAND"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
	}
	m.Run()
}

type tree map[string]string

// A session runs the command in a folder of its own.
type session struct {
	t   *testing.T
	ctx context.Context
	dir string
	// keys are typed at the terminal. If nil, there is none.
	keys io.Reader
	// onTerminal puts standard output and error on a terminal.
	onTerminal          bool
	stdout, stderr, tty strings.Builder
}

func newSession(t *testing.T, files tree) *session {
	s := &session{t: t, ctx: t.Context(), dir: t.TempDir()}
	for name, text := range files {
		s.write(name, text)
	}
	return s
}

func (s *session) write(name, text string) {
	if err := os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o644); err != nil {
		s.t.Error(err)
	}
}

func (s *session) run(code int, input string, args ...string) {
	s.t.Helper()
	s.runOn(code, strings.NewReader(input), args...)
}

func (s *session) runOn(code int, in io.Reader, args ...string) {
	s.t.Helper()
	s.stdout.Reset()
	s.stderr.Reset()
	got := run(s.ctx, append([]string{"-C", s.dir}, args...), console{
		in:  in,
		out: &output{w: &s.stdout, terminal: s.onTerminal},
		err: &output{w: &s.stderr, terminal: s.onTerminal},
		terminal: func() (*terminal, error) {
			if s.keys == nil {
				return nil, fs.ErrNotExist
			}
			return &terminal{s.keys, &output{w: &s.tty, terminal: true}, func() error { return nil }}, nil
		},
	})
	if got != code {
		s.t.Errorf("%q: exit %d, want %d\n%s%s", args, got, code, &s.stdout, &s.stderr)
	}
}

// result decodes the last line of standard output.
func (s *session) result() (r tool.Result) {
	s.t.Helper()
	lines := strings.Split(strings.TrimSpace(s.stdout.String()), "\n")
	if err := json.Unmarshal([]byte(lines[len(lines)-1]), &r); err != nil {
		s.t.Fatalf("%v in %q", err, &s.stdout)
	}
	return r
}

func (s *session) holds(want tree) {
	s.t.Helper()
	got := tree{}
	for _, entry := range must(os.ReadDir(s.dir)) {
		if entry.Name() != ".patchkit" {
			got[entry.Name()] = string(must(os.ReadFile(filepath.Join(s.dir, entry.Name()))))
		}
	}
	equal(s.t, "files", want, got)
}

func (s *session) process(args ...string) *exec.Cmd {
	cmd := exec.Command(must(os.Executable()), append([]string{"-C", s.dir}, args...)...)
	cmd.Env = append(os.Environ(), asCommand+"=1")
	return cmd
}

// replace encodes triples of path, old text and new text.
func replace(triples ...string) string {
	var list []edits.Replace
	for t := range slices.Chunk(triples, 3) {
		list = append(list, edits.Replace{Path: t[0], Old: t[1], New: t[2]})
	}
	return string(must(json.Marshal(list)))
}

func equal[T any](t *testing.T, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func contains(t *testing.T, text fmt.Stringer, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text.String(), want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func needs(t *testing.T, program string) {
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(err)
	}
}

const diffAB = "diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -1 +1 @@\n-a\n+b\n"

func TestDiffWritesNothing(t *testing.T) {
	s := newSession(t, tree{"f": "a\n", "v.json": "[]"})
	s.run(0, `{"path": "f", "old_text": "a", "new_text": "b", "line": 7}`, "diff")
	equal(t, "into a pipe", diffAB, s.stdout.String())
	contains(t, &s.stderr, "Note: ", "line 7")

	s.run(0, diffAB, "diff", "--json")
	equal(t, "in JSON", diffAB, s.result().Diff)

	s.run(1, replace("v.json", "]", ""), "diff")
	equal(t, "beside a refusal", "", s.stdout.String())
	contains(t, &s.stderr, "Nothing was written", "v.json")

	s.onTerminal = true
	s.run(0, diffAB, "diff")
	contains(t, &s.stdout, "edit f  +1 -1")
	s.run(0, "", "log")
	s.holds(tree{"f": "a\n", "v.json": "[]"})
	equal(t, "entries of the folder", 2, len(must(os.ReadDir(s.dir))))
}

func TestJSON(t *testing.T) {
	s := newSession(t, tree{"f": "a\n"})
	s.run(0, diffAB, "apply", "--yes", "--json")
	r := s.result()
	backup := r.Files[0].Backup
	equal(t, "backup", "a\n", string(must(os.ReadFile(filepath.Join(s.dir, backup)))))
	equal(t, "success", fmt.Sprintf(`{"ok":true,"message":%q,"id":"1","diff":%q,"files":[{"path":"f","action":"edit",`+
		`"lines":[{"start":1,"count":1}],"added":1,"removed":1,"backup":%q}],"notes":[],"refusals":[]}`+"\n",
		"Edited f at line 1 (+1 -1).\nBackup: "+backup, diffAB, backup), s.stdout.String())

	s.write("f", "a\na\n")
	s.run(1, replace("f", "a", "b"), "apply", "--yes", "--json")
	contains(t, &s.stdout, `{"ok":false,"message":"Nothing was written.`, `"files":[],"notes":[],"refusals":[{"kind":"ambiguous","path":"f"`, `"candidates":[1,2]`)
	equal(t, "standard error", "", s.stderr.String())
}

func TestALongDiffIsEncodedWhole(t *testing.T) {
	for offset := range 4 {
		want := tool.Result{Message: `"diff":"`, Diff: strings.Repeat("\n", offset) + strings.Repeat("😀", 40_000)}
		s := newSession(t, nil)
		(&output{w: &s.stdout}).result(want)
		equal(t, "result", want, s.result())
	}
}

func TestFlags(t *testing.T) {
	for _, c := range []struct {
		flags, before, input string
		// Without the flags the input is refused; with them, after is written.
		after string
	}{
		{"--first-match", "a a", replace("f.json", "a", "b"), "b a"},
		{"--overwrite", "a", "*** Begin Patch\n*** Add File: f.json\n+b\n*** End Patch\n", "b\n"},
		{"--accept-fixes", "  a\n  b\n", replace("f.json", "a\nb\n", "a\nc\n"), "  a\n  c\n"},
		{"--absolute", "a", replace("DIR/f.json", "a", "b"), "b"},
		{"--encoding latin1", "caf\xe9", replace("f.json", "café", "thé"), "th\xe9"},
		{"--no-check --no-sync", "[]", replace("f.json", "]", ""), "["},
		{"--path f.json", "a\n", "<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n", "b\n"},
	} {
		for _, verb := range []string{"apply", "stream"} {
			t.Run(verb+" "+c.flags, func(t *testing.T) {
				s := newSession(t, tree{"f.json": c.before})
				input := strings.Replace(c.input, "DIR", filepath.ToSlash(s.dir), 1)
				s.run(1, input, verb, "--yes")
				s.holds(tree{"f.json": c.before})
				s.run(0, input, append([]string{verb, "--yes"}, strings.Fields(c.flags)...)...)
				s.holds(tree{"f.json": c.after})
			})
		}
	}
}

func TestChecks(t *testing.T) {
	for _, verb := range []string{"diff", "apply", "stream"} {
		t.Run(verb, func(t *testing.T) {
			files := tree{"f.py": "x = (1)\n", "env": "A=1\nB=2\n"}
			s := newSession(t, files)
			broken, joined := replace("f.py", "(1)", "(1"), replace("env", "A=1\n", "A=3")
			s.run(1, broken, verb, "--yes", "--strict-syntax")
			s.run(1, joined, verb, "--yes")
			s.holds(files)
			s.run(0, joined, verb, "--yes", "--no-check")
			s.run(0, broken, verb, "--yes", "--json")
			if notes := s.result().Notes; len(notes) != 1 || !strings.Contains(notes[0], "f.py") {
				t.Errorf("notes: %q", notes)
			}
		})
	}
}

func TestFlagsThatRefuse(t *testing.T) {
	s := newSession(t, tree{"f": "a\n"})
	for flags, want := range map[string]edits.Kind{
		"--allow g --allow h": edits.Denied, "--deny f --deny g": edits.Denied, "--format codex": edits.Syntax,
	} {
		s.run(1, diffAB, append([]string{"apply", "--yes", "--json"}, strings.Fields(flags)...)...)
		equal(t, flags, want, s.result().Refusals[0].Kind)
	}
	s.holds(tree{"f": "a\n"})
}

func TestFlagsMayFollowTheFile(t *testing.T) {
	s := newSession(t, tree{"f": "a\n", "reply": diffAB})
	s.run(0, "", "apply", filepath.Join(s.dir, "reply"), "--yes")
	s.holds(tree{"f": "b\n", "reply": diffAB})
}

func TestWrongUsage(t *testing.T) {
	for args, says := range map[string]string{
		"": "name a command", "patch": `"patch"`, "apply a b": `"b"`, "log 1": `"1"`, "apply --nope": "nope",
		"apply --staged": "--staged", "undo --overwrite": "--overwrite", "diff -- true": "runs no command", "apply --": "must follow",
		"apply --format git": "want edits, codex", "apply --format smartpatch": "--path", "apply --encoding klingon": "latin1",
		"apply --timeout 0": "--timeout", "apply --allow [": "[", "apply no-such-file": "no-such-file", "stream no-such-file": "no-such-file",
		"apply -C no-such-folder": "no-such-folder", "apply --strict-syntax --no-check": "--no-check",
		"rewind": "needs the ID", "redo 1": `"1"`, "show 1 --since 2": "not both", "undo --since 1": "--since", "mcp --staged": "no flag",
	} {
		s := newSession(t, nil)
		s.run(2, diffAB, strings.Fields(args)...)
		contains(t, &s.stderr, "patchkit: ", says)

		before, argv, found := strings.Cut(args+" ", "-- ")
		words := append(strings.Fields(before), "--json")
		if found {
			words = append(append(words, "--"), strings.Fields(argv)...)
		}
		s.run(2, diffAB, words...)
		if r := s.result(); r.OK || !strings.Contains(r.Message, says) || r.Refusals == nil {
			t.Errorf("%q: %s", words, &s.stdout)
		}
	}
}

func TestHelpAndManualNameEveryFlag(t *testing.T) {
	s := newSession(t, nil)
	s.run(0, "", "--version")
	contains(t, &s.stdout, "patchkit ")
	s.run(0, "", "apply", "--help")
	var manual strings.Builder
	manual.Write(must(os.ReadFile("../../docs/command.md")))
	new(settings).flagSet().VisitAll(func(f *flag.Flag) {
		contains(t, &s.stdout, "-"+f.Name)
		contains(t, &manual, "-"+f.Name)
	})
}

func TestVerification(t *testing.T) {
	for _, program := range []string{"grep", "cp", "sleep"} {
		needs(t, program)
	}
	s := newSession(t, tree{"f": "a\n"})
	for args, want := range map[string]edits.Kind{
		"-- grep -q a f": edits.CheckFailed, "--timeout 10ms -- sleep 60": edits.CheckFailed, "-- cp f log": edits.Unplanned,
	} {
		s.run(1, diffAB, append([]string{"apply", "--yes", "--json"}, strings.Fields(args)...)...)
		equal(t, args, want, s.result().Refusals[0].Kind)
	}
	s.holds(tree{"f": "a\n", "log": "b\n"})
	s.run(0, replace("f", "a", "c"), "apply", "--yes", "--ignore", "log", "--", "cp", "f", "log")
	s.holds(tree{"f": "c\n", "log": "c\n"})
}

func TestUndoAndLog(t *testing.T) {
	s := newSession(t, tree{"f": "a\n", "g": "a\n"})
	s.run(0, replace("f", "a", "b"), "apply", "--yes")
	s.run(0, replace("g", "a", "b"), "apply", "--yes", "--session", "other")
	s.run(0, "", "undo")
	contains(t, &s.stdout, "Undid commit 1.", "Edited f")
	s.holds(tree{"f": "a\n", "g": "b\n"})
	s.run(1, "", "undo", "2")
	contains(t, &s.stderr, "Nothing was undone.")

	s.run(0, "", "log")
	contains(t, &s.stdout, "[other]  g\n   1  ", "f  (undone)\n")
	s.run(0, "", "log", "--json", "--session", "other")
	var h history
	if err := json.Unmarshal([]byte(s.stdout.String()), &h); err != nil || !h.OK || len(h.Entries) != 1 || h.Entries[0].ID != "2" {
		t.Errorf("%v in %s", err, &s.stdout)
	}
	s.run(0, "", "undo", "2", "--session", "other")
	s.holds(tree{"f": "a\n", "g": "a\n"})
}

func TestStream(t *testing.T) {
	input := replace("f", "a", "b", "f", "nowhere", "x")
	s := newSession(t, tree{"f": "a\n"})
	s.run(1, input, "stream", "--yes", "--staged")
	s.holds(tree{"f": "a\n"})

	s.run(1, input, "stream", "--yes", "--json")
	contains(t, &s.stdout, fmt.Sprintf(`{"path":"f","seq":1,"verdict":"ok","diff":%q}`+"\n"+`{"path":"f","seq":2,"verdict":"not_found"`, diffAB))
	r := s.result()
	equal(t, "what landed", diffAB, r.Diff)
	s.holds(tree{"f": "b\n"})
	s.run(0, "", "undo", r.ID)
	s.holds(tree{"f": "a\n"})
}

func TestNothingRawReachesATerminal(t *testing.T) {
	needs(t, "cat")
	const evil = "\x1b]0;x\a\u009b\u202e\r."
	if runtime.GOOS == "windows" {
		t.Skip("no such file name")
	}
	s := newSession(t, tree{evil: evil + "a\n"})
	s.onTerminal, s.keys = true, strings.NewReader("h\ny\ny\n")
	good, missed := replace(evil, "a", "b", "new", "", evil), replace(evil, evil+"c", "b")
	for _, c := range []struct {
		code  int
		input string
		args  []string
	}{
		{0, good, []string{"diff"}},
		{0, good, []string{"diff", "--json"}},
		{1, missed, []string{"diff"}},
		{1, missed, []string{"stream"}},
		{1, replace("new"+evil, "", "a"), []string{"diff"}},
		{1, good, []string{"apply", "--yes", "--", "cat", evil, "missing" + evil}},
		{0, good, []string{"apply", "--session", evil, "--", "cat", evil}},
		{0, "", []string{"undo", "--session", evil}},
		{0, good, []string{"stream", "--yes"}},
		{0, "", []string{"log"}},
		{2, "", []string{"apply", "missing" + evil}},
		{2, "", []string{"apply", "--" + evil}},
	} {
		s.run(c.code, c.input, c.args...)
		shown := s.stdout.String() + s.stderr.String() + s.tty.String()
		if shown == "" || strings.ContainsFunc(shown, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) }) {
			t.Errorf("%q shows %q", c.args, shown)
		}
	}
}

func TestParallelProcessesAllLand(t *testing.T) {
	s := newSession(t, tree{"f": "0 1 2 3 4 5 6 7"})
	var wg sync.WaitGroup
	for i := range 8 {
		cmd := s.process("apply", "--yes", "--no-sync")
		cmd.Stdin = strings.NewReader(replace("f", fmt.Sprint(i), string(rune('a'+i))))
		wg.Go(func() {
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
	wg.Wait()
	s.holds(tree{"f": "a b c d e f g h"})
}

func TestAnInterruptUndoesALiveStream(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no signal can be sent")
	}
	s := newSession(t, tree{"f": "a\n"})
	cmd := s.process("stream", "--yes", "--json")
	in, out := must(cmd.StdinPipe()), json.NewDecoder(must(cmd.StdoutPipe()))
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	must(io.WriteString(in, "f\n<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n"))
	if err := out.Decode(new(json.RawMessage)); err != nil {
		t.Fatal(err)
	}
	s.holds(tree{"f": "b\n"})
	var r tool.Result
	if err := errors.Join(cmd.Process.Signal(os.Interrupt), out.Decode(&r)); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 1 || len(r.Refusals) != 1 || r.Refusals[0].Kind != edits.Declined {
		t.Errorf("%v with %+v", err, r)
	}
	s.holds(tree{"f": "a\n"})
}
