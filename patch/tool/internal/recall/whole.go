package recall

import (
	"fmt"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/listing"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/internal/text"
	"github.com/patchkit/patchkit/patch/tool/internal/call"
	"github.com/patchkit/patchkit/patch/tool/internal/linemap"
	"github.com/patchkit/patchkit/patch/tool/internal/notebook"
)

// This file judges what deletes or replaces a whole file.

// protect refuses the loss of a file with changes that the model has not seen.
// The word completes "so it was not ...".
func (rs *resolver) protect(f *file, lost string) {
	if why := rs.unseenChange(f, lost); why != "" {
		rs.reject(f, edits.Stale, why)
	}
}

// unseenChange returns the message of that refusal, or "".
func (rs *resolver) unseenChange(f *file, lost string) string {
	last, remembered := rs.memory().Last(f.Path)
	if !rs.protects || !f.Exists || !remembered {
		return ""
	}
	hasUntoldLines := len(last.Unsure) > 0 && len(last.Unseen) > 0
	switch {
	case !last.Same(f.content()):
		return "it has changed since you last saw it, so it was not " + lost +
			". See the change in the note below, and keep what it added unless the user wants it gone. Once you have seen all of it, you may send the call again."
	case rs.memory().ChangedAfter(f.Path, rs.written):
		return "you wrote this before you saw its latest change, so it was not " + lost + ". If you still mean it, send it in a new call."
	case hasUntoldLines && notebook.Is(f.Path):
		return "it has changes that you have not seen, so it was not " + lost + ". Read all of it first."
	case hasUntoldLines:
		return "it has changes that you have not seen, so it was not " + lost + ". Read " + describe(last.Unsure) + " first."
	}
	return ""
}

// removesUnseenChange reports whether a change takes out lines that somebody else
// wrote and the model has not seen. Only a rewrite of the whole file can: an edit
// by text has to recite them.
func (rs *resolver) removesUnseenChange(f *file, c edits.Change) bool {
	last, remembered := rs.memory().Last(f.Path)
	if !remembered || !f.hasText() {
		return false
	}
	// Lines that are both unseen and unsure are a change that was not shown whole.
	unseen := last.Unseen.Without(last.Unseen.Without(last.Unsure...)...)
	switch {
	case last.Same(f.content()):
	case last.HasText:
		hunks := f.content().From(last).Hunks
		added := make([]linemap.Range, len(hunks))
		for i, h := range hunks {
			added[i] = h.New
		}
		unseen = unseen.Through(hunks).With(added...)
	default:
		unseen = linemap.Set{}.With(f.content().All())
	}
	return len(unseen) > 0 && slices.ContainsFunc(diffgen.Hunks(c, &diffgen.Options{Context: -1}), func(h diffgen.Hunk) bool {
		return unseen.Overlaps(linemap.Range{Start: h.OldStart, End: h.OldStart + h.OldCount})
	})
}

// write returns the edit that puts e's text in a file in the given way.
func (rs *resolver) write(e edits.Create, how call.Write, f *file) edits.Edit {
	_, remembered := rs.memory().Last(f.Path)
	switch {
	case how == call.Append && !f.Exists && remembered:
		rs.reject(f, edits.Stale, "it is gone, so there is nothing to append to. To make it anew with only this content, send the call again.")
	case !f.Exists || f.Data == "":
	case how == call.Append:
		return appending(e, f)
	case how == call.Rewrite:
		// The write tool sends one edit, so the option reaches no other.
		rs.options.Overwrite = true
		rs.mustKnowWhole(f)
	case rs.options.Overwrite:
		rs.protect(f, "overwritten")
	}
	return e
}

func (rs *resolver) mustKnowWhole(f *file) {
	if !f.hasText() {
		rs.reject(f, edits.Exists, "it exists and is not text, so you cannot have seen it, and it was not replaced. Choose another path.")
		return
	}
	last, remembered := rs.memory().Last(f.Path)
	unseen := linemap.Set{}.With(f.content().All())
	if remembered {
		unseen = last.Unseen
	}
	seenBefore := remembered && (len(unseen) != 1 || unseen[0] != last.All())
	if stale := rs.unseenChange(f, "replaced"); seenBefore && stale != "" {
		rs.reject(f, edits.Stale, stale)
		return
	}
	const why = "it exists and you have not seen all of it, so it was not replaced."
	switch {
	case len(unseen) == 0 && !rs.memory().KnownAt(f.Path, rs.written):
		rs.reject(f, edits.Exists, "you wrote this before you had seen the file, so it was not replaced. If you still mean it, send it in a new call.")
	case len(unseen) == 0 && last.Same(f.content()):
	case f.fitsInRefusal():
		rs.reject(f, edits.Exists, why+" It holds:\n"+f.quote(f.content().All(), 0, quoteSize+100)+"\nIf you still mean to replace it, send the call again, with whatever of this is needed.")
	case notebook.Is(f.Path):
		rs.reject(f, edits.Exists, why+" A notebook holds more than is shown of it, so change its cells one by one.")
	case seenBefore:
		rs.reject(f, edits.Exists, why+" Read "+describe(unseen)+" first, or change only the lines that you mean.")
	default:
		rs.reject(f, edits.Exists, why+" Read its "+quote.Count(f.content().Lines, "line")+" first, or change only the lines that you mean.")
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
