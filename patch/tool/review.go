package tool

import (
	"context"
	"errors"
	"slices"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch/tool/internal/call"
	"github.com/patchkit/patchkit/patch/tool/internal/recall"
)

// A review is the way of one call to the disk: resolve, dry run, ask, commit.
// Tools, Go calls and streams all take it.
type review struct {
	conversation *conversation
	call         *call.Call
	options      *edits.Options
	// root is the guard that judges the call. It is the conversation's, unless the call is
	// strict about syntax or has overruled a check.
	root *fsguard.Root

	// files are what the proposal was resolved against.
	files    *recall.Files
	proposal *recall.Resolution
	// approved is the answer to the proposal, or nil if there is none yet.
	approved *edits.Plan
	// recovered tells of a crash that was recovered from on the way.
	recovered []string
}

func (conv *conversation) review(ctx context.Context, c *call.Call) outcome {
	if conv.broken != nil {
		return outcome{err: conv.broken}
	}
	conv.refusedCalls.Begin(c, conv.knownFor(ctx).at)
	r := &review{conversation: conv, call: c, options: conv.editOptions(c.Absolute)}
	if name := conv.offeredAmend(); name != "" && c.Plan == nil && conv.refusedCalls.Fits(c) {
		r.options.Amend = name
	}
	for {
		if end := r.advance(ctx); end != nil {
			return *end
		}
		var err error
		r.approved, err = conv.approve.ask(ctx, r.proposal.Plan)
		if err != nil {
			// The files may have changed while the user decided, so the memory learns nothing.
			return r.stopped(err)
		}
	}
}

func (r *review) stopped(err error) outcome {
	end := outcome{err: err, notes: r.recovered}
	if r.proposal != nil {
		end.notes = slices.Concat(end.notes, r.proposal.Notes)
	}
	return end
}

// advance commits what is approved. It returns nil when it has a new proposal,
// which needs an answer.
func (r *review) advance(ctx context.Context) *outcome {
	for _, l := range []lock{r.conversation.memoryLock, r.conversation.commitLock} {
		if err := l.acquire(ctx); err != nil {
			return new(r.stopped(err))
		}
		defer l.release()
	}
	done, err := r.commit(ctx)
	switch {
	case done != nil:
		return new(r.landed(done))
	case err == nil:
		return nil
	case asRefusals(err) != nil && r.proposal != nil:
		return new(r.refused(asRefusals(err)))
	}
	return new(r.stopped(err))
}

// commit returns neither result nor error if the proposal is not approved yet.
func (r *review) commit(ctx context.Context) (*fsguard.Result, error) {
	if r.proposal == nil {
		// What a crash left half written would be refused as already applied.
		recovered, err := r.conversation.root.Recover(ctx)
		if err != nil {
			return nil, err
		}
		r.recovered = recovered.Notes
		if err := r.propose(); err != nil {
			return nil, err
		}
	}
	for ctx.Err() == nil {
		done, refused := r.try(ctx)
		if !errors.Is(refused, edits.Stale) || asRefusals(refused) == nil {
			return done, refused
		}
		last := r.proposal.Plan
		stale := *asRefusals(refused)
		r.recovered, stale.Notes = slices.Concat(r.recovered, stale.Notes), nil
		if len(stale.Written) > 0 {
			return nil, &stale
		}
		if err := r.propose(); err != nil {
			return nil, err
		}
		// Each round needs somebody else's write, so this ends.
		if sameFiles(last, r.proposal.Plan) {
			return nil, &stale
		}
	}
	return nil, ctx.Err()
}

// propose resolves the call against the present files, and keeps the approval
// only if it covers the new plan.
func (r *review) propose() (err error) {
	r.root = nil
	r.files = recall.NewFiles(r.conversation.root, r.conversation.memory, r.options)
	r.proposal, err = recall.Resolve(r.files, r.call, r.conversation.inSession)
	if err != nil {
		return err
	}
	if r.conversation.approve.asksNobody() || r.approved != nil && sameEffect(r.approved, r.proposal.Plan) {
		r.approved = r.proposal.Plan
	} else {
		r.approved = nil
	}
	return nil
}

