package fsguard

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/history"
	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/internal/quote"
)

// Checkpoints is a root's history as points to look at and to go back to. A point
// is named by the id of a [Mark], or by that of a commit, which stands for the
// moment before it.
//
// Its refusals are for the user rather than the model, so show their messages
// one by one. A point that the history has dropped is [edits.Missing].
type Checkpoints struct{ root *Root }

// Checkpoints returns the checkpoints of the root's session. Their methods fail
// unless [Options.History] is set.
func (r *Root) Checkpoints() *Checkpoints { return &Checkpoints{r} }

// A Mark is a labelled point in one session's history.
type Mark struct {
	ID      string    `json:"id"`
	Session string    `json:"session"`
	Time    time.Time `json:"time"`
	Label   string    `json:"label"`
}

// A Reversal says what a rewind or a redo did. Written is nil if no file had to
// change, and ID is the point that was rewound to.
type Reversal struct {
	Result
	// Undone are the ids of the commits that no longer count, and Redone those
	// that count again. Both are newest first.
	Undone, Redone []string
}

const maxLabelBytes = 4 << 10

// Mark marks the present moment with a label, such as the user's prompt. A label
// is cut to 4 KB.
func (c *Checkpoints) Mark(ctx context.Context, label string) (Mark, error) {
	r := c.root
	if r.opts.History == nil {
		return Mark{}, forCaller(errNoHistory)
	}
	// A mark changes no file, so it leaves recovery to a call that can report it.
	unlock, err := r.home.Lock(ctx)
	if err != nil {
		return Mark{}, forCaller(err)
	}
	defer unlock()
	e, err := r.record(rand.Text(), record.Marking(quote.Clip(label, maxLabelBytes)), &record.Batch{})
	if err != nil {
		return Mark{}, forCaller(err)
	}
	_ = r.prune(e) // The mark stands, and the next commit prunes again and reports a failure.
	return markOf(e), nil
}

func markOf(e *history.Entry) Mark {
	return Mark{ID: e.ID.String(), Session: string(e.Session), Time: e.Time, Label: string(e.Label)}
}

// Marks returns the marks of every session, newest first. If some entries are
// damaged, it returns the others along with the error.
func (c *Checkpoints) Marks() ([]Mark, error) {
	if c.root.opts.History == nil {
		return nil, forCaller(errNoHistory)
	}
	var marks []Mark
	var faults error
	for e, err := range c.root.store.All {
		if err != nil {
			faults = errors.Join(faults, err)
		} else if e.Kind == record.Mark {
			marks = append(marks, markOf(e))
		}
	}
	return marks, forCaller(faults)
}

// Show returns what one commit of any session did, whether or not it is undone.
// The id "" stands for this session's newest. Files out of scope are left out.
func (c *Checkpoints) Show(id string) (*edits.Plan, error) {
	plan, err := c.show(id)
	return plan, forCaller(err)
}

func (c *Checkpoints) show(id string) (*edits.Plan, error) {
	e, err := c.point(id)
	if err != nil {
		return nil, err
	}
	if e.Kind != record.Commit {
		return nil, &edits.Refusal{Kind: edits.Missing, Message: fmt.Sprintf("%s is a mark, not a commit. Ask for the changes since it.", e.ID)}
	}
	p := c.root.newReplay(toShowEntry)
	if err := p.follow(history.Route{Back: []*history.Entry{e}}); err != nil {
		return nil, err
	}
	return p.plan()
}

// Since returns, as one plan, what the session of a point has changed since it.
// The plan leads from what [Checkpoints.Rewind] would leave to the present files,
// so it holds nobody else's changes. Where a rewind would conflict, the change
// has a note, and is as the commits found and left the file. Files out of scope
// are left out.
func (c *Checkpoints) Since(id string) (*edits.Plan, error) {
	plan, err := c.since(id)
	return plan, forCaller(err)
}

func (c *Checkpoints) since(id string) (*edits.Plan, error) {
	point, err := c.point(id)
	if err != nil {
		return nil, err
	}
	route, err := c.routeTo(point)
	if err != nil {
		return nil, err
	}
	p := c.root.newReplay(toShowSince)
	if err := p.follow(route); err != nil {
		return nil, err
	}
	return p.plan()
}

// Rewind takes back what this session has changed since a point, as one atomic
// commit. The id "" stands for the commit that [Root.Undo] would take back.
//
// It merges three ways, so what people and other sessions have changed stays.
// If they changed the same lines, it writes nothing, and an [edits.Stale] refusal
// quotes them. Scope applies, but no budget, check or step.
func (c *Checkpoints) Rewind(ctx context.Context, id string) (*Reversal, error) {
	return c.reverse(ctx, id == "", func() (reversal, error) {
		point, err := c.ownPoint(id)
		if err != nil {
			return reversal{}, err
		}
		route, err := c.routeTo(point)
		purpose := record.Purpose{Kind: record.Undo, Undoes: idsOf(route.Back), Redoes: idsOf(route.Forward)}
		return reversal{point.ID.String(), route, purpose}, err
	})
}

