package bench

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/align"
)

var (
	evalSeed = flag.Uint64("seed", 1, "seed of the evaluations of refusals")
	evalShow = flag.Int("show", 0, "print this many edits that got no fix")
)

const evalSize = 6000

// A specimen is a real file, of one of the kinds "go", "spaces" and "prose".
type specimen struct{ kind, name, text string }

// specimens reads GOROOT. Little of its prose has typographic marks, accents or
// trailing spaces, so each such file is also taken with those put in.
func specimens(t *testing.T) map[string][]specimen {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	root := os.DirFS(strings.TrimSpace(string(goroot)))
	byKind := make(map[string][]specimen)
	err = fs.WalkDir(root, ".", func(name string, d fs.DirEntry, err error) error {
		ext := path.Ext(name)
		isGo := ext == ".go" && strings.HasPrefix(name, "src/") && !strings.Contains(name, "testdata")
		isProse := ext == ".md" || strings.HasPrefix(path.Base(name), "README") || strings.HasPrefix(name, "doc/") && ext == ".html"
		if err != nil || !d.Type().IsRegular() || !isGo && !isProse && !slices.Contains([]string{".py", ".js", ".c", ".yaml", ".json", ".css", ".pl", ".html"}, ext) {
			return err
		}
		data, err := fs.ReadFile(root, name)
		text := string(data)
		if len(text) < 1000 || !utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00\uFEFF") || !strings.HasSuffix(text, "\n") {
			return err
		}
		add := func(kind, text string) { byKind[kind] = append(byKind[kind], specimen{kind, name, text}) }
		switch {
		case isGo:
			add("go", text)
		case isProse:
			accented := strings.NewReplacer("re ", "ré ", "ai", "aï").Replace(text)
			add("prose", text)
			add("prose", typeset(accented))
			add("prose", norm.NFD.String(strings.ReplaceAll(accented, ".\n", ".  \n")))
		case strings.Contains(text, "\n    ") && !strings.Contains(text, "\n\t"):
			add("spaces", text)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return byKind
}

// A trial is a correct edit of a specimen, before any slip.
type trial struct {
	specimen
	draft
}

// trials yields edits made as the corpus's are, half of them to Go files.
func trials(t *testing.T, r *rand.Rand) func() trial {
	byKind := specimens(t)
	pools := make(map[string][]trial)
	return func() trial {
		kind := []string{"go", "go", "spaces", "prose"}[r.IntN(4)]
		for len(pools[kind]) < 200 {
			s := byKind[kind][r.IntN(len(byKind[kind]))]
			if len(s.text) > 1<<18 {
				continue // only to keep the evaluation quick
			}
			for _, e := range newCase(r, "f", s.text).Edits {
				at := strings.Index(s.text, e.Old)
				pools[kind] = append(pools[kind], trial{s, draft{linesOf(e), 1 + strings.Count(s.text[:at], "\n")}})
			}
		}
		pool := pools[kind]
		i := r.IntN(len(pool))
		c := pool[i]
		pools[kind] = slices.Delete(pool, i, i+1)
		return c
	}
}

func linesOf(e edits.Replace) (lines []edits.Line) {
	add := func(op edits.Op, text string) {
		for line := range strings.Lines(text) {
			lines = append(lines, edits.Line{Op: op, Text: strings.TrimSuffix(line, "\n")})
		}
	}
	done := 0
	for _, s := range align.Lines(e.Old, e.New) {
		add(edits.Keep, e.Old[done:s.OldStart])
		add(edits.Remove, e.Old[s.OldStart:s.OldEnd])
		add(edits.Add, e.New[s.NewStart:s.NewEnd])
		done = s.OldEnd
	}
	add(edits.Keep, e.Old[done:])
	return lines
}

// send resolves a draft as a text edit, a block or a hunk. It returns nil if the
// draft matches in spite of its slips, which is then no near miss.
func send(r *rand.Rand, text string, d draft, escaped bool) (edits.Edit, *edits.Refusal) {
	var e edits.Edit
	switch before, after := d.old(), d.new(); r.IntN(4) {
	case 0:
		e = edits.Update{Hunks: []edits.Hunk{{Lines: d.lines}}}
	case 1:
		e = edits.Replace{Old: before, New: after, WholeLines: true}
	default:
		if r.IntN(2) == 0 && after != "" {
			before, after = before[:len(before)-1], after[:len(after)-1]
		}
		if escaped && r.IntN(3) > 0 {
			escape := strings.NewReplacer("\n", `\n`, "\t", `\t`)
			before, after = escape.Replace(before), escape.Replace(after)
		}
		e = edits.Replace{Old: before, New: after}
	}
	_, err := edits.Apply(text, e)
	if refusal, ok := errors.AsType[*edits.Refusal](err); ok && (refusal.Kind == edits.NotFound || refusal.Kind == edits.AlreadyApplied) {
		return e, refusal
	}
	return e, nil
}

type tally map[string]*[2]int

func (t tally) count(good bool, labels ...string) {
	for _, label := range labels {
		if t[label] == nil {
			t[label] = new([2]int)
		}
		if t[label][1]++; good {
			t[label][0]++
		}
	}
}

func (t tally) share(label string) float64 { return 100 * float64(t[label][0]) / float64(t[label][1]) }

func (t tally) String() (s string) {
	for _, label := range slices.Sorted(maps.Keys(t)) {
		s += fmt.Sprintf("\n%-22s %5d of %5d  %6.2f%%", label, t[label][0], t[label][1], t.share(label))
	}
	return s
}

// slipUp makes one or two slips, of which each leaves a trace in the old text.
func slipUp(r *rand.Rand, d draft) (_ draft, names []string) {
	all := slips()
	chosen := r.Perm(len(all))[:1+r.IntN(2)]
	slices.Sort(chosen)
	for _, i := range chosen {
		slipped := all[i].make(r, d)
		if slipped.old() == d.old() {
			return d, nil
		}
		d, names = slipped, append(names, all[i].name)
	}
	return d, names
}

// An edit that adds lines beside a blank line and then leaves that out no longer
// says on which side they go. It must not get a wrong fix, and need not get any.
func TestSlipsGetTheIntendedFix(t *testing.T) {
	r := rand.New(rand.NewPCG(*evalSeed, 3))
	next, fixed, wrong, shown := trials(t, r), tally{}, 0, 0
	for n := 0; n < evalSize; {
		c := next()
		d, names := slipUp(r, c.draft)
		if names == nil {
			continue
		}
		e, refusal := send(r, c.text, d, slices.Contains(names, "escaping"))
		if refusal == nil {
			continue
		}
		good := false
		if refusal.Fix != nil {
			got, err := edits.Apply(c.text, edits.Replace{Old: refusal.Fix.Old, New: refusal.Fix.New})
			if good = got == strings.Replace(c.text, c.old(), c.new(), 1); !good {
				wrong++
				t.Errorf("wrong fix in %s for %v (%v, %T):\n%s%s", c.name, names, err, e, d, diffgen.Strings("f", strings.Replace(c.text, c.old(), c.new(), 1), got, &diffgen.Options{Context: 1}))
			}
		} else if shown++; shown <= *evalShow {
			t.Logf("no fix in %s for %v:\n%s%s", c.name, names, d, refusal.Message)
		}
		fixed.count(good, "all")
		if slices.Contains(names, "blank lines") && c.besideLostBlank(d) {
			fixed.count(good, "beside a lost blank")
			continue
		}
		n++
		labels := []string{"the rest", "file: " + c.kind, fmt.Sprint("slips: ", len(names))}
		for _, name := range names {
			labels = append(labels, "cause: "+name)
		}
		fixed.count(good, labels...)
	}
	t.Logf("%d wrong fixes; intended fixes:%v", wrong, fixed)
	if fixed.share("the rest") < 95 {
		t.Error("fewer than 95% got the intended fix")
	}
}

func TestMisrememberedLinesGetTheirRegion(t *testing.T) {
	r := rand.New(rand.NewPCG(*evalSeed, 4))
	next, found, fixes, shown := trials(t, r), tally{}, 0, 0
	for n := 0; n < evalSize; {
		c := next()
		e, refusal := send(r, c.text, misremember(r, c.draft), false)
		if refusal == nil {
			continue
		}
		n++
		if refusal.Fix != nil {
			fixes++
			t.Errorf("a fix in %s for %#v\nmeant %q\nfix   %q", c.name, e, c.old(), refusal.Fix.Old)
		}
		// A region starts at its first line that is not blank.
		line := c.first + slices.IndexFunc(strings.Split(c.old(), "\n"), func(s string) bool { return strings.TrimSpace(s) != "" })
		good := c.first <= refusal.Line && refusal.Line <= line
		if found.count(good, "all", "file: "+c.kind); !good {
			if shown++; shown <= *evalShow {
				t.Logf("line %d of %s, not %d, for %#v", refusal.Line, c.name, line, e)
			}
		}
	}
	t.Logf("%d fixes; intended regions:%v", fixes, found)
	if found.share("all") < 97 {
		t.Error("fewer than 97% were shown the intended region")
	}
}
