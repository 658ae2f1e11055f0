package stream_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch"
	"github.com/patchkit/patchkit/patch/stream"
)

func TestChecksWaitForTheLastHunk(t *testing.T) {
	const list = "[\n1\n]\n"
	opens, closes := frame(1, "f.json", list, 1, "[", "[["), frame(2, "f.json", list, 3, "]", "]]")
	guard := fsguard.Options{Checks: fsguard.DefaultChecks()}
	eachSetting(t, func(t *testing.T, s setting) {
		r := s.start(t, files{"f.json": list}, guard)
		r.respond(opens + closes)
		r.finish()
		r.wantFiles(files{"f.json": "[[\n1\n]]\n"})

		r = s.start(t, files{"f.json": list}, guard)
		r.respond(opens)
		_, err := r.Finish()
		wantRefused(t, err, "check")
		r.wantFiles(files{"f.json": list})
	})
}

// A refusal must not send the model to a version that was never kept.
func TestUndoneStreamGivesTheRealHash(t *testing.T) {
	fails := func(context.Context, string, []string) error { return errors.New("tests fail") }
	eachSetting(t, func(t *testing.T, s setting) {
		r := s.start(t, files{"f": five}, fsguard.Options{Verify: []fsguard.Step{fails}})
		r.respond(grow + astray)
		_, err := r.Finish()
		want := "check mismatch"
		if s.staged {
			want = "mismatch"
		}
		refusals := wantRefused(t, err, want)
		same(t, "hash", refusals[len(refusals)-1].Hash, sha(five))
		wantSays(t, err.Error(), "Nothing was written", sha(five))
		r.wantFiles(files{"f": five})
	})
}

func TestFailedInputUndoesTheStream(t *testing.T) {
	broken := errors.New("connection lost")
	eachSetting(t, func(t *testing.T, s setting) {
		for want, input := range map[error]io.Reader{
			edits.Truncated: strings.NewReader(four[:40]),
			broken:          io.MultiReader(strings.NewReader(four), iotest.ErrReader(broken)),
		} {
			r := s.start(t, files{"f": five}, fsguard.Options{})
			r.respond(grow + frame(1, "d/n", "", 1, "", "x"))
			_, err := r.ReadFrom(input)
			wantIs(t, err, want)
			r.wantFiles(files{"f": five})
			_, err = r.Write([]byte(four))
			wantIs(t, err, want)
			_, err = r.Finish()
			wantIs(t, err, want)
		}
	})
}

func TestNothingToDo(t *testing.T) {
	eachSetting(t, func(t *testing.T, s setting) {
		for _, text := range []string{"[]", block("f", "2", "two") + block("f", "two", "2")} {
			r := s.start(t, files{"f": five}, fsguard.Options{})
			r.respond(text)
			_, err := r.Finish()
			wantRefused(t, err, "no_change")
			r.wantFiles(files{"f": five})
		}
	})
}

func TestApprove(t *testing.T) {
	eachFS(t, true, func(t *testing.T, s setting) {
		run := func(guard fsguard.Options, answer func(*rig) error) (*rig, error) {
			r := s.tree(t, files{"f": five}, guard)
			r.open(t.Context(), stream.Options{Staged: true, Approve: func(_ context.Context, plan *edits.Plan) error {
				same(t, "planned", plan.Changes()[0].After.Data, both)
				r.wantFiles(files{"f": five})
				return answer(r)
			}})
			r.respond(grow + four)
			_, err := r.Finish()
			return r, err
		}
		r, err := run(fsguard.Options{}, func(*rig) error { return nil })
		must(t, err)
		r.wantFiles(files{"f": both})

		r, err = run(fsguard.Options{}, func(*rig) error { return errors.New("not today") })
		wantSays(t, wantRefused(t, err, "declined")[0].Message, "not today")
		r.wantFiles(files{"f": five})

		r, err = run(fsguard.Options{}, func(r *rig) error { r.byHand("f", mine); return nil })
		wantRefused(t, err, "stale")
		r.wantFiles(files{"f": mine})

		r, err = run(fsguard.Options{}, func(r *rig) error { _, err := r.Abort(); return err })
		wantIs(t, err, stream.ErrClosed)
		r.wantFiles(files{"f": five})

		never := fsguard.Options{Checks: []fsguard.Check{func(edits.Change) error { return errors.New("no") }}}
		_, err = run(never, func(*rig) error { t.Error("asked about a plan that fails its check"); return nil })
		wantRefused(t, err, "check")
	})
}

