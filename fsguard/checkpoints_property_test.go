//go:build unix

package fsguard

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/history"
)

var stories = flag.Int("stories", 30, "the number of random stories in each property test of checkpoints")

// In a story, two sessions and a person change one tree. Each has a part of
// every shared file, and files of its own. So the tree follows from the three's
// work, and what a rewind must leave is known without any merge.
type story struct {
	place
	random  *rand.Rand
	writers [3]*writer // the last is the person
	lines   int
}

// sharedFiles are saved in these ways. The first session also moves the last,
// which the second never edits.
var sharedFiles = [...]func(string) string{
	func(s string) string { return s },
	func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	asUTF16,
	func(s string) string { return s },
}

const movingFile = len(sharedFiles) - 1

// A work is all that one writer has done to the tree.
type work struct {
	parts   [len(sharedFiles)][]string
	own     files
	movedTo string
	// commits are those that count, each with the work before it.
	commits []point
}

type point struct {
	id   string
	work work
}

type writer struct {
	work
	name  string
	root  *Root
	marks []point
	// redos are the work before each undo or rewind since the last commit.
	redos []work
}

func newStory(t *testing.T, seed int) *story {
	fresh := inMemory
	if seed%10 == 0 {
		fresh = onDisk
	}
	s := &story{place: fresh(t, nil), random: rand.New(rand.NewPCG(uint64(seed), 3))}
	for i, name := range []string{"ann", "bob", "person"} {
		w := &writer{name: name, root: s.open(Options{History: &History{Session: name, MaxCount: 1000}})}
		w.own, w.movedTo = files{}, "moving"
		for n := range w.parts {
			w.parts[n] = []string{s.newLine(name), s.newLine(name), s.newLine(name)}
		}
		s.writers[i] = w
	}
	s.with(s.expected())
	return s
}

func (s *story) newLine(author string) string {
	s.lines++
	return fmt.Sprintln(author, s.lines)
}

func (s *story) expected() files {
	tree := files{}
	for n, save := range sharedFiles {
		name, content := fmt.Sprint("shared", n), ""
		if n == movingFile {
			name = s.writers[0].movedTo
		}
		for _, w := range s.writers {
			content += "part of " + w.name + "\n" + strings.Join(w.parts[n], "")
		}
		tree[name] = save(content)
	}
	for _, w := range s.writers {
		maps.Copy(tree, w.own)
	}
	return tree
}

// files returns the tree without its empty folders, which a deletion leaves.
func (s *story) files() files {
	tree := s.tree()
	maps.DeleteFunc(tree, func(name, _ string) bool { return strings.HasSuffix(name, "/") })
	return tree
}

// change makes one random change to the work of w, and returns any rename in it.
func (s *story) change(w *writer) (from, to string) {
	own := func() string { return fmt.Sprintf("%s%d/f%d", w.name, s.random.IntN(2), s.random.IntN(2)) }
	name := own()
	value, exists := w.own[name]
	mode, data := splitMode(value, 0o644)
	w.own = maps.Clone(w.own)
	switch kind := s.random.IntN(10); {
	case kind < 5 || w == s.writers[2]:
		n := s.random.IntN(len(sharedFiles))
		if w == s.writers[1] {
			n %= movingFile
		}
		part := slices.Clone(w.parts[n])
		start := s.random.IntN(len(part) + 1)
		end := min(start+s.random.IntN(3), len(part))
		added := []string{s.newLine(w.name), s.newLine(w.name)}
		w.parts[n] = slices.Replace(part, start, end, added[:s.random.IntN(3)]...)
	case kind == 5 && w == s.writers[0]:
		from, w.movedTo = w.movedTo, fmt.Sprint("moved/", s.random.IntN(3))
		return from, w.movedTo
	case !exists || kind == 6:
		w.own[name] = strings.Repeat("\x00"+s.newLine(w.name), 1+s.random.IntN(2)*500)
	case kind == 7 && mode == 0o644:
		w.own[name] = withMode(0o755, data)
	case kind == 8:
		if to := own(); w.own[to] == "" {
			w.own[to] = value
			delete(w.own, name)
			return name, to
		}
	default:
		delete(w.own, name)
	}
	return "", ""
}

