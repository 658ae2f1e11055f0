package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// threeCommits returns a session whose commits 1 and 3 change f, and whose 2 creates g.
func threeCommits(t *testing.T) *session {
	s := newSession(t, tree{"f": "a\n.\n.\nz\n"})
	s.run(0, replace("f", "a", "b"), "apply", "--yes", "--no-sync")
	s.run(0, "", "mark", "add g,\nand more")
	s.run(0, replace("g", "", "g\n"), "apply", "--yes", "--no-sync")
	s.run(0, replace("f", "b", "c"), "apply", "--yes", "--no-sync")
	return s
}

// enter makes a subfolder, and has the command run in it.
func (s *session) enter(folder string) {
	s.dir = filepath.Join(s.dir, folder)
	if err := os.MkdirAll(s.dir, 0o755); err != nil {
		s.t.Fatal(err)
	}
}

func TestShow(t *testing.T) {
	s := threeCommits(t)
	const head = "diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -1,4 +1,4 @@\n"
	s.run(0, "", "show", "1")
	equal(t, "one commit", head+"-a\n+b\n .\n .\n z\n", s.stdout.String())
	s.run(0, "", "show", "--json")
	equal(t, "the last commit", head+"-b\n+c\n .\n .\n z\n", s.result().Diff)
	s.run(0, "", "show", "--since", "1")
	contains(t, &s.stdout, "-a\n+c\n", "+++ b/g\n")
	s.run(1, "", "show", "9")
	contains(t, &s.stderr, "nothing to show", "9")
	s.onTerminal = true
	s.run(0, "", "show", "1")
	contains(t, &s.stdout, "edit f  +1 -1")
}

func TestRewindToAMarkAndRedo(t *testing.T) {
	s := threeCommits(t)
	s.run(0, "", "log")
	lines := strings.Split(s.stdout.String(), "\n")
	if len(lines) != 5 || !strings.HasSuffix(lines[2], "  mark: add g, and more") {
		t.Fatalf("the mark is not between commits 1 and 2:\n%s", &s.stdout)
	}
	s.run(0, "", "log", "--json")
	var h history
	if err := json.Unmarshal([]byte(s.stdout.String()), &h); err != nil || len(h.Marks) != 1 || h.Entries[0].Label != "add g,\nand more" {
		t.Fatalf("%v in %s", err, &s.stdout)
	}

	s.write("f", "c\n.\n.\nmine\n")
	s.run(0, "", "rewind", h.Marks[0].ID)
	contains(t, &s.stdout, "Undid commits 3, 2.")
	s.holds(tree{"f": "b\n.\n.\nmine\n"})
	s.run(0, "", "redo", "--json")
	if r := s.result(); !strings.Contains(r.Message, "Redid commits") || !strings.Contains(r.Diff, "-b\n+c\n") {
		t.Errorf("got %s", &s.stdout)
	}
	s.holds(tree{"f": "c\n.\n.\nmine\n", "g": "g\n"})
	s.run(1, "", "redo")
	contains(t, &s.stderr, "Nothing was redone.")
}

func TestAConflictStopsARewind(t *testing.T) {
	s := threeCommits(t)
	s.write("f", "mine\n.\n.\nz\n")
	s.run(1, "", "rewind", "1")
	contains(t, &s.stderr, "Nothing was rewound.", "mine")
	if strings.Contains(s.stderr.String(), "send everything again") {
		t.Errorf("a person is given a model's advice:\n%s", &s.stderr)
	}
	s.holds(tree{"f": "mine\n.\n.\nz\n", "g": "g\n"})
}

func TestASubfolderIsToldWhereTheHistoryIs(t *testing.T) {
	s := threeCommits(t)
	hint := "-C " + shellWord(must(filepath.EvalSymlinks(s.dir)))
	s.enter("sub")
	for _, c := range []struct {
		args string
		code int
	}{{"log", 0}, {"undo", 1}, {"show", 1}, {"rewind 1", 1}, {"redo", 1}} {
		s.run(c.code, "", strings.Fields(c.args)...)
		contains(t, &s.stderr, hint)
		s.run(c.code, "", append(strings.Fields(c.args), "--json")...)
		if !strings.Contains(s.result().Message, hint) {
			t.Errorf("%s: %s", c.args, &s.stdout)
		}
	}
	s.run(0, "", "mark")
	contains(t, &s.stdout, hint)
}

func TestASubfolderIsToldWhatGitApplyNeeds(t *testing.T) {
	needs(t, "git")
	needs(t, "sh")
	s := newSession(t, tree{"f": "a\n"})
	shell := func(line, input string) {
		t.Helper()
		cmd := exec.Command("sh", "-c", line)
		cmd.Dir, cmd.Stdin = s.dir, strings.NewReader(input)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v: %s", line, err, out)
		}
	}
	shell("git init -q", "")
	s.run(0, diffAB, "diff")
	equal(t, "at the top", "", s.stderr.String())

	s.enter("it's a/$sub")
	s.write("f", "a\n")
	s.run(0, diffAB, "diff")
	_, advice, _ := strings.Cut(s.stderr.String(), "Use: ")
	shell(advice, s.stdout.String())
	s.holds(tree{"f": "b\n"})
}

func TestEveryWriterTellsOfARollback(t *testing.T) {
	needs(t, "sh")
	if runtime.GOOS == "windows" {
		t.Skip("no signal can be sent")
	}
	good, missed := replace("h", "y", "z"), replace("h", "nowhere", "z")
	for _, c := range []struct {
		args, input string
		code        int
	}{
		{"apply --yes", good, 0}, {"apply --yes", missed, 1}, {"apply", good, 1}, {"apply", missed, 1},
		{"stream --yes", good, 0}, {"stream --yes", missed, 1}, {"stream", good, 1}, {"stream --yes --staged", missed, 1},
		{"undo", "", 0}, {"undo 9", "", 1}, {"rewind 1", "", 0}, {"rewind 9", "", 1}, {"redo", "", 1},
	} {
		t.Run(c.args, func(t *testing.T) {
			s := newSession(t, tree{"f": "a\n", "h": "x\n"})
			s.run(0, replace("h", "x", "y"), "apply", "--yes", "--no-sync")
			killed := s.process("apply", "--yes", "--no-sync", "--", "sh", "-c", "kill -9 $PPID")
			killed.Stdin = strings.NewReader(diffAB)
			if killed.Run() == nil {
				t.Fatal("the command was not killed")
			}
			s.run(c.code, c.input, append(strings.Fields(c.args), "--json", "--no-sync")...)
			r := s.result()
			if strings.Count(r.Message, "rolled back") != 1 || !strings.Contains(strings.Join(r.Notes, ""), "rolled back") {
				t.Errorf("got %s", &s.stdout)
			}
			equal(t, "f", "a\n", string(must(os.ReadFile(filepath.Join(s.dir, "f")))))
		})
	}
}
