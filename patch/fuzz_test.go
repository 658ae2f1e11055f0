package patch_test

import (
	"errors"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch"
)

// checkLaws checks what holds for any input.
func checkLaws(t *testing.T, input string, o patch.Options) {
	t.Helper()
	whole := transcript(patch.Scan(strings.NewReader(input), &o))
	if split := transcript(patch.Scan(iotest.OneByteReader(strings.NewReader(input)), &o)); split != whole {
		t.Errorf("one-byte reads of %q differ (-whole +split):\n%s", input, cmp.Diff(whole, split))
	}
	list, err := patch.Parse(input, &o)
	if err == nil {
		var parsed string
		for _, edit := range list {
			parsed += describe(edit, nil)
		}
		if parsed != whole {
			t.Errorf("Parse of %q differs (-Scan +Parse):\n%s", input, cmp.Diff(whole, parsed))
		}
		return
	}
	refused, ok := errors.AsType[*edits.Error](err)
	if !ok || list != nil || len(refused.Refusals) == 0 {
		t.Fatalf("Parse(%q) = %v, %v; want no edits and a refusal", input, list, err)
	}
	for i, r := range refused.Refusals {
		if r.Line < 1 || len(r.Message) > 1800 || !utf8.ValidString(r.Message) || strings.ContainsAny(r.Message, "\x00\x1b\r") {
			t.Errorf("Parse(%q) has an unfit refusal: %#v", input, r)
		}
		// Scan stops at the first fault.
		if i == 0 && r.Kind != edits.TooLarge && o.MaxBytes == 0 && !strings.Contains(whole, describe(nil, &edits.Error{Refusals: []*edits.Refusal{r}})) {
			t.Errorf("Parse(%q) refuses with %q, but Scan gives:\n%s", input, r.Message, whole)
		}
	}
}

// fuzz explores from the samples of one file, with the format given and detected.
func fuzz(f *testing.F, file string, format patch.Format) {
	for _, s := range readSamples(f, "testdata/"+file+".txt") {
		f.Add(s.input, uint8(s.options.MaxBytes))
	}
	f.Fuzz(func(t *testing.T, input string, maxBytes uint8) {
		checkLaws(t, input, patch.Options{Format: format, Path: "f.txt"})
		checkLaws(t, input, patch.Options{MaxBytes: int64(maxBytes)})
	})
}

func FuzzEdits(f *testing.F)      { fuzz(f, "edits", patch.Edits) }
func FuzzCodex(f *testing.F)      { fuzz(f, "codex", patch.Codex) }
func FuzzSmartPatch(f *testing.F) { fuzz(f, "smartpatch", patch.SmartPatch) }
func FuzzUnified(f *testing.F)    { fuzz(f, "unified", patch.Unified) }
func FuzzBlocks(f *testing.F)     { fuzz(f, "blocks", patch.Blocks) }
func FuzzFrames(f *testing.F)     { fuzz(f, "frames", patch.Frames) }
func FuzzDoubts(f *testing.F)     { fuzz(f, "doubts", "") }
func FuzzDetection(f *testing.F)  { fuzz(f, "detection", "") }
