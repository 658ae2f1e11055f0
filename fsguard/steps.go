package fsguard

import (
	"context"
	"errors"
	"slices"
)

// A Step formats or verifies the tree with the changes in place. Dir is the root
// on disk, or empty if it is not on one; touched has the regular files written.
// The text of its error goes to the model. It runs under the lock, so it must not
// write through a [Root].
type Step func(ctx context.Context, dir string, touched []string) error

// callSteps runs steps in turn until one fails or ctx ends. Its error is a
// refusal that speaks of the stage, or the fault of a malformed glob.
func (r *Root) callSteps(ctx context.Context, steps []Step, stage, dir string, touched []string) error {
	var refused refusals
	for _, step := range steps {
		err := refused.add(step(ctx, dir, slices.Clone(touched)))
		if errors.Is(err, errBadGlob) {
			return err
		}
		if err != nil {
			refused = append(refused, stepFailed(stage, r.withoutHostPaths(err)))
		}
		if len(refused) > 0 || ctx.Err() != nil {
			break
		}
	}
	return refused.err()
}
