package bench

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
)

var releases = flag.String("releases", "", "real changes: pairs of folders, as OLD,NEW,OLD,NEW")

// A realChange is a text file in two releases. Before is empty for a new file.
type realChange struct{ path, before, after string }

// realChanges returns the files that differ between each pair of folders.
func realChanges(t *testing.T) (changes []realChange) {
	t.Helper()
	if *releases == "" {
		t.Skip("needs -releases")
	}
	folders := strings.Split(*releases, ",")
	for i := 0; i+1 < len(folders); i += 2 {
		err := fs.WalkDir(os.DirFS(folders[i+1]), ".", func(name string, d fs.DirEntry, err error) error {
			if err != nil || !d.Type().IsRegular() {
				return err
			}
			before, _ := os.ReadFile(filepath.Join(folders[i], name)) // it may be new
			after, err := os.ReadFile(filepath.Join(folders[i+1], name))
			c := realChange{name, string(before), string(after)}
			if c.before != c.after && isPlainText(c.before) && isPlainText(c.after) {
				changes = append(changes, c)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return changes
}

func isPlainText(s string) bool {
	return len(s) < 1<<18 && utf8.ValidString(s) && !strings.ContainsAny(s, "\x00\r\ufeff") && (s == "" || strings.HasSuffix(s, "\n"))
}

func (c realChange) hunks(context int) []diffgen.Hunk {
	file := func(data string) edits.File { return edits.File{Path: c.path, Exists: true, Data: data} }
	return diffgen.Hunks(edits.Change{Before: file(c.before), After: file(c.after)}, &diffgen.Options{Context: context})
}

// sideOf returns the text of the lines that do not have the given operation.
func sideOf(lines []edits.Line, without edits.Op) string {
	var b strings.Builder
	for _, l := range lines {
		if l.Op != without {
			b.WriteString(l.Text + "\n")
		}
	}
	return b.String()
}

// spellings returns one hunk in the ways that models send it: as a hunk, as whole
// lines, and as text that starts after the indentation and stops before the newline.
func spellings(path string, h diffgen.Hunk) []edits.Edit {
	list := []edits.Edit{edits.Update{Path: path, Hunks: []edits.Hunk{{Start: h.OldStart, Lines: h.Lines}}}}
	before, after := sideOf(h.Lines, edits.Add), sideOf(h.Lines, edits.Remove)
	if before == "" {
		return list
	}
	list = append(list, edits.Replace{Path: path, Old: before, New: after, Line: h.OldStart})
	indent := before[:len(before)-len(strings.TrimLeft(before, " \t"))]
	if after, shared := strings.CutPrefix(after, indent); shared && after != "" && strings.TrimSpace(before) != "" {
		before, after = strings.TrimSuffix(before[len(indent):], "\n"), strings.TrimSuffix(after, "\n")
		list = append(list, edits.Replace{Path: path, Old: before, New: after, Line: h.OldStart})
	}
	return list
}

// TestRealChangesPassTheChecks counts the false alarms of CheckNewText.
// Goal: at most 1 in 1,000.
func TestRealChangesPassTheChecks(t *testing.T) {
	tried, alarms := 0, 0
	for _, c := range realChanges(t) {
		files, list := Files{}, []edits.Edit{edits.Create{Path: c.path, Text: c.after}}
		if c.before != "" {
			files[c.path], list = c.before, nil
			for _, h := range append(c.hunks(-1), c.hunks(1)...) {
				list = append(list, spellings(c.path, h)...)
			}
		}
		for _, e := range list {
			tried++
			_, err := edits.Resolve(files, []edits.Edit{e}, &edits.Options{CheckNewText: true})
			if r, ok := errors.AsType[*edits.Refusal](err); ok && r.Confirmable {
				alarms++
				if alarms <= *evalShow {
					t.Logf("%s\n%.400s", r.Message, fmt.Sprintf("%#v", e))
				}
			}
		}
	}
	t.Logf("%d alarms in %d edits", alarms, tried)
	if alarms*1000 > tried {
		t.Error("more than 1 in 1,000 were refused")
	}
}

// TestRealShiftsGetTheirFix takes one level of indentation off each real hunk, or
// off all of it but the added lines. It counts the right and the wrong fixes.
func TestRealShiftsGetTheirFix(t *testing.T) {
	right, wrong := tally{}, tally{}
	for _, c := range realChanges(t) {
		for _, h := range c.hunks(2) {
			before, after := sideOf(h.Lines, edits.Add), sideOf(h.Lines, edits.Remove)
			call := &damagedCall{parts: [][]edits.Line{slices.Clone(h.Lines)}}
			if before == "" || strings.Count(c.before, before) != 1 || !loseIndentation(nil, call, 0, h) {
				continue
			}
			shifted := call.parts[0]
			for _, kind := range []string{"every line is short", "the added lines are right"} {
				_, err := edits.Apply(c.before, edits.Replace{Old: sideOf(shifted, edits.Add), New: sideOf(shifted, edits.Remove), WholeLines: true})
				got := ""
				if r, ok := errors.AsType[*edits.Refusal](err); ok && r.Fix != nil {
					got, _ = edits.Apply(c.before, *r.Fix)
				}
				isRight := got == strings.Replace(c.before, before, after, 1)
				right.count(isRight, kind)
				wrong.count(got != "" && !isRight, kind)
				if got != "" && !isRight && *evalShow > 0 {
					t.Logf("%s, %s:\n%s", c.path, kind, diffgen.Strings(c.path, c.before, got, nil))
				}
				for i, l := range h.Lines {
					if l.Op == edits.Add {
						shifted[i] = l
					}
				}
			}
		}
	}
	t.Logf("right fixes:%v\nwrong fixes:%v", right, wrong)
	if wrong.share("every line is short") > 0 {
		t.Error("a plain shift got a wrong fix")
	}
}
