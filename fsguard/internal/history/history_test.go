package history

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// A fixture is a store in memory.
type fixture struct {
	*testing.T
	*Store
	fs *watchedFs
}

// A watchedFs notes the files and folders that are opened.
type watchedFs struct {
	afero.Fs
	names []string
}

func (c *watchedFs) Open(name string) (afero.File, error) {
	c.names = append(c.names, name)
	return c.Fs.Open(name)
}

func newFixture(t *testing.T) fixture {
	return fixture{T: t, fs: &watchedFs{Fs: afero.NewMemMapFs()}}.reopened()
}

// reopened returns the same history as another process has it.
func (f fixture) reopened() fixture {
	root, err := tree.New(f.fs, "/")
	f.must(err)
	f.Store, err = New(root, "")
	f.must(err)
	return f
}

func (f fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

// write returns a write of a path. Empty content stands for no file.
func write(name, before, after string) record.Write {
	file := func(data string) tree.File {
		if data == "" {
			return tree.File{Path: name}
		}
		return tree.File{Info: tree.Info{Exists: true, Mode: 0o644}, Path: name, Data: data}
	}
	return record.Write{Before: file(before), After: file(after)}
}

func (f fixture) add(session string, purpose record.Purpose, writes ...record.Write) *Entry {
	f.Helper()
	header := record.NewHeader(rand.Text(), session)
	header.Purpose = purpose
	e, err := f.Add(header, &record.Batch{Writes: writes})
	f.must(err)
	return e
}

func (f fixture) commit(session string, writes ...record.Write) *Entry {
	f.Helper()
	return f.add(session, record.Purpose{}, writes...)
}

// list names the entries from old to new. A star marks one that is undone.
func (f fixture) list() string {
	f.Helper()
	var names []string
	for e, err := range f.All {
		f.must(err)
		names = append(names, e.ID.String()+map[bool]string{true: "*"}[e.Undone])
	}
	slices.Reverse(names)
	return strings.Join(names, " ")
}

func (f fixture) put(name, data string) {
	f.Helper()
	f.must(afero.WriteFile(f.fs, "/.patchkit/"+name, []byte(data), 0o600))
}

func TestIDsHaveOneSpelling(t *testing.T) {
	for _, name := range []string{"1", "10", "0.1", "7.12"} {
		id, ok := ParseID(name)
		equal(t, name, fmt.Sprint(id, ok), fmt.Sprint(name, " true"))
	}
	for _, name := range []string{"", "0", "01", "+1", "-1", "1.", ".1", "1.0", "1.01", "1.1.1", "1_0", "../1", "99999999999999999999"} {
		if _, ok := ParseID(name); ok {
			t.Errorf("%q is an id", name)
		}
	}
}

func TestOnlyCommitsUseUpNumbers(t *testing.T) {
	f := newFixture(t)
	f.add("", record.Marking("start"))
	f.commit("")
	for range 10 {
		f.add("", record.Marking(""))
	}
	f.commit("")
	equal(t, "the entries", f.list(), "0.1 1 1.1 1.2 1.3 1.4 1.5 1.6 1.7 1.8 1.9 1.10 2")
}

func TestDiscardTakesBackWhatAnEntryMarked(t *testing.T) {
	f := newFixture(t)
	f.commit("")
	f.commit("")
	f.add("", record.Purpose{Kind: record.Undo, Undoes: []string{"1", "2", "9", "../x"}})
	redo := f.add("", record.Purpose{Kind: record.Redo, Undoes: []string{"2.1"}, Redoes: []string{"1", "2"}})
	f.add("", record.Marking(""))
	f.must(f.Discard("OTHER"))
	equal(t, "the entries", f.list(), "1 2 2.1* 2.2 2.3")
	f.must(f.Discard(redo.Token))
	equal(t, "the entries", f.list(), "1* 2* 2.1 2.3")
}

func TestAdoptMovesTheJournal(t *testing.T) {
	f := newFixture(t)
	f.must(f.root.MkdirAll(".patchkit/journal"))
	batch := &record.Batch{Writes: []record.Write{write("f", "old", "new")}, Deltas: true}
	journal, err := record.Create(f.root, ".patchkit/journal", record.NewHeader("T", ""), batch, false)
	f.must(err)
	e, err := f.Adopt(journal)
	f.must(err)
	equal(t, "the backup", e.Files[0].Backup, ".patchkit/history/1/0.orig")
	equal(t, "the steps", f.describe(e.Steps()), []string{"f=old > f=new"})
}

func (f fixture) describe(steps []Step) (lines []string) {
	f.Helper()
	loader := Loader{Store: f.Store, Limit: 1 << 20}
	show := func(v Version) string {
		file, err := loader.Load(v)
		f.must(err)
		return file.Path + "=" + file.Data
	}
	for _, s := range steps {
		lines = append(lines, show(s.From)+" > "+show(s.To))
	}
	return lines
}

func TestStepsJoinUnlessSomeoneCameBetween(t *testing.T) {
	f := newFixture(t)
	moved := write("h", "", "3")
	moved.From = "g"
	first := f.commit("ann", write("f", "1", "2"), write("g", "1", "2"))
	f.commit("bob", write("other", "", "1"))
	f.commit("ann", write("f", "2", "3"), write("g", "mine", "3"))
	f.commit("ann", write("g", "3", ""), moved)
	route, err := f.RouteTo(first)
	f.must(err)
	equal(t, "the steps", f.describe(route.Steps()), []string{"h=3 > g=3", "g=3 > g=mine", "f=3 > f=1", "g=2 > g=1"})
}

func TestABatchThatWasRolledBack(t *testing.T) {
	f := newFixture(t)
	e := f.commit("", write("f", "one", "two"))
	next := func(token, before, after string) {
		w := write("f", before, after)
		w.Continues = true
		f.must(e.AppendUnder(token, &record.Batch{Writes: []record.Write{w}}))
	}
	stored := func() []string {
		e, err := f.Get(e.ID)
		f.must(err)
		return f.describe(Route{Forward: []*Entry{e}}.Steps())
	}
	next("A", "two", "never landed")
	next("B", "two", "two and more")
	next("C", "two and more", "killed")
	f.must(f.Retract(record.Header{Token: "B", Follows: true}))
	equal(t, "the steps", stored(), []string{"f=one > f=killed"})
	f.must(f.Retract(record.Header{Token: "C", Follows: true}))
	equal(t, "the steps", stored(), []string{"f=one > f=two and more"})
}

// Users have these lines on their disks, so later releases must read them.
func TestStoredKeys(t *testing.T) {
	const (
		abc = `{"sha256":"ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad","mode":"0644"}`
		ac  = `{"sha256":"f45de51cdef30991551e41e882dd7b5404799648a0a00753f44fc966e6153fc1","mode":"0644"}`
		ids = `"token":"T","time":"2026-12-26T09:00:00Z"}` + "\n"
	)
	f := newFixture(t)
	f.put("history/0.1/record.jsonl", `{"version":1,"kind":"mark","label":"start",`+ids+`{"files":[]}`+"\n")
	f.put("history/1/record.jsonl", `{"version":1,`+ids+
		`{"files":[{"path":"f","before":{},"after":`+ac+`,"delta":{"splices":[[0,0,2]],"file":"1-0.new"}}]}`+"\n"+
		`{"token":"U","files":[{"path":"f","after":`+abc+`,"delta":{"splices":[[1,0,1]],"added":"b"}}]}`+"\n")
	f.put("history/1/1-0.new", "ac")
	f.put("history/1/redone", "")
	f.put("history/1.1/record.jsonl", `{"version":1,"kind":"undo","undoes":["1"],`+ids+`{"files":[]}`+"\n")
	f.put("history/1.1/undone", "")
	f.put("history/1.2/record.jsonl", `{"version":1,"kind":"redo","undoes":["1.1"],"redoes":["1"],`+ids+`{"files":[]}`+"\n")
	var purposes []string
	var oldest *Entry
	for e, err := range f.All {
		f.must(err)
		purposes, oldest = append(purposes, fmt.Sprint(e.Purpose)), e
	}
	equal(t, "the entries", f.list(), "0.1 1 1.1* 1.2")
	equal(t, "their purposes", purposes, []string{"{redo  [1.1] [1]}", "{undo  [1] []}", "{  [] []}", "{mark start [] []}"})
	route, err := f.RouteTo(oldest)
	f.must(err)
	equal(t, "the steps", f.describe(route.Steps()), []string{"f=abc > f="})
}

func (f fixture) size() (total int64) {
	f.must(afero.Walk(f.fs.Fs, "/.patchkit/history", func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			total += info.Size()
		}
		return err
	}))
	return total
}
