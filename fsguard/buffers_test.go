//go:build unix

package fsguard

import (
	"context"
	"errors"
	"io/fs"
	"testing"
	"testing/fstest"

	"github.com/patchkit/patchkit/edits"
)

func (p place) buffers(open files) *Buffers {
	p.Helper()
	b, err := NewBuffers(p.disk(), nil)
	p.must(err)
	for name, data := range open {
		p.must(b.Set(name, data))
	}
	return b
}

func (p place) wantBuffer(b *Buffers, name, want string) {
	p.Helper()
	got, ok := b.Get(name)
	if !ok {
		got = "none"
	}
	equal(p, "the buffer of "+name, got, want)
}

func TestABufferIsOneFileByAnyName(t *testing.T) {
	start := files{"d/a": "saved", "file": link("d/a"), "folder": link("d"), "out": link("..")}
	p := onDisk(t, start)
	b := p.buffers(files{"folder/a": "1"})
	p.must(applyTo(p.over(b, Options{}), edits.Replace{Path: "file", Old: "1", New: "2"}))
	p.wantBuffer(b, p.path("folder/a"), "2")
	p.wantAll(start)
	for _, name := range []string{"d", "d/a/b", "out/a", "../a", "/elsewhere"} {
		if b.Set(name, "") == nil {
			t.Errorf("%s got a buffer", name)
		}
	}
	b.Drop("folder/a")
	f, err := b.Load("d/a", 100)
	p.must(err)
	equal(t, "the file without its buffer", f.Data, "saved")
}

func TestABufferThatWasNeverSaved(t *testing.T) {
	p := onDisk(t, files{"a": "1"})
	b := p.buffers(files{"new/deep/b": "1", "a": "longer"})
	root := p.over(b, Options{})
	p.must(fstest.TestFS(root.FS(), "a", "new/deep/b"))
	p.must(applyTo(root, edits.Replace{Path: "new/deep/b", Old: "1", New: "2"}, edits.Create{Path: "new/c", Text: "3"}))
	p.wantBuffer(b, "new/deep/b", "2")
	p.wantAll(files{"a": "1", "new/c": "3"})
}

func TestBuffersAndTheDiskChangeTogetherOrNotAtAll(t *testing.T) {
	for _, changed := range []string{"open", "closed"} {
		p := onDisk(t, files{"open": "saved", "closed": "1"})
		b := p.buffers(files{"open": "1"})
		root := p.over(b, Options{})
		plan, err := edits.Resolve(root, []edits.Edit{
			edits.Replace{Path: "open", Old: "1", New: "2"}, edits.Replace{Path: "closed", Old: "1", New: "2"}}, nil)
		p.must(err)
		now := files{"open": "1", "closed": "1", changed: "typed"}
		p.must(b.Set("open", now["open"]))
		p.with(files{"closed": now["closed"]})
		_, err = root.Commit(t.Context(), plan)
		p.refused(err, edits.Stale)
		p.wantBuffer(b, "open", now["open"])
		p.wantAll(files{"open": "saved", "closed": now["closed"]})
	}
}

func TestTakingBackARenameRestoresTheBufferAndTheSavedFile(t *testing.T) {
	start := files{"a": withMode(0o755, "saved")}
	p := onDisk(t, start)
	b := p.buffers(files{"a": "typed"})
	verdict := errors.New("the tests fail")
	verify := func(context.Context, string, []string) error { return verdict }
	root := p.over(b, Options{History: &History{}, Verify: []Step{verify}})
	rename := edits.Rename{From: "a", To: "b"}

	p.refused(applyTo(root, rename), edits.CheckFailed)
	p.wantBuffer(b, "a", "typed")
	p.wantAll(start)

	verdict = nil
	p.must(applyTo(root, rename))
	p.wantBuffer(b, "a", "none")
	p.wantAll(files{"b": withMode(0o755, "typed")})
	if _, err := fs.Stat(root.FS(), "a"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the old name: %v", err)
	}

	p.must(p.undo(root, ""))
	p.wantBuffer(b, "a", "typed")
	p.wantAll(start)
}

func TestAFileMadeAgainByOthersIsNotTheDeletedBuffer(t *testing.T) {
	p := onDisk(t, files{"a": "saved"})
	b := p.buffers(files{"a": "typed"})
	root := p.over(b, Options{})
	p.must(applyTo(root, edits.Delete{Path: "a"}))
	p.with(files{"a": "theirs"})
	p.must(applyTo(root, edits.Replace{Path: "a", Old: "theirs", New: "edited"}))
	p.wantBuffer(b, "a", "none")
	p.wantAll(files{"a": "edited"})
}
