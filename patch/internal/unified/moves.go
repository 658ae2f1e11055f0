package unified

import (
	"slices"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch/internal/lines"
)

// In a diff of git's, the source of every rename and copy is the file as it was
// before the whole diff. But a list of edits is applied in order. This file finds
// an order in which the two agree.

// A treeDiff is a run of files with nothing between them, as git writes for one
// pair of trees.
type treeDiff struct {
	// held are the files that wait for the end of the run. For a caller who uses
	// edits as they come, none waits before the first rename or copy.
	held []change
	// yielded has the paths whose edits did not wait.
	yielded map[string]bool
	// countBefore is how many edits were yielded before those.
	countBefore int
}

// A change is a file's edit, with what decides its place in the order.
type change struct {
	edit     edits.Edit
	from, to string
	kind     changeKind
}

type changeKind int

const (
	edited changeKind = iota
	rewritten
	created
	deleted
	renamed
	copied
)

func kindOf(f *file) changeKind {
	switch {
	case f.created:
		return created
	case f.deleted:
		return deleted
	case f.moved() && f.copied:
		return copied
	case f.moved() && f.from != f.to:
		return renamed
	case f.rewritten:
		return rewritten
	}
	return edited
}

func (c change) moves() bool { return c.kind == renamed || c.kind == copied }

// addToTreeDiff yields the edit of f, or holds it back.
func (g *grammar) addToTreeDiff(f *file, edit edits.Edit) error {
	t, c := &g.tree, change{edit, f.from, f.to, kindOf(f)}
	if !f.git && len(t.held) == 0 {
		return g.EmitVerbatim(edit)
	}
	if c.moves() {
		if err := g.checkSource(f, c); err != nil {
			return g.RetractSince(t.countBefore, err)
		}
	}
	if g.Whole || c.moves() || len(t.held) > 0 {
		t.held = append(t.held, c)
		return g.CheckRoom(len(t.held))
	}
	if t.yielded == nil {
		t.yielded, t.countBefore = map[string]bool{}, g.Count
	}
	t.yielded[c.from] = true
	return g.EmitVerbatim(edit)
}

// checkSource refuses a rename or a copy whose source is already changed for good.
func (g *grammar) checkSource(f *file, c change) error {
	if g.tree.yielded[c.from] {
		return g.In.Syntax(f.first, "starts a rename or a copy of a file that the diff has already changed",
			"Put renames and copies first in the diff, each with its own hunks.")
	}
	return nil
}

// endTreeDiff yields the edits that were held back.
func (g *grammar) endTreeDiff() error {
	if g.tree.held == nil && g.tree.yielded == nil {
		return nil
	}
	held := g.tree.held
	g.tree = treeDiff{}
	if name := renamedAfterChange(held); name != "" {
		g.In.File = name
		return g.In.Syntax(lines.Line{Number: g.In.Number()},
			"comes after a diff that changes or renames "+quote.Path(name)+" and then renames it, so it is unclear which version moves",
			"Give the file one part of the diff, with the rename's header and all the hunks.")
	}
	for _, edit := range inOrder(held, g.dialect) {
		if err := g.EmitVerbatim(edit); err != nil {
			return err
		}
	}
	return nil
}

// renamedAfterChange returns a file that is edited or renamed, and then renamed.
// Git never writes that, and would move the version before the edit.
func renamedAfterChange(changes []change) string {
	if !slices.ContainsFunc(changes, change.moves) {
		return ""
	}
	used := map[string]bool{}
	for _, c := range changes {
		if c.kind == renamed && used[c.from] {
			return c.from
		}
		used[c.from] = used[c.from] || c.kind == edited || c.kind == renamed
	}
	return ""
}

// inOrder returns the edits of one diff, with the renames and copies that depend
// on its other files moved before those.
func inOrder(changes []change, dialect *edits.Dialect) []edits.Edit {
	list := make([]edits.Edit, 0, len(changes))
	r := rolesOf(changes)
	for len(changes) > 0 && !changes[0].moves() && !r.source[changes[0].from] {
		list, changes = append(list, changes[0].edit), changes[1:]
	}
	var renames, copies []change
	var rest []edits.Edit
	for _, c := range changes {
		switch {
		case c.kind == deleted && r.target[c.from]:
			list = append(list, c.edit) // makes room
		case c.kind == copied, c.kind == renamed && r.rewritten[c.from]:
			copies, rest = append(copies, c), appendContent(rest, c)
		case c.kind == renamed && r.entangled(c):
			renames, rest = append(renames, c), appendContent(rest, c)
		default:
			rest = append(rest, c.edit)
		}
	}
	list = appendRenames(list, renames, dialect)
	now := targetsOf(renames)
	for _, c := range copies {
		if to, moved := now[c.from]; moved {
			c.from = to
		}
		list = append(list, edits.Copy{From: c.from, To: c.to, Dialect: dialect})
	}
	return append(list, rest...)
}

// roles says what the paths of a diff are used for.
type roles struct {
	source, target map[string]bool // of a rename or a copy
	copied         map[string]bool
	replaced       map[string]bool // created or deleted
	rewritten      map[string]bool // stays, even as the source of a rename
}

func rolesOf(changes []change) roles {
	if !slices.ContainsFunc(changes, change.moves) {
		return roles{}
	}
	r := roles{map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}, map[string]bool{}}
	for _, c := range changes {
		switch c.kind {
		case renamed, copied:
			r.source[c.from], r.target[c.to] = true, true
			r.copied[c.from] = r.copied[c.from] || c.kind == copied
		case created, deleted:
			r.replaced[c.to] = true
		case rewritten:
			r.rewritten[c.to] = true
		}
	}
	return r
}

// entangled reports whether another file of the diff uses a path of the rename c.
func (r roles) entangled(c change) bool {
	return r.target[c.from] || r.copied[c.from] || r.replaced[c.from] || r.source[c.to] || r.replaced[c.to]
}

// appendContent appends what a rename or a copy changes in the file, once it has moved.
func appendContent(list []edits.Edit, c change) []edits.Edit {
	update, ok := c.edit.(edits.Update)
	if !ok {
		return list
	}
	update.Path, update.MoveTo = c.to, ""
	return append(list, update)
}

func targetsOf(renames []change) map[string]string {
	targets := make(map[string]string, len(renames))
	for _, c := range renames {
		targets[c.from] = c.to
	}
	return targets
}

// appendRenames appends edits that make all the renames at once. A chain is
// renamed from its end, so that each target is free. A cycle becomes swaps.
func appendRenames(list []edits.Edit, renames []change, dialect *edits.Dialect) []edits.Edit {
	pending := targetsOf(renames)
	for _, c := range renames {
		chain := []string{c.from}
		for {
			last := chain[len(chain)-1]
			to, ok := pending[last]
			if !ok {
				break
			}
			delete(pending, last)
			chain = append(chain, to)
		}
		end := len(chain) - 1
		if end > 0 && chain[end] == chain[0] {
			for _, name := range chain[1:end] {
				list = append(list, edits.Swap{A: chain[0], B: name, Dialect: dialect})
			}
			continue
		}
		for i := end; i > 0; i-- {
			list = append(list, edits.Rename{From: chain[i-1], To: chain[i], Dialect: dialect})
		}
	}
	return list
}
