package history

import (
	"slices"

	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// Bounds limit the entries: the number of each class, and the size of all.
type Bounds struct {
	Count int
	Bytes int64
}

// Prune removes entries until the rest are within the bounds. The entry latest,
// which the caller has just written, stays however large it is.
func (s *Store) Prune(latest *Entry, b Bounds) error {
	t, err := s.place(false)
	if err != nil {
		return err
	}
	c, err := s.othersOf(t, latest)
	if err != nil {
		return err
	}
	own := latest.summary()
	c.add(own)
	s.updateIndex(t, c)
	// The oldest goes first, so that a crash leaves no point without what follows it.
	dropped := surplus(c.entries, own, b)
	for _, id := range slices.Backward(dropped) {
		if err := s.remove(t, id); err != nil {
			return err
		}
	}
	c.entries = slices.DeleteFunc(c.entries, func(m summary) bool {
		_, found := slices.BinarySearchFunc(dropped, m.id, newestFirst)
		return found
	})
	s.remember(t, c)
	return nil
}

// othersOf returns the census of all entries but latest.
func (s *Store) othersOf(t *tree.Tree, latest *Entry) (c *census, err error) {
	c, ids := latest.others, latest.otherIDs
	latest.others, latest.otherIDs = nil, nil
	if c != nil {
		return c, nil
	}
	if ids == nil {
		ids, err = s.IDs()
	}
	if err != nil {
		return nil, err
	}
	return s.takeCensus(t, ids, latest.ID)
}

// A class is the entries of one kind. Each class has a count of its own, so that
// marks and undos do not shorten the way back, nor redos the way forward.
type class int

const (
	commits class = iota
	marks
	undos
	redos
	classes
)

// classLetters stand for the classes in the index.
const classLetters = "cmur"

func classOf(kind record.Kind) class {
	switch kind {
	case record.Commit:
		return commits
	case record.Mark:
		return marks
	case record.Undo:
		return undos
	}
	return redos
}

// surplus returns the entries to drop. Both it and all are newest first.
func surplus(all []summary, latest summary, b Bounds) []ID {
	// An undo must not drop the commit that the next undo needs, nor a redo the
	// undo that the next redo needs. So only a commit makes room in other classes.
	if latest.class != commits {
		return surplusOfClass(all, latest, b)
	}
	return fairSurplus(all, latest, b)
}

// surplusOfClass drops entries of latest's class, and the marks that come before them.
func surplusOfClass(all []summary, latest summary, b Bounds) (dropped []ID) {
	alike := slices.DeleteFunc(slices.Clone(all), func(m summary) bool { return m.class != latest.class })
	excess := fairSurplus(alike, latest, b)
	cutOff := map[string]bool{} // the sessions that lose something newer
	for _, m := range all {
		if len(excess) > 0 && excess[0] == m.id {
			dropped, excess, cutOff[m.session] = append(dropped, m.id), excess[1:], true
		} else if m.class == marks && cutOff[m.session] {
			dropped = append(dropped, m.id)
		}
	}
	return dropped
}

// fairSurplus gives half of each bound to the newest entries, whoever made them, so
// a session at work keeps a long way back among many that have ended. The rest is
// dealt out to the sessions in turn, so a busy one cannot push out a quiet one.
func fairSurplus(all []summary, latest summary, b Bounds) []ID {
	var total usage
	for _, m := range all {
		total.add(m)
	}
	if total.within(b) {
		return nil
	}
	queues, queueOf := bySession(all)
	var used usage
	for i, m := range all {
		if m.session == latest.session && m.id.Compare(latest.id) >= 0 {
			used.add(m)
			queueOf[i].take()
		}
	}
	if used.bytes > b.Bytes {
		// The bound is passed whatever goes, so the other sessions keep their half.
		used.bytes = b.Bytes / 2
		queueOf[slices.Index(all, latest)].closed = [classes]bool{true, true, true, true}
	}
	half := Bounds{b.Count / 2, b.Bytes / 2}
	for i, m := range all {
		q := queueOf[i]
		isNext := len(q.waiting) > 0 && q.waiting[0].id == m.id
		if isNext && !q.closed[m.class] && used.admit(m, half) {
			q.take()
		}
	}
	return dealOut(queues, used, b)
}

// dealOut keeps the next entry of each session in turn, the sessions with the
// fewest so far first. It returns the entries that do not fit, newest first.
func dealOut(queues []*queue, used usage, b Bounds) (dropped []ID) {
	for round := 0; len(queues) > 0; round++ {
		for _, q := range queues {
			if q.taken > round || len(q.waiting) == 0 {
				continue
			}
			m := q.take()
			if q.closed[m.class] || !used.admit(m, b) {
				// What is older goes too: nothing could be rewound to it any more.
				q.closed[m.class], q.closed[marks] = true, true
				dropped = append(dropped, m.id)
			}
		}
		queues = slices.DeleteFunc(queues, func(q *queue) bool { return len(q.waiting) == 0 })
	}
	slices.SortFunc(dropped, newestFirst)
	return dropped
}

// A queue is one session's entries that are not yet kept or dropped, newest first.
type queue struct {
	waiting []*summary
	taken   int
	// closed tells the classes of which no more may be kept.
	closed [classes]bool
}

func (q *queue) take() summary {
	m := *q.waiting[0]
	q.waiting = q.waiting[1:]
	q.taken++
	return m
}

// bySession returns the queues, that of the session last at work first, and the
// queue that each entry is in.
func bySession(all []summary) (queues, queueOf []*queue) {
	named := map[string]*queue{}
	queueOf = make([]*queue, len(all))
	for i, m := range all {
		q := named[m.session]
		if q == nil {
			q = &queue{}
			named[m.session], queues = q, append(queues, q)
		}
		q.waiting, queueOf[i] = append(q.waiting, &all[i]), q
	}
	return queues, queueOf
}

// A usage is how much of the bounds some entries take.
type usage struct {
	count [classes]int
	bytes int64
}

func (u *usage) add(m summary) {
	u.count[m.class]++
	u.bytes += m.size
}

func (u *usage) within(b Bounds) bool { return slices.Max(u.count[:]) <= b.Count && u.bytes <= b.Bytes }

// admit adds m if it fits.
func (u *usage) admit(m summary, b Bounds) bool {
	fits := u.count[m.class] < b.Count && u.bytes+m.size <= b.Bytes
	if fits {
		u.add(m)
	}
	return fits
}