// nextChanges changes the work of w, and returns what that does to the tree.
func (s *story) nextChanges(w *writer) (list []edits.Change) {
	before := s.expected()
	from, to := s.change(w)
	for from == "" && s.random.IntN(2) == 0 {
		from, to = s.change(w)
	}
	after := s.expected()
	if from != to && before[from] != "" && before[to] == "" {
		list = append(list, move(from, before[from], to, after[to]))
		delete(before, from)
		delete(after, to)
	}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if after[name] == "" {
			list = append(list, remove(name, before[name]))
		} else if after[name] != before[name] {
			list = append(list, edit(name, before[name], after[name]))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if before[name] == "" {
			list = append(list, create(name, after[name]))
		}
	}
	return list
}

func (s *story) editByHand() {
	s.change(s.writers[2])
	s.with(s.expected())
}

// commit makes a plain commit, or a transaction that the person may interrupt.
func (s *story) commit(w *writer) {
	before := w.work
	list := s.nextChanges(w)
	if len(list) == 0 {
		return
	}
	var id string
	if s.random.IntN(4) > 0 {
		id = s.place.commit(w.root, list...).ID
	} else {
		tx := s.begin(w.root)
		s.write(tx, list...)
		for range s.random.IntN(4) {
			if s.random.IntN(3) == 0 {
				s.editByHand()
			} else if list := s.nextChanges(w); len(list) > 0 {
				s.write(tx, list...)
			}
		}
		res, err := tx.Commit(s.Context())
		s.must(err)
		id = res.ID
	}
	if id != "" { // A transaction that cancels out leaves no entry.
		w.commits, w.redos = append(slices.Clip(w.commits), point{id, before}), nil
	}
}

// rewind goes back to a random point, and checks that Since foretold the result.
func (s *story) rewind(w *writer) {
	points := slices.Concat(w.commits, w.marks)
	if len(points) == 0 {
		return
	}
	to := points[s.random.IntN(len(points))]
	since, sinceErr := w.root.Checkpoints().Since(to.id)
	done, err := w.root.Checkpoints().Rewind(s.Context(), to.id)
	s.Log(w.name, "rewinds to", to.id)
	if slices.EqualFunc(w.commits, to.work.commits, func(a, b point) bool { return a.id == b.id }) {
		s.refused(err, edits.NoChange)
		return
	}
	s.must(err)
	w.work, w.redos = to.work, append(w.redos, w.work)
	if done.Written == nil {
		s.refused(sinceErr, edits.NoChange)
		return
	}
	s.must(sinceErr)
	foretold := summary(s.plan(inverted(since.Changes())...))
	equal(s, "the inverse of Since", slices.Sorted(slices.Values(foretold)), slices.Sorted(slices.Values(summary(done.Written))))
}

func (s *story) checkLog(w *writer) {
	log, err := w.root.Log()
	s.must(err)
	var got, want []string
	for _, e := range slices.Backward(log) {
		if e.Session == w.name && !e.Undone {
			got = append(got, e.ID)
		}
	}
	for _, c := range w.commits {
		want = append(want, c.id)
	}
	equal(s, "the commits that count", got, want)
}

func TestRewindAndRedoKeepEveryoneElsesWork(t *testing.T) {
	t.Parallel()
	for seed := range *stories {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			s := newStory(t, seed)
			for range 40 {
				w := s.writers[s.random.IntN(2)]
				switch action := s.random.IntN(10); {
				case action < 4:
					s.commit(w)
				case action < 6:
					s.editByHand()
				case action == 6:
					w.marks = append(w.marks, point{s.mark(w.root, ""), w.work})
				case action == 7 || len(w.redos) == 0:
					s.rewind(w)
				default:
					s.must(s.redo(w.root))
					w.work, w.redos = w.redos[len(w.redos)-1], w.redos[:len(w.redos)-1]
				}
				equal(t, "the tree", s.files(), s.expected())
			}
			s.checkLog(s.writers[0])
			s.checkLog(s.writers[1])
		})
	}
}

