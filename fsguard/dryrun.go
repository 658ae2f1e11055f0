package fsguard

import (
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/record"
)

// DryRun refuses what [Root.Commit] would refuse before it writes, and takes no
// lock. Call it before asking the user.
func (r *Root) DryRun(plan *edits.Plan) error {
	_, err := r.dryRun(plan.Changes())
	return forCaller(err)
}

func (r *Root) dryRun(changes []edits.Change) (*record.Batch, error) {
	batch, _, err := r.admit(&draft{root: r}, changes, spent{files: len(changes)})
	if err != nil {
		return nil, err // checks would quote files that may be denied
	}
	return batch, r.runChecks(changes)
}

// spent is what counts against the budgets.
type spent struct{ files, lines int }

// admit prepares changes, and adds their lines to a total that must stay in budget.
func (r *Root) admit(d *draft, changes []edits.Change, total spent) (*record.Batch, spent, error) {
	if len(changes) == 0 {
		_, nothing := edits.NewPlan()
		return nil, total, nothing
	}
	var refused refusals
	batch, err := d.prepare(changes)
	if err := refused.add(err); err != nil {
		return nil, total, err
	}
	if limit := r.opts.MaxFiles; limit > 0 && total.files > limit {
		refused = append(refused, overBudget("files changed", total.files, limit))
	}
	if limit := r.opts.MaxLines; limit > 0 {
		for _, c := range changes {
			total.lines += changedLines(c)
		}
		if total.lines > limit {
			refused = append(refused, overBudget("lines added or removed", total.lines, limit))
		}
	}
	return batch, total, refused.err()
}

func (r *Root) runChecks(changes []edits.Change) error {
	var refused refusals
	for _, c := range changes {
		for _, check := range r.opts.Checks {
			if err := refused.add(check(c)); err != nil {
				refused = append(refused, checkFailed(c.After.Path, r.withoutHostPaths(err)))
			}
		}
	}
	return refused.err()
}
