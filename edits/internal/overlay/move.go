package overlay

import "strings"

// A Move is a rename that has been checked but not made.
type Move struct {
	From, To *Entry
	// Overwrites says that To has content, which the move would destroy.
	Overwrites bool
}

// PlanMove checks the rename of the file or link at from, which the edit calls
// source, to name. With an error, the Move has To if that was reached.
func (t *Tree) PlanMove(from *Entry, source, name string) (Move, error) {
	to, err := t.destination(from, source, name)
	m := Move{From: from, To: to}
	if err != nil || to == from {
		return m, err
	}
	if t.leadsTo(from, to) {
		return m, &Problem{Cause: LinkOntoTarget, Path: name}
	}
	m.Overwrites = to.HasContent()
	return m, t.needRoom(to, from)
}

// HasContent reports whether putting a file at e would destroy something.
func (e *Entry) HasContent() bool { return e.Now != nil && !e.Now.empty() }

func (t *Tree) destination(from *Entry, source, name string) (*Entry, error) {
	// The new name may lie below the old one, so it is looked up with that gone.
	if strings.HasPrefix(name, source+"/") {
		moved := from.Now
		t.set(from, nil)
		defer t.set(from, moved)
	}
	to, err := t.Lookup(name)
	changesOnlyCase := to == from && name != source && strings.EqualFold(name, source)
	if !changesOnlyCase {
		return to, err
	}
	// The disk ignores case, so the new spelling needs an entry of its own.
	dir := from.Before.Path[:strings.LastIndexByte(from.Before.Path, '/')+1]
	return t.newEntry(File{Path: dir + name[strings.LastIndexByte(name, '/')+1:]}), nil
}

// leadsTo reports whether link is a link that passes through or ends at e.
func (t *Tree) leadsTo(link, e *Entry) (leads bool) {
	if link.Now.IsLink() {
		// A link that cannot be followed further is judged by the way so far.
		_, _ = t.follow(link.Before.Path, func(on *Entry) { leads = leads || on == e })
	}
	return leads
}

// Move makes a planned move.
func (t *Tree) Move(m Move) {
	if m.From == m.To {
		return
	}
	moved := m.From.Now
	t.set(m.From, nil)
	t.set(m.To, moved)
	tie(m.From, m.To)
}

// Swap makes the files or links at two entries change places.
func (t *Tree) Swap(a, b *Entry) error {
	if t.leadsTo(a, b) {
		return &Problem{Cause: LinkOntoTarget, Path: b.Before.Path}
	}
	if t.leadsTo(b, a) {
		return &Problem{Cause: LinkOntoTarget, Path: a.Before.Path}
	}
	atA, atB := a.Now, b.Now
	t.set(a, atB)
	t.set(b, atA)
	tie(a, b)
	return nil
}

// Copy puts at to a new file with the bytes and mode of the one at from, and
// returns those bytes.
func (t *Tree) Copy(from, to *Entry) (string, error) {
	data, err := from.Now.Data()
	if err == nil {
		t.set(to, &Content{Mode: from.Now.Mode.Perm(), data: data})
	}
	return data, err
}

func tie(a, b *Entry) {
	a.partners, b.partners = append(a.partners, b), append(b.partners, a)
}