// Redo takes back this session's last [Root.Undo] or [Checkpoints.Rewind], and
// when called again the one before. It merges as Rewind does.
func (c *Checkpoints) Redo(ctx context.Context) (*Reversal, error) {
	return c.reverse(ctx, false, func() (reversal, error) {
		e, err := c.root.newestEntry(func(e *history.Entry) bool { return e.Kind == record.Undo && !e.Undone })
		if err != nil {
			return reversal{}, err
		}
		if e == nil {
			return reversal{}, &edits.Refusal{Kind: edits.NoChange,
				Message: "There is nothing to redo: the history has no undo or rewind of this session that is not redone."}
		}
		purpose := record.Purpose{Kind: record.Redo, Undoes: append([]string{e.ID.String()}, e.Redoes...), Redoes: e.Undoes}
		return reversal{route: history.Route{Back: []*history.Entry{e}}, purpose: purpose}, nil
	})
}

// A reversal is a rewind or a redo that is yet to be made.
type reversal struct {
	point   string
	route   history.Route
	purpose record.Purpose
}

// reverse makes the reversal that find returns, under one lock. If it is of the
// newest commit, and that was interrupted, recovery has made it already.
func (c *Checkpoints) reverse(ctx context.Context, ofNewest bool, find func() (reversal, error)) (*Reversal, error) {
	r := c.root
	if r.opts.History == nil {
		return nil, forCaller(errNoHistory)
	}
	var todo reversal
	res, err := r.lockedAfterRecovery(ctx, func(res *Result, recovered *recovery) (err error) {
		if ofNewest && r.wasOwnCommit(recovered) {
			stopAtRecovery(res, recovered)
			return nil
		}
		todo, err = find()
		if err != nil {
			return err
		}
		p := r.newReplay(toWrite)
		if err := p.follow(todo.route); err != nil {
			return err
		}
		res.ID, res.Notes = todo.point, append(res.Notes, p.notes()...)
		return r.reverse(ctx, todo.purpose, p.writes(), todo.route.Folders(), res)
	})
	if err != nil {
		return nil, err
	}
	return &Reversal{Result: *res, Undone: newestCommits(todo.purpose.Undoes), Redone: newestCommits(todo.purpose.Redoes)}, nil
}

func idsOf(entries []*history.Entry) (ids []string) {
	for _, e := range entries {
		ids = append(ids, e.ID.String())
	}
	return ids
}

// newestCommits returns those of ids that are commits, newest first.
func newestCommits(ids []string) (commits []string) {
	for _, id := range slices.Backward(slices.SortedFunc(slices.Values(history.CommitIDs(ids)), history.ID.Compare)) {
		commits = append(commits, id.String())
	}
	return commits
}

// point finds the commit or mark with that id, or for "" the session's newest commit.
func (c *Checkpoints) point(id string) (*history.Entry, error) {
	r := c.root
	if r.opts.History == nil {
		return nil, errNoHistory
	}
	if id == "" {
		e, err := r.newestEntry(func(e *history.Entry) bool { return e.Kind == record.Commit })
		if e == nil && err == nil {
			return nil, &edits.Refusal{Kind: edits.Missing, Message: "The history has no commit of this session."}
		}
		return e, err
	}
	e, err := r.namedEntry(id)
	if err == nil && (e == nil || e.Kind != record.Commit && e.Kind != record.Mark) {
		return nil, c.noSuchPoint(id)
	}
	return e, err
}

// ownPoint is point for a rewind, which only the session itself may make.
func (c *Checkpoints) ownPoint(id string) (*history.Entry, error) {
	if id == "" {
		return c.root.undoable(id)
	}
	e, err := c.point(id)
	if err == nil && !c.root.owns(e) {
		return nil, &edits.Refusal{Kind: edits.Denied, Message: fmt.Sprintf(
			`%s belongs to the session "%s", and only that can rewind to it.`, e.ID, quote.Line(string(e.Session), 80))}
	}
	return e, err
}

func (c *Checkpoints) routeTo(point *history.Entry) (history.Route, error) {
	route, err := c.root.store.RouteTo(point)
	if errors.Is(err, history.ErrNotKept) {
		return route, &edits.Refusal{Kind: edits.Missing, Message: fmt.Sprintf(
			"The history no longer has all the commits that lead back to %s; old ones are dropped. Choose a later point.", point.ID)}
	}
	if err == nil && len(route.Back)+len(route.Forward) == 0 {
		return route, &edits.Refusal{Kind: edits.NoChange, Message: fmt.Sprintf(
			"The session has changed nothing since %s that is not undone already.", point.ID)}
	}
	return route, err
}

// noSuchPoint refuses an id, and says how far back the session's history reaches.
func (c *Checkpoints) noSuchPoint(id string) *edits.Refusal {
	message := fmt.Sprintf(`The history has no commit or mark "%s"; old ones are dropped.`, quote.Line(id, 80))
	advice := " Give an id from the log."
	for e, err := range c.root.store.All {
		if err == nil && e.Kind == record.Commit && c.root.owns(e) {
			advice = fmt.Sprintf(" The oldest commit of this session that is kept is %s.", e.ID)
		}
	}
	return &edits.Refusal{Kind: edits.Missing, Message: message + advice}
}
