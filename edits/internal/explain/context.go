package explain

import (
	"strings"

	"github.com/patchkit/patchkit/internal/text"
)

// maxContext is how many lines of context are tried on either side.
const maxContext = 12

// A surrounding is the text on either side of a match.
type surrounding struct {
	before, after string
	endsLine      bool // the match takes its last line's newline
}

func surroundingOf(d *text.Document, m text.Range) surrounding {
	const reach = 2048
	return surrounding{d.Shown(max(m.Start-reach, 0), m.Start), d.Shown(m.End, min(m.End+reach, d.Len())), d.StartsLine(m.End)}
}

// leastContext returns the fewest lines above and below match i that no other
// match has too. Zero of each stands for the rest of its own lines.
func leastContext(around []surrounding, i int) (up, down int, ok bool) {
	above, below := around[i].contextAbove(), around[i].contextBelow()
	unique := func(up, down int) bool {
		for k, other := range around {
			if k != i && strings.HasSuffix(other.before, above[up]) && strings.HasPrefix(other.after, below[down]) {
				return false
			}
		}
		return true
	}
	for total := 0; total <= 2*maxContext; total++ {
		for up := min(total, len(above)-1); up >= 0 && total-up < len(below); up-- {
			if unique(up, total-up) {
				return up, total - up, true
			}
		}
	}
	return 0, 0, false
}

// contextAbove returns the text that no lines above add up to, then one, and so on.
func (s surrounding) contextAbove() (texts []string) {
	for end := len(s.before); end >= 0 && len(texts) <= maxContext; {
		end = strings.LastIndexByte(s.before[:end], '\n')
		texts = append(texts, s.before[end+1:])
	}
	return texts
}

// contextBelow is contextAbove for the lines below.
func (s surrounding) contextBelow() (texts []string) {
	if s.endsLine || s.after == "" {
		texts = append(texts, "")
	}
	end := 0
	for line := range strings.Lines(s.after) {
		if len(texts) > maxContext {
			break
		}
		end += len(line)
		texts = append(texts, s.after[:end])
	}
	return texts
}