// Here everyone edits anywhere, and the history is short, so there is no telling
// what merges. But a refusal changes nothing, nobody else's line is lost, a
// rewind leaves no line of the commits that it takes back, and redo is exact.
func TestRewindAmidConflicts(t *testing.T) {
	t.Parallel()
	outcomes := map[string]int{}
	for seed := range *stories {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			b := brawl{place: inMemory(t, files{"a": words("1 2 3 4 5 6 7 8"), "b": words("9 10 11 12")}), random: rand.New(rand.NewPCG(uint64(seed), 4))}
			roots := map[string]*Root{}
			for _, name := range []string{"ann", "bob"} {
				roots[name] = b.open(Options{History: &History{Session: name, MaxCount: 8}})
			}
			for range 60 {
				name := []string{"ann", "ann", "bob"}[b.random.IntN(3)]
				switch b.random.IntN(4) {
				case 0:
					b.byHand()
				case 1:
					outcomes[b.rewindAndRedo(name, roots[name])]++
				default:
					if c, ok := b.change(fmt.Sprint(name, " ", b.commits+1)); ok {
						b.commit(roots[name], c)
						b.commits++
					}
				}
			}
		})
	}
	t.Log(outcomes)
	for _, outcome := range []string{"merged", string(edits.Stale), string(edits.Missing)} {
		if outcomes[outcome] == 0 {
			t.Errorf("no rewind ended as %s", outcome)
		}
	}
}

type brawl struct {
	place
	random         *rand.Rand
	commits, lines int
}

// change returns a random change. Its new lines start with the signature.
func (b *brawl) change(signature string) (edits.Change, bool) {
	tree, names := b.tree(), []string{"a", "b", "c"}
	name, other := names[b.random.IntN(3)], names[b.random.IntN(3)]
	b.lines++
	line := fmt.Sprintln(signature, b.lines)
	old, exists := tree[name]
	_, taken := tree[other]
	switch kind := b.random.IntN(15); {
	case !exists:
		return create(name, line), kind < 5
	case kind == 0:
		return remove(name, old), true
	case kind < 3 && !taken:
		return move(name, old, other, old), true
	}
	lines := slices.Collect(strings.Lines(old))
	start := b.random.IntN(len(lines) + 1)
	end := min(start+b.random.IntN(2), len(lines))
	return edit(name, old, strings.Join(slices.Replace(lines, start, end, line), "")), true
}

func (b *brawl) byHand() {
	c, ok := b.change("person 0")
	if ok && c.Before.Exists {
		b.must(b.fs.Remove(b.path(c.Before.Path)))
	}
	if ok && c.After.Exists {
		b.with(files{c.After.Path: c.After.Data})
	}
}

func (b *brawl) rewindAndRedo(session string, r *Root) (outcome string) {
	before := b.tree()
	point := history.ID{Commit: b.commits - b.random.IntN(10)}
	done, err := r.Checkpoints().Rewind(b.Context(), point.String())
	if refusal, ok := errors.AsType[*edits.Refusal](err); ok {
		b.wantTree(before)
		return string(refusal.Kind)
	}
	b.must(err)
	after := "\n" + strings.Join(slices.Collect(maps.Values(b.tree())), "")
	for _, content := range before {
		for line := range strings.Lines(content) {
			var author string
			var commit int
			_, _ = fmt.Sscan(line, &author, &commit) // The first lines have neither.
			stays := strings.Contains(after, "\n"+line)
			mustStay := author != session || commit < point.Commit
			// A file that the session made and someone else moved stays, with a note.
			mustGo := slices.Contains(done.Undone, fmt.Sprint(commit)) && len(done.Notes) == 0
			if mustStay && !stays || mustGo && stays {
				b.Fatalf("%s rewound to %s, and %q stays: %v\nbefore %q\nafter  %q", session, point, line, stays, before, b.tree())
			}
		}
	}
	if b.random.IntN(2) == 0 {
		b.must(b.redo(r))
		b.wantTree(before)
	}
	return "merged"
}
