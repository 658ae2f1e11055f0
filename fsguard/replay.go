package fsguard

import (
	"errors"
	"fmt"
	"slices"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/history"
	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/internal/threeway"
)

// A replay makes the steps of a route through the history in memory, and merges
// each with what the files hold by then. It writes nothing.
type replay struct {
	root     *Root
	use      replayUse
	versions history.Loader
	files    []*replayed
	byPath   map[string]*replayed
	// missed are the files to delete that were gone already.
	missed []string
}

// A replayUse says what a replay is for.
type replayUse int

const (
	// toWrite starts from the present files, and refuses what cannot be merged.
	toWrite replayUse = iota
	// toShowSince starts there too, but takes a step as recorded if it cannot be merged.
	toShowSince
	// toShowEntry starts from the files as the entry left them.
	toShowEntry
)

// A replayed is one path in a replay.
type replayed struct {
	start, now tree.File
	// origin is the path at which the file that is here now was at the start.
	origin *replayed
	// stepped is set once a step has touched the path, and refused once one has failed.
	stepped, refused bool
	notes            []string
}

func (r *Root) newReplay(use replayUse) *replay {
	return &replay{root: r, use: use, versions: history.Loader{Store: r.store, Limit: r.opts.MaxFileBytes}, byPath: map[string]*replayed{}}
}

// follow makes the steps of route, and returns the first refusal of each file.
func (p *replay) follow(route history.Route) error {
	var refused, hidden refusals
	for _, s := range route.Steps() {
		if denial := p.outOfScope(s); denial != nil {
			hidden = append(hidden, denial)
			continue
		}
		if fault := refused.add(p.step(s)); fault != nil {
			return fault
		}
	}
	if p.use == toWrite || len(p.files) == 0 {
		refused = append(refused, distinctPaths(hidden)...)
	}
	return refused.err()
}

func (p *replay) outOfScope(s history.Step) *edits.Refusal {
	for _, name := range []string{s.From.File.Path, s.To.File.Path} {
		if why := p.root.scope.file(name); why != 0 {
			return p.root.outOfScope(name, why)
		}
	}
	return nil
}

func distinctPaths(all refusals) refusals {
	seen := map[string]bool{}
	return slices.DeleteFunc(all, func(r *edits.Refusal) bool {
		repeated := seen[r.Path]
		seen[r.Path] = true
		return repeated
	})
}

// at returns the replay of a path, which starts from the present file.
func (p *replay) at(name string) (*replayed, error) {
	if f := p.byPath[name]; f != nil {
		return f, nil
	}
	f := &replayed{}
	p.files, p.byPath[name] = append(p.files, f), f
	present, _, err := p.root.present(tree.File{Path: name})
	// One entry can be shown without the present file, which only spares work.
	if err != nil && p.use == toShowEntry {
		present, err = tree.File{Path: name}, nil
	}
	f.start, f.now, f.origin, f.refused = present, present, f, err != nil
	return f, err
}

func (p *replay) step(s history.Step) error {
	source, err := p.at(s.From.File.Path)
	if err != nil {
		return err
	}
	target, err := p.at(s.To.File.Path)
	if err != nil || source.refused || target.refused {
		return err
	}
	if p.needless(s, source, target) {
		if !s.Idle() && !source.now.Exists {
			p.missed = append(p.missed, source.now.Path)
		}
		return nil
	}
	err = p.merge(s, source, target)
	source.stepped, target.stepped = true, true
	source.refused, target.refused = err != nil, err != nil
	return err
}

// needless reports whether s has nothing to take back: its writes cancel out, or
// someone has restored the file. Neither takes a backup to tell.
func (p *replay) needless(s history.Step, source, target *replayed) bool {
	if s.Idle() {
		return !p.holds(source.now, s.From)
	}
	return p.use != toShowEntry && source == target && record.StateOf(source.now) == s.To.State()
}

