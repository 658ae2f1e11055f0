package unified

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/patchkit/patchkit/patch/internal/lines"
)

const devNull = "/dev/null"

// prefixes are what a diff has before the path on its "---" and "+++" lines.
type prefixes struct{ old, new string }

// takeNames takes in what follows "---" and "+++".
func (g *grammar) takeNames(f *file, minus, plus string) {
	from, fromStamp := cutStamp(minus)
	to, toStamp := cutStamp(plus)
	f.named = true
	f.absentBefore, f.absentAfter = meansAbsent(fromStamp), meansAbsent(toStamp)
	f.created = f.created || from == devNull
	f.deleted = f.deleted || to == devNull
	f.quoted = f.quoted || toStamp != "" && strings.HasPrefix(plus, `"`)

	oldTree, newTree, ofTrees := treeOperands(g.Prose.Last.Text)
	switch {
	case from == devNull || to == devNull:
		if ofTrees {
			g.prefixes = treePrefixes(oldTree, newTree)
		}
		name, usual, seen := to, "b", g.prefixes.new
		if to == devNull {
			name, usual, seen = from, "a", g.prefixes.old
		}
		// Only git's line can tell a prefix from a folder of that name.
		if f.to != "" && strings.HasSuffix(name, f.to) {
			return
		}
		f.to = withoutPrefix(name, usual, seen)
		f.prefixInDoubt = f.to == name && hasUsualPrefix(name)
		return
	case f.moved():
		return
	case ofTrees:
		g.prefixes = treePrefixes(from, to)
	default:
		g.prefixes = pairPrefixes(from, to, f.git)
	}
	f.prefixInDoubt = g.prefixes.new == "" && hasUsualPrefix(to) && !f.git
	from, f.to = from[len(g.prefixes.old):], to[len(g.prefixes.new):]
	if isEditedCopy(from, f.to) {
		f.to = from
	}
}

