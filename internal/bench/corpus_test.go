package bench

import (
	"strings"
	"testing"
)

func TestCorpus(t *testing.T) {
	var size, count int
	cases := Corpus(t)
	for _, c := range cases {
		if len(c.Edits) < 1 || len(c.Edits) > maxEdits {
			t.Errorf("%s has %d edits", c.Path, len(c.Edits))
		}
		var after strings.Builder
		rest := c.Before
		for _, e := range c.Edits {
			above, below, found := strings.Cut(rest, e.Old)
			if !found {
				t.Fatalf("%s: %q is not below the edit before it", c.Path, e.Old)
			}
			after.WriteString(above + e.New)
			rest = below
		}
		if after.String()+rest != c.After {
			t.Errorf("%s: the edits give another text in one pass than in turn", c.Path)
		}
		size, count = size+len(c.Before), count+len(c.Edits)
	}
	t.Logf("%d files, %d bytes, %d edits", len(cases), size, count)
}
