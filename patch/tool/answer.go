package tool

import (
	"fmt"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch/tool/internal/call"
	"github.com/patchkit/patchkit/patch/tool/internal/linemap"
)

// An outcome is how a call ended, before it is worded.
type outcome struct {
	done *fsguard.Result
	err  error
	// notes are the kit's own, and come before those of done or err.
	notes []string
	// hunks are those of what was written, if they are known already.
	hunks map[string][]linemap.Hunk
	// kept is the call, if it was refused in a way that a correction might mend.
	kept *call.Refused
	// amendName is the tool that the refusals were told to name, if any.
	amendName string
}

// Sizes of a refusal's text, in bytes.
const (
	maxAnswer  = 15000 // leaves room for the first and the last sentences within 16 KB
	maxRefusal = 1800
)

const hostFault = "The call failed for a reason outside its arguments. Tell the user, and read the files before you try again."

// refusals returns the outcome's refusals with all its notes, or nil.
func (o outcome) refusals() *edits.Error {
	refused := asRefusals(o.err)
	if refused == nil || len(o.notes) == 0 {
		return refused
	}
	noted := *refused
	noted.Notes = slices.Concat(o.notes, refused.Notes)
	return &noted
}

// result words an outcome as a plain kit does.
func (o outcome) result(wording call.Wording, withDiff bool) *Result {
	r := &Result{OK: o.err == nil, Err: o.err, Files: []File{}, Notes: []string{}, Refusals: []*edits.Refusal{}}
	var written []string // the notes on what was written
	if o.done != nil {
		written = o.describeWritten(r, withDiff)
	}
	if refused := o.refusals(); refused != nil {
		r.Refusals, r.Notes = slices.Clone(refused.Refusals), append(r.Notes, refused.Notes...)
		// A live stream gives some notes both with its result and with its error.
		written = slices.DeleteFunc(written, func(note string) bool { return slices.Contains(refused.Notes, note) })
		r.Notes, r.Message = append(r.Notes, written...), withNotes(refused.Error(), written)
		return r
	}
	r.Notes = append(append(r.Notes, o.notes...), written...)
	if o.err != nil {
		r.Message = withNotes(hostFault, r.Notes)
		return r
	}
	r.Message = withNotes(describe(r.Files, wording), r.Notes)
	if wording == call.Codex {
		r.Message += "\n"
	}
	return r
}

// describeWritten fills in what r says of the commit, and returns the notes on it.
func (o outcome) describeWritten(r *Result, withDiff bool) (notes []string) {
	r.ID, r.Plan = o.done.ID, o.done.Written
	if withDiff {
		r.Diff = diffgen.Unified(r.Plan, nil)
	}
	if o.hunks == nil {
		o.hunks = hunksOf(r.Plan)
	}
	notes = slices.Clone(o.done.Notes)
	for _, c := range r.Plan.Changes() {
		r.Files = append(r.Files, fileOf(c, o.hunks[c.Before.Path], o.done.Backups[c.Before.Path]))
		notes = append(notes, notesOf(c)...)
	}
	return notes
}

// forStream returns an outcome as a commit would.
func (o outcome) forStream() (*fsguard.Result, error) {
	if refused := o.refusals(); refused != nil {
		return nil, refused
	}
	if o.err != nil {
		return nil, o.err
	}
	o.done.Notes = slices.Concat(o.notes, o.done.Notes)
	return o.done, nil
}