// cutFolder splits a name after its first slash, or returns no folder.
func cutFolder(name string) (folder, rest string) {
	i := strings.IndexAny(name, `/\`)
	if i <= 0 {
		return "", name
	}
	return name[:i], name[i+1:]
}

func hasUsualPrefix(name string) bool {
	folder, _ := cutFolder(name)
	return folder == "a" || folder == "b"
}

// withoutPrefix returns the name that stands beside /dev/null, less the usual
// prefix of its side or the one that an earlier file had.
func withoutPrefix(name, usual, seen string) string {
	if folder, rest := cutFolder(name); folder == usual {
		return rest
	}
	return strings.TrimPrefix(name, seen)
}

// pairPrefixes returns the first folders of the two names of a file, if those are
// prefixes. Git can be set to use any, and without a rename header its two names
// are one file's. Elsewhere two folders may be real, so they must be a usual pair.
func pairPrefixes(from, to string, git bool) prefixes {
	oldDir, oldRest := cutFolder(from)
	newDir, newRest := cutFolder(to)
	differOnlyThere := oldDir != "" && newDir != "" && oldDir != newDir && oldRest == newRest
	areGitsOwn := oldDir == "a" && newDir == "b"
	if areGitsOwn || differOnlyThere && (git || isUsualPair(oldDir, newDir)) {
		return prefixes{from[:len(oldDir)+1], to[:len(newDir)+1]}
	}
	return prefixes{}
}

func isUsualPair(oldDir, newDir string) bool {
	return lines.IsAmong(oldDir, "old orig original before") && lines.IsAmong(newDir, "new modified patched after") ||
		oldDir == newDir+".orig" || isEditedCopy(oldDir, newDir)
}

// isEditedCopy reports whether to names a copy of from that was edited to make the diff.
func isEditedCopy(from, to string) bool {
	suffix, ok := strings.CutPrefix(to, from)
	return ok && suffix != "" && strings.IndexByte("._-", suffix[0]) >= 0 &&
		lines.IsAmong(suffix[1:], "new modified patched fixed updated edited")
}

// treeOperands reports whether text is the line that "diff -r" prints before
// each file, and returns its last two words.
func treeOperands(text string) (from, to string, ok bool) {
	if !strings.HasPrefix(text, "diff -") {
		return "", "", false
	}
	words := strings.Fields(text)
	for _, word := range words {
		shortFlags := strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--")
		if word == "--recursive" || shortFlags && strings.Contains(word, "r") {
			return words[len(words)-2], words[len(words)-1], true
		}
	}
	return "", "", false
}

// treePrefixes returns the two folders that "diff -r" compared. They are all that
// is before the longest path that both names end in.
func treePrefixes(from, to string) prefixes {
	var p prefixes
	if from == to {
		return p
	}
	from, to = "/"+from, "/"+to
	for i, j := len(from)-1, len(to)-1; i >= 0 && j >= 0 && from[i] == to[j]; i, j = i-1, j-1 {
		if from[i] == '/' {
			p = prefixes{from[1 : i+1], to[1 : j+1]}
		}
	}
	return p
}

// gitName returns the file that the two names after "diff --git" stand for, or ""
// if they differ. Names may hold spaces, but equal ones meet in the middle.
func gitName(names string) string {
	splitAt := func(i int) string {
		if i >= len(names) || names[i] != ' ' {
			return ""
		}
		from, to := unquote(names[:i]), unquote(names[i+1:])
		if p := pairPrefixes(from, to, true); from[len(p.old):] == to[len(p.new):] {
			return to[len(p.new):]
		}
		return ""
	}
	// Prefixes of unequal length move the split, by no more than a folder's name.
	const maxShift = 128
	middle := len(names) / 2
	for shift := range min(middle, maxShift) {
		for _, i := range [...]int{middle + shift, middle - shift} {
			if name := splitAt(i); name != "" {
				return name
			}
		}
	}
	return ""
}

// spacedStamp is a date or a revision whose tab became spaces when the diff was pasted.
var spacedStamp = regexp.MustCompile(` +(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d[.\d]*( [-+]\d{4})?|` +
	`[A-Z][a-z]{2} [A-Z][a-z]{2} [ \d]?\d \d\d:\d\d:\d\d \d{4}|\((nonexistent|working copy|revision \d+)\))$`)

// cutStamp splits what follows "---" or "+++" into the name and its date or revision.
func cutStamp(text string) (name, stamp string) {
	name, stamp, tabbed := strings.Cut(strings.TrimLeft(text, " "), "\t")
	if tabbed {
		return unquote(name), strings.TrimSpace(stamp)
	}
	name = strings.TrimSpace(name)
	if strings.ContainsAny(name, ":(") {
		if m := spacedStamp.FindStringSubmatch(name); m != nil {
			name, stamp = strings.TrimSuffix(name, m[0]), m[1]
		}
	}
	return unquote(name), stamp
}

// meansAbsent reports whether a stamp says that the file does not exist. That is
// Subversion's word, or the start of 1970, to which "diff -N" dates such a file.
func meansAbsent(stamp string) bool {
	if stamp == "(nonexistent)" || stamp == "(revision 0)" {
		return true
	}
	if !strings.Contains(stamp, "1970") && !strings.Contains(stamp, "1969") {
		return false
	}
	for _, layout := range [...]string{time.DateTime + " -0700", time.ANSIC + " -0700"} {
		if date, err := time.Parse(layout, stamp); err == nil {
			return date.Unix() == 0
		}
	}
	// Some programs leave the zone out, so it may be any.
	for _, layout := range [...]string{time.DateTime, time.ANSIC} {
		if date, err := time.Parse(layout, stamp); err == nil {
			offset := date.Sub(time.Unix(0, 0))
			return offset.Abs() <= 14*time.Hour && offset%(15*time.Minute) == 0
		}
	}
	return false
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
