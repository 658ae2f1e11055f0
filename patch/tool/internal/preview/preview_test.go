package preview

import (
	"strings"
	"testing"

	"github.com/patchkit/patchkit/edits"
)

func TestRehearsedBytesAreLinearInTheInput(t *testing.T) {
	for name, arguments := range map[string]string{
		"edit":        `{"edits": [` + strings.Repeat(`{"path": "f", "old_text": "a", "new_text": "b", "line": 1},`, 20_000),
		"apply_patch": "*** Begin Patch\n" + strings.Repeat("*** Update File: f\n@@\n-a\n@@\n-b\n", 20_000),
	} {
		rehearsed, last := 0, 0
		keys := map[string]bool{"edits": true, "path": true, "old_text": true, "new_text": true, "line": true}
		New(Tool{Name: name, Keys: keys, Rehearse: func(arguments []byte) (*edits.Plan, error) {
			rehearsed, last = rehearsed+len(arguments), len(arguments)
			return nil, nil
		}}).Add(arguments)
		if rehearsed > 10*len(arguments) || last < len(arguments)*3/4 {
			t.Errorf("%s: of %d bytes, %d were rehearsed in all, and %d the last time", name, len(arguments), rehearsed, last)
		}
	}
}
