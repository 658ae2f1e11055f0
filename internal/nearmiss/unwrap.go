package nearmiss

import (
	"strings"

	"github.com/patchkit/patchkit/internal/align"
)

// A reading is an edit with any slip taken off that wraps the whole of it.
type reading struct {
	old, new   string
	causes     Causes
	startsLine bool
	nextIndent string // the start of the line after, which both texts had
	doubtful   bool   // the old text is clear, but not what the new text means
	sent       string // the old text as it was sent
}

// unwrap returns the edit as it is, then without pasted line numbers or a level
// of escaping, if it may have them.
func unwrap(e Edit) []*reading {
	readings := []*reading{{old: e.Old, new: e.New, startsLine: e.WholeLines, sent: e.Old}}
	if r := unescaped(*readings[0], e.WholeLines); r != nil {
		readings = append(readings, r)
	}
	for _, r := range readings {
		for _, r := range unnumbered(*r) {
			readings = append(readings, r)
			if r.causes == LineNumbers {
				// A tab after the number looks unescaped, so this order differs.
				if both := unescaped(*r, e.WholeLines); both != nil {
					readings = append(readings, both)
				}
			}
		}
	}
	for _, r := range readings {
		r.trimEdges()
	}
	return readings
}

// trimEdges drops the parts of neighbouring lines that both texts have.
func (r *reading) trimEdges() {
	if !r.startsLine && strings.HasPrefix(r.old, "\n") {
		if strings.HasPrefix(r.new, "\n") {
			r.old, r.new, r.startsLine = r.old[1:], r.new[1:], true
		} else if r.new == "" && !strings.HasSuffix(r.old, "\n") {
			r.old, r.startsLine = r.old[1:]+"\n", true
		}
	}
	if i := strings.LastIndexByte(r.old, '\n'); i >= 0 && i+1 < len(r.old) && align.IsBlank(r.old[i:]) {
		indent := r.old[i+1:]
		r.doubtful = r.doubtful || !strings.HasSuffix(r.new, "\n"+indent)
		r.old, r.new, r.nextIndent = r.old[:i+1], strings.TrimSuffix(r.new, indent), indent
	}
}
