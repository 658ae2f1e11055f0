package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch/tool"
)

func openKit(b *testing.B, dir string) *tool.Kit {
	kit, err := tool.Open(dir, tool.ApproveAll, &tool.Options{Guard: fsguard.Options{NoSync: true}})
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { kit.Close() })
	return kit
}

// BenchmarkSessionCall sets a call in a session that has read the file beside the
// same call on a plain kit, which is the cost of the memory.
func BenchmarkSessionCall(b *testing.B) {
	inSession, plain := newEditedFile(b, "file.txt"), newEditedFile(b, "file.txt")
	chat := openKit(b, inSession.dir).Session("chat")
	chat.ReadFile(b.Context(), inSession.name, tool.Page{})
	edit := chat.Edit()
	session, kit := func() { edit.Call(b.Context(), inSession.nextCall()) }, plain.byTool(b)
	for range historyEntries {
		session()
		kit()
	}
	Ratio(b, Side{"session", session}, Side{"kit", kit})
	inSession.check(b)
	plain.check(b)
}

// blocks returns short functions whose bodies are all alike, about size bytes of them.
func blocks(size int) (text string, count int) {
	var all strings.Builder
	for ; all.Len() < size; count++ {
		fmt.Fprintf(&all, "func handler%07d() {\n\tlock()\n\treturn nil\n}\n", count)
	}
	return all.String(), count
}

// BenchmarkReadScale reads the last page of a file, and of one a tenth as long. The
// memory keeps the text of the small pair, and not of the large. Goal: 10x/1x at most 15.
func BenchmarkReadScale(b *testing.B) {
	read := func(b *testing.B, size int) func() {
		dir := b.TempDir()
		text, count := blocks(size)
		mustWrite(b, dir, []Case{{Path: "f", Before: text}})
		kit := openKit(b, dir)
		want := fmt.Sprintf("%d|}", 4*count)
		return func() {
			if r := kit.Session("").ReadFile(b.Context(), "f", tool.Page{Offset: 4*count - 100}); !strings.Contains(r.Message, want) {
				b.Fatal(r.Message)
			}
		}
	}
	for _, size := range []int{5 << 20, 200 << 20} {
		b.Run(fmt.Sprint(size>>20, "MB"), func(b *testing.B) {
			Ratio(b, Side{"10x", read(b, size)}, Side{"1x", read(b, size/10)})
		})
	}
}

// BenchmarkCarryScale makes one call that inserts by line number in every tenth
// function, after a person has added a line to every tenth. It does so at 5 MB and at
// 0.5 MB, and includes the commit. Goal: 10x/1x at most 15.
func BenchmarkCarryScale(b *testing.B) {
	carry := func(size int) func() {
		dir := b.TempDir()
		seen, count := blocks(size)
		byHand := strings.ReplaceAll(seen, "0() {\n", "0() {\n\tmine()\n")
		update := edits.Update{Path: "f"}
		for i := 5; i < count; i += 10 {
			update.Hunks = append(update.Hunks, edits.Hunk{Start: 4*i + 3, Lines: []edits.Line{{Op: edits.Add, Text: "\tlog()"}}})
		}
		want := strings.ReplaceAll(byHand, "5() {\n\tlock()\n", "5() {\n\tlock()\n\tlog()\n")
		kit := openKit(b, dir)
		return func() {
			if err := os.WriteFile(filepath.Join(dir, "f"), []byte(byHand), 0o644); err != nil {
				b.Fatal(err)
			}
			chat := kit.Session("")
			if err := chat.Seen(b.Context(), "f", seen); err != nil {
				b.Fatal(err)
			}
			if r := chat.Apply(b.Context(), []edits.Edit{update}); !r.OK || r.Plan.Changes()[0].After.Data != want {
				b.Fatal(r.Message)
			}
		}
	}
	Ratio(b, Side{"10x", carry(5 << 20)}, Side{"1x", carry(512 << 10)})
}
