package main

import (
	"context"
	"io"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/edits"
)

func TestPrompt(t *testing.T) {
	gap := strings.Repeat(".\n", 9)
	files := func(a, b, c string) tree { return tree{"f": a + "\n" + gap + b + "\n", "g": c + "\n"} }
	before, after := files("a", "b", "c"), files("A", "B", "C")
	for _, c := range []struct {
		verb, keys string
		want       tree
		says       string
	}{
		{"apply", "y\n", after, "Edited g"},
		{"apply", " Yes\r\n", after, "Edited g"},
		{"apply", "n\n", before, "not approved"},
		{"apply", "No, keep them small\n", before, "not approved: keep them small"},
		{"apply", "", before, "not approved"},
		{"apply", "\nyes but only f\nyeah\n", before, "not approved"},
		{"apply", "h\ny\nn\ny\n", files("A", "b", "C"), "-b\n+B"},
		{"apply", "h\nn\na\n", files("a", "B", "C"), "left out"},
		{"apply", "h\ny\nd\n", files("A", "b", "c"), "left out your change to g"},
		{"apply", "h\nn\nn\nn\n", before, "not approved"},
		{"apply", "h\ny\nq too much\n", before, "too much"},
		{"apply", "h\ny\n", before, "not approved"},
		{"stream", "h\ny\n", after, "Edited g"},
		{"stream", "n\n", before, "not approved"},
		{"stream", "n later\n", before, "later"},
	} {
		t.Run(c.verb+" "+c.keys, func(t *testing.T) {
			s := newSession(t, before)
			s.keys = strings.NewReader(c.keys)
			code := 0
			if c.want["f"] == before["f"] {
				code = 1
			}
			s.run(code, replace("f", "a", "A", "f", "b", "B", "g", "c", "C"), c.verb, "--json")
			s.holds(c.want)
			contains(t, &s.tty, "-b\n+B\n", "2 files  +3 -3", "Apply?")
			if r := s.result(); !strings.Contains(r.Message, c.says) || code == 1 && r.Refusals[0].Kind != edits.Declined {
				t.Errorf("got %s", &s.stdout)
			}
		})
	}
}

func TestWithNoTerminalNothingIsWritten(t *testing.T) {
	for _, verb := range []string{"apply", "stream"} {
		s := newSession(t, tree{"f": "a\n"})
		s.run(1, diffAB, verb)
		contains(t, &s.stderr, "--yes")
		s.holds(tree{"f": "a\n"})
	}
}

// onRead is a reader that calls itself, and then has nothing.
type onRead func()

func (f onRead) Read([]byte) (int, error) {
	f()
	return 0, io.EOF
}

func TestAnEditByHandDuringTheQuestionIsAskedAbout(t *testing.T) {
	s := newSession(t, tree{"f": "a\n"})
	s.keys = io.MultiReader(onRead(func() { s.write("f", "a!\n") }), strings.NewReader("y\ny\n"))
	s.run(0, replace("f", "a", "b"), "apply")
	contains(t, &s.tty, "+b\n", "have changed", "+b!\n")
	s.holds(tree{"f": "b!\n"})
}

func TestAnInterruptEndsAnyWait(t *testing.T) {
	for _, verb := range []string{"apply", "stream"} {
		for _, waitsFor := range []string{"patch", "answer"} {
			s := newSession(t, tree{"f": "a\n"})
			var interrupt context.CancelFunc
			s.ctx, interrupt = context.WithCancel(s.ctx)
			s.keys = onRead(func() {
				interrupt()
				<-t.Context().Done()
			})
			var in io.Reader = strings.NewReader(diffAB)
			if waitsFor == "patch" {
				in = io.MultiReader(in, s.keys)
			}
			s.runOn(1, in, verb)
			contains(t, &s.stderr, "Nothing was written", "interrupted")
			s.holds(tree{"f": "a\n"})
		}
	}
}
