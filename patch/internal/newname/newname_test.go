package newname

import (
	"errors"
	"testing"

	"github.com/patchkit/patchkit/edits"
)

func making(name string) []edits.Edit {
	return []edits.Edit{
		edits.Create{Path: name}, edits.Replace{Path: name}, edits.Rename{To: name}, edits.Copy{To: name},
		edits.Update{MoveTo: name}, edits.Update{Path: name, OrCreate: true}, edits.Frame{Path: name, Base: emptySHA1},
	}
}

func TestSlipsAreRefused(t *testing.T) {
	for _, name := range []string{
		"`a.py`", `"a.py"`, "'a.py'", "“a.py”", "a.py ***", "**a.py**", "a.py\n", "a\x1b.py", " a.py", "a.py (new file)",
		"Makefile (new)", "a.py # helper", "a.py:1", "a.py:", "~/a", "~me/a", "$HOME/a", "${HOME}/a", "$(pwd)/a", `%APPDATA%\a`,
		"file:///srv/a", "https://example.com/a", "dir/", "(src/a.py)", "a.py.",
	} {
		for _, edit := range making(name) {
			if err := Check(edit); !errors.Is(err, edits.BadPath) {
				t.Errorf("Check(%#v) = %v", edit, err)
			}
		}
		if err := Check(edits.Replace{Path: name, Old: "a"}); err != nil {
			t.Errorf("an edit of %q, which exists, gives %v", name, err)
		}
	}
}

func TestRealNamesPass(t *testing.T) {
	for _, name := range []string{
		"app/[id]/(shop)/page.tsx", "$slug.tsx", "$lang/index.tsx", "routes/($lang).about.tsx", "docs/Read me (draft).md", "notes.txt~",
		"~draft.md", "{{name}}/x.py", "it's.md", "Outer$Inner.java", "@types/a.d.ts", "文档/周报.md", "v1.2 - notes.md", `C:\repo\a.py`, "+page.svelte",
	} {
		for _, edit := range making(name) {
			if err := Check(edit); err != nil {
				t.Errorf("Check(%#v) = %v", edit, err)
			}
		}
	}
}
