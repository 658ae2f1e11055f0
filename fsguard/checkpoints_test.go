//go:build unix

package fsguard

import (
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/edits"
)

// words makes a line of each word.
func words(s string) string { return strings.ReplaceAll(s, " ", "\n") + "\n" }

func (p place) session(name string) *Root { return p.open(Options{History: &History{Session: name}}) }

func (p place) mark(r *Root, label string) string {
	p.Helper()
	m, err := r.Checkpoints().Mark(p.Context(), label)
	p.must(err)
	return m.ID
}

func (p place) rewind(r *Root, id string) error {
	_, err := r.Checkpoints().Rewind(p.Context(), id)
	return err
}

func (p place) redo(r *Root) error {
	_, err := r.Checkpoints().Redo(p.Context())
	return err
}

// shown returns the summary of a plan from Show or Since.
func (p place) shown(plan *edits.Plan, err error) []string {
	p.Helper()
	p.must(err)
	return summary(plan)
}

func failureOf(_ *edits.Plan, err error) error { return err }

func TestMarksLabelTheirSessionsCommits(t *testing.T) {
	onBoth(t, files{"f": "1"}, func(p place) {
		ann, bob := p.session("ann"), p.session("bob")
		equal(p, "the first mark", p.mark(ann, "fix the bug"), "0.1")
		equal(p, "the ignore file", p.read(".patchkit/.gitignore"), "*\n")
		p.commit(ann, edit("f", "1", "2"))
		p.commit(bob, create("g", "g"))
		p.mark(ann, "\xff and\na test")
		equal(p, "the next commit", p.commit(ann, edit("f", "2", "3")).ID, "3")
		p.mark(bob, strings.Repeat("é", 5000))

		log, err := bob.Log()
		p.must(err)
		var labels []string
		for _, e := range log {
			labels = append(labels, e.Label)
		}
		equal(p, "the labels", labels, []string{"\xff and\na test", "", "fix the bug"})
		marks, err := ann.Checkpoints().Marks()
		p.must(err)
		equal(p, "the marks", fmt.Sprintln(len(marks), marks[0].ID, marks[0].Session, len(marks[0].Label)), "3 3.1 bob 4095\n")

		p.refused(p.undo(ann, "2.1"), edits.Missing)
		p.refused(failureOf(ann.Checkpoints().Show("2.1")), edits.Missing)
		p.refused(p.rewind(ann, "3.1"), edits.Denied)
		p.refused(p.rewind(bob, "3.1"), edits.NoChange)
		p.must(p.rewind(ann, "2.1"))
		p.wantTree(files{"f": "2", "g": "g"})
	})
}

func TestCheckpointsNeedAHistory(t *testing.T) {
	p := inMemory(t, nil)
	r := p.open(Options{})
	c := r.Checkpoints()
	_, errMark := c.Mark(t.Context(), "")
	_, errMarks := c.Marks()
	for _, err := range []error{errMark, errMarks, failureOf(c.Show("1")), failureOf(c.Since("1")), p.rewind(r, "1"), p.redo(r)} {
		p.faulted(err, "history is off")
	}
}

func TestShowOutlivesLaterChanges(t *testing.T) {
	big := strings.Repeat("\x00\xff", 5000)
	onBoth(t, files{"f": words("a b"), "old": "o", "gone": "x"}, func(p place) {
		r := p.session("")
		p.refused(failureOf(r.Checkpoints().Show("")), edits.Missing)
		p.commit(r, edit("f", words("a b"), words("a \xe9")), move("old", "o", "new", "n"), remove("gone", "x"), create("big", big))
		want := []string{"f=a\nb\n > f=a\n\xe9\n", "old=o > new=n", "gone=x > nothing", "nothing > big=" + big}
		equal(p, "the commit", p.shown(r.Checkpoints().Show("")), want)
		p.with(files{"f": "by hand", "old": "back", "new": "other", "gone": "x", "big": ""})
		equal(p, "the commit", p.shown(p.session("other").Checkpoints().Show("1")), want)

		narrow := p.open(Options{History: &History{}, Allow: []string{"f", "new"}})
		equal(p, "what is in scope", p.shown(narrow.Checkpoints().Show("1")), want[:1])
		p.refused(p.rewind(narrow, "1"), edits.Stale, edits.Denied, edits.Denied, edits.Denied)
		blind := p.open(Options{History: &History{}, Allow: []string{"nothing"}})
		p.refused(failureOf(blind.Checkpoints().Show("1")), edits.Denied, edits.Denied, edits.Denied, edits.Denied)
	})
}

