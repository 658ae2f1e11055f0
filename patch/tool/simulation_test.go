package tool_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/patch/tool"
)

var conversations = flag.Int("conversations", 40, "how many conversations to simulate")

// A line has an identity, which the tools never see. It is how the test knows
// which of two equal lines a model meant.
type line struct {
	id   int
	text string
}

func textOf(lines []line) string {
	var b strings.Builder
	for _, l := range lines {
		b.WriteString(l.text + "\n")
	}
	return b.String()
}

// A simulation is a model and a person at work on one file of short functions, in
// which most lines occur many times.
type simulation struct {
	*rand.Rand
	t    *testing.T
	chat *chat
	ids  int
	disk []line
	// views are the versions that the model knows, the latest last.
	views [][]line
	// told are the versions that it knows of only from being told of a change.
	told [][]line
	// outdated says that the model was told to read the file again.
	outdated bool
	// countedIn is the view that the last call was made from.
	countedIn []line
	tally     map[string]*tally
}

type tally struct{ calls, refused, unneeded int }

func (s *simulation) line(format string) line {
	s.ids++
	return line{s.ids, strings.ReplaceAll(format, "#", fmt.Sprint(s.ids))}
}

func (s *simulation) function() []line {
	lines := []line{s.line("func f#() {")}
	for _, text := range []string{"\tlock()", "\tstep#()", "\tcheck(err)", "\treturn nil"} {
		if s.IntN(4) > 0 {
			lines = append(lines, s.line(text))
		}
	}
	return append(lines, s.line("}"), s.line(""))
}

// someFunction returns the bounds of a function: from its first line to the next one's.
func (s *simulation) someFunction() (start, end int) {
	starts := []int{0}
	for i, l := range s.disk {
		if i > 0 && strings.HasPrefix(l.text, "func") {
			starts = append(starts, i)
		}
	}
	n := s.IntN(len(starts))
	return starts[n], append(starts, len(s.disk))[n+1]
}

func (s *simulation) personEdits() {
	start, end := s.someFunction()
	at := s.IntN(len(s.disk))
	s.disk = slices.Clone(s.disk)
	switch kind := s.IntN(12); {
	case kind < 3 || len(s.disk) < 30:
		s.disk = slices.Insert(s.disk, start, s.function()...)
	case kind < 6:
		s.disk = slices.Insert(s.disk, at, s.line("\t// the person's note #"))
	case kind < 8:
		s.disk[at] = s.line("\tchanged#()")
	case kind < 9:
		s.disk = slices.Delete(s.disk, at, at+1)
	case kind < 10 && end-start < len(s.disk):
		s.disk = slices.Delete(s.disk, start, end)
	case end-start < len(s.disk):
		moved := slices.Clone(s.disk[start:end])
		s.disk = slices.Delete(s.disk, start, end)
		to, _ := s.someFunction()
		s.disk = slices.Insert(s.disk, to, moved...)
	}
	s.chat.project.write("f", textOf(s.disk))
}

func (s *simulation) view() []line { return s.views[len(s.views)-1] }

func (s *simulation) read() {
	s.chat.read("f")
	s.views, s.outdated = append(s.views, s.disk), false
}

// find returns the index in the file of a line of a view, or -1. A line that the
// person removed and then wrote again in the same place is the same line.
func (s *simulation) find(view []line, at int) int {
	if i := slices.Index(s.disk, view[at]); i >= 0 {
		return i
	}
	from := 0
	for above := at - 1; above >= 0 && from == 0; above-- {
		from = slices.Index(s.disk, view[above]) + 1
	}
	for i := from; i < len(s.disk) && !slices.Contains(view, s.disk[i]); i++ {
		if s.disk[i].text == view[at].text {
			return i
		}
	}
	return -1
}

// replaced returns the right file once lines of a view are replaced, or none if
// they are no longer there, side by side.
func (s *simulation) replaced(view []line, at, count int, with []line) [][]line {
	start := s.find(view, at)
	for i := range count {
		if start < 0 || s.find(view, at+i) != start+i {
			return nil
		}
	}
	return [][]line{slices.Concat(s.disk[:start], with, s.disk[start+count:])}
}

