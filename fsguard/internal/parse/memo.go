package parse

import (
	"hash/maphash"
	"sync"
)

// maxRemembered bounds a parser's memory to about a megabyte.
const maxRemembered = 1 << 15

// Remembering returns a parser that does not parse again a text that passed. A
// commit judges the text that its dry run has judged, and the next edit starts
// from that text. It is safe for concurrent use if parse is.
func Remembering(parse func(string) error) func(string) error {
	var mu sync.Mutex
	seed, passed := maphash.MakeSeed(), map[uint64]bool{}
	return func(text string) error {
		hash := maphash.String(seed, text)
		mu.Lock()
		known := passed[hash]
		mu.Unlock()
		if known {
			return nil
		}
		if err := parse(text); err != nil {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		if len(passed) == maxRemembered {
			clear(passed)
		}
		passed[hash] = true
		return nil
	}
}