func TestSinceLeavesOutOthersChanges(t *testing.T) {
	onBoth(t, files{"f": words("1 2 3 4 5")}, func(p place) {
		r := p.session("")
		p.commit(r, edit("f", words("1 2 3 4 5"), words("a 2 3 4 5")), create("scratch", "s"))
		p.with(files{"f": words("a 2 mine 4 5")})
		p.commit(r, move("f", words("a 2 mine 4 5"), "g", words("a 2 mine 4 e")), remove("scratch", "s"))
		p.with(files{"g": words("a 2 mine also e"), "scratch": "mine"})
		since, err := r.Checkpoints().Since("1")
		equal(p, "the sum", p.shown(since, err), []string{"f=" + words("1 2 mine also 5") + " > g=" + words("a 2 mine also e")})

		// It fits the tree that a rewind leaves, so a host can keep a part of it.
		p.must(p.rewind(r, "1"))
		_, err = r.Commit(p.Context(), since)
		p.must(err)
		p.wantTree(files{"g": words("a 2 mine also e"), "scratch": "mine"})
	})
}

func TestSinceShowsWhatCannotBeMerged(t *testing.T) {
	p := inMemory(t, files{"after": "1", "between": "1"})
	r := p.session("")
	p.commit(r, edit("after", "1", "2"), edit("between", "1", "2"))
	p.with(files{"after": "mine", "between": "mine"})
	p.commit(r, edit("between", "mine", "3"))
	plan, err := r.Checkpoints().Since("1")
	equal(p, "the sum", p.shown(plan, err), []string{"after=1 > after=2", "between=1 > between=3"})
	for _, c := range plan.Changes() {
		equal(p, "the notes on "+c.After.Path, len(c.Notes), 1)
	}
}

