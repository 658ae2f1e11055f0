//go:build unix

package fsguard

import (
	"context"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/edits"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// TestRefusalTexts holds every refusal to its golden file.
func TestRefusalTexts(t *testing.T) {
	const code = "package p\n\nfunc f() int {\n\tx := 1\n\tx++\n\treturn x\n}\n"
	start := files{
		"f": "a", "f.go": code, "f.json": "{\n  \"a\": 1,\n  \"b\": 2\n}\n", "d/x": "x", "ro": withMode(0o444, "a"),
		"p": pipe, "out": link(".."), "loop": link("loop"), "l": link("ro"),
	}
	load := func(o Options, name string) func(place) error {
		return func(p place) error { _, err := p.open(o).Load(name); return err }
	}
	commit := func(o Options, list ...edits.Change) func(place) error {
		return func(p place) error { return p.try(p.open(o), list...) }
	}
	ab, checks := edit("f", "a", "b"), Options{Checks: DefaultChecks()}
	undo := func(session, id string, meanwhile files) func(place) error {
		return func(p place) error {
			p.commit(p.open(withHistory(true)), ab)
			return p.undo(p.with(meanwhile).open(Options{History: &History{Session: session}}), id)
		}
	}
	noisy := func(context.Context, string, []string) error {
		return errors.New("\x1b[31mthe cause\r\n" + strings.Repeat(strings.Repeat("noise ", 99)+"\n", 99) + "the verdict")
	}
	for name, run := range map[string]func(place) error{
		"path-absolute":    load(Options{}, "/etc/hosts"),
		"path-outside":     load(Options{}, "out/f"),
		"path-loop":        load(Options{}, "loop/f"),
		"path-long":        load(Options{}, longName+"n"),
		"denied-history":   load(Options{}, ".patchkit/x"),
		"denied-git":       load(Options{}, ".git/config"),
		"denied-glob":      load(Options{Deny: []string{"f"}}, "f"),
		"denied-allow":     load(Options{Allow: []string{"src/**", "go.mod"}}, "f"),
		"denied-read-only": load(Options{}, "ro"),
		"denied-target":    func(p place) error { return p.open(Options{}).WriteFile(p.Context(), "l", nil, 0) },
		"folder":           commit(Options{}, create("d", "a")),
		"pipe":             commit(Options{}, create("p", "a")),
		"below-file":       load(Options{}, "f/x"),
		"large-file":       load(Options{MaxFileBytes: 9}, "f.go"),
		"large-result":     commit(Options{MaxFileBytes: 1}, edit("f", "a", "ab")),
		"budgets":          commit(Options{MaxFiles: 1, MaxLines: 2}, ab, create("g", "g")),
		"stale":            commit(Options{}, edit("f", "x", "y")),
		"check-go":         commit(checks, edit("f.go", code, code[:len(code)-2])),
		"check-json":       commit(checks, edit("f.json", start["f.json"], "{\n  \"a\": 1,\n}\n")),
		"check-placeholder": commit(checks,
			edit("f.go", code, strings.Replace(code, "x := 1\n\tx++", "// ... existing code ...", 1))),
		"step-format": commit(Options{Format: []Step{noisy}}, ab),
		"step-verify": commit(Options{Verify: []Step{Command(0, "sh", "-c", "echo f:1: wrong; exit 1")}}, ab),
		"unplanned":   commit(Options{Snapshot: true, Deny: []string{"key"}, Verify: []Step{Command(0, "touch", "lock", "key")}}, ab),
		"altered":     commit(Options{Verify: []Step{Command(0, "cp", "d/x", "f")}}, ab),
		"undo-stale":  undo("", "", files{"f": "c"}),
		"undo-done":   undo("", "", files{"f": "a"}),
		"undo-none":   undo("other", "", nil),
		"undo-other":  undo("other", "1", nil),
		"undo-id":     undo("", "7", nil),
	} {
		t.Run(name, func(t *testing.T) {
			p := onDisk(t, start)
			refusal, ok := errors.AsType[*edits.Error](run(p))
			if !ok {
				t.Fatal("no refusal")
			}
			var got string
			var kinds []edits.Kind
			for _, r := range refusal.Refusals {
				got, kinds = got+string(r.Kind)+": "+r.Message+"\n", append(kinds, r.Kind)
			}
			p.refused(refusal, kinds...) // for its size, and the host's paths
			got = regexp.MustCompile(`kept-\w+`).ReplaceAllString(got, "kept-RANDOM")
			golden := filepath.Join("testdata", "refusals", name+".txt")
			if *update {
				p.must(os.WriteFile(golden, []byte(got), 0o644))
			}
			want, err := os.ReadFile(golden)
			p.must(err)
			equal(t, "the text", got, string(want))
		})
	}
}