// answer words an outcome. In a session it numbers the refusals, and keeps the call.
func (conv *conversation) answer(o outcome, wording call.Wording) *Result {
	notes := slices.Concat(o.notes, conv.takeNotices())
	shown := 0
	if refused := o.refusals(); refused != nil {
		// This must be the count that the memory went by, which knew of no notices.
		shown = len(shownOf(refused.Refusals, refused.Notes))
	}
	o.notes = notes
	r := o.result(wording, !conv.NoDiff)
	refused := o.refusals()
	if refused == nil || !conv.inSession {
		return r
	}
	first := conv.refusedCalls.Number(len(r.Refusals))
	for i := range r.Refusals {
		r.Numbers = append(r.Numbers, first+i)
	}
	kept := false
	if o.kept != nil && len(refused.Written) == 0 && isAmendable(o.kept) {
		kept = conv.refusedCalls.Keep(o.kept, first)
	}
	advice := resendAdvice(refused)
	if o.kept != nil && !o.kept.Call.HasSeveralParts() {
		// The refusal says what to do with the one edit, which may be to leave it out.
		advice = ""
	}
	if kept && o.amendName != "" {
		advice = conv.amendAdvice(o.amendName, o.kept, first, advice)
	}
	r.Message = numberedText(refused, first, shown, advice)
	return r
}

// isAmendable reports whether any correction could apply to a refused call.
func isAmendable(r *call.Refused) bool {
	return r.Call.Items != nil || r.Call.Compute != nil && slices.ContainsFunc(r.Refusals, isConfirmable)
}

func isConfirmable(r *edits.Refusal) bool { return r.Confirmable }

// shownOf returns the refusals for which an answer with those notes has room.
func shownOf(refusals []*edits.Refusal, notes []string) []*edits.Refusal {
	const forNotices, forNumber = 1200, 16
	room := maxAnswer - forNotices - len(withNotes("", notes))
	for i, r := range refusals {
		room -= min(len(r.Message), maxRefusal) + forNumber
		if room < 0 && i > 0 {
			return refusals[:i]
		}
	}
	return refusals
}

// numberedText is a session's form of [edits.Error.Error].
func numberedText(refused *edits.Error, first, shown int, advice string) string {
	paragraphs := []string{"Nothing of this call was written."}
	if len(refused.Written) > 0 {
		paragraphs[0] = "Changes were written to " + quote.List(refused.Written, 20) + ", but not all that you sent."
	}
	for i, r := range refused.Refusals[:shown] {
		paragraphs = append(paragraphs, fmt.Sprintf("[%d] %s", first+i, quote.Clip(r.Message, maxRefusal)))
	}
	if more := len(refused.Refusals) - shown; more > 0 {
		paragraphs = append(paragraphs, fmt.Sprintf("More refusals, not shown: %d.", more))
	}
	if len(refused.Notes) > 0 {
		paragraphs = append(paragraphs, strings.TrimPrefix(withNotes("", refused.Notes), "\n"))
	}
	if advice != "" {
		paragraphs = append(paragraphs, advice)
	}
	return strings.Join(paragraphs, "\n\n")
}

func resendAdvice(refused *edits.Error) string {
	needsRetry := func(r *edits.Refusal) bool { return r.Kind != edits.Declined && r.Kind != edits.NoChange }
	switch {
	case !slices.ContainsFunc(refused.Refusals, needsRetry):
		return ""
	case len(refused.Written) > 0:
		return "Send only the refused changes again, corrected."
	}
	return "Correct this and send the call again, including any changes that were not refused."
}

// amendAdvice says how to correct a kept call, or else what resend says: where no
// correction of one edit would help, a new call is the only way.
func (conv *conversation) amendAdvice(name string, kept *call.Refused, first int, resend string) string {
	var confirmable []string
	mendable := false
	for i, r := range kept.Refusals {
		mendable = mendable || kept.CanMend(r)
		if r.Confirmable && !conv.NoConfirm && len(confirmable) < 10 {
			confirmable = append(confirmable, fmt.Sprint(first+i))
		}
	}
	advice := resend
	if mendable {
		advice = "The call is kept. To correct it, use " + name + ` with a change for each number above: "replace" with corrected texts, "drop", ` +
			`or "accept" where a fix or a line is offered. It then lands whole. Send a new call only for what that cannot say.`
	}
	if len(confirmable) > 0 {
		advice += " If the new text is right as it is, use " + name + ` with the action "confirm" for ` + strings.Join(confirmable, ", ") + "."
	}
	return strings.TrimSpace(advice)
}