func TestRewindAroundAPerson(t *testing.T) {
	const gone = "<gone>"
	binary := func(s string) string { return "\x00" + words(s) }
	crlf := func(s string) string { return strings.ReplaceAll(words(s), "\n", "\r\n") }
	for name, c := range map[string]struct {
		start  files
		commit []edits.Change
		hand   files
		want   files  // after a rewind
		says   string // or else in its refusal
	}{
		"the next line":        {files{"f": words("a b")}, changes(edit("f", words("a b"), words("A b"))), files{"f": words("A B")}, files{"f": words("a B")}, ""},
		"the same line":        {files{"f": words("a b")}, changes(edit("f", words("a b"), words("A b"))), files{"f": words("mine b")}, nil, "line 1:\n  |mine\nAs it was after commit 1:\n  |A\nIt would become:\n  |a\n"},
		"taken back by hand":   {files{"f": "a"}, changes(edit("f", "a", "b")), files{"f": "a"}, files{"f": "a"}, ""},
		"saved as CRLF":        {files{"f": words("a b")}, changes(edit("f", words("a b"), words("A b"))), files{"f": crlf("A b c")}, files{"f": crlf("a b c")}, ""},
		"UTF-16":               {files{"f": asUTF16(crlf("a b c"))}, changes(edit("f", asUTF16(crlf("a b c")), asUTF16(crlf("ਊ b c")))), files{"f": asUTF16(crlf("ਊ b C"))}, files{"f": asUTF16(crlf("a b C"))}, ""},
		"binary":               {files{"f": binary("a b c")}, changes(edit("f", binary("a b c"), binary("A b c"))), files{"f": binary("A b C")}, nil, "cannot be merged as text"},
		"binary, moved":        {files{"f": binary("a")}, changes(move("f", binary("a"), "g", binary("a"))), files{"g": binary("b")}, files{"f": binary("b")}, ""},
		"moved, then edited":   {files{"f": words("a b c")}, changes(move("f", words("a b c"), "d/g", words("A b c"))), files{"d/g": words("A b C")}, files{"f": words("a b C")}, ""},
		"its place is taken":   {files{"f": "a"}, changes(move("f", "a", "g", "a")), files{"f": "mine"}, nil, "f was created"},
		"created, then edited": {nil, changes(create("f", words("a"))), files{"f": words("a mine")}, nil, "|mine"},
		"created, then gone":   {nil, changes(create("d/f", "a")), files{"d/f": gone}, files{}, ""},
		"a file in its folder": {nil, changes(create("d/f", "a")), files{"d/mine": "m"}, files{"d/mine": "m"}, ""},
		"edited, then gone":    {files{"f": "a"}, changes(edit("f", "a", "b")), files{"f": gone}, nil, "deleted or moved"},
		"deleted, then made":   {files{"f": "a"}, changes(remove("f", "a")), files{"f": "mine"}, nil, "created by"},
		"our mode":             {files{"f": "a"}, changes(edit("f", "a", withMode(0o755, "a"))), files{"f": withMode(0o755, "b")}, files{"f": "b"}, ""},
		"their mode":           {files{"f": "a"}, changes(edit("f", "a", "b")), files{"f": withMode(0o600, "b")}, files{"f": withMode(0o600, "a")}, ""},
		"both modes":           {files{"f": "a"}, changes(edit("f", "a", withMode(0o755, "a"))), files{"f": withMode(0o700, "a")}, nil, "another mode"},
		"made read-only":       {files{"f": "a"}, changes(edit("f", "a", "b")), files{"f": withMode(0o444, "b")}, nil, "read-only"},
		"created read-only":    {nil, changes(create("f", withMode(0o444, "a"))), nil, files{}, ""},
		"a link":               {files{"l": link("x")}, changes(remove("l", link("x"))), nil, files{"l": link("x")}, ""},
		"every kind of write":  {mixed.start, mixed.changes, nil, mixed.start, ""},
	} {
		t.Run(name, func(t *testing.T) {
			onBoth(t, c.start, func(p place) {
				r := p.session("")
				p.commit(r, c.commit...)
				for name, value := range c.hand {
					if value == gone {
						p.must(p.fs.Remove(p.path(name)))
					} else {
						p.with(files{name: value})
					}
				}
				before := p.all()
				err := p.rewind(r, "1")
				if c.want == nil {
					if err == nil || !strings.Contains(err.Error(), c.says) {
						p.Fatalf("got %v, want a refusal with %q", err, c.says)
					}
					p.wantAll(before)
					return
				}
				p.must(err)
				p.wantTree(c.want)
				p.must(p.redo(r))
				maps.DeleteFunc(before, func(name, _ string) bool { return strings.HasPrefix(name, ".patchkit/") })
				p.wantTree(before)
			})
		})
	}
}

// asUTF16 returns s, which has no surrogates, as UTF-16.
func asUTF16(s string) string {
	data := []byte("\xff\xfe")
	for _, r := range s {
		data = append(data, byte(r), byte(r>>8))
	}
	return string(data)
}

func TestRewindTellsOfANewFileThatSomeoneMoved(t *testing.T) {
	p := inMemory(t, nil)
	r := p.session("ann")
	p.commit(r, create("f", "a"))
	p.commit(p.session("bob"), move("f", "a", "g", "a"))
	done, err := r.Checkpoints().Rewind(p.Context(), "1")
	p.must(err)
	p.wantTree(files{"g": "a"})
	equal(t, "the notes", strings.Contains(fmt.Sprint(done.Notes), "moved it: f."), true)
}

func TestRedoWalksForwardAroundAPerson(t *testing.T) {
	onBoth(t, files{"f": words("1 2 3")}, func(p place) {
		r := p.session("ann")
		p.refused(p.redo(r), edits.NoChange)
		p.commit(r, edit("f", words("1 2 3"), words("a 2 3")))
		p.commit(r, create("g", "an hour of work"))
		p.commit(r, edit("f", words("a 2 3"), words("a b 3")))
		p.must(p.undo(r, ""))
		done, err := r.Checkpoints().Rewind(p.Context(), "1")
		p.must(err)
		equal(p, "the rewind", fmt.Sprint(done.ID, done.Undone, done.Redone), "1[2 1] []")
		p.refused(p.rewind(r, "1"), edits.NoChange)
		p.refused(p.redo(p.session("bob")), edits.NoChange)

		p.with(files{"f": words("mine 2 3")})
		p.refused(p.redo(r), edits.Stale)
		p.with(files{"f": words("1 2 mine")})
		done, err = r.Checkpoints().Redo(p.Context())
		p.must(err)
		equal(p, "the redo", fmt.Sprint(done.Undone, done.Redone), "[] [2 1]")
		equal(p, "the log", p.log(r), []string{"3 ann [f] true", "2 ann [g] false", "1 ann [f] false"})
		p.must(p.redo(r))
		p.wantTree(files{"f": words("a b mine"), "g": "an hour of work"})
		p.refused(p.redo(r), edits.NoChange)
	})
}

