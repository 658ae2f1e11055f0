package tool

import (
	"slices"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
)

func changedLines(c edits.Change) []diffgen.Hunk {
	return diffgen.Hunks(c, &diffgen.Options{Context: -1})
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

// leftOut tells the model what it proposed and was not approved.
func leftOut(proposed, approved *edits.Plan) (notes []string) {
	kept := map[string]edits.File{}
	for _, c := range approved.Changes() {
		kept[c.Before.Path] = c.After
	}
	for _, c := range proposed.Changes() {
		name := quote.Path(c.Before.Path)
		switch after, ok := kept[c.Before.Path]; {
		case !ok:
			notes = append(notes, "The user left out your change to "+name+". Do not send it again unless asked.")
		case after != c.After:
			notes = append(notes, "The user left out this part of your change to "+name+". Do not send it again unless asked.\n"+
				quote.Clip(missingPart(after, c), 1500))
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
