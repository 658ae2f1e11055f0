package history

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/fsguard/internal/record"
)

// A simulation adds summaries and drops the surplus, with no files.
type simulation struct {
	Bounds
	kept []summary // newest first
}

func (s *simulation) add(session string, c class, size int64) (dropped []summary) {
	var newest ID
	if len(s.kept) > 0 {
		newest = s.kept[0].id
	}
	latest := summary{id: newest.next(c == commits), class: c, size: size, session: session}
	s.kept = slices.Insert(s.kept, 0, latest)
	excess := surplus(s.kept, latest, s.Bounds)
	s.kept = slices.DeleteFunc(s.kept, func(m summary) bool {
		if slices.Contains(excess, m.id) {
			dropped = append(dropped, m)
		}
		return slices.Contains(excess, m.id)
	})
	return dropped
}

func (s *simulation) commit(session string, n int, size int64) {
	for range n {
		s.add(session, commits, size)
	}
}

func (s *simulation) counts() map[string]int {
	counts := map[string]int{}
	for _, m := range s.kept {
		counts[strings.TrimRight(m.session, "0123456789")]++
	}
	return counts
}

func TestBoundsAreShared(t *testing.T) {
	for name, c := range map[string]struct {
		story func(s *simulation)
		want  map[string]int
	}{
		"alone": {func(s *simulation) { s.commit("busy", 300, 1) }, map[string]int{"busy": 100}},
		"busy and quiet": {func(s *simulation) {
			s.commit("quiet", 40, 1)
			s.commit("busy", 300, 1)
			s.commit("quiet", 1, 1)
		}, map[string]int{"quiet": 41, "busy": 59}},
		"large and small": {func(s *simulation) {
			s.commit("small", 5, 10)
			s.commit("large", 20, 300)
		}, map[string]int{"small": 5, "large": 3}},
		"one past the bound": {func(s *simulation) {
			s.commit("small", 5, 10)
			s.commit("large", 2, 1)
			s.commit("large", 1, 5000)
		}, map[string]int{"small": 5, "large": 1}},
		"after many that ended": {func(s *simulation) {
			for i := range 500 {
				s.commit(fmt.Sprint("ended", i), 3, 1)
			}
			s.commit("new", 80, 1)
		}, map[string]int{"ended": 50, "new": 50}},
		"undos drop no commit": {func(s *simulation) {
			s.commit("commits", 100, 10)
			for range 100 {
				s.add("undos", undos, 10)
			}
			for range 100 {
				s.add("redos", redos, 10)
			}
		}, map[string]int{"commits": 100, "undos": 100, "redos": 100}},
	} {
		s := &simulation{Bounds: Bounds{Count: 100, Bytes: 1000}}
		c.story(s)
		equal(t, name, s.counts(), c.want)
	}
}

// A rewind trusts that a point is dropped no later than what it needs.
func TestPruningKeepsTheBoundsAndEveryRouteWhole(t *testing.T) {
	for seed := range 200 {
		random := rand.New(rand.NewPCG(uint64(seed), 5))
		s := &simulation{Bounds: Bounds{Count: 1 + random.IntN(12), Bytes: 100 + random.Int64N(900)}}
		for range 150 {
			c := class(max(0, random.IntN(8)-4))
			dropped := s.add(fmt.Sprint(random.IntN(1+seed%5)), c, 1+random.Int64N(100))
			var used usage
			for _, kept := range s.kept {
				used.add(kept)
				for _, m := range dropped {
					needsIt := kept.class == marks || kept.class == m.class
					if needsIt && kept.session == m.session && kept.id.Compare(m.id) < 0 {
						t.Fatalf("seed %d: %v is kept without %v", seed, kept, m)
					}
				}
			}
			if slices.Max(used.count[:]) > s.Count || c == commits && used.bytes > s.Bytes {
				t.Fatalf("seed %d: %v is past %v", seed, used, s.Bounds)
			}
		}
	}
}

