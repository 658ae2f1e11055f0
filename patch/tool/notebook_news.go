package tool

import (
	"fmt"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch/tool/internal/notebook"
)

// How much the model is told of another's changes to a notebook.
const (
	maxNewsCells  = 3
	maxNewsSource = 1000
	maxNewsMoves  = 10
)

// cellNews tells the model how a notebook differs from the version that it knew, and
// keeps track of what that showed.
type cellNews struct {
	notebook *notebook.Notebook
	matching notebook.Matching
	// told is the present version, with the doubts that the model is left with.
	told *cellVersion
	text string
}

func newCellNews(n *notebook.Notebook, seen *cellVersion, present []notebook.Fingerprint) *cellNews {
	news := &cellNews{notebook: n, matching: notebook.Match(seen.prints, present)}
	moves := describeMoves(news.matching)
	moved := noDoubt
	if len(moves) > maxNewsMoves {
		moves, moved = []string{"Many cells were moved, changed or deleted: read it again."}, numberUnseen
	}
	news.told = seen.next(present, numberUnseen, moved)

	changed := unmatched(news.matching, len(present))
	lines := moves
	if len(changed) > 0 {
		lines = append(lines, "New or changed:")
	}
	for _, i := range changed[:min(len(changed), maxNewsCells)] {
		lines = append(lines, news.showCell(i))
	}
	if rest := len(changed) - maxNewsCells; rest > 0 {
		lines = append(lines, fmt.Sprintf("(And %d more. To see them, read with offset %d.)", rest, changed[maxNewsCells]+1))
	}
	news.text = strings.Join(lines, "\n")
	return news
}

// showCell returns a cell for the answer, and counts it as shown.
func (c *cellNews) showCell(i int) string {
	source, shown := c.notebook.ShowSource(i, 0, maxNewsSource)
	c.told.saw(shown)
	return strings.TrimSuffix(source, "\n")
}

func (c *cellNews) notes(path string) []string {
	if c.text == "" {
		return nil
	}
	return []string{quote.Path(path) + " had changed since you saw it. Before this call:\n" + c.text}
}

// learn adds what the model was told to what it knows from other calls.
func (c *cellNews) learn(known *cellVersion) *cellVersion {
	for i, doubt := range c.told.doubts {
		known.doubts[i] = min(known.doubts[i], doubt)
	}
	return known
}

// unmatched returns the indexes of the present cells that no known cell leads to.
func unmatched(m notebook.Matching, present int) []int {
	indexes := make([]int, present)
	for i := range indexes {
		indexes[i] = i
	}
	for _, j := range m {
		if j != notebook.Lost {
			indexes[j] = notebook.Lost
		}
	}
	return slices.DeleteFunc(indexes, func(i int) bool { return i == notebook.Lost })
}

// describeMoves has a sentence for each run of cells that is lost or has new numbers.
func describeMoves(m notebook.Matching) []string {
	sameRun := func(a, b int) bool {
		if a == notebook.Lost {
			return b == notebook.Lost
		}
		return b == a+1
	}
	var sentences []string
	for first := 0; first < len(m); {
		last := first
		for last+1 < len(m) && sameRun(m[last], m[last+1]) {
			last++
		}
		switch m[first] {
		case first:
		case notebook.Lost:
			sentences = append(sentences, "Your "+cellRange(first, last)+": changed or deleted.")
		default:
			sentences = append(sentences, "Your "+cellRange(first, last)+": now "+cellRange(m[first], m[last])+".")
		}
		first = last + 1
	}
	return sentences
}

func cellRange(first, last int) string {
	if first == last {
		return fmt.Sprintf("cell %d", first+1)
	}
	return fmt.Sprintf("cells %d to %d", first+1, last+1)
}
