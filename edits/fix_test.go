package edits_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/edits"
)

// A file that uses plain quotes too gives no reason to typeset new ones.
func TestQuotesThatTheFileUsesFarAwayAreNotTypeset(t *testing.T) {
	filler := strings.Repeat("// filler\n", 1000)
	e := edits.Replace{Old: "// \"Fire\"\npop()\n", New: "// \"Fire\"\npop()\n// \"Done\"\n"}
	for _, c := range []struct{ top, fix string }{
		{"import \"log\"\n", ""},
		{"", "// “Fire”\npop()\n// “Done”\n"},
	} {
		_, err := edits.Apply(c.top+filler+"// “Fire”\npop()\n", e)
		refusal, ok := errors.AsType[*edits.Refusal](err)
		if !ok {
			t.Fatalf("got %v, want a refusal", err)
		}
		fix := ""
		if refusal.Fix != nil {
			fix = refusal.Fix.New
		}
		if fix != c.fix {
			t.Errorf("below %q: fix %q, want %q", c.top, fix, c.fix)
		}
	}
}
