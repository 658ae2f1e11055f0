package recall

import (
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/listing"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/internal/text"
	"github.com/patchkit/patchkit/patch/tool/internal/call"
	"github.com/patchkit/patchkit/patch/tool/internal/linemap"
	"github.com/patchkit/patchkit/patch/tool/internal/notebook"
)

// This file judges what deletes or replaces a whole file.

// protect refuses the loss of a file with changes that the model has not seen, and
// reports whether it did. The word completes "so it was not ...".
func (j *judge) protect(f *file, lost string) bool {
	last, remembered := j.memory().Last(f.Path)
	if !j.protects || !f.Exists || !remembered {
		return false
	}
	switch {
	case !last.Same(f.content()):
		j.reject(f, edits.Stale, "it has changed since you last saw it, so it was not "+lost+
			". See the change in the note below, and keep what it added unless the user wants it gone. Once you have seen all of it, you may send the call again.")
	case j.memory().ChangedAfter(f.Path, j.call.Started):
		j.reject(f, edits.Stale, "it changed after you wrote this call, so it was not "+lost+". Another answer shows the change.")
	case len(last.Unsure) > 0 && len(last.Unseen) > 0:
		j.reject(f, edits.Stale, "it has changes that you have not seen, so it was not "+lost+". Read "+describe(last.Unsure)+" first.")
	default:
		return false
	}
	return true
}

// write returns the edit that puts e's text in a file in the given way.
func (j *judge) write(e edits.Create, how call.Write, f *file) edits.Edit {
	switch {
	case !f.Exists || f.Data == "":
	case how == call.Append:
		return appending(e, f)
	case how == call.Rewrite:
		// The write tool sends one edit, so the option reaches no other.
		j.options.Overwrite = true
		j.mustKnowWhole(f)
	case j.options.Overwrite:
		j.protect(f, "overwritten")
	}
	return e
}

func (j *judge) mustKnowWhole(f *file) {
	if !f.hasText() {
		j.reject(f, edits.Exists, "it exists and is not text, so you cannot have seen it, and it was not replaced. Choose another path.")
		return
	}
	last, remembered := j.memory().Last(f.Path)
	unseen := linemap.Set{}.With(f.content().All())
	if remembered {
		unseen = last.Unseen
	}
	seenBefore := remembered && (len(unseen) != 1 || unseen[0] != last.All())
	if seenBefore && j.protect(f, "replaced") {
		return
	}
	const why = "it exists and you have not seen all of it, so it was not replaced."
	switch {
	case len(unseen) == 0 && last.Same(f.content()):
	case f.fitsInRefusal():
		j.reject(f, edits.Exists, why+" It holds:\n"+f.quote(f.content().All(), 0, quoteSize+100)+"\nIf you still mean to replace it, send the call again, with whatever of this is needed.")
	case notebook.Is(f.Path):
		j.reject(f, edits.Exists, why+" A notebook holds more than is shown of it, so change its cells one by one.")
	case seenBefore:
		j.reject(f, edits.Exists, why+" Read "+describe(unseen)+" first, or change only the lines that you mean.")
	default:
		j.reject(f, edits.Exists, why+" Read its "+quote.Count(f.content().Lines, "line")+" first, or change only the lines that you mean.")
	}
}

// fitsInRefusal reports whether a refusal can show all of a file, with no line cut.
func (f *file) fitsInRefusal() bool {
	const forNumber = len("123|\n")
	if len(f.content().Text) > quoteSize {
		return false
	}
	size := 0
	for _, line := range f.lines() {
		width := len(quote.Visible(line))
		if width > listing.LineWidth {
			return false
		}
		size += width + forNumber
	}
	return size <= quoteSize
}

// withoutNotes drops the note that a file was overwritten, which is no news to a
// model that asked for just that.
func withoutNotes(plan *edits.Plan) (*edits.Plan, error) {
	changes := plan.Changes()
	for i := range changes {
		changes[i].Notes = nil
	}
	return edits.NewPlan(changes...)
}

// appending returns the edit that adds e's text to a file as new lines.
func appending(e edits.Create, f *file) edits.Edit {
	added := e.Text
	shown, _ := text.Shown(f.Data, EncodingOf(f.files.options, f.Path)) // Package edits refuses what is not text.
	if !strings.HasSuffix(shown, "\n") {
		// The last line is ended in any case, and this newline was meant to do that.
		added = strings.TrimPrefix(added, "\n")
	}
	hunk := edits.Hunk{AtEOF: true}
	if added != "" {
		hunk.Lines = []edits.Line{{Op: edits.Add, Text: strings.TrimSuffix(added, "\n"), Joined: true}}
	}
	return edits.Update{Path: e.Path, Hunks: []edits.Hunk{hunk}, Dialect: e.Dialect, Confirmed: e.Confirmed}
}

// describe reads "lines 3 to 9, 20".
func describe(lines linemap.Set) string {
	const most = 8
	var words []string
	for _, r := range lines[:min(len(lines), most)] {
		if r.Len() == 1 {
			words = append(words, fmt.Sprint(r.Start))
		} else {
			words = append(words, fmt.Sprint(r.Start, " to ", r.End-1))
		}
	}
	switch {
	case len(lines) > most:
		words = append(words, fmt.Sprint("and others up to ", lines[len(lines)-1].End-1))
	case len(lines) == 1 && lines[0].Len() == 1:
		return "line " + words[0]
	}
	return "lines " + strings.Join(words, ", ")
}
