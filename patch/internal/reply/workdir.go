package reply

import (
	"regexp"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/pathname"
	"github.com/patchkit/patchkit/patch/internal/lines"
)

// changesDir finds a shell command that changes the folder, also in cmd and PowerShell.
var changesDir = regexp.MustCompile(`(?:^|[;&({"']|^\$|\bthen)\s*(?i:cd|chdir|pushd|sl|Set-Location|Push-Location)(?i: +(?:--|-[LP]|/d|-Path|-LiteralPath))? +("[^"]+"|'[^']+'|(?:\\ |\$\([^)]*\)|[^\s;&|"'])+)\s*(?:$|&&|;|\|\||#)`)

// Workdir returns the folder that the paths of the patch which starts here
// count from, if the shell commands before it change to one. It refuses a "cd"
// that may or may not hold for the patch, or whose folder only a shell can tell.
func (s *Scan) Workdir() (string, error) {
	recent := s.Prose.Recent
	// A closed fence was a script of its own.
	for i, t := range s.Prose.Recent {
		if t.Kind == CloseFence {
			recent = s.Prose.Recent[i+1:]
		}
	}
	dir := ""
	for i, t := range recent {
		if !mayChangeDir(t.Text) {
			continue
		}
		// Each command ends at a separator, which the next needs for its start.
		for _, m := range changesDir.FindAllStringSubmatch(strings.NewReplacer("&&", "&& ;", ";", "; ;").Replace(t.Text), -1) {
			to := strings.ReplaceAll(strings.Trim(m[1], `"'`), `\ `, " ")
			needsShell := to == "" || to == "-" || to[0] == '~' || strings.ContainsAny(to, "$`*")
			if needsShell || dir == "" && !leadsTo(recent[i+1:]) {
				return "", s.In.Syntax(lines.Line{Text: t.Text, Number: t.Number},
					"changes to a folder, so it is unclear where the paths of the patch after it start",
					`Leave out the "cd", and give each path from the project root.`)
			}
			dir = InDir(dir, to)
		}
	}
	return dir, nil
}

// mayChangeDir spares most prose the pattern.
func mayChangeDir(text string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc([]string{"cd ", "chdir ", "pushd ", "sl ", "-location "}, func(name string) bool { return strings.Contains(text, name) })
}

// leadsTo reports whether the lines between a "cd" and a patch do nothing but
// change the folder again and start the patch's heredoc.
func leadsTo(between []Text) bool {
	for i, t := range between {
		startsHeredoc := i == len(between)-1 && heredoc.MatchString(t.Text)
		if !startsHeredoc && !changesDir.MatchString(t.Text) {
			return false
		}
	}
	return true
}

// InDir returns name, which counts from dir, as it is from the root.
func InDir(dir, name string) string {
	rooted := strings.HasPrefix(name, "/") || strings.HasPrefix(name, `\`) || len(name) > 1 && name[1] == ':'
	if dir == "" || name == "" || rooted {
		return name
	}
	return pathname.Tidy(dir + "/" + name)
}
