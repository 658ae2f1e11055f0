package bench

import (
	"errors"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/edits"
)

// BenchmarkRefusal sets a refusal on a 10 MB file beside a success on it.
// Goal: refusal/success at most 20.
func BenchmarkRefusal(b *testing.B) {
	const size = 10_000_000
	var code strings.Builder
	for _, c := range Corpus(b) {
		if code.Len() < size {
			code.WriteString(c.Before)
		}
	}
	const line = "\tif err := step(); err != nil { return err }\n"
	const target = "func target() {\n\tfirst(1)\n\n\tsecond(2)\n}\n"
	flat := strings.NewReplacer("\n", " ").Replace
	for _, file := range []struct{ name, text, target string }{
		{"code", code.String(), target},
		{"one-line", flat(code.String()), flat(target)},
		{"repeated-line", strings.Repeat(line, size/len(line)), target},
		{"repeated-letter", strings.Repeat("x\n", size/2), target},
		{"cyrillic", strings.Repeat("Съешь же ещё этих мягких булок.\n", size/58), target},
	} {
		half := strings.IndexAny(file.text[len(file.text)/2:], "\n ") + len(file.text)/2 + 1
		above, below := file.text[:half], file.text[half:]
		near := strings.ToValidUTF8(below[:150], "")
		files := Files{jobPath: above + file.target + below}
		resolve := func(b *testing.B, old string, want error) func() {
			list := []edits.Edit{edits.Replace{Path: jobPath, Old: old, New: strings.Replace(old, "second", "last", 1) + "more\n"}}
			return func() {
				_, err := edits.Resolve(files, list, nil)
				if !errors.Is(err, want) || err != nil && len(err.Error()) > 2048 {
					b.Fatalf("got %.3000v, want %v in at most 2 KB", err, want)
				}
			}
		}
		for _, slip := range []struct {
			name, old string
			kind      edits.Kind
		}{
			{"slip", strings.ReplaceAll(file.target, "\t", "    "), edits.NotFound},
			{"misremembered", strings.Replace(file.target, "(2)", "(3)", 1) + near, edits.NotFound},
			{"like-everything", near + "\n" + near + "absent", edits.NotFound},
			{"ambiguous", below[:1], edits.Ambiguous},
		} {
			b.Run(file.name+"/"+slip.name, func(b *testing.B) {
				Ratio(b, Side{"refusal", resolve(b, slip.old, slip.kind)}, Side{"success", resolve(b, file.target, nil)})
			})
		}
	}
}
