package patch

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

const devNull = "/dev/null"

var (
	// spacedStamp is a date whose tab became spaces when the diff was pasted.
	spacedStamp     = regexp.MustCompile(` +(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d[.\d]*( [-+]\d{4})?)$`)
	submoduleNotice = regexp.MustCompile(`^Submodule (.+) [0-9a-f]{7,}\.\.\.?[0-9a-f]{7,}`)
)

// stampedName splits what follows "---" or "+++" into the name and whether
// its date is the start of 1970.
func stampedName(text string) (name string, epoch bool) {
	name, stamp, tabbed := strings.Cut(strings.TrimLeft(text, " "), "\t")
	if !tabbed {
		name = strings.TrimSpace(name)
		if strings.Contains(name, ":") {
			if m := spacedStamp.FindStringSubmatch(name); m != nil {
				name, stamp = strings.TrimSuffix(name, m[0]), m[1]
			}
		}
	}
	if stamp == "" {
		return unquote(name), false
	}
	return unquote(name), isEpoch(strings.TrimSpace(stamp))
}

func isEpoch(stamp string) bool {
	if date, err := time.Parse(time.DateTime+" -0700", stamp); err == nil {
		return date.Unix() == 0
	}
	// Some programs leave the zone out, so it may be any.
	date, err := time.Parse(time.DateTime, stamp)
	offset := date.Sub(time.Unix(0, 0))
	return err == nil && offset.Abs() <= 14*time.Hour && offset%(15*time.Minute) == 0
}

// withoutPrefix returns the name to, less its first folder if the two names
// have a pair of prefixes. Git can be set to use letters other than a and b.
func withoutPrefix(from, to string, git bool) string {
	if len(from) < 3 || len(to) < 3 || from[1] != '/' || to[1] != '/' || from[0] == to[0] {
		return to
	}
	const letters = "abciow12"
	if from[0] == 'a' && to[0] == 'b' ||
		git && from[2:] == to[2:] && strings.IndexByte(letters, from[0]) >= 0 && strings.IndexByte(letters, to[0]) >= 0 {
		return to[2:]
	}
	return to
}

// gitName returns the file that the two names after "diff --git" stand for,
// or "" if they differ. Names may hold spaces, but equal ones meet in the middle.
func gitName(names string) string {
	middle := len(names) / 2
	if len(names)%2 == 0 || names[middle] != ' ' {
		return ""
	}
	from, to := unquote(names[:middle]), unquote(names[middle+1:])
	if name := withoutPrefix(from, to, true); from == to || name != to && name == from[2:] {
		return name
	}
	return ""
}

// unquote undoes the C quoting of a name, and returns any other as it is.
// Unlike strconv.Unquote, it lets bytes through that are not UTF-8.
func unquote(name string) string {
	if len(name) < 2 || name[0] != '"' || name[len(name)-1] != '"' {
		return name
	}
	var b strings.Builder
	for rest := name[1 : len(name)-1]; rest != ""; {
		if rest[0] != '\\' {
			b.WriteByte(rest[0])
			rest = rest[1:]
			continue
		}
		r, multibyte, tail, err := strconv.UnquoteChar(rest, '"')
		switch {
		case err != nil:
			return name
		case multibyte:
			b.WriteRune(r)
		default:
			b.WriteByte(byte(r))
		}
		rest = tail
	}
	return b.String()
}