func TestHostCommits(t *testing.T) {
	run := func(commit func(context.Context, *rig, *edits.Plan) (*fsguard.Result, error)) (*rig, error) {
		r := setting{}.tree(t, files{"f": five}, fsguard.Options{})
		r.open(t.Context(), stream.Options{Staged: true, Commit: func(ctx context.Context, plan *edits.Plan) (*fsguard.Result, error) {
			return commit(ctx, r, plan)
		}})
		r.respond(grow)
		_, err := r.Finish()
		return r, err
	}
	lost := errors.New("connection lost")
	r, err := run(func(context.Context, *rig, *edits.Plan) (*fsguard.Result, error) { return nil, lost })
	if !errors.Is(err, lost) || errors.Is(err, edits.Declined) {
		t.Errorf("got %v, want the host's own error", err)
	}
	r.wantFiles(files{"f": five})

	r, err = run(func(ctx context.Context, r *rig, plan *edits.Plan) (*fsguard.Result, error) {
		_, _ = r.Abort()
		return r.root.Commit(ctx, plan)
	})
	wantIs(t, err, stream.ErrClosed)
	r.wantFiles(files{"f": five})

	// An Abort that comes after the write must not make Finish deny it.
	r, err = run(func(ctx context.Context, r *rig, plan *edits.Plan) (*fsguard.Result, error) {
		defer r.Abort() //nolint:errcheck // Finish tells
		return r.root.Commit(ctx, plan)
	})
	must(t, err)
	r.wantFiles(files{"f": grown})
}

// crash leaves a commit of f unfinished, as a kill during its verification does.
func (r *rig) crash() {
	r.t.Helper()
	dies := func(context.Context, string, []string) error { runtime.Goexit(); return nil }
	root, err := fsguard.New(r.fs, r.dir, &fsguard.Options{NoSync: true, Verify: []fsguard.Step{dies}})
	must(r.t, err)
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = root.WriteFile(r.t.Context(), "f", []byte("half done\n"), 0o644)
	}()
	<-done
	must(r.t, root.Close())
	r.wantFiles(files{"f": "half done\n"})
}

func TestRecoveryIsTold(t *testing.T) {
	eachSetting(t, func(t *testing.T, s setting) {
		for _, text := range []string{grow, astray, grow + astray, grow[:20], "abort"} {
			r := s.tree(t, files{"f": five}, fsguard.Options{})
			r.crash()
			r.open(t.Context(), s.options()).write(text)
			if text == "abort" {
				_, _ = r.Abort()
			}
			result, err := r.Finish()
			told := fmt.Sprint(err)
			if text == grow {
				must(t, err)
				told = strings.Join(result.Notes, "\n")
			}
			same(t, "mentions of the rollback", strings.Count(told, "rolled back"), 1)
		}
	})
}

func TestUseAfterFinish(t *testing.T) {
	eachSetting(t, func(t *testing.T, s setting) {
		r := s.start(t, files{"f": five}, fsguard.Options{})
		r.write(grow)
		if first := r.finish(); r.finish() != first {
			t.Error("a second Finish gave another result")
		}
		_, err := r.Write([]byte(four))
		wantIs(t, err, stream.ErrClosed)
		_, err = r.ReadFrom(strings.NewReader(four))
		wantIs(t, err, stream.ErrClosed)
		wantIs(t, r.EndResponse(), stream.ErrClosed)
		_, err = r.Abort()
		must(t, err)
		r.wantFiles(files{"f": grown})
	})
}

func TestMisuse(t *testing.T) {
	r := setting{}.tree(t, files{"f": five}, fsguard.Options{})
	_, err := stream.New(t.Context(), nil, nil)
	wantSays(t, err.Error(), "root")
	_, err = stream.New(t.Context(), r.root, &stream.Options{Approve: func(context.Context, *edits.Plan) error { return nil }})
	wantSays(t, err.Error(), "Staged")

	r.open(t.Context(), stream.Options{Patch: patch.Options{Format: "yaml"}})
	_, err = r.ReadFrom(nil)
	wantSays(t, err.Error(), "nil reader")
	_, err = r.Write([]byte(grow))
	wantSays(t, err.Error(), "unknown format")

	r.Stream, err = stream.New(t.Context(), r.root, nil)
	must(t, err)
	r.respond(grow + astray + four)
	r.finish()
	r.wantFiles(files{"f": both})
}

func TestBudgets(t *testing.T) {
	eachSetting(t, func(t *testing.T, s setting) {
		r := s.start(t, files{"f": five, "g": "g\n"}, fsguard.Options{MaxFiles: 1})
		r.respond(grow + frame(7, "g", "g\n", 1, "g", "G") + four)
		_, err := r.Finish()
		if s.staged {
			wantRefused(t, err, "too_large")
			r.wantFiles(files{"f": five, "g": "g\n"})
			return
		}
		r.wantVerdicts("ok too_large ok")
		refusal := wantRefused(t, err, "too_large", "f")[0]
		same(t, "path", refusal.Path, "g")
		same(t, "seq", *refusal.Seq, 7)
		r.wantFiles(files{"f": both, "g": "g\n"})
	})
}

// Line 2 of the file that the model saw is line 3 once the first edit is written.
func TestLineNumbersAfterAFailedWrite(t *testing.T) {
	r := setting{}.start(t, files{"f": "a\nx\n"}, fsguard.Options{MaxLines: 4})
	r.respond(`[{"path": "f", "old_text": "a\n", "new_text": "a\nx\n"},
		{"path": "f", "old_text": "a\n", "new_text": "1\n2\n3\n4\n5\n"},
		{"path": "f", "old_text": "x", "new_text": "y", "line": 2}]`)
	r.wantVerdicts("ok too_large stale")
	r.wantFiles(files{"f": "a\nx\nx\n"})
}