// modelEdits returns a call, and the files that would be a right result of it.
func (s *simulation) modelEdits() (kind, name string, a args, right [][]line) {
	view := s.view()
	defer func() { s.countedIn = view }()
	at := s.IntN(len(view))
	with := []line{s.line("\tmodel#()"), s.line("\tmodel#()")}[:1+s.IntN(2)]
	switch s.IntN(9) {
	case 0, 1:
		for !strings.ContainsAny(view[at].text, "0123456789") {
			at = s.IntN(len(view))
		}
		return "by text", "edit", list(change("f", view[at].text+"\n", textOf(with))), s.replaced(view, at, 1, with)
	case 2, 3:
		for view[at].text == "" {
			at = s.IntN(len(view))
		}
		return "by text and line", "edit", list(changeAt(view[at].text+"\n", textOf(with), at+1)), s.replaced(view, at, 1, with)
	case 4, 5:
		if above := s.find(view, at); above >= 0 {
			right = append(right, slices.Insert(slices.Clone(s.disk), above+1, with...))
		}
		if below := s.find(view, min(at+1, len(view)-1)); below >= 0 && at+1 < len(view) {
			right = append(right, slices.Insert(slices.Clone(s.disk), below, with...))
		}
		return "by insert_line", editor, insert("f", at+1, textOf(with)), right
	case 6, 7:
		view = s.views[max(len(s.views)-1-s.IntN(3), 0)]
		at = s.IntN(len(view))
		meant := view[at:min(at+1+s.IntN(5), len(view))]
		first, last := meant[0], meant[len(meant)-1]
		right = s.replaced(view, at, len(meant), with)
		// If the model has since seen other lines between the same two, it may mean those.
		for _, later := range slices.Concat(s.views, s.told) {
			if end := at + len(meant); end <= len(later) && later[at] == first && later[end-1] == last {
				right = append(right, s.replaced(later, at, len(meant), with)...)
			}
		}
		return "by range", "replace_lines", list(lines("f", at+1, at+len(meant), first.text, last.text, textOf(with))), right
	}
	whole := slices.Concat(view[:at], with, view[at+1:])
	if textOf(view) == textOf(s.disk) {
		right = [][]line{whole}
	}
	return "by whole file", "write", write("f", textOf(whole)), right
}

func (s *simulation) turn() {
	kind, name, a, right := s.modelEdits()
	changed := textOf(s.view()) != textOf(s.disk)
	r := s.chat.call(name, a)
	fail := func(why string) {
		s.t.Fatalf("%s: %s %s\n%s\nfrom what the model counted in to the file:\n%s", why, name, must(json.Marshal(a)), r.Message,
			diffgen.Strings("f", textOf(s.countedIn), textOf(s.disk), &diffgen.Options{Context: 6}))
	}

	count := s.tally[kind]
	count.calls++
	got := string(must(afero.ReadFile(s.chat.project.files, "/work/f")))
	if r.OK {
		i := slices.IndexFunc(right, func(want []line) bool { return textOf(want) == got })
		if i < 0 {
			fail("the edit did not land on the lines that it meant")
		}
		s.told, s.disk = append(s.told, s.disk), right[i]
	} else {
		count.refused++
		if len(right) > 0 {
			count.unneeded++
		}
		if got != textOf(s.disk) || len(r.Refusals) == 0 {
			fail("a refusal wrote, or was none")
		}
	}
	if changed != strings.Contains(r.Message, "f has changed") {
		fail("the model was not told of a change just when there was one")
	}
	s.views, s.outdated = append(s.views, s.disk), strings.Contains(r.Message, "Not all of the change")
}

func (s *simulation) converse() {
	for range 8 {
		s.disk = append(s.disk, s.function()...)
	}
	s.chat = newChat(s.t, tree{"f": textOf(s.disk)}, &tool.Options{NoDefaultChecks: true})
	s.read()
	for range 20 {
		if s.outdated || s.IntN(6) == 0 {
			s.read()
		}
		// The person edits before half of the calls.
		for range max(s.IntN(6)-2, 0) {
			s.personEdits()
		}
		if textOf(s.view()) == textOf(s.disk) {
			s.disk = s.view() // Changes that cancel out are none.
		}
		s.turn()
	}
}

// TestConversations checks that every edit lands on the lines that it meant or is
// refused, so that no line of the person's is lost unseen. With -v it reports the
// share that is refused.
func TestConversations(t *testing.T) {
	tallies := map[string]*tally{"by text": {}, "by text and line": {}, "by insert_line": {}, "by range": {}, "by whole file": {}}
	for seed := range uint64(*conversations) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s := &simulation{Rand: rand.New(rand.NewPCG(seed, 1)), t: t, tally: tallies}
			s.converse()
		})
	}
	var all tally
	for _, kind := range slices.Sorted(maps.Keys(tallies)) {
		c := tallies[kind]
		all = tally{all.calls + c.calls, all.refused + c.refused, all.unneeded + c.unneeded}
		t.Logf("%-17s %s", kind, c)
	}
	t.Logf("%-17s %s", "all", &all)
	if all.unneeded*20 > all.calls {
		t.Errorf("over 5%% of the calls were refused although their lines were there: %s", &all)
	}
}

func (c *tally) String() string {
	percent := func(n int) float64 { return 100 * float64(n) / float64(c.calls) }
	return fmt.Sprintf("%6d calls, %4.1f%% refused, %4.1f%% although their lines were there", c.calls, percent(c.refused), percent(c.unneeded))
}