func TestPruningOpensNoOldEntry(t *testing.T) {
	f := newFixture(t)
	var opened []int
	for range 300 {
		f = f.reopened()
		before := len(f.fs.names)
		f.must(f.Prune(f.commit("", write("f", "1", "2")), Bounds{100, 1 << 20}))
		opened = append(opened, len(f.fs.names)-before)
	}
	// Removing an entry takes a few.
	if most := slices.Max(opened); most > opened[5]+4 {
		t.Errorf("a commit opened up to %d files and folders, and an early one %d", most, opened[5])
	}
	index, err := f.fs.Stat("/.patchkit/history.index")
	f.must(err)
	if index.Size() > 4000 {
		t.Errorf("the index has grown to %d bytes", index.Size())
	}
}

func TestAProcessAloneListsNothing(t *testing.T) {
	f, bounds := newFixture(t), Bounds{100, 1 << 20}
	f.must(f.Prune(f.commit(""), bounds))
	f.fs.names = nil
	f.must(f.Prune(f.commit(""), bounds))
	// These two are opened to sync them.
	equal(t, "what is opened", f.fs.names, []string{"/.patchkit/history", "/.patchkit/history/2"})
}

// Each process remembers the history as it left it, while the others change it.
func TestProcessesShareAHistory(t *testing.T) {
	for seed := range 20 {
		random := rand.New(rand.NewPCG(uint64(seed), 6))
		f := newFixture(t)
		processes := []fixture{f, f.reopened(), f.reopened()}
		want := &simulation{Bounds: Bounds{6, 1 << 20}}
		for range 150 {
			i := max(0, random.IntN(8)-5)
			purpose := []record.Purpose{{}, {}, record.Marking("")}[random.IntN(3)]
			e := processes[i].add(fmt.Sprint(i), purpose)
			if killed := random.IntN(6) == 0; killed {
				want.kept = slices.Insert(want.kept, 0, e.summary())
				continue
			}
			f.must(processes[i].Prune(e, want.Bounds))
			want.add(e.summary().session, classOf(e.Kind), e.Size())
			var ids []string
			for _, m := range slices.Backward(want.kept) {
				ids = append(ids, m.id.String())
			}
			equal(t, "the entries", f.list(), strings.Join(ids, " "))
		}
	}
}

func TestPruningNeedsNoIndex(t *testing.T) {
	for name, spoil := range map[string]func(fixture){
		"intact":  func(fixture) {},
		"missing": func(f fixture) { f.must(f.fs.Remove("/.patchkit/history.index")) },
		"cut":     func(f fixture) { f.put("history.index", "1 c 5 \"qu") },
		"behind":  func(f fixture) { f.put("history.index", "2 c 300 \"busy\"\n") },
		"debris":  func(f fixture) { f.put("history/0.5/0.orig", "x") },
	} {
		t.Run(name, func(t *testing.T) {
			f, bounds := newFixture(t), Bounds{4, 1 << 20}
			f.must(f.Prune(f.commit("quiet"), bounds))
			for range 6 {
				f = f.reopened()
				spoil(f)
				f.must(f.Prune(f.commit("busy"), bounds))
			}
			ids, err := f.IDs()
			f.must(err)
			equal(t, "the folders", fmt.Sprint(ids), "[7 6 5 1]")
		})
	}
}

func TestAnotherProcessSeesAnEntryGrow(t *testing.T) {
	f, bounds := newFixture(t), Bounds{100, 20000}
	growing := f.commit("", write("f", "1", "2"))
	f.must(f.Prune(growing, bounds))
	f.must(growing.AppendUnder("T", &record.Batch{Writes: []record.Write{write("g", strings.Repeat("a", 9000), strings.Repeat("b", 9000))}}))
	equal(t, "its size", growing.Size(), f.size())
	other := f.reopened()
	other.must(other.Prune(other.commit("", write("h", strings.Repeat("c", 9000), "")), bounds))
	equal(t, "the entries", f.list(), "2")
}

func TestAnIDThatIsUsedAgainIsMeasuredAgain(t *testing.T) {
	f, bounds := newFixture(t), Bounds{4, 1 << 20}
	f.must(f.Prune(f.commit("busy"), bounds))
	rolledBack := f.commit("busy")
	f.must(f.Prune(rolledBack, bounds))
	f.must(f.Remove(rolledBack.ID))
	f.commit("quiet") // It is killed before it prunes.
	for range 5 {
		f.must(f.Prune(f.commit("busy"), bounds))
	}
	equal(t, "the entries", f.list(), "2 5 6 7")
}
