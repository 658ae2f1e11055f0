package bench

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/tool"
)

// BenchmarkPreviewScale previews a call that changes every tenth line of a file of
// 100,000 lines, and of 10,000, in pieces of 16 bytes. Goal: large/small at most 15.
func BenchmarkPreviewScale(b *testing.B) {
	for _, name := range []string{"write", "edit", "apply_patch"} {
		b.Run(name, func(b *testing.B) {
			Ratio(b, previewSide(b, "large", name, 100_000), previewSide(b, "small", name, 10_000))
		})
	}
}

func previewSide(b *testing.B, side, name string, lines int) Side {
	b.Helper()
	var before, after, hunks strings.Builder
	var list []edits.Replace
	for i := range lines {
		old := fmt.Sprintf("the value at %d is old\n", i)
		changed := old
		if i%10 == 0 {
			changed = fmt.Sprintf("the value at %d is new\n", i)
			list = append(list, edits.Replace{Path: jobPath, Old: old, New: changed})
			hunks.WriteString("@@\n-" + old + "+" + changed)
		}
		before.WriteString(old)
		after.WriteString(changed)
	}
	arguments, err := json.Marshal(map[string]any{
		"write": struct {
			Path    string `json:"path"`
			Content string `json:"content"`
		}{jobPath, after.String()},
		"edit":        map[string]any{"edits": list},
		"apply_patch": map[string]any{"input": "*** Begin Patch\n*** Update File: " + jobPath + "\n" + hunks.String() + "*** End Patch\n"},
	}[name])
	if err != nil {
		b.Fatal(err)
	}

	kit, err := tool.New(afero.NewMemMapFs(), "/", tool.ApproveAll, nil)
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { kit.Close() })
	session := kit.Session("")
	tools, err := session.ToolsNamed(name)
	if written := session.WriteFile(b.Context(), jobPath, before.String()); err != nil || !written.OK {
		b.Fatal(err, written.Message)
	}
	text := string(arguments)
	return Side{side, func() {
		p := tools[0].Preview(b.Context())
		changed := 0
		for at := 0; at < len(text); at += 16 {
			for _, line := range p.Add(text[at:min(at+16, len(text))]) {
				if line.Op != edits.Keep {
					changed++
				}
			}
		}
		if p.Refusal() != nil || changed != 2*len(list) {
			b.Fatalf("%d changed lines, want %d; refusal: %v", changed, 2*len(list), p.Refusal())
		}
	}}
}
