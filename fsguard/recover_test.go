//go:build unix

package fsguard

import (
	"context"
	"errors"
	"maps"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/edits"
)

var savedIn = regexp.MustCompile(`rolled back: .* saved in (\S+)\.`)

func TestEveryRecoveryIsToldAndKeepsWhatItRemoves(t *testing.T) {
	left := interrupted(t, files{"f": "1", "h": "h"}, edit("f", "1", "2"), create("d/new", "an hour of work"))
	notes := func(p place, res *Result, err error) string {
		p.must(err)
		return strings.Join(res.Notes, "\n")
	}
	// Begin would recover, so the crash comes after it.
	beginEarlier := func(p place, r *Root) *Tx {
		p.must(p.fs.Rename(p.path(".patchkit"), p.path("../aside")))
		tx := p.begin(r)
		p.write(tx, create("mine", "m"))
		p.must(p.fs.Rename(p.path("../aside"), p.path(".patchkit")))
		return tx
	}
	for name, call := range map[string]func(p place, r *Root) (told string){
		"Recover": func(p place, r *Root) string {
			res, err := r.Recover(p.Context())
			return notes(p, res, err)
		},
		"Commit": func(p place, r *Root) string { return notes(p, p.commit(r, edit("h", "h", "i")), nil) },
		"refused Commit": func(p place, r *Root) string {
			return strings.Join(p.refused(p.try(r, edit("h", "x", "y")), edits.Stale).Notes, "\n")
		},
		"refused Apply": func(p place, r *Root) string {
			_, err := r.Apply(p.Context(), []edits.Edit{edits.Replace{Path: "h", Old: "x", New: "y"}}, nil)
			p.refused(err, edits.NotFound)
			return err.Error()
		},
		"fault": func(p place, r *Root) string {
			ctx, cancel := context.WithCancel(p.Context())
			defer cancel()
			r, err := r.With(&Options{Checks: []Check{func(edits.Change) error { cancel(); return nil }}})
			p.must(err)
			_, err = r.Commit(ctx, p.plan(edit("h", "h", "i")))
			equal(p, "the cause is kept", errors.Is(err, context.Canceled), true)
			return err.Error()
		},
		"WriteFile": func(p place, r *Root) string {
			p.must(r.WriteFile(p.Context(), "h", []byte("i"), 0o644))
			p.must(r.WriteFile(p.Context(), "h", []byte("j"), 0o644))
			res, err := r.Recover(p.Context())
			return notes(p, res, err)
		},
		"failed Tx": func(p place, r *Root) string {
			r, err := r.With(&Options{Verify: []Step{fail}})
			p.must(err)
			tx := p.begin(r)
			p.write(tx, edit("h", "h", "i"))
			_, err = tx.Commit(p.Context())
			return strings.Join(p.refused(err, edits.CheckFailed).Notes, "\n")
		},
		"Tx.Commit": func(p place, r *Root) string {
			res, err := beginEarlier(p, r).Commit(p.Context())
			return notes(p, res, err)
		},
		"Tx.Rollback": func(p place, r *Root) string {
			tx := beginEarlier(p, r)
			_, err := tx.Rollback(p.Context())
			return notes(p, &Result{Notes: tx.Notes()}, err)
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := onDisk(t, left)
			r := p.open(Options{})
			told := call(p, r)
			found := savedIn.FindAllStringSubmatch(told, -1)
			if len(found) != 1 {
				t.Fatalf("the rollback is not told once: %q", told)
			}
			equal(t, "f", p.read("f"), "1")
			equal(t, "the copies", []string{p.read(path.Join(found[0][1], "f")), p.read(path.Join(found[0][1], "d/new"))}, []string{"2", "an hour of work"})
			equal(t, "later notes", p.commit(r, create("later", "")).Notes, nil)
		})
	}
}

func TestCrashInRecoveryLosesNoCopy(t *testing.T) {
	left := interrupted(t, files{"f": "1"}, edit("f", "1", "2"), create("d/new", "work"))
	onBoth(t, left, func(p place) {
		trees, end := p.crashes(Options{}, map[[32]byte]bool{}, func(r *Root) {
			_, err := r.Recover(p.Context())
			p.must(err)
		})
		for _, tree := range append(trees, end) {
			again := inMemory(p.T, tree)
			_, err := again.open(Options{}).Recover(p.Context())
			p.must(err)
			again.wantTree(files{"f": "1"})
			equal(p, "the copies", again.kept(), []string{"2", "work"})
		}
	})
}

func TestKillDuringTheFormatter(t *testing.T) {
	p := inMemory(t, files{"a": "a", "b": "b"})
	var left files
	halfway := func(context.Context, string, []string) error {
		left = maps.Clone(p.with(files{"a": "A1"}).all())
		return nil
	}
	p.commit(p.open(Options{Format: []Step{halfway}}), edit("a", "a", "a1"), edit("b", "b", "b1"))
	onBoth(t, left, func(p place) {
		refusal := p.refused(p.try(p.open(Options{}), edit("b", "b1", "b2")), edits.Stale)
		for _, words := range []string{"rolled back: b.", "a was not rolled back", "may still hold that commit's changes"} {
			if !strings.Contains(refusal.Error(), words) {
				p.Errorf("%q lacks %q", refusal.Error(), words)
			}
		}
		p.wantTree(files{"a": "A1", "b": "b"})
		equal(p, "the copies", len(p.kept()), 2)
	})
}
