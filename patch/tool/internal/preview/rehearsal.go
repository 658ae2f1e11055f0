package preview

import (
	"errors"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/edits"
)

// placeholder stands for a body that has not come yet. Where it ends up in the
// plan is where the body will go.
const placeholder = "PREVIEW7d1c93PLACEHOLDER"

// freeRehearsals is how many are made whenever they are wanted. Each costs as much
// as the call so far, so after these the input must grow by a quarter between two.
// That keeps the total linear.
const freeRehearsals = 64

// A rehearser completes the arguments so far, has the tool try them, and keeps the
// first refusal that the rest of the arguments cannot lift.
type rehearser struct {
	tool      Tool
	unsettled edits.Kind

	count   int
	lastAt  int // the size of the input at the last one
	refusal *edits.Error
}

// due reports whether the tool may be asked now that size bytes are read.
func (r *rehearser) due(size int) bool {
	if r.count >= freeRehearsals && size < r.lastAt+r.lastAt/4 {
		return false
	}
	r.count, r.lastAt = r.count+1, size
	return true
}

// try returns what the tool makes of the joined parts. A fault of the host gives
// neither a plan nor a refusal: the finished call will report it.
func (r *rehearser) try(parts ...[]byte) (*edits.Plan, *edits.Error) {
	plan, err := r.tool.Rehearse(slices.Concat(parts...))
	refused, _ := errors.AsType[*edits.Error](err)
	return plan, refused
}

// A certainty tells the refusals that hold however the call goes on.
type certainty func(*edits.Refusal) bool

// holds reports whether a rehearsal was refused for good. Every one of its refusals
// must be certain, since one that is lifted may take others with it.
func (r *rehearser) holds(refused *edits.Error, certain certainty) bool {
	if refused == nil || len(refused.Refusals) == 0 {
		return false
	}
	return !slices.ContainsFunc(refused.Refusals, func(one *edits.Refusal) bool {
		return one.Kind == r.unsettled || one.Confirmable || !certain(one)
	})
}

// judge is try, and keeps a refusal that holds.
func (r *rehearser) judge(certain certainty, parts ...[]byte) *edits.Plan {
	plan, refused := r.try(parts...)
	if !r.holds(refused, certain) {
		return plan
	}
	for _, one := range refused.Refusals {
		if one.Fix != nil && strings.Contains(one.Fix.New, placeholder) {
			one.Fix = nil
		}
	}
	r.refusal = refused
	return nil
}

func ofKind(kinds ...edits.Kind) certainty {
	return func(r *edits.Refusal) bool { return slices.Contains(kinds, r.Kind) }
}

// ofWholeEdits is the certainty for arguments that stop after a whole edit. Later
// edits cannot help an earlier one, but they can give the call something to do.
func ofWholeEdits(r *edits.Refusal) bool {
	callIsIdle := r.Kind == edits.NoChange && r.Edit == 0
	return !callIsIdle && r.Kind != edits.Truncated
}

// ofPlaceholder is the certainty for arguments with the placeholder as their last
// body. The kinds are those that count besides the refusals of a path.
func ofPlaceholder(kinds []edits.Kind) certainty {
	ofPath := ofKind(edits.BadPath, edits.Denied, edits.NotRegular)
	return func(r *edits.Refusal) bool {
		// The fix for a miss is made from the real text, and is worth the wait.
		awaitsFix := r.Kind == edits.NotFound && r.Fix != nil
		if awaitsFix || strings.Contains(r.Message, placeholder) {
			return false
		}
		return ofPath(r) || slices.Contains(kinds, r.Kind)
	}
}
