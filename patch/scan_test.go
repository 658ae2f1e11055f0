package patch_test

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch"
)

const (
	jsonEdit  = `{"path": "f", "old_text": "é", "new_text": "😀"}`
	frameLine = `{"path": "f", "oldStart": 1, "oldLines": ["é"], "newLines": ["😀"], "baseSha": "0", "seq": 1}` + "\n"
	block     = "f\n<<<<<<< SEARCH\né\n=======\n😀\n>>>>>>> REPLACE\n"
	section   = "*** Update File: f\n@@\n k\n\n-é\n+😀\n"
	envelope  = "*** Begin Patch\n" + section + "*** End Patch\n"
	fileDiff  = "--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n k\n-é\n+😀\n"
	gitDiff   = "diff --git a/f b/f\n" + fileDiff
)

func TestScanYieldsWithoutReadingOn(t *testing.T) {
	// An edit is due at each "¶".
	for name, script := range map[string]string{
		"frames":        frameLine + "¶" + frameLine + "¶",
		"bad frame":     `{"oldStart": ` + "\n¶" + frameLine + "¶",
		"blocks":        "Here:\n" + block + "¶" + block + "¶Done.",
		"list":          "<tool>[" + jsonEdit + "¶, " + jsonEdit + "¶]",
		"list in prose": `- Do {"path": "f", "edits": [{"old_text": "a", "new_text": "b"}¶]} then ` + jsonEdit + "¶ too",
		"late path":     `{"edits": [{"old_text": "a", "new_text": "b"}], "path": "f"}¶` + "\n",
		"envelope":      "*** Begin Patch\n" + section + "*** Delete File: g\n¶*** End Patch\n¶Done.",
		"git diff":      gitDiff + "diff --git a/f b/f\n¶" + fileDiff + "\nDone.\n¶More.",
		"fenced diff":   "```diff\n--- a/f\n+++ b/f\n@@\n-a\n```\n¶Done.",
		"plain diff":    fileDiff + "--- a/g\n+++ b/g\n¶@@ -1 +0,0 @@\n-a\n¶",
	} {
		t.Run(name, func(t *testing.T) {
			var want, got []int
			var text string
			for part := range strings.SplitSeq(script, "¶") {
				text += part
				want = append(want, len(text))
			}
			r := strings.NewReader(text)
			for range patch.Scan(iotest.OneByteReader(r), nil) {
				got = append(got, len(text)-r.Len())
			}
			if diff := cmp.Diff(want[:len(want)-1], got); diff != "" {
				t.Errorf("bytes read at each yield (-want +got):\n%s", diff)
			}
		})
	}
}

func TestSavedForms(t *testing.T) {
	crlf := func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(s string) string {
			s, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf(s))
			if err != nil {
				t.Fatal(err)
			}
			return s
		}
	}
	forms := map[string]func(string) string{
		"CRLF":             crlf,
		"byte order mark":  func(s string) string { return "\ufeff" + s },
		"UTF-16LE":         utf16(unicode.LittleEndian),
		"UTF-16BE":         utf16(unicode.BigEndian),
		"no final newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
		"blank lines":      func(s string) string { return "\n\n" + s + "\n \n\n" },
		"fence":            func(s string) string { return "```diff\n" + s + "```" },
		"prose":            func(s string) string { return crlf("See {this} [1]:\n\n~~~\n" + s + "~~~\n\n- done\n") },
		"list item": func(s string) string {
			return "1. Apply:" + strings.ReplaceAll("\n```\n"+s+"```", "\n", "\n   ")
		},
	}
	for _, text := range []string{jsonEdit + "\n", frameLine, block, envelope, fileDiff, gitDiff} {
		want := transcript(patch.Scan(strings.NewReader(text), nil))
		if !strings.Contains(want, "😀") || strings.Contains(want, "refused") {
			t.Fatalf("%q gives %s", text, want)
		}
		for name, save := range forms {
			if diff := cmp.Diff(want, transcript(patch.Scan(strings.NewReader(save(text)), nil))); diff != "" {
				t.Errorf("%s of %q (-want +got):\n%s", name, text, diff)
			}
			checkLaws(t, save(text), patch.Options{})
		}
	}
}

