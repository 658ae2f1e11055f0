package stream_test

import (
	"context"
	"crypto/sha1"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch/stream"
)

type files = map[string]string

const five = "1\n2\n3\n4\n5\n"

var (
	grow = frame(1, "f", five, 2, "2", "2a 2b")
	four = frame(2, "f", five, 4, "4", "four")
	// astray is four, aimed a line too high.
	astray = frame(2, "f", five, 3, "4", "four")
)

const (
	grown = "1\n2a\n2b\n3\n4\n5\n"
	both  = "1\n2a\n2b\n3\nfour\n5\n"
)

func sha(text string) string { return fmt.Sprintf("%x", sha1.Sum([]byte(text))) }

// frame writes one against the content base. Each word of from and to is a line.
func frame(seq int, path, base string, start int, from, to string) string {
	return frameOfLines(seq, path, base, start, strings.Fields(from), strings.Fields(to))
}

func frameOfLines(seq int, path, base string, start int, from, to []string) string {
	list := func(lines []string) []byte {
		text, _ := json.Marshal(append([]string{}, lines...))
		return text
	}
	return fmt.Sprintf(`{"path": %q, "seq": %d, "oldStart": %d, "oldLines": %s, "newLines": %s, "baseSha": %q}`+"\n",
		path, seq, start, list(from), list(to), sha(base))
}

func block(path, from, to string) string {
	return path + "\n<<<<<<< SEARCH\n" + from + "\n=======\n" + to + "\n>>>>>>> REPLACE\n"
}

// A setting is a mode on a filesystem.
type setting struct {
	staged bool
	disk   bool
}

func eachSetting(t *testing.T, test func(*testing.T, setting)) {
	t.Helper()
	t.Run("live", func(t *testing.T) { eachFS(t, false, test) })
	t.Run("staged", func(t *testing.T) { eachFS(t, true, test) })
}

func eachFS(t *testing.T, staged bool, test func(*testing.T, setting)) {
	t.Helper()
	t.Run("memory", func(t *testing.T) { test(t, setting{staged: staged}) })
	t.Run("disk", func(t *testing.T) { test(t, setting{staged: staged, disk: true}) })
}

// A rig is a stream into a tree, and the events that it gave.
type rig struct {
	*stream.Stream
	t      *testing.T
	fs     afero.Fs
	dir    string
	root   *fsguard.Root
	events []stream.Event
}

func (s setting) tree(t *testing.T, tree files, guard fsguard.Options) *rig {
	t.Helper()
	r := &rig{t: t, fs: afero.NewMemMapFs(), dir: string(filepath.Separator)}
	if s.disk {
		r.fs, r.dir = afero.NewOsFs(), t.TempDir()
	}
	for name, text := range tree {
		r.byHand(name, text)
	}
	guard.NoSync = true
	var err error
	r.root, err = fsguard.New(r.fs, r.dir, &guard)
	must(t, err)
	t.Cleanup(func() { must(t, r.root.Close()) })
	return r
}

func (s setting) start(t *testing.T, tree files, guard fsguard.Options) *rig {
	t.Helper()
	return s.tree(t, tree, guard).open(t.Context(), s.options())
}

func (s setting) options() stream.Options { return stream.Options{Staged: s.staged} }

func (r *rig) open(ctx context.Context, o stream.Options) *rig {
	r.t.Helper()
	also := o.OnEvent
	o.OnEvent = func(e stream.Event) {
		r.events = append(r.events, e)
		if also != nil {
			also(e)
		}
	}
	var err error
	r.Stream, err = stream.New(ctx, r.root, &o)
	must(r.t, err)
	r.t.Cleanup(func() {
		_, err := r.Abort()
		must(r.t, err)
	})
	return r
}

func (r *rig) byHand(name, text string) {
	r.t.Helper()
	name = filepath.Join(r.dir, name)
	must(r.t, r.fs.MkdirAll(filepath.Dir(name), 0o755))
	must(r.t, afero.WriteFile(r.fs, name, []byte(text), 0o644))
}

func (r *rig) write(text string) {
	r.t.Helper()
	if n, err := r.Write([]byte(text)); err != nil || n != len(text) {
		r.t.Fatalf("wrote %d of %d bytes: %v", n, len(text), err)
	}
}

func (r *rig) respond(text string) {
	r.t.Helper()
	n, err := r.ReadFrom(strings.NewReader(text))
	must(r.t, err)
	same(r.t, "bytes read", n, int64(len(text)))
}

func (r *rig) finish() *fsguard.Result {
	r.t.Helper()
	result, err := r.Finish()
	must(r.t, err)
	return result
}

// files returns the tree, without the history.
func (r *rig) files() files {
	r.t.Helper()
	tree := files{}
	must(r.t, afero.Walk(r.fs, r.dir, func(name string, info fs.FileInfo, err error) error {
		if err != nil || !info.Mode().IsRegular() || strings.Contains(name, ".patchkit") {
			return err
		}
		data, err := afero.ReadFile(r.fs, name)
		rel, _ := filepath.Rel(r.dir, name)
		tree[filepath.ToSlash(rel)] = string(data)
		return err
	}))
	return tree
}

func (r *rig) wantFiles(want files) {
	r.t.Helper()
	same(r.t, "files", r.files(), want)
}

func (r *rig) wantVerdicts(want string) {
	r.t.Helper()
	var got []string
	for _, e := range r.events {
		got = append(got, e.Verdict)
	}
	same(r.t, "verdicts", got, strings.Fields(want))
}

func (r *rig) wantPending(want string) {
	r.t.Helper()
	same(r.t, "pending", kinds(r.Pending()), strings.Fields(want))
}

func kinds(refusals []*edits.Refusal) (names []string) {
	for _, r := range refusals {
		names = append(names, string(r.Kind))
	}
	return names
}

func wantRefused(t *testing.T, err error, want string, written ...string) []*edits.Refusal {
	t.Helper()
	refused, ok := errors.AsType[*edits.Error](err)
	if !ok {
		t.Fatalf("got %v, want refusals: %s", err, want)
	}
	same(t, "refusals", kinds(refused.Refusals), strings.Fields(want))
	same(t, "written", refused.Written, written)
	return refused.Refusals
}

func wantIs(t *testing.T, err, target error) {
	t.Helper()
	if !errors.Is(err, target) {
		t.Fatalf("got %v, want %v", err, target)
	}
}

func wantSays(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("no %q in:\n%s", part, text)
		}
	}
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
