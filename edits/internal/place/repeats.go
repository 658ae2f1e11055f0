package place

import (
	"strings"

	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/outline"
	"github.com/patchkit/patchkit/internal/rope"
	"github.com/patchkit/patchkit/internal/text"
)

// noteRepeats notes the splices that only insert lines which are next to them
// already. That is how an edit looks that was sent twice.
func (o *Outcome) noteRepeats(d *text.Document) {
	if d.Base() == "" {
		return
	}
	for _, s := range o.Splices[:min(len(o.Splices), MaxCandidates)] {
		if repeatsNeighbour(d, s) {
			o.note(Note{Kind: Repeats, Line: d.Number(s.From)})
		}
	}
}

func repeatsNeighbour(d *text.Document, s rope.Splice) bool {
	size := len(s.Text) - (s.To - s.From)
	if size <= 0 || strings.IndexByte(s.Text, '\n') < 0 {
		return false
	}
	head, tail := align.Common(d.Slice(s.From, s.To), s.Text)
	added, pos := s.Text[head:len(s.Text)-tail], s.From+head
	onlyInserts := len(added) == size
	repeats := onlyInserts && (d.HasAt(pos, added) || d.HasAt(pos-size, added))
	return repeats && strings.Contains(added, "\n") && !outline.IsFiller(added)
}