func TestEveryPrefixIsRefused(t *testing.T) {
	for _, text := range []string{
		"*** Begin Patch\n*** Add File: n\n+n\n*** Delete File: d\n*** Update File: m\n*** Move to: o\n" + section + "*** End of File\n*** End Patch",
		"[" + jsonEdit + ",\n" + `{"path": "g", "old_text": "\ud83d\ude00\n", "new_text": "", "count": 12, "line": null}]`,
		`{"path": "f", "edits": [` + jsonEdit + "]}",
		strings.TrimSpace(block[2:]),
		"<<<<<<< SEARCH\n:start_line:12\n-------\na\n=======\n>>>>>>> REPLACE",
		strings.TrimSpace(frameLine),
		// The rest of a last line is the one cut of this diff that cannot be seen.
		"diff --git a/f b/f\nindex 1..2 100644\n--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n-a\n-b\n+c\n+",
	} {
		o := &patch.Options{Path: "f"}
		if _, err := patch.Parse(text, o); err != nil {
			t.Fatalf("Parse(%q): %v", text, err)
		}
		for n := 1; n < len(text); n++ {
			// A few bytes are not yet the start of any format.
			if _, err := patch.Parse(text[:n], o); !errors.Is(err, edits.Truncated) && (n > 3 || err == nil) {
				t.Errorf("Parse(%q) = %v, want it truncated", text[:n], err)
			}
		}
	}
}

func TestHostErrors(t *testing.T) {
	broken := errors.New("connection reset")
	for _, text := range []string{"", fileDiff, envelope[:30], jsonEdit[:20], frameLine[:40], strings.TrimSpace(block)} {
		var errs []error
		for _, err := range patch.Scan(io.MultiReader(strings.NewReader(text), iotest.ErrReader(broken)), nil) {
			errs = append(errs, err)
		}
		if len(errs) != 1 || !errors.Is(errs[0], broken) || isRefusal(errs[0]) {
			t.Errorf("%q, then a failure, yields %v; want that failure alone", text, errs)
		}
	}
	if _, err := patch.Parse(block, &patch.Options{Format: "yaml"}); err == nil || isRefusal(err) {
		t.Errorf("an unknown format gives %v, want an error for the host", err)
	}
}

func isRefusal(err error) bool { return errors.As(err, new(*edits.Error)) }

func TestScanStopsWithItsCaller(t *testing.T) {
	for _, text := range []string{block + block, "[" + jsonEdit + "," + jsonEdit + "]", envelope + envelope, gitDiff + gitDiff, "{oops\n" + frameLine} {
		r := strings.NewReader(text + strings.Repeat("\n", 10))
		for range patch.Scan(iotest.OneByteReader(r), nil) {
			break // another yield would panic
		}
		if r.Len() < 10 {
			t.Errorf("%q was read to its end", text)
		}
	}
}

// repeater gives its text again and again, and counts the bytes.
type repeater struct {
	text string
	read int
}

func (r *repeater) Read(p []byte) (int, error) {
	n := copy(p, r.text[r.read%len(r.text):])
	r.read += n
	return n, nil
}

func TestLimitStopsEndlessInput(t *testing.T) {
	const limit = 100_000
	for start, again := range map[string]string{
		"":                            "prose ",
		"*** Begin Patch\n" + section: "+line\n",
		fileDiff + "+":                "x",
		"f\n<<<<<<< SEARCH\n":         "\n",
		`{"old_text": "`:              "x",
		`{"oldLines": ["`:             "x",
	} {
		endless, o := &repeater{text: again}, &patch.Options{MaxBytes: limit}
		_, err := patch.Read(io.MultiReader(strings.NewReader(start), endless), o)
		if read := len(start) + endless.read; !errors.Is(err, edits.TooLarge) || read != limit+1 {
			t.Errorf("Read of %q: %v after %d bytes; want too_large at %d", start, err, read, limit+1)
		}
		endless.read, err = 0, nil
		for _, err = range patch.Scan(io.MultiReader(strings.NewReader(start), endless), o) {
			break
		}
		if !errors.Is(err, edits.TooLarge) || endless.read > limit+8192 {
			t.Errorf("Scan of %q: %v after %d bytes; want too_large at about %d", start, err, endless.read, limit)
		}
	}
	if _, err := patch.Parse(block, &patch.Options{MaxBytes: int64(len(block)) - 1}); !errors.Is(err, edits.TooLarge) {
		t.Errorf("one byte too many gives %v", err)
	}
}

