package unified

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/patchkit/patchkit/patch/internal/lines"
)

// "git log" lists commits newest first, and applying them so could give a tree
// that never was. The order matters only where two commits have a file in common.

// A commitLog is what is remembered of the commits in a reply.
type commitLog struct {
	countBefore int // the edits yielded before the first of them
	current     *commit
	refused     bool             // the order was, which is said only once
	boundary    string           // the MIME boundary of the current mail
	last        map[string]touch // by path, what the latest commit to have it did
}

type commit struct {
	logged bool // it is from a log, and not a mail
	date   time.Time
	number int // n in "[PATCH n/m]"
}

// A touch is the versions of a file before and after a commit. A version is a
// blob id, absent, or "" for any content.
type touch struct {
	commit        *commit
	before, after string
}

const absent = "absent"

func (c *commitLog) start(logged bool) {
	c.current, c.boundary = &commit{logged: logged}, ""
}

var (
	seriesNumber = regexp.MustCompile(`^Subject: \[[^\]]* (\d{1,6})/\d+\]`)
	mimeBoundary = regexp.MustCompile(`\bboundary="([^"]+)"`)
	rawDate      = regexp.MustCompile(`^committer .*> (\d{1,18}) [-+]\d{4}$`)
	dateField    = regexp.MustCompile(`^(?:Commit)?Date: +(.+)`)
)

// dateLayouts are git's default, rfc, iso, iso-strict and short.
var dateLayouts = [...]string{
	"Mon Jan 2 15:04:05 2006 -0700", "Mon, 2 Jan 2006 15:04:05 -0700", time.DateTime + " -0700", time.RFC3339, time.DateOnly,
}

// noteField takes in a line of the current commit's header.
func (c *commitLog) noteField(text string) {
	if m := seriesNumber.FindStringSubmatch(text); m != nil {
		c.current.number, _ = strconv.Atoi(m[1]) // six digits always fit
	}
	if m := mimeBoundary.FindStringSubmatch(text); m != nil {
		c.boundary = "--" + m[1]
	}
	if m := rawDate.FindStringSubmatch(text); m != nil {
		seconds, _ := strconv.ParseInt(m[1], 10, 64) // and so do eighteen
		c.current.date = time.Unix(seconds, 0)
	}
	if m := dateField.FindStringSubmatch(text); m != nil {
		for _, layout := range dateLayouts {
			if date, err := time.Parse(layout, m[1]); err == nil {
				c.current.date = date
			}
		}
	}
}

// isBoundary reports whether text divides the parts of a mail with an attachment.
func (c *commitLog) isBoundary(text string) bool {
	return c.boundary != "" && strings.HasPrefix(text, c.boundary)
}

// checkOrder refuses f if its commit is older than the last one with that file.
func (c *commitLog) checkOrder(in *lines.Reader, f *file) error {
	// Without commits, only blob ids could show the order.
	if c.refused || c.current == nil && f.oldID == "" {
		return nil
	}
	var inOrder bool
	switch kindOf(f) {
	case created, copied:
		inOrder = c.record(f.to, absent, f.newID)
	case deleted:
		inOrder = c.record(f.from, f.oldID, absent)
	case renamed:
		inOrder = c.record(f.from, f.oldID, absent) && c.record(f.to, absent, f.newID)
	default:
		inOrder = c.record(f.to, f.oldID, f.newID)
	}
	if inOrder {
		return nil
	}
	c.refused = true
	return in.Syntax(f.first, "starts a change that is older than one above it to the same file",
		`List the commits oldest first, as "git log --reverse" and "git format-patch" do.`)
}

// record notes what the current commit does to a path, and reports whether that
// can follow what the commit before did to it.
func (c *commitLog) record(path, before, after string) bool {
	if c.last == nil {
		c.last = map[string]touch{}
	}
	last, seen := c.last[path]
	c.last[path] = touch{c.current, before, after}
	if !seen {
		return true
	}
	follows, precedes := sameVersion(last.after, before), sameVersion(after, last.before)
	switch {
	case last.commit == c.current || last.commit == nil:
		return follows || after == "" || after == absent || !precedes
	case follows != precedes:
		return follows
	}
	if order := compareCommits(last.commit, c.current); order != 0 {
		return order < 0
	}
	return follows || !c.current.logged
}

func sameVersion(a, b string) bool {
	if a == absent || b == absent {
		return a == b
	}
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}

// compareCommits is negative if a is older than b, and zero if that is unknown.
func compareCommits(a, b *commit) int {
	switch {
	case a.number > 0 && b.number > 0:
		return cmp.Compare(a.number, b.number)
	case a.date.IsZero() || b.date.IsZero():
		return 0
	}
	return a.date.Compare(b.date)
}
