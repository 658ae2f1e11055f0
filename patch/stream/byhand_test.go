package stream_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch/stream"
)

const mine = "0\n1\n2\n3\n4\n5\nmine\n"

func TestFrameAfterEditByHand(t *testing.T) {
	eachSetting(t, func(t *testing.T, s setting) {
		r := s.start(t, files{"f": five, "g": "g\n"}, fsguard.Options{})
		r.write(grow)
		r.byHand("f", mine)
		r.write(four + frame(3, "g", "g\n", 1, "g", "G"))
		must(t, r.EndResponse())
		answer, want := frame(2, "f", mine, 5, "4", "four"), "0\n1\n2\n3\nfour\n5\nmine\n"
		if s.staged {
			r.wantVerdicts("ok stale stale ok")
			answer, want = answer+frame(1, "f", mine, 3, "2", "two"), "0\n1\ntwo\n3\nfour\n5\nmine\n"
		} else {
			r.wantVerdicts("ok stale ok")
		}
		for _, refusal := range r.Pending() {
			same(t, "hash", refusal.Hash, sha(mine))
			wantSays(t, refusal.Message, sha(mine), "7 lines")
		}
		r.respond(answer)
		r.finish()
		r.wantFiles(files{"f": want, "g": "G\n"})
	})
}

func TestBlocksAfterEditByHand(t *testing.T) {
	eachSetting(t, func(t *testing.T, s setting) {
		r := s.start(t, files{"f": five}, fsguard.Options{})
		r.write(block("f", "1", "1"))
		r.byHand("f", mine)
		r.write(block("f", "2", "two") + block("./f", "4", "four"))
		must(t, r.EndResponse())
		r.wantVerdicts("ok stale stale")
		r.respond(block("f", "2", "two") + block("f", "4", "four"))
		r.finish()
		r.wantFiles(files{"f": "0\n1\ntwo\n3\nfour\n5\nmine\n"})
	})
}

func TestFileDeletedByHand(t *testing.T) {
	eachFS(t, false, func(t *testing.T, s setting) {
		r := s.start(t, files{"f": five}, fsguard.Options{})
		r.write(grow)
		must(t, r.fs.Remove(filepath.Join(r.dir, "f")))
		r.write(four)
		r.wantVerdicts("ok stale")
		same(t, "hash", r.Pending()[0].Hash, sha(""))
		r.wantFiles(nil)
	})
}

func TestTouchIsNoEdit(t *testing.T) {
	eachFS(t, true, func(t *testing.T, s setting) {
		r := s.start(t, files{"f": five}, fsguard.Options{})
		r.write(grow)
		r.byHand("f", five)
		r.write(four)
		r.finish()
		r.wantFiles(files{"f": both})
	})
}

func TestStagedEditByHandAfterTheLastHunk(t *testing.T) {
	eachFS(t, true, func(t *testing.T, s setting) {
		for _, ended := range []bool{false, true} {
			r := s.start(t, files{"f": five}, fsguard.Options{})
			if r.write(grow); ended {
				must(t, r.EndResponse())
			}
			r.byHand("f", mine)
			if must(t, r.EndResponse()); !ended {
				r.wantPending("stale")
			}
			_, err := r.Finish()
			wantRefused(t, err, "stale")
			r.wantFiles(files{"f": mine})
		}
	})
}

func TestStagedRenameIsLostWhole(t *testing.T) {
	eachFS(t, true, func(t *testing.T, s setting) {
		r := s.start(t, files{"f": five}, fsguard.Options{})
		r.write("*** Begin Patch\n*** Update File: f\n*** Move to: g\n*** Update File: g\n@@\n-2\n+two\n*** End Patch\n")
		r.byHand("f", mine)
		must(t, r.EndResponse())
		r.wantVerdicts("ok ok stale stale")
		r.respond("*** Begin Patch\n*** Update File: f\n*** Move to: g\n*** Update File: g\n@@\n-2\n+two\n*** End Patch\n")
		r.finish()
		r.wantFiles(files{"g": "0\n1\ntwo\n3\n4\n5\nmine\n"})
	})
}

// A name that the stream has not met leads to a file that it has loaded, so only
// the write can find that the file has changed.
func TestEditByHandBehindALink(t *testing.T) {
	for name, texts := range map[string][2]string{
		"frames": {grow, frame(2, "link", five, 4, "4", "four")},
		"blocks": {block("f", "2", "two"), block("link", "4", "four") + block("other", "5", "x")},
	} {
		t.Run(name, func(t *testing.T) {
			r := setting{disk: true}.start(t, files{"f": five}, fsguard.Options{})
			for _, link := range []string{"link", "other"} {
				if err := os.Symlink("f", filepath.Join(r.dir, link)); err != nil {
					t.Skip(err)
				}
			}
			r.write(texts[0])
			r.byHand("f", mine)
			r.write(texts[1])
			if name == "frames" {
				r.wantVerdicts("ok stale")
				same(t, "hash", r.Pending()[0].Hash, sha(mine))
				same(t, "seq", *r.Pending()[0].Seq, 2)
			} else {
				r.wantVerdicts("ok stale stale")
			}
			r.wantFiles(files{"f": mine})
		})
	}
}

func TestUndoingSparesEditsByHand(t *testing.T) {
	eachFS(t, false, func(t *testing.T, s setting) {
		r := s.start(t, files{"f": five, "g": "g\n"}, fsguard.Options{})
		r.write(grow + frame(2, "g", "g\n", 1, "g", "G") + four[:30])
		r.byHand("f", grown+"mine\n")
		wantRefused(t, r.EndResponse(), "truncated", "f")
		r.wantFiles(files{"f": grown + "mine\n", "g": "g\n"})
		kept, err := r.Abort()
		must(t, err)
		same(t, "kept", kept, []string{"f"})
	})
}

func TestRepeatIsSkippedAfterEditByHand(t *testing.T) {
	eachSetting(t, func(t *testing.T, s setting) {
		insert := frame(1, "g", "g\n", 1, "", "new")
		r := s.start(t, files{"f": five, "g": "g\n"}, fsguard.Options{})
		r.write(insert + astray)
		r.byHand("f", mine)
		r.write(frame(2, "f", mine, 5, "4", "four") + insert)
		r.wantVerdicts("ok mismatch ok")
		r.finish()
		same(t, "g", r.files()["g"], "new\ng\n")
	})
}

type countingFs struct {
	afero.Fs
	opened int
}

func (c *countingFs) Open(name string) (afero.File, error) { return c.OpenFile(name, os.O_RDONLY, 0) }

func (c *countingFs) OpenFile(name string, flag int, perm os.FileMode) (afero.File, error) {
	c.opened++
	return c.Fs.OpenFile(name, flag, perm)
}

func TestStagedFramesDoNotReadTheFileAgain(t *testing.T) {
	text := strings.Repeat("x\n", 50)
	r := setting{}.tree(t, files{"f": text}, fsguard.Options{})
	spy := &countingFs{Fs: r.fs}
	var err error
	r.root, err = fsguard.New(spy, r.dir, nil)
	must(t, err)
	r.open(t.Context(), stream.Options{Staged: true})
	spy.opened = 0
	for line := 1; line <= 50; line++ {
		r.write(frame(line, "f", text, line, "x", "y"))
	}
	r.wantVerdicts(strings.Repeat("ok ", 50))
	same(t, "files opened", spy.opened, 1)
}