func TestLongLines(t *testing.T) {
	long := strings.Repeat("x", 200_000)
	for _, text := range []string{jsonEdit, frameLine, block, envelope, gitDiff} {
		want := strings.ReplaceAll(transcript(patch.Scan(strings.NewReader(text), nil)), "é", long)
		input := long + "\n" + strings.ReplaceAll(text, "é", long) + "\n" + long
		if got := transcript(patch.Scan(iotest.OneByteReader(strings.NewReader(input)), nil)); got != want {
			t.Errorf("%q with long lines gives %.300s", text, got)
		}
	}
}

// heapWatch records the most memory in use, every few megabytes read.
type heapWatch struct {
	io.Reader
	read int
	peak uint64
}

func liveHeap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}

func (w *heapWatch) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	w.read += n
	if w.read > 3<<20 {
		w.read, w.peak = 0, max(w.peak, liveHeap())
	}
	return n, err
}

func TestProseIsNotKept(t *testing.T) {
	const size = 8 << 20
	for name, prose := range map[string]struct{ start, again string }{
		"lines":           {"", "Some \"prose\", with {braces} and [brackets].\n"},
		"one line":        {"", "words "},
		"unclosed braces": {"", `{"a": [{`},
		"one JSON string": {`{"a": "`, "x"},
		"one JSON list":   {`{"a": [`, `{"b": 1}, `},
		"small edits":     {"", strings.Repeat("prose\n", 3000) + block},
	} {
		t.Run(name, func(t *testing.T) {
			again := strings.Repeat(prose.again, 1+4096/len(prose.again))
			body := io.LimitReader(&repeater{text: again}, int64(size/len(again)*len(again)))
			w := &heapWatch{Reader: io.MultiReader(strings.NewReader(prose.start), body, strings.NewReader("\n"+block))}
			before := liveHeap()
			var list []edits.Edit
			for edit, err := range patch.Scan(w, &patch.Options{MaxBytes: -1}) {
				if err != nil {
					t.Fatal(err)
				}
				list = append(list, edit)
			}
			if len(list) == 0 {
				t.Fatal("no edits")
			}
			if w.peak == 0 || w.peak > before+1<<20 {
				t.Errorf("the heap went from %d to %d bytes", before, w.peak)
			}
		})
	}
}

// BenchmarkGrowth reports the speed on inputs that could make a parser
// quadratic. It should be the same at both sizes.
func BenchmarkGrowth(b *testing.B) {
	for _, input := range []struct{ name, start, again string }{
		{"prose", "", "The change is in the second function, as I said above.\n"},
		{"one-line", "", "x"},
		{"blank-lines", "", " \n"},
		{"braces", "", `{"a":`},
		{"json-and-markers", "", `{"a":1}--- `},
		{"indented-brackets", "", strings.Repeat(" ", 20_000) + strings.Repeat("[", 20_000) + "\n"},
		{"headers", "", "--- a\n"},
		{"blocks", "", block},
		{"dividers", "f\n<<<<<<< SEARCH\n", "=======\n"},
		{"padded-ends", "*** Begin Patch\n" + section, " *** End Patch\n"},
		{"diffs-in-prose", "", "--- a/f\n+++ b/f\n@@\n-a\n\nprose\n"},
		{"git-diffs", "", gitDiff},
		{"edits", "[", jsonEdit + ","},
		{"frames", "", frameLine},
	} {
		for _, size := range []int{1 << 20, 10 << 20} {
			text := input.start + strings.Repeat(input.again, size/len(input.again))
			b.Run(fmt.Sprintf("%s/%dMB", input.name, size>>20), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					for range patch.Scan(strings.NewReader(text), &patch.Options{Path: "f", MaxEdits: -1}) {
						continue
					}
				}
			})
		}
	}
}
