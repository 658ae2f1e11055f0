package fsguard

import (
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/record"
)

// DryRun refuses what [Root.Commit] would refuse before it writes, and takes no
// lock. Call it before asking the user.
func (r *Root) DryRun(plan *edits.Plan) error {
	_, err := r.DryRunNotes(plan)
	return err
}

// DryRunNotes is [Root.DryRun] that also returns the notes of the checks, such as
// a syntax error that does not stop the commit.
func (r *Root) DryRunNotes(plan *edits.Plan) ([]string, error) {
	_, notes, err := r.dryRun(plan.Changes())
	return notes, forCaller(err)
}

// dryRun returns the writes that changes need, and the notes of the checks.
func (r *Root) dryRun(changes []edits.Change) (batch *record.Batch, notes []string, err error) {
	batch, _, err = r.admit(&draft{root: r}, changes, spent{files: len(changes)})
	if err != nil {
		return nil, nil, err // checks would quote files that may be denied
	}
	notes, err = r.runChecks(changes)
	return batch, notes, err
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