// try makes the dry run of a new proposal, and commits the proposal if it is approved.
func (r *review) try(ctx context.Context) (*fsguard.Result, error) {
	if r.root == nil {
		if err := r.dryRun(); err != nil {
			return nil, err
		}
	}
	if r.approved == nil {
		return nil, nil
	}
	return r.root.Commit(ctx, r.approved)
}

// dryRun judges the proposal, and chooses the guard that is to commit it.
func (r *review) dryRun() (err error) {
	r.root = r.conversation.root
	guard := r.conversation.guard
	if r.call.StrictSyntax && !guard.StrictSyntax {
		guard.StrictSyntax = true
		r.root, err = r.root.With(&guard)
		if err != nil {
			return err
		}
	}
	if r.approved != nil && len(r.call.Confirmed) == 0 {
		return nil // The commit makes its own.
	}
	err = r.root.DryRun(r.proposal.Plan)
	refused := asRefusals(err)
	if refused == nil || len(r.call.Confirmed) == 0 {
		return err
	}
	standing := slices.DeleteFunc(slices.Clone(refused.Refusals), r.isConfirmed)
	if len(standing) > 0 {
		return &edits.Error{Refusals: standing}
	}
	guard.Checks = exempting(guard.Checks, r.proposal.Plan, refused.Refusals)
	r.root, err = r.root.With(&guard)
	return err
}

// isConfirmed reports whether the model has overruled this very objection. Any
// other, even to the same file, it has yet to see.
func (r *review) isConfirmed(refusal *edits.Refusal) bool {
	return refusal.Confirmable && slices.Contains(r.call.Confirmed, call.Objection{Path: refusal.Path, Message: refusal.Message})
}

// exempting returns checks that pass the content of the plan that was objected to,
// and judge any other, such as a part that the user picked from it.
func exempting(checks []fsguard.Check, plan *edits.Plan, objections []*edits.Refusal) []fsguard.Check {
	exempt := map[string]string{}
	for _, c := range plan.Changes() {
		if slices.ContainsFunc(objections, func(r *edits.Refusal) bool { return r.Path == c.After.Path }) {
			exempt[c.After.Path] = c.After.Data
		}
	}
	lenient := make([]fsguard.Check, len(checks))
	for i, check := range checks {
		lenient[i] = func(c edits.Change) error {
			if data, ok := exempt[c.After.Path]; ok && data == c.After.Data {
				return nil
			}
			return check(c)
		}
	}
	return lenient
}

// landed tells the memory what was written, and the model what it does not know of that.
func (r *review) landed(done *fsguard.Result) outcome {
	end := r.stopped(nil)
	end.done, end.hunks = done, hunksOf(done.Written)
	u := r.newMemoryUpdate()
	u.recordCommit(r.proposal, r.approved, done.Written, end.hunks)
	u.recordCreated(r.call, r.proposal)
	end.notes = slices.Concat(end.notes, u.notes, leftOut(r.proposal.Plan, r.approved))
	r.conversation.refusedCalls.Renumbered(r.proposal.Paths...)
	r.conversation.refusedCalls.Landed(r.call)
	return end
}

// refused tells the model what changed in the call's files, and the memory what
// the refusals show of them.
func (r *review) refused(refused *edits.Error) outcome {
	end := r.stopped(refused)
	u := r.newMemoryUpdate()
	for _, f := range r.proposal.Named {
		u.observe(f)
	}
	u.remindOfCells(refused.Refusals)
	end.notes = append(end.notes, u.notes...)
	u.recordRefusals(shownOf(refused.Refusals, slices.Concat(end.notes, refused.Notes)))
	end.kept = &call.Refused{Call: r.call, Refusals: refused.Refusals, Paths: r.proposal.Paths, At: r.conversation.memory.Now()}
	end.amendName = r.options.Amend
	r.conversation.refusedCalls.Expect(end.kept)
	return end
}
