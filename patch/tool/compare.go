package tool

import (
	"slices"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch/tool/internal/linemap"
)

func changedLines(c edits.Change) []diffgen.Hunk {
	return diffgen.Hunks(c, &diffgen.Options{Context: -1})
}

// hunksOf returns the changed lines of each file of a plan, by the path that it starts from.
func hunksOf(plan *edits.Plan) map[string][]linemap.Hunk {
	hunks := map[string][]linemap.Hunk{}
	for _, c := range plan.Changes() {
		hunks[c.Before.Path] = hunksOfChange(c)
	}
	return hunks
}

func hunksOfChange(c edits.Change) (hunks []linemap.Hunk) {
	span := func(start, count int) linemap.Range { return linemap.Range{Start: start, End: start + count} }
	if !c.Before.Exists || !c.After.Exists {
		// Counting is enough, and spares a list of all the file's lines.
		added, removed := diffgen.Stat(c)
		if added+removed == 0 {
			return nil
		}
		return []linemap.Hunk{{Old: span(1, removed), New: span(1, added)}}
	}
	for _, h := range changedLines(c) {
		hunks = append(hunks, linemap.Hunk{Old: span(h.OldStart, h.OldCount), New: span(h.NewStart, h.NewCount)})
	}
	return hunks
}

// sameFiles reports whether two plans were made from the same files.
func sameFiles(a, b *edits.Plan) bool {
	return slices.EqualFunc(a.Changes(), b.Changes(), func(a, b edits.Change) bool { return a.Before == b.Before })
}

// sameEffect reports whether later, made from newer files, does just what first does.
func sameEffect(first, later *edits.Plan) bool {
	return slices.EqualFunc(first.Changes(), later.Changes(), sameChange)
}

func sameChange(first, later edits.Change) bool {
	if !sameEntry(first.Before, later.Before) || !sameEntry(first.After, later.After) {
		return false
	}
	if first.Before.Data == later.Before.Data {
		return first.After.Data == later.After.Data
	}
	meanwhile := changedLines(edits.Change{Before: first.Before, After: later.Before, Encoding: first.Encoding})
	// No lines means binary content, of which nothing can be told.
	return len(meanwhile) > 0 && slices.EqualFunc(changedLines(first), changedLines(later), func(a, b diffgen.Hunk) bool {
		return slices.Equal(a.Lines, b.Lines) && movedTo(meanwhile, a.OldStart, b.OldStart)
	})
}

func sameEntry(a, b edits.File) bool {
	return a.Path == b.Path && a.Exists == b.Exists && a.Mode == b.Mode
}

// movedTo reports whether hunks take the place before line from to the place
// before line to. Equal lines alone do not tell: an insertion by line number
// adds the same lines wherever that number has come to lie.
func movedTo(hunks []diffgen.Hunk, from, to int) bool {
	i, _ := slices.BinarySearchFunc(hunks, from+1, func(h diffgen.Hunk, line int) int { return h.OldStart - line })
	if i == 0 {
		return to == from
	}
	h := hunks[i-1]
	oldEnd, newEnd := h.OldStart+h.OldCount, h.NewStart+h.NewCount
	if from > oldEnd {
		return to-newEnd == from-oldEnd
	}
	return h.NewStart <= to && to <= newEnd
}

// byPath returns a plan's changes by the paths that they start from.
func byPath(plan *edits.Plan) map[string]edits.Change {
	changes := map[string]edits.Change{}
	for _, c := range plan.Changes() {
		changes[c.Before.Path] = c
	}
	return changes
}

// isAmended reports whether the user approved a change that is not just a part of
// the one that was sent, which is the zero Change if none was.
func isAmended(sent, approved edits.Change) bool {
	switch {
	case sent.After.Data == approved.After.Data && sent.After.Exists == approved.After.Exists:
		return sent.Before.Path == ""
	case !sent.Before.Exists || !sent.After.Exists || !approved.After.Exists:
		return true
	}
	parts := map[int][]edits.Line{}
	for _, h := range changedLines(sent) {
		parts[h.OldStart] = h.Lines
	}
	return slices.ContainsFunc(changedLines(approved), func(h diffgen.Hunk) bool { return !slices.Equal(parts[h.OldStart], h.Lines) })
}

// asSent returns an amended change with the content that the model expects of it.
func asSent(sent, approved edits.Change) edits.Change {
	expected := sent.After
	if sent.Before.Path == "" {
		expected = approved.Before
	}
	approved.After.Data, approved.Spans = expected.Data, nil
	return approved
}

// leftOut tells the model what it proposed and was not approved.
func leftOut(proposed, approved *edits.Plan) (notes []string) {
	if proposed == approved {
		return nil
	}
	kept := byPath(approved)
	for _, c := range proposed.Changes() {
		name := quote.Path(c.Before.Path)
		switch part, ok := kept[c.Before.Path]; {
		case !ok:
			notes = append(notes, "The user left out your change to "+name+". Do not send it again unless asked.")
		case part.After != c.After && !isAmended(c, part):
			notes = append(notes, "The user left out this part of your change to "+name+". Do not send it again unless asked.\n"+
				quote.Clip(missingPart(part.After, c), 1500))
		}
	}
	return notes
}

// missingPart shows how the file as written differs from what c would have left.
func missingPart(written edits.File, c edits.Change) string {
	plan, err := edits.NewPlan(edits.Change{Before: written, After: c.After, Encoding: c.Encoding})
	if err != nil {
		return ""
	}
	return diffgen.Preview(plan, &diffgen.Options{Context: 1})
}