func (p *replay) merge(s history.Step, source, target *replayed) error {
	from, err := p.load(s.From, source.now)
	if err != nil {
		return err
	}
	to, err := p.load(s.To, tree.File{})
	if err != nil {
		return err
	}
	if s.To.Written() {
		// Unlike a backup's mode, a record's is no proof that the file had such rights.
		to.Mode &^= tree.Special &^ source.now.Mode
	}
	if p.use == toShowEntry {
		startAsRecorded(from, source, target)
	}
	merged, clash := threeway.Change(edits.Change{Before: toEditsFile(from), After: toEditsFile(to)}, toEditsFile(source.now), toEditsFile(target.now))
	switch {
	case clash == nil:
		to.Exists, to.Mode, to.Data = merged.After.Exists, merged.After.Mode, merged.After.Data
	case p.use == toWrite:
		return conflict(clash, s)
	case source.stepped:
		source.origin.notes = append(source.origin.notes, "Someone else changed this file between the writes, and that is shown too.")
	default:
		startAsRecorded(from, source, target)
		source.notes = append(source.notes, "Someone else has changed this file since. It is shown as the commits left it.")
	}
	if p.use == toWrite && p.madeReadOnly(source, from) && !to.Same(source.now) {
		return readOnly(from.Path)
	}
	if source != target && source.now.Exists {
		target.origin, source.origin = source.origin, source
		source.now = tree.File{Path: from.Path}
	}
	target.now = to
	return nil
}

// startAsRecorded has the paths of a step start as the history knows them,
// unless an earlier step has touched them.
func startAsRecorded(from tree.File, source, target *replayed) {
	if !target.stepped {
		target.start = tree.File{Path: target.start.Path}
		target.now = target.start
	}
	if !source.stepped {
		source.start, source.now = from, from
	}
}

// madeReadOnly reports whether someone has protected f since it was as recorded.
func (p *replay) madeReadOnly(f *replayed, recorded tree.File) bool {
	return !recorded.ReadOnly() && p.root.scope.readOnly(tree.Spot{Info: f.now.Info, Path: f.now.Path})
}

// holds reports whether f is a file with the content of v.
func (p *replay) holds(f tree.File, v history.Version) bool {
	if !f.Exists {
		return false
	}
	if p.use == toShowEntry {
		return record.StateOf(f).SameContent(v.State())
	}
	return v.Has(record.StateOf(f))
}

// load returns a version. It spares reading it if known has its content.
func (p *replay) load(v history.Version, known tree.File) (tree.File, error) {
	if p.holds(known, v) {
		if v.State().Exists() {
			known.Mode = v.State().Mode()
		}
		return known, nil
	}
	f, err := p.versions.Load(v)
	switch {
	case errors.Is(err, tree.ErrTooLarge):
		return f, fileTooLarge(v.File.Path, p.root.opts.MaxFileBytes)
	case errors.Is(err, record.ErrNoDelta):
		return f, refuse(edits.Missing, v.File.Path, fmt.Sprintf("has changed since commit %s, which was recorded by an earlier release "+
			"that kept only the old content. So what it wrote can no longer be shown or merged.", v.Entry.ID))
	}
	return f, err
}

func conflict(clash *threeway.Clash, s history.Step) *edits.Refusal {
	base := "As it was after commit " + s.From.Entry.ID.String()
	switch {
	case !s.From.Written():
		base = "As it was before commit " + s.From.Entry.ID.String()
	case s.From.Entry.Kind != record.Commit:
		base = "As the undo or rewind left it"
	}
	return clash.Refusal(threeway.Wording{
		Base:   base,
		Theirs: "It would become",
		Advice: "Their change would be lost. Settle " + quote.Path(clash.Path) + " by hand, and try again.",
	})
}

// writes returns the writes from the end of the replay to its start. Taking
// those back makes the replay real.
func (p *replay) writes() (writes []record.Write) {
	movedTo := map[*replayed]string{}
	for _, f := range p.files {
		if f.origin != f && f.now.Exists {
			movedTo[f.origin] = f.now.Path
		}
	}
	// The steps ran backwards, so this is the order in which the files were written.
	for _, f := range slices.Backward(p.files) {
		if !f.now.Same(f.start) {
			writes = append(writes, record.Write{Before: f.now, After: f.start, From: movedTo[f]})
		}
	}
	return writes
}

// notes tell what the writes may leave in place.
func (p *replay) notes() []string {
	if len(p.missed) == 0 {
		return nil
	}
	return []string{"Not deleted, because someone else has deleted or moved it: " + quote.List(p.missed, 20) + ". A file that they moved stays."}
}

// plan returns the plan from the end of the replay to its start.
func (p *replay) plan() (*edits.Plan, error) {
	changes := pairRenames(p.writes())
	if len(changes) == 0 {
		return nil, &edits.Refusal{Kind: edits.NoChange, Message: "There is nothing to show: the changes cancel out, or someone has taken them back."}
	}
	for i := range changes {
		c := &changes[i]
		c.Notes = slices.Compact(p.byPath[c.After.Path].notes)
	}
	return edits.NewPlan(changes...)
}
