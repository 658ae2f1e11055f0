package edits_test

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	gocmp "github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// A section is one file of a txtar archive. If its name ends in "(quoted)", its
// text is a Go string literal, for bytes that an editor would not keep.
type section struct{ name, text string }

var sectionMarker = regexp.MustCompile(`(?m)^-- (.+) --\n`)

func readArchive(t *testing.T, name string) (sections []section) {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	texts := sectionMarker.Split(string(data), -1)
	for i, marker := range sectionMarker.FindAllStringSubmatch(string(data), -1) {
		name, quoted := strings.CutSuffix(marker[1], " (quoted)")
		text := texts[i+1]
		if quoted {
			if text, err = strconv.Unquote(strings.TrimSpace(text)); err != nil {
				t.Fatalf("%s: %v", marker[1], err)
			}
		}
		sections = append(sections, section{name, text})
	}
	return sections
}

// A testCase starts at a section "case NAME", which lists its options. It has
// the sections "file PATH", "link PATH", "patch", and any of "want PATH",
// "gone PATH", "notes", "refused" and "fixed PATH". With no files, it has those
// of the case before.
type testCase struct {
	name, patch, refused, notes string
	options                     edits.Options
	tree                        fstest.MapFS
	want, fixed                 map[string]string
}

func readCases(t *testing.T, name string) (cases []*testCase) {
	t.Helper()
	c := &testCase{}
	own := false
	for _, s := range readArchive(t, name) {
		kind, path, _ := strings.Cut(s.name, " ")
		if (kind == "file" || kind == "link") && !own {
			c.tree, own = fstest.MapFS{}, true
		}
		switch kind {
		case "case":
			c, own = &testCase{name: path, tree: c.tree, want: map[string]string{}, fixed: map[string]string{}, options: optionsOf(s.text)}, false
			cases = append(cases, c)
		case "file":
			c.tree[path] = &fstest.MapFile{Data: []byte(s.text), Mode: 0o644}
		case "link":
			c.tree[path] = &fstest.MapFile{Data: []byte(strings.TrimSpace(s.text)), Mode: fs.ModeSymlink | 0o777}
		case "patch":
			c.patch = s.text
		case "want":
			c.want[path] = s.text
		case "gone":
			c.want[path] = gone
		case "fixed":
			c.fixed[path] = s.text
		case "refused":
			c.refused = strings.TrimSpace(s.text)
		case "notes":
			c.notes = strings.TrimSpace(s.text)
		default:
			t.Fatalf("%s: unknown section %q", name, s.name)
		}
	}
	return cases
}

const gone = "(gone)"

func optionsOf(text string) (o edits.Options) {
	words := strings.Fields(text)
	o.AcceptFixes, o.FirstMatch, o.Overwrite = slices.Contains(words, "accept-fixes"), slices.Contains(words, "first-match"), slices.Contains(words, "overwrite")
	o.CheckNewText = slices.Contains(words, "check-new-text")
	if slices.Contains(words, "amend") {
		o.Amend = "amend"
	}
	if slices.Contains(words, "absolute") {
		o.Roots = []string{"/project"}
	}
	if slices.Contains(words, "two-edits") {
		o.MaxEdits = 2
	}
	if slices.Contains(words, "windows-1252") {
		o.Encoding = func(string) encoding.Encoding { return charmap.Windows1252 }
	}
	return o
}

func (c *testCase) resolve() (*edits.Plan, error) {
	list, err := patch.Parse(c.patch, nil)
	if err != nil {
		return nil, err
	}
	return edits.Resolve(edits.FS(c.tree), list, &c.options)
}

func outcome(t *testing.T, plan *edits.Plan) (tree map[string]string, notes string) {
	t.Helper()
	tree = map[string]string{}
	for _, c := range plan.Changes() {
		if tree[c.Before.Path] = gone; c.After.Exists {
			tree[c.After.Path] = c.After.Data
		}
		if !c.Before.Exists && !c.After.Exists {
			t.Errorf("a change of nothing at %s", c.Before.Path)
		}
		notes += strings.Join(append(c.Notes, ""), "\n")
	}
	if _, err := edits.NewPlan(plan.Changes()...); err != nil && plan != nil {
		t.Error(err)
	}
	return tree, strings.TrimSpace(notes)
}

// summary gives each refusal as its kind, its candidates, and whether it follows.
func summary(err error) string {
	refused, ok := errors.AsType[*edits.Error](err)
	if !ok {
		return fmt.Sprint(cmp.Or(err, errors.New("")))
	}
	var lines []string
	for _, r := range refused.Refusals {
		line := string(r.Kind)
		if r.Candidates != nil {
			line += fmt.Sprint(" ", r.Candidates)
		}
		if r.Follows {
			line += " follows"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func eachCase(t *testing.T, pattern string, run func(t *testing.T, archive string, cases []*testCase)) {
	archives, _ := filepath.Glob(pattern)
	if len(archives) == 0 {
		t.Fatalf("no %s", pattern)
	}
	for _, archive := range archives {
		t.Run(strings.TrimSuffix(filepath.Base(archive), ".txtar"), func(t *testing.T) { run(t, archive, readCases(t, archive)) })
	}
}

func TestCases(t *testing.T) {
	eachCase(t, "testdata/cases/*.txtar", func(t *testing.T, _ string, cases []*testCase) {
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				plan, err := c.resolve()
				if got := summary(err); got != c.refused {
					t.Fatalf("refused as %q, want %q: %v", got, c.refused, err)
				}
				got, notes := outcome(t, plan)
				if diff := gocmp.Diff(c.want, got) + gocmp.Diff(c.notes, notes); diff != "" {
					t.Errorf("-want +got:\n%s", diff)
				}
				var fixed *edits.Plan
				if r, ok := errors.AsType[*edits.Refusal](err); ok && r.Fix != nil {
					// Only what its JSON has reaches a model.
					fixed, _ = edits.Resolve(edits.FS(c.tree), []edits.Edit{edits.Replace{Path: r.Fix.Path, Old: r.Fix.Old, New: r.Fix.New}}, nil)
				}
				if got, _ = outcome(t, fixed); !maps.Equal(got, c.fixed) {
					t.Errorf("the fix gives %q, want %q: %v", got, c.fixed, err)
				}
			})
		}
	})
}

// The texts are the product's interface to the model, so a change to one is reviewed.
func TestRefusalTexts(t *testing.T) {
	eachCase(t, "testdata/refusals/*.txtar", func(t *testing.T, archive string, cases []*testCase) {
		var got string
		for _, c := range cases {
			_, err := c.resolve()
			if kind := edits.Kind(strings.TrimSuffix(filepath.Base(archive), ".txtar")); !errors.Is(err, kind) {
				t.Errorf("%s: %v, want %s", c.name, err, kind)
			}
			got += fmt.Sprintf("== %s\n%v\n\n", c.name, err)
		}
		golden := strings.TrimSuffix(archive, ".txtar") + ".golden"
		if *update {
			if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		want, err := os.ReadFile(golden)
		if diff := gocmp.Diff(string(want), got); diff != "" {
			t.Errorf("%v; -want +got:\n%s", err, diff)
		}
	})
}
