package patch_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch"
)

var update = flag.Bool("update", false, "rewrite the results in testdata/*.txt")

// A sample is one case of a file in testdata:
//
//	#### name | format=codex path=f.txt bytes=100 edits=2
//	the input, with ␍ for CR, ␘ for the byte 0xE9, and a last ␄ for no final newline
//	#### gives
//	the edits and refusals that Scan yields
type sample struct {
	header, written, want string

	name, input string
	options     patch.Options
}

const (
	samplePrefix = "#### "
	sampleResult = "#### gives\n"
)

func sampleFiles(tb testing.TB) []string {
	tb.Helper()
	files, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(files) == 0 {
		tb.Fatalf("no samples: %v", err)
	}
	return files
}

func readSamples(tb testing.TB, file string) []sample {
	tb.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		tb.Fatal(err)
	}
	var samples []sample
	var part *string
	for text := range strings.Lines(string(data)) {
		switch {
		case text == sampleResult:
			part = &samples[len(samples)-1].want
		case strings.HasPrefix(text, samplePrefix):
			samples = append(samples, sample{header: text})
			part = &samples[len(samples)-1].written
		default:
			*part += text
		}
	}
	for i := range samples {
		s := &samples[i]
		name, options, _ := strings.Cut(strings.TrimPrefix(s.header, samplePrefix), "|")
		s.name = strings.TrimSpace(name)
		s.input = strings.NewReplacer("␍", "\r", "␘", "\xe9", "␄\n", "").Replace(s.written)
		for _, option := range strings.Fields(options) {
			key, value, _ := strings.Cut(option, "=")
			n, _ := strconv.Atoi(value)
			switch key {
			case "format":
				s.options.Format = patch.Format(value)
			case "path":
				s.options.Path = value
			case "bytes":
				s.options.MaxBytes = int64(n)
			case "edits":
				s.options.MaxEdits = n
			default:
				tb.Fatalf("%s: %s: unknown option %q", file, s.name, key)
			}
		}
	}
	return samples
}

func TestGolden(t *testing.T) {
	for _, file := range sampleFiles(t) {
		var rewritten strings.Builder
		for _, s := range readSamples(t, file) {
			got := transcript(patch.Scan(strings.NewReader(s.input), &s.options))
			rewritten.WriteString(s.header + s.written + sampleResult + got + "\n")
			t.Run(strings.TrimSuffix(filepath.Base(file), ".txt")+"/"+s.name, func(t *testing.T) {
				if diff := cmp.Diff(s.want, got+"\n"); diff != "" && !*update {
					t.Errorf("(-want +got):\n%s", diff)
				}
				checkLaws(t, s.input, s.options)
			})
		}
		if *update {
			if err := os.WriteFile(file, []byte(rewritten.String()), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// transcript writes down everything that a scan yields.
func transcript(seq func(func(edits.Edit, error) bool)) string {
	var b strings.Builder
	for edit, err := range seq {
		b.WriteString(describe(edit, err))
	}
	return b.String()
}

func describe(edit edits.Edit, err error) string {
	if refused, ok := errors.AsType[*edits.Error](err); ok {
		var s string
		for _, r := range refused.Refusals {
			s += fmt.Sprintf("refused %s line=%d%s", r.Kind, r.Line, unlessZero("path", r.Path))
			if r.Seq != nil {
				s += fmt.Sprint(" seq=", *r.Seq)
			}
			s += "\n  " + strings.ReplaceAll(r.Message, "\n", "\n  ") + "\n"
		}
		return s
	}
	switch e := edit.(type) {
	case edits.Replace:
		return fmt.Sprintf("replace %q %q %q%s%s%s%s (%s)\n", e.Path, e.Old, e.New, unlessZero("count", e.Count),
			unlessZero("line", e.Line), unlessZero("all", e.All), unlessZero("whole", e.WholeLines), strings.TrimSpace(e.Dialect.Old+" "+e.Dialect.All+" "+e.Dialect.Line))
	case edits.Update:
		s := fmt.Sprintf("update %q%s%s\n", e.Path, unlessZero("to", e.MoveTo), unlessZero("mode", e.Mode))
		for _, h := range e.Hunks {
			s += "  hunk" + unlessZero("start", h.Start) + unlessZero("anchors", strings.Join(h.Anchors, "|")) + unlessZero("eof", h.AtEOF)
			for _, l := range h.Lines {
				s += fmt.Sprintf(" %q%s", string(l.Op)+l.Text, unlessZero("noeol", l.NoEOL))
			}
			s += "\n"
		}
		return s
	case edits.Create:
		return fmt.Sprintf("create %q %q%s\n", e.Path, e.Text, unlessZero("mode", e.Mode))
	case edits.Delete:
		if e.Expect != nil {
			return fmt.Sprintf("delete %q %q\n", e.Path, *e.Expect)
		}
		return fmt.Sprintf("delete %q\n", e.Path)
	case edits.Rename:
		return fmt.Sprintf("rename %q %q\n", e.From, e.To)
	case edits.Copy:
		return fmt.Sprintf("copy %q %q\n", e.From, e.To)
	case edits.Swap:
		return fmt.Sprintf("swap %q %q\n", e.A, e.B)
	case edits.Frame:
		return fmt.Sprintf("frame %q seq=%d base=%s start=%d %q %q\n", e.Path, e.Seq, e.Base, e.Start, e.Old, e.New)
	}
	return fmt.Sprintf("error %v\n", err)
}

func unlessZero[T comparable](name string, value T) string {
	if value == *new(T) {
		return ""
	}
	return fmt.Sprintf(" %s=%v", name, value)
}
