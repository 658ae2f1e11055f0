package tool

import (
	"context"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/tool/internal/call"
	"github.com/patchkit/patchkit/patch/tool/internal/schema"
)

const amendName = "amend"

// A Correction answers one refusal of a session.
type Correction struct {
	// Number is the refusal's, from [Result.Numbers] or the start of its message.
	Number int
	Action Remedy
	// Old and New are the texts for [Replace]. One that is nil stays as it was sent,
	// but a hunk with unchanged lines needs both.
	Old, New *string
	// Line, if set, is where the edit starts in the file as the refusal showed it.
	Line int
}

// A Remedy is what a [Correction] does with the edit or hunk that was refused.
type Remedy string

// The remedies.
const (
	// Accept takes the fix that was offered, or with a line, that candidate.
	Accept Remedy = call.Accept
	// Replace puts other texts in its place.
	Replace Remedy = call.Replace
	// Drop leaves it out.
	Drop Remedy = call.Drop
	// Confirm overrules a check's objection to its content. It never lifts the scope,
	// a budget, verification or approval.
	Confirm Remedy = call.Confirm
)

// Amend returns the tool "amend", which corrects a refused call without the model
// sending it again: {"changes": [{"number", "action", "old_text", "new_text", "line"}]}.
// From then on the session's refusals mention it.
func (s *Session) Amend() Tool {
	if s.conversation.offeredAmend() == "" {
		s.OfferAmend(amendName)
	}
	return s.amendTool()
}

// OfferAmend says by which name the model knows the amend tool, so that refusals
// can point to it. Call it after renaming that tool, for one of your own over
// [Session.Correct], or with "" if the model is not given it after all.
func (s *Session) OfferAmend(name string) { s.conversation.offerAmend(name) }

func (s *Session) amendTool() Tool {
	description := `Correct a refused call without sending it again. Each refusal starts with its number, as in [3]. Send one change for each refusal of that call:
accept takes the fix that the refusal offers, however long. For an edit that fits several places, set line to the one you mean.
replace puts old_text and new_text in place of that edit or hunk. They are plain text as in the file, with no line numbers or diff signs. For a hunk give both. Otherwise null keeps the text that you sent.
drop leaves it out.
`
	actions := []string{call.Accept, call.Replace, call.Drop}
	if !s.conversation.NoConfirm {
		description += "confirm says that new text to which a check objected is what you mean.\n"
		actions = append(actions, call.Confirm)
	}
	description += `The whole call is then judged again against the files as they are now. It lands whole, or is refused with new numbers and your corrections kept.`
	return s.conversation.newTool(toolSpec{
		name: amendName, description: description,
		arguments: schema.Object(schema.Array("changes", "One for each refusal to correct, all of the same call.", schema.Object(
			schema.Integer("number", "The refusal's number."),
			schema.String("action", "What to do with the refused edit or hunk.", actions...),
			schema.Optional(schema.String("old_text", "For replace: the exact text in the file. Otherwise null.")),
			schema.Optional(schema.String("new_text", "For replace: what takes its place. Otherwise null.")),
			schema.Optional(schema.Integer("line", "To pick one of several places: the line where it starts, as the refusal numbers it. Otherwise null.")),
		))),
		answers: func(ctx context.Context, v schema.Value) *Result {
			var corrections []Correction
			for _, change := range v.List("changes") {
				corrections = append(corrections, Correction{
					Number: change.Int("number"), Action: Remedy(change.Text("action")), Line: change.Int("line"),
					Old: optionalText(change, "old_text"), New: optionalText(change, "new_text"),
				})
			}
			return s.Correct(ctx, corrections...)
		},
	})
}

func optionalText(v schema.Value, key string) *string {
	if !v.Has(key) {
		return nil
	}
	return new(v.Text(key))
}

// Correct is the amend tool as a Go call. The corrections are all for one refused
// call, which is then judged whole against the files as they are, and approved like
// any other. It lands, or is refused under new numbers with the corrections kept.
//
// A session keeps its last eight refused calls, as far as they fit in a fifth of
// [Options.MaxMemory].
func (s *Session) Correct(ctx context.Context, corrections ...Correction) *Result {
	conv := s.conversation
	list := make([]call.Correction, len(corrections))
	for i, c := range corrections {
		list[i] = call.Correction{Number: c.Number, Action: string(c.Action), Old: c.Old, New: c.New, Line: c.Line}
	}
	corrected, original, err := conv.refusedCalls.Amend(list, call.Rules{NoConfirm: conv.NoConfirm, Text: func(path string) string {
		text, _ := edits.Read(conv.root, path, conv.editOptions(true)) // The corrected call will be refused for the same cause.
		return text
	}})
	if err != nil {
		return refusedPlainly(err, conv.takeNotices())
	}
	r := conv.run(ctx, corrected)
	if !r.OK && len(r.Refusals) == 0 {
		// The host failed and the model did not, so it may try the same again.
		conv.refusedCalls.PutBack(original)
	}
	return r
}
