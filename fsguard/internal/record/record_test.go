package record

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func file(name, data string, mode fs.FileMode) tree.File {
	return tree.File{Info: tree.Info{Exists: true, Mode: mode}, Path: name, Data: data}
}

// A fixture is a record in the folder "r" of a tree in memory.
type fixture struct {
	*testing.T
	fs     afero.Fs
	tree   *tree.Tree
	record *Record
}

func newFixture(t *testing.T, writes ...Write) fixture {
	fsys := afero.NewMemMapFs()
	top, err := tree.New(fsys, "/")
	must(t, err)
	must(t, top.Mkdir("r", 0o700))
	r, err := Create(top, "r", NewHeader("TOKEN", "\"odd\xff"), &Batch{Writes: writes}, false)
	must(t, err)
	return fixture{t, fsys, top, r}
}

func (f fixture) rewrite(change func(string) string) {
	data, err := afero.ReadFile(f.fs, "/r/"+FileName)
	must(f.T, err)
	must(f.T, afero.WriteFile(f.fs, "/r/"+FileName, []byte(change(string(data))), 0o600))
}

func (f fixture) read() *Record {
	r, err := Read(f.tree, "r")
	must(f.T, err)
	return r
}

func TestRecordReadsBack(t *testing.T) {
	const name = "caf\xe9"
	first, second, third := file(name, "1", 0o750|fs.ModeSetuid), file(name, "2", 0o644), file(name, "3", 0o644)
	f := newFixture(t, Write{Before: first, After: second})
	must(t, f.record.Append(&Batch{Writes: []Write{{Before: second, After: third, Continues: true}}}))
	f.rewrite(func(s string) string { return s + `{"files":[{"path":"cut off by a cra` })

	r := f.read()
	if len(r.Files) != 1 || r.Session != f.record.Session {
		t.Fatalf("got %+v", r)
	}
	got := r.Files[0]
	if got.Path != name || got.Before != StateOf(first) || got.After != StateOf(third) || got.Interrupted {
		t.Errorf("got %+v", got)
	}
	original, err := r.Original(got, 10)
	must(t, err)
	if !original.Same(first) || got.Verify(original) != nil || got.Verify(second) == nil {
		t.Errorf("the original is %+v", original)
	}
	for _, c := range []struct {
		now  tree.File
		want Verdict
	}{
		{first, AsBefore},
		{third, AsWritten},
		{file(name, "3", 0o600), AsWritten},
		{second, AsWritten}, // the last batch may have been rolled back
		{file(name, "3", fs.ModeSymlink), Changed},
		{file(name, "by hand", 0o644), Changed},
		{tree.File{}, Changed},
	} {
		if verdict := got.Judge(StateOf(c.now)); verdict != c.want {
			t.Errorf("%q: got %v, want %v", c.now.Data, verdict, c.want)
		}
	}
}

func TestForgedRecordGrantsNoRights(t *testing.T) {
	f := newFixture(t, Write{Before: file("f", "1", 0o755), After: tree.File{Path: "f"}})
	f.rewrite(func(s string) string { return strings.Replace(s, `"0755"`, `"7755"`, 1) })
	r := f.read()
	if claimed := r.Files[0].Before.Mode(); claimed != 0o755|tree.Special {
		t.Fatalf("the forgery did not take: %v", claimed)
	}
	original, err := r.Original(r.Files[0], 10)
	if err != nil || original.Mode != 0o755 {
		t.Errorf("got %v, %v", original.Mode, err)
	}
}

func TestDamagedRecord(t *testing.T) {
	for want, swap := range map[string][2]string{
		"has version 9":         {`"version":1`, `"version":9`},
		"no token":              {"TOKEN", "../x"},
		"not a path below":      {`"path":"f"`, `"path":"/f"`},
		"not the name of a":     {"0.orig", "../f"},
		"nothing says what":     {`"before"`, `"unknown"`},
		"line 2: damaged":       {`"0644"`, `"rw"`},
		"damaged: it stops sho": {"]}\n", "]}"},
	} {
		f := newFixture(t, Write{Before: file("f", "1", 0o644), After: file("f", "2", 0o644)})
		f.rewrite(func(s string) string { return strings.Replace(s, swap[0], swap[1], 1) })
		if _, err := Read(f.tree, "r"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