func TestRewindToAMarkBringsBackWhatWasUndoneSince(t *testing.T) {
	onBoth(t, files{"f": "1", "d/": withMode(0o750, ""), "d/x": "x"}, func(p place) {
		r := p.session("")
		p.commit(r, edit("f", "1", "2"), remove("d/x", "x"), create("d", "file"))
		mark := p.mark(r, "")
		p.must(p.undo(r, ""))
		p.commit(r, edit("f", "1", "3"))
		done, err := r.Checkpoints().Rewind(p.Context(), mark)
		p.must(err)
		equal(p, "the rewind", fmt.Sprint(done.Undone, done.Redone), "[2] [1]")
		p.wantTree(files{"f": "2", "d": "file"})
		p.must(p.redo(r))
		p.wantTree(files{"f": "3", "d/": withMode(0o750, ""), "d/x": "x"})
	})
}

func TestRewindOfCommitsThatWereRedoneOutOfOrder(t *testing.T) {
	p := inMemory(t, files{"f": "1"})
	r := p.session("")
	p.commit(r, move("f", "1", "g", "1"))
	p.must(p.undo(r, ""))
	p.commit(r, edit("f", "1", "2"))
	p.must(p.redo(r))
	p.wantTree(files{"g": "2"})
	p.must(p.rewind(r, "1"))
	p.wantTree(files{"f": "1"})
}

func TestRewindOfATransactionThatAPersonInterrupted(t *testing.T) {
	onBoth(t, files{"f": words("1 2 3")}, func(p place) {
		r := p.session("")
		tx := p.begin(r)
		p.write(tx, move("f", words("1 2 3"), "g", words("a 2 3")))
		p.with(files{"g": words("a mine 3")})
		p.write(tx, edit("g", words("a mine 3"), words("a mine c")))
		p.write(tx, edit("g", words("a mine c"), words("a mine c d")))
		_, err := tx.Commit(p.Context())
		p.must(err)
		p.with(files{"g": words("0 a mine c d")})
		equal(p, "the commit", p.shown(r.Checkpoints().Show("1")), []string{"f=" + words("1 mine 3") + " > g=" + words("a mine c d")})
		p.must(p.rewind(r, ""))
		p.wantTree(files{"f": words("0 1 mine 3")})
	})
}

func TestRewindOfATransactionThatMovesAFileOnAndOn(t *testing.T) {
	p := inMemory(t, files{"f": words("1 2 3"), "other": "o"})
	r := p.session("")
	tx := p.begin(r)
	p.write(tx, move("f", words("1 2 3"), "g", words("a 2 3")))
	p.with(files{"g": words("a mine 3")})
	p.write(tx, move("g", words("a mine 3"), "h", words("a mine 3")), move("other", "o", "f", "o"))
	_, err := tx.Commit(p.Context())
	p.must(err)
	p.with(files{"h": words("a mine also"), "f": "mine too"})
	p.must(p.rewind(r, "1"))
	p.wantTree(files{"f": words("1 mine also"), "other": "mine too"})
}

func TestRewindPastWhatIsKept(t *testing.T) {
	onBoth(t, files{"f": "0"}, func(p place) {
		r := p.open(Options{History: &History{MaxCount: 3}})
		start := p.mark(r, "start")
		for i := range 4 {
			p.commit(r, edit("f", fmt.Sprint(i), fmt.Sprint(i+1)))
		}
		for _, id := range []string{start, "1", "9", "../2", "02"} {
			refusal := p.refused(p.rewind(r, id), edits.Missing)
			equal(p, "the advice", strings.HasSuffix(refusal.Refusals[0].Message, "kept is 2."), true)
			p.refused(failureOf(r.Checkpoints().Since(id)), edits.Missing)
		}
		p.wantTree(files{"f": "4"})

		// The mark needs commit 2 back, which is dropped after it.
		mark := p.mark(r, "")
		for range 3 {
			p.must(p.undo(r, ""))
		}
		p.commit(r, create("g", "g"))
		p.refused(p.rewind(r, mark), edits.Missing)
		// An undo holds all that its redo needs.
		for range 3 {
			p.must(p.redo(r))
		}
		p.wantTree(files{"f": "4", "g": "g"})
	})
}

