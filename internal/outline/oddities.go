package outline

import "strings"

// Oddities rates how unusual the indentation of some lines is, each against the
// one before. It is for comparing two ways to indent the same lines.
func Oddities(lines string) (points int) {
	previous := ""
	for line := range strings.Lines(lines) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if previous != "" {
			points += oddity(previous, line)
		}
		previous = line
	}
	return points
}

func oddity(previous, line string) int {
	const slight, plain = 1, 2
	rise := width(line) - width(previous)
	opens, closes := Opens(previous), Closes(line)
	mustRise := opens && endsWithAny(strings.TrimSpace(previous), "{", "(", "[", ":")
	switch {
	case rise > tabWidth:
		return plain + rise/tabWidth
	case rise > 0 && !opens, rise > 0 && closes:
		return plain
	case rise <= 0 && mustRise && !closes, rise < 0 && mustRise:
		return plain
	case rise == 0 && closes && !opens:
		return plain
	case startsWithAny(strings.TrimSpace(line), "def ", "async def ", "class ", "@") && !opens && !IsComment(previous):
		// A definition more often ends the one before than stands inside it.
		if rise == 0 && !startsWithAny(strings.TrimSpace(previous), "@") {
			return slight
		}
		return 0
	case rise < 0 && !closes, rise < -tabWidth:
		return slight // usual only where indentation ends a block
	}
	return 0
}

// tabWidth is also the most that one level is taken to be.
const tabWidth = 4

func width(line string) int {
	indent := Indent(line)
	return len(indent) + (tabWidth-1)*strings.Count(indent, "\t")
}
