//go:build unix

package fsguard

import (
	"context"
	"strings"
	"testing"
)

func TestAdvice(t *testing.T) {
	p := onDisk(t, files{"f": "a"})
	r := p.open(Options{Snapshot: true, Advise: []Step{
		Command(0, "sh", "-c", `echo "$(pwd)/f:1: an error"; touch cache; exit 1`),
		Command(0, "true"),
		CommandOnFiles(0, "echo", "a warning in"),
	}})
	notes := p.commit(r, edit("f", "a", "b")).Notes
	if len(notes) != 2 || !strings.HasSuffix(notes[0], "\nf:1: an error") || !strings.HasSuffix(notes[1], "\na warning in ./f") {
		t.Errorf("the notes are %q", notes)
	}
	p.wantTree(files{"f": "b", "cache": ""})
}

func TestAdviceOnATransaction(t *testing.T) {
	p := onDisk(t, files{"f": "a"})
	tx, err := p.open(Options{Advise: []Step{CommandOnFiles(0, "cat")}}).Begin(t.Context())
	p.must(err)
	p.must(tx.Write(t.Context(), p.plan(edit("f", "a", "finding"))))
	res, err := tx.Commit(t.Context())
	p.must(err)
	if len(res.Notes) != 1 || !strings.HasSuffix(res.Notes[0], "\nfinding") {
		t.Errorf("the notes are %q", res.Notes)
	}
}

func TestCancelledAdviceKeepsTheCommit(t *testing.T) {
	p := onDisk(t, files{"f": "a"})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stop := func(context.Context, string, []string) error { cancel(); return ctx.Err() }
	res, err := p.open(Options{Advise: []Step{stop, Command(0, "touch", "late")}}).Commit(ctx, p.plan(edit("f", "a", "b")))
	p.must(err)
	equal(t, "the notes", len(res.Notes), 0)
	p.wantTree(files{"f": "b"})
}