func TestDamageStopsARewind(t *testing.T) {
	big := strings.Repeat("line\n", 2000)
	p := inMemory(t, files{"f": "first\n"})
	r := p.session("")
	p.commit(r, edit("f", "first\n", "first\n"+big))
	p.commit(r, create("g", "g"))
	p.with(files{"f": "mine\n" + big, ".patchkit/history/1/1-0.new": strings.ToUpper(big)})
	p.faulted(p.rewind(r, "1"), "1/record.jsonl", "damaged")
	p.with(files{".patchkit/history/1/1-0.new": big, ".patchkit/history/2/record.jsonl": "{\n"})
	p.faulted(p.rewind(r, "1"), "2/record.jsonl", "damaged")
	p.wantTree(files{"f": "mine\n" + big, "g": "g"})
}

func TestForgedRecordGrantsNoSetuid(t *testing.T) {
	const name = ".patchkit/history/1/record.jsonl"
	p := onDisk(t, files{"f": "1"})
	r := p.session("")
	p.commit(r, edit("f", "1", withMode(0o755, "2")))
	mark := p.mark(r, "")
	p.must(p.undo(r, ""))
	p.with(files{name: strings.Replace(p.read(name), `"0755"`, `"4755"`, 1)})
	p.must(p.rewind(r, mark))
	info, err := p.fs.Stat(p.path("f"))
	p.must(err)
	equal(p, "the mode", info.Mode(), 0o755)
}

func TestCheckpointsWithTheHistoryElsewhere(t *testing.T) {
	onBoth(t, files{"f": "1"}, func(p place) {
		r := p.open(Options{History: &History{Dir: p.path("../store")}})
		p.refused(p.rewind(r, "1"), edits.Missing)
		mark := p.mark(r, "")
		p.commit(r, edit("f", "1", "2"))
		p.must(p.rewind(r, mark))
		equal(p, "the file", p.read("f"), "1")
		p.must(p.redo(r))
		equal(p, "the file", p.read("f"), "2")
	})
}

func TestCheckpointsOverAnEditorsBuffers(t *testing.T) {
	p := onDisk(t, files{"f": words("1 2")})
	disk, err := OpenDisk(p.dir)
	p.must(err)
	defer disk.Close()
	buffers, err := NewBuffers(disk, nil)
	p.must(err)
	p.must(buffers.Set("f", words("1 2")))
	r, err := Over(buffers, &Options{History: &History{}})
	p.must(err)
	defer r.Close()
	buffer := func() string { data, _ := buffers.Get("f"); return data }

	mark := p.mark(r, "")
	p.commit(r, edit("f", words("1 2"), words("a 2")), create("d/g", "g"))
	p.must(buffers.Set("f", words("a unsaved")))
	p.must(p.rewind(r, mark))
	equal(t, "the buffer", buffer(), words("1 unsaved"))
	p.wantAll(files{"f": words("1 2")})
	p.must(p.redo(r))
	equal(t, "the buffer", buffer(), words("a unsaved"))

	p.commit(r, create("h", "h"))
	p.commit(r, remove("h", "h"))
	p.must(p.rewind(r, "2"))
	p.wantAll(files{"f": words("1 2"), "d/g": "g"})
}

func TestFindHistory(t *testing.T) {
	p := onDisk(t, files{"a/b/f": "1", "a/.patchkit/journal/": ""})
	if root, _ := FindHistory(p.path("a/b")); strings.HasPrefix(root, p.dir) {
		t.Errorf("found %s", root)
	}
	p.commit(p.session(""), edit("a/b/f", "1", "2"))
	for _, dir := range []string{".", "a/b"} {
		root, ok := FindHistory(p.path(dir))
		equal(t, "the root", fmt.Sprint(root, ok), fmt.Sprint(filepath.Clean(p.dir), true))
	}
}
