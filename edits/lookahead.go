package edits

import (
	"strings"

	"github.com/patchkit/patchkit/internal/pathname"
)

// A lookahead is what the rest of a list will ask for, worked out on first use.
type lookahead struct {
	byName  map[string][]int // the list's edits of each path
	emptied map[string]bool  // the folders that it takes a file from
}

func (r *Resolver) look() {
	if r.byName != nil {
		return
	}
	r.byName, r.emptied = make(map[string][]int), make(map[string]bool)
	for i, e := range r.list {
		if e = value(e); e == nil {
			continue
		}
		given, _ := e.target()
		name, _ := pathname.Clean(given, r.opts.Roots...)
		r.byName[name] = append(r.byName[name], i)
		if _, deletes := e.(Delete); deletes || destinationOf(e) != "" {
			for dir := range folders(name) {
				r.emptied[dir] = true
			}
		}
	}
}

// vacates reports whether the list takes a file from a folder. Git puts a file
// that replaces a folder before the deletions that make room for it.
func (j *job) vacates(dir string) bool {
	j.look()
	return j.emptied[dir] || destinationOf(j.edit) != "" && strings.HasPrefix(j.name, dir+"/")
}

// upcoming returns what this edit and the later ones of its file will search for.
func (j *job) upcoming() []string {
	patterns := patternsOf(nil, j.edit)
	j.look()
	for _, i := range j.byName[j.name] {
		if i >= j.added {
			patterns = patternsOf(patterns, value(j.list[i]))
		}
	}
	return patterns
}

func patternsOf(patterns []string, e Edit) []string {
	switch e := e.(type) {
	case Replace:
		if e.WholeLines {
			return append(patterns, terminated(e.Old))
		}
		return append(patterns, e.Old)
	case Update:
		for i := range e.Hunks {
			h := hunk{Hunk: &e.Hunks[i]}
			if h.prepare(); h.guide && h.text != "" {
				lines, longest := trimmedLines(h.text)
				patterns = append(patterns, lines[longest])
			}
			patterns = append(patterns, h.text)
			for _, anchor := range h.Anchors {
				patterns = append(patterns, strings.TrimSpace(anchor))
			}
		}
	}
	return patterns
}
