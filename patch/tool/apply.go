package tool

import (
	"context"
	"errors"
	"slices"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch"
)

// An Approver decides on a plan that has passed the dry run. It returns the plan
// to write: the same one, or a part of it from diffgen.Select. An error or a nil
// plan declines, and the error's text goes to the model as the reason.
//
// No lock is held, so calls may overlap. If the files change meanwhile, it is
// asked again, unless it approved all and the same lines still change in the
// same places.
type Approver func(ctx context.Context, plan *edits.Plan) (*edits.Plan, error)

// ApproveAll is the [Approver] that asks nobody.
func ApproveAll(_ context.Context, plan *edits.Plan) (*edits.Plan, error) { return plan, nil }

// Apply is what every tool does with its edits: it resolves them, makes the dry
// run, asks, and commits.
func (k *Kit) Apply(ctx context.Context, list []edits.Edit) *Result {
	return k.apply(ctx, list, &k.edits)
}

// ApplyReply is [Kit.Apply] for the edits in a model's text, in any format that
// package patch detects.
func (k *Kit) ApplyReply(ctx context.Context, reply string) *Result {
	list, err := patch.Parse(reply, &patch.Options{MaxBytes: k.maxBytes, MaxEdits: k.edits.MaxEdits})
	if err != nil {
		return Report(nil, err)
	}
	return k.Apply(ctx, list)
}

func (k *Kit) apply(ctx context.Context, list []edits.Edit, o *edits.Options) *Result {
	r := &review{Kit: k, list: list, options: o}
	done, err := r.run(ctx)
	if err != nil {
		return Report(&fsguard.Result{Notes: r.notes}, err)
	}
	done.Notes = slices.Concat(r.notes, done.Notes, leftOut(r.proposed, r.approved))
	return Report(done, nil)
}

// A review is the way of one list of edits to the disk.
type review struct {
	*Kit
	list    []edits.Edit
	options *edits.Options
	// approved is the answer to proposed, or nil if there is none yet.
	proposed, approved *edits.Plan
	notes              []string
}

func (r *review) run(ctx context.Context) (*fsguard.Result, error) {
	for {
		if done, err := r.advance(ctx); done != nil || err != nil {
			return done, err
		}
		var err error
		r.approved, err = r.approve(ctx, r.proposed)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		} else if err != nil || r.approved == nil {
			return nil, declined(err)
		}
	}
}

// advance commits what is approved. It returns neither result nor error when it
// has a new proposal, which needs an answer.
func (r *review) advance(ctx context.Context) (*fsguard.Result, error) {
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if r.proposed == nil {
		// What a crash left half written would be refused as already applied.
		recovered, err := r.root.Recover(ctx)
		if err != nil {
			return nil, err
		}
		r.notes = recovered.Notes
		if err := r.propose(); err != nil {
			return nil, err
		}
	}
	for ctx.Err() == nil {
		done, refused := r.try(ctx)
		if !errors.Is(refused, edits.Stale) {
			return done, refused
		}
		last := r.proposed
		if err := r.propose(); err != nil {
			return nil, err
		}
		// Each round needs somebody else's write, so this ends.
		if sameFiles(last, r.proposed) {
			return nil, refused
		}
	}
	return nil, ctx.Err()
}

// try commits the approved plan, or makes the dry run if there is none.
func (r *review) try(ctx context.Context) (*fsguard.Result, error) {
	if r.approved == nil {
		return nil, r.root.DryRun(r.proposed)
	}
	return r.root.Commit(ctx, r.approved)
}

// propose resolves the list against the present files, and keeps the approval
// only if it covers the new plan.
func (r *review) propose() error {
	plan, err := edits.Resolve(r.root, r.list, r.options)
	if err != nil {
		return err
	}
	if r.approved != nil && sameEffect(r.approved, plan) {
		r.approved = plan
	} else {
		r.approved = nil
	}
	r.proposed = plan
	return nil
}

func declined(reason error) error {
	message := "The change was not approved. Do not send it again as it is: ask the user what they want."
	// NoChange is how diffgen.Select says that no part was kept.
	if reason != nil && reason.Error() != "" && !errors.Is(reason, edits.NoChange) {
		message = "The change was not approved: " + quote.Clip(reason.Error(), 1500)
	}
	return refusal(edits.Declined, "", message)
}

func refusal(kind edits.Kind, path, message string) error {
	return &edits.Error{Refusals: []*edits.Refusal{{Kind: kind, Path: path, Message: message}}}
}
