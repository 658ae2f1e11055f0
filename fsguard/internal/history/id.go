package history

import (
	"cmp"
	"strconv"
	"strings"
)

// An ID names an entry and its folder. Commits are 1, 2, 3, and the marks, undos
// and redos that follow commit 3 are 3.1, 3.2, so all ids sort by time.
type ID struct{ Commit, Step int }

// ParseID reads an id in the one form that [ID.String] gives it.
func ParseID(s string) (ID, bool) {
	commit, step, hasStep := strings.Cut(s, ".")
	var id ID
	id.Commit = parseNumber(commit)
	if hasStep {
		id.Step = parseNumber(step)
		return id, id.Commit >= 0 && id.Step > 0
	}
	return id, id.Commit > 0
}

// parseNumber returns -1 for all but plain digits with no leading zero.
func parseNumber(s string) int {
	n, err := strconv.ParseUint(s, 10, strconv.IntSize-2)
	if err != nil || len(s) > 1 && s[0] == '0' {
		return -1
	}
	return int(n)
}

func (id ID) String() string {
	if id.IsCommit() {
		return strconv.Itoa(id.Commit)
	}
	return strconv.Itoa(id.Commit) + "." + strconv.Itoa(id.Step)
}

// IsCommit reports whether id is that of a commit.
func (id ID) IsCommit() bool { return id.Step == 0 }

// Compare orders ids from old to new.
func (id ID) Compare(other ID) int {
	if id.Commit != other.Commit {
		return cmp.Compare(id.Commit, other.Commit)
	}
	return cmp.Compare(id.Step, other.Step)
}

func newestFirst(a, b ID) int { return b.Compare(a) }

// next returns the id of a commit, or of any other entry, that follows id.
func (id ID) next(commit bool) ID {
	if commit {
		return ID{Commit: id.Commit + 1}
	}
	return ID{id.Commit, id.Step + 1}
}
