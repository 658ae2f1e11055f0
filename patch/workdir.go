package patch

import (
	"regexp"
	"strings"

	"github.com/patchkit/patchkit/internal/pathname"
)

// changesDir is a shell line that runs apply_patch in another folder.
var changesDir = regexp.MustCompile(`(?:^|[\s"'])cd +("[^"]+"|'[^']+'|[^\s;&]+) *(?:&&|;) *apply_?patch\b`)

// workdir returns the folder that the paths of the envelope opened at begin
// count from, if its heredoc names a relative one. An absolute one is nearly
// always the root, which a parser cannot know.
func (p *parser) workdir(begin line) string {
	if p.last.number != begin.number-1 || p.format == SmartPatch {
		return ""
	}
	m := changesDir.FindStringSubmatch(p.last.text)
	if m == nil {
		return ""
	}
	if dir := strings.Trim(m[1], `"'`); !isRooted(dir) && !strings.ContainsAny(dir[:min(1, len(dir))], "~$") {
		return dir
	}
	return ""
}

// inWorkdir returns a path of the envelope being read as it is from the root.
func (p *parser) inWorkdir(name string) string {
	if p.dir == "" || name == "" || isRooted(name) {
		return p.in.keep(name)
	}
	return pathname.Tidy(p.dir + "/" + name)
}

func isRooted(name string) bool {
	return strings.HasPrefix(name, "/") || strings.HasPrefix(name, `\`) || len(name) > 1 && name[1] == ':'
}
