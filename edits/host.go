package edits

import (
	"strings"

	"golang.org/x/text/encoding"

	"github.com/patchkit/patchkit/edits/internal/overlay"
	"github.com/patchkit/patchkit/internal/pathname"
	"github.com/patchkit/patchkit/internal/text"
)

// A host answers the inner packages' questions about the caller's files and
// list. It is an overlay.Host and a text.Lookahead.
type host struct {
	src  Source
	opts Options
	list []Edit // nil unless the whole list is known

	// The present edit, its number from 1, and its path as given and once cleaned.
	edit            Edit
	number          int
	givenName, name string

	// What the list will do, worked out on first use.
	byName  map[string][]int // the indexes of each path's edits
	vacated map[string]bool  // the folders that it takes a file from
}

// streaming reports whether edits arrive one at a time.
func (h *host) streaming() bool { return h.list == nil }

func (h *host) Load(name string) (overlay.File, error) {
	f, err := h.src.Load(name)
	return overlay.File(f), err
}

func (h *host) Encoding(name string) encoding.Encoding {
	if h.opts.Encoding == nil {
		return nil
	}
	return h.opts.Encoding(name)
}

func (h *host) WillVacate(dir string) bool {
	h.surveyList()
	movesOut := movesTo(h.edit) != "" && strings.HasPrefix(h.name, dir+"/")
	return movesOut || h.vacated[dir]
}

func (h *host) Upcoming() []string {
	patterns := appendPatterns(nil, h.edit)
	h.surveyList()
	for _, i := range h.byName[h.name] {
		if i >= h.number {
			patterns = appendPatterns(patterns, value(h.list[i]))
		}
	}
	return patterns
}

func (h *host) surveyList() {
	if h.byName != nil {
		return
	}
	h.byName, h.vacated = make(map[string][]int), make(map[string]bool)
	for i, given := range h.list {
		e := value(given)
		if e == nil {
			continue
		}
		path, _ := e.target()
		name, _ := pathname.Clean(path, h.opts.Roots...)
		h.byName[name] = append(h.byName[name], i)
		if _, deletes := e.(Delete); deletes || movesTo(e) != "" {
			for dir := range overlay.Folders(name) {
				h.vacated[dir] = true
			}
		}
	}
}

// appendPatterns appends the texts that placing an edit will search for.
func appendPatterns(patterns []string, e Edit) []string {
	switch e := e.(type) {
	case Replace:
		if e.WholeLines {
			return append(patterns, text.Terminated(e.Old))
		}
		return append(patterns, e.Old)
	case Update:
		hunks, _ := hunkTexts(e.Hunks)
		for i := range hunks {
			patterns = hunks[i].AppendPatterns(patterns)
		}
	}
	return patterns
}
