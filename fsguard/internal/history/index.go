package history

import (
	"errors"
	"io/fs"
	"strconv"
	"strings"

	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// The index is a file with a line for each entry, so that pruning need not open
// them all. It is only a cache: the folders say which entries there are, and one
// that it lacks is measured. So it is never synced, and its faults are ignored.

// A summary is what pruning must know of an entry.
type summary struct {
	id    ID
	class class
	size  int64
	// session is quoted, as in the index. It is empty for a damaged entry.
	session string
}

func (e *Entry) summary() summary {
	return summary{id: e.ID, class: classOf(e.Kind), size: e.Size(), session: strconv.Quote(string(e.Session))}
}

func (m summary) appendLine(b []byte) []byte {
	b = append(append(b, m.id.String()...), ' ')
	b = append(b, classLetters[m.class], ' ')
	b = append(strconv.AppendInt(b, m.size, 10), ' ')
	return append(append(b, m.session...), '\n')
}

func parseSummary(line string) (summary, bool) {
	name, line, _ := strings.Cut(line, " ")
	letter, line, _ := strings.Cut(line, " ")
	number, line, _ := strings.Cut(line, " ")
	session, whole := strings.CutSuffix(line, "\n")
	id, ok := ParseID(name)
	size, err := strconv.ParseUint(number, 10, 48)
	m := summary{id: id, class: class(strings.Index(classLetters, letter)), size: int64(size), session: session}
	return m, whole && ok && err == nil && m.class >= 0
}

// An indexState tells how long the index is. It is zero if the file is missing or
// must be written anew.
type indexState struct {
	lines int
	size  int64
}

// maxIndexBytes bounds the memory that a foreign index can take.
const maxIndexBytes = 64 << 20

func (s *Store) indexName() string { return s.dir + ".index" }

// findIndex reports whether the index is there, and safe to write in place.
func (s *Store) findIndex(t *tree.Tree) (tree.Spot, bool) {
	spot, err := t.Peek(s.indexName())
	return spot, err == nil && spot.Exists && spot.Mode.IsRegular() && spot.Links <= 1
}

func (s *Store) readIndex(t *tree.Tree, entries int) (map[ID]summary, indexState) {
	spot, ok := s.findIndex(t)
	if !ok {
		return nil, indexState{}
	}
	file, err := t.Read(spot, maxIndexBytes)
	if err != nil {
		return nil, indexState{}
	}
	summaries := make(map[ID]summary, entries+slackLines)
	state := indexState{size: int64(len(file.Data))}
	for line := range strings.Lines(file.Data) {
		m, ok := parseSummary(line)
		if !ok {
			return nil, indexState{}
		}
		summaries[m.id] = m // A later line replaces an earlier.
		state.lines++
	}
	return summaries, state
}

// slackLines is how many outdated lines the index may have before it is written anew.
const slackLines = 64

// updateIndex gives the index the entries of c that it lacks.
func (s *Store) updateIndex(t *tree.Tree, c *census) {
	added := c.unindexed
	c.unindexed = nil
	if c.index.lines > 0 && c.index.lines < len(c.entries)+slackLines {
		lines := indexLines(added...)
		s.extendIndex(t, c.index.size, lines)
		c.index = indexState{c.index.lines + len(added), c.index.size + int64(len(lines))}
		return
	}
	s.dropIndex(t)
	lines := indexLines(c.entries...)
	if _, err := t.WithNoSync(true).Put(s.indexName(), tree.File{Info: tree.Info{Mode: 0o600}, Data: lines}); err != nil {
		s.dropIndex(t)
	}
	c.index = indexState{len(c.entries), int64(len(lines))}
}

// addToIndex notes the new size of an entry.
func (s *Store) addToIndex(t *tree.Tree, m summary) {
	if spot, ok := s.findIndex(t); ok {
		s.extendIndex(t, spot.Size, indexLines(m))
	}
}

func (s *Store) extendIndex(t *tree.Tree, size int64, lines string) {
	if err := t.WithNoSync(true).Extend(s.indexName(), size, lines); err != nil {
		s.dropIndex(t)
	}
}

func (s *Store) dropIndex(t *tree.Tree) {
	if spot, err := t.Peek(s.indexName()); err == nil && spot.IsFile() {
		_ = t.Remove(spot.Path)
	}
}

func indexLines(summaries ...summary) string {
	var b []byte
	for _, m := range summaries {
		b = m.appendLine(b)
	}
	return string(b)
}

// measure returns the summary of an entry that the index lacks. There is none
// for another user's entry, nor for the debris of a crash, which it removes.
func (s *Store) measure(t *tree.Tree, id ID) (m summary, ok bool, err error) {
	e, err := s.read(id)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return m, false, nil
	case err == nil && e == nil:
		return m, false, s.remove(t, id)
	case err == nil:
		m = e.summary()
	case isFault(err):
		return m, false, err
	}
	m.id, m.size = id, 0
	if e == nil && !id.IsCommit() {
		m.class = undos
	}
	files, err := t.List(s.folder(id))
	for _, f := range files {
		m.size += f.Size
	}
	return m, err == nil, err
}

// isFault tells a failure to read a record, which may pass, from damage to it.
func isFault(err error) bool {
	_, ok := errors.AsType[*fs.PathError](err)
	return ok && !errors.Is(err, tree.ErrTooLarge)
}
