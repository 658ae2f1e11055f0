package tool

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/internal/approval"
)

// An Approver decides on a plan that has passed the dry run. It returns the plan
// to write: the same one, a part of it from diffgen.Select, or one that the user
// has amended, from [edits.NewPlan]. The model is told of any difference.
//
// An error or a nil plan declines, and the error's text goes to the model as the
// reason. For an error that is no answer of the user's, see [Fault].
//
// No lock is held, so calls may overlap. If the files change meanwhile, it is
// asked again, unless it approved all and the same lines still change in the
// same places.
type Approver func(ctx context.Context, plan *edits.Plan) (*edits.Plan, error)

// ApproveAll is the [Approver] that asks nobody.
func ApproveAll(_ context.Context, plan *edits.Plan) (*edits.Plan, error) { return plan, nil }

// Fault marks an [Approver]'s own failure, such as a lost connection to its user.
// Nothing is written, the host gets err in [Result.Err], and the model is told
// neither its text nor that the change was declined. Fault(nil) is nil.
func Fault(err error) error {
	if err == nil {
		return nil
	}
	return &approverFault{err}
}

type approverFault struct{ cause error }

func (f *approverFault) Error() string { return fmt.Sprintf("tool: the approver failed: %v", f.cause) }
func (f *approverFault) Unwrap() error { return f.cause }

func isApproverFault(err error) bool {
	_, ok := errors.AsType[*approverFault](err)
	return ok
}

// ask returns the plan to write, or why there is none.
func (approve Approver) ask(ctx context.Context, plan *edits.Plan) (*edits.Plan, error) {
	approved, err := approve(ctx, plan)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case isApproverFault(err):
		return nil, err
	case err != nil || approved == nil:
		return nil, approval.Declined(err)
	}
	return approved, nil
}

// asksNobody reports whether approve is [ApproveAll]. There is then no need for a
// dry run before the commit's own.
func (approve Approver) asksNobody() bool {
	return reflect.ValueOf(approve).Pointer() == reflect.ValueOf(ApproveAll).Pointer()
}
