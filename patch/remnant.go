package patch

import (
	"regexp"
	"strings"
)

// What is left of an edit that no parser took would pass for prose, and the
// rest of the reply would be applied without it. This file spots such lines.

var (
	// contextRange and normalRange start a hunk of diff -c, and of plain diff.
	contextRange = regexp.MustCompile(`^\*\*\* \d+(,\d+)? \*\*\*\*$`)
	normalRange  = regexp.MustCompile(`^\d+(,\d+)?[acd]\d+(,\d+)?$`)
	// diffNotice is what diff -r prints for a change that it does not show.
	diffNotice = regexp.MustCompile(`^Files \S.* and \S.* differ$|^File \S.* is a .+ while file \S.* is a `)
	// looseHeader is a line of git's that changes a file by itself.
	looseHeader = regexp.MustCompile(`^(rename|copy) to \S+$|^new mode 100\d{3}$|^new file mode 100755$`)

	misspeltEnvelope = regexp.MustCompile(`(?i)^\*{3,} *(begin patch\W*$|(add|update|delete) file: *[^\s*]+$)`)
	misspeltBlock    = regexp.MustCompile(`^(<{2,} *SEARCH\b|>{2,} *REPLACE\b|\S+ *<{5,} SEARCH( .* ={5,} .* >{5,} REPLACE)?$|(&lt;){5,} SEARCH$|` +
		`(?i:<{5,} *(search|old|original|before|find|)$))`)

	// looseOldText is the old text of an edit in something that is not JSON.
	looseOldText = regexp.MustCompile(`(^|[{,])\s*[\\"'“]*` + oldKeys + `[\\"'”]*\s*:\s*\\?["'“` + "`" + `]|[(,]\s*` + oldKeys + `=["']`)
	// pythonEdit is an edit with no old text, in single quotes.
	pythonEdit = regexp.MustCompile(`'(file_)?path': *'.*'(content|file_text)':|'type': *'(create|update|delete)_file'`)
)

const oldKeys = `old(_text|_string|_str|Text|String)`

// stray refuses l if it is a marker that belongs inside a patch.
func (p *parser) stray(l line) error {
	text := l.trimmed()
	_, closes := parseMarker(text, ">+", "REPLACE")
	switch marker, _ := envelopeMarker(text); {
	case marker == endPatch && p.found && p.last.number == 0:
		return nil // doubled, with nothing in between to lose
	case marker != "":
		return p.syntax(l, `is outside any envelope: no line "`+beginPatch+`" is open before it`, Codex.form())
	case closes || strings.HasPrefix(text, ">>>>>") && strings.HasSuffix(text, "> UPDATED"):
		return p.syntax(l, "ends a block that no SEARCH line has opened", Blocks.form())
	case contextRange.MatchString(text):
		return p.syntax(l, "is part of a context diff, which is not supported", Unified.form())
	case isHalfHeader(text):
		if p.opensHunk(p.in.after(l)) {
			return p.syntax(l, `is half of a file header, which has a "---" and a "+++" line`, Unified.form())
		}
	}
	return nil
}

// remnant doubts l, a line of prose, if it may be a part of an edit. The line of
// prose before it, if no patch is between them, is previous.
func (p *parser) remnant(l, previous line) error {
	format, problem := p.remnantOf(l, previous)
	if problem == "" {
		return p.unsupportedNotice(l)
	}
	return p.doubt(format, func() error { return p.syntax(l, problem, format.form()) })
}

// remnantOf returns the format that l seems to be of, and what is wrong with it.
// Each pattern is behind a cheap test, since a reply may be nearly all prose.
func (p *parser) remnantOf(l, previous line) (format Format, problem string) {
	text := l.trimmed()
	above := ""
	if previous.number == l.number-1 {
		above = previous.text
	}
	switch c := text[0]; {
	case hasSign(l.text) && p.isLooseChange(l.text, above):
		return Unified, "is a changed line outside any hunk"
	case strings.Contains(text, "old") && strings.ContainsAny(text, `"'“`+"`") && hasLooseOldText(text),
		strings.Contains(text, "{'") && pythonEdit.MatchString(text):
		return Edits, "looks like an edit, but is not valid JSON"
	case c == '{' && !p.fence.holdsCode():
		return Frames, "is not valid JSON"
	case l.last() && (isStartOf(text, "<<<<<<< SEARCH") || isStartOf(text, beginPatch)):
		// It is cut off, which is judged at the end.
	case c == '>' && quotedFormat(text) != "":
		return quotedFormat(text), `is a part of an edit with ">" before it`
	case c == '*' && misspeltEnvelope.MatchString(text):
		return Codex, "is not a marker as it must be written"
	case (c == '<' || c == '>' || strings.Contains(text, " SEARCH")) && misspeltBlock.MatchString(text):
		return Blocks, "is not a marker as it must be written, alone on its line"
	case (c == 'r' || c == 'c' || c == 'n') && looseHeader.MatchString(text):
		return Unified, `is a header line of git's, with no "diff --git a/old b/new" line above it`
	case c == 'F' && diffNotice.MatchString(text):
		return Unified, "tells of a change that the diff does not hold"
	case (c == '<' || c == '>') && normalRange.MatchString(strings.TrimSpace(above)):
		return Unified, "is part of a diff made without -u, which is not supported"
	}
	return "", ""
}

func hasLooseOldText(text string) bool {
	return (strings.Contains(text, "old_") || strings.Contains(text, "oldText") || strings.Contains(text, "oldString")) &&
		looseOldText.MatchString(text)
}

// isLooseChange reports whether text, which starts with a sign, is a changed
// line and no item of a list. The line right above it is above.
func (p *parser) isLooseChange(text, above string) bool {
	if p.fence.info == "diff" || p.fence.info == "patch" {
		return !isRule(text)
	}
	return isChange(above) && above[0] == '-' && isChange(text) && text[0] == '+'
}

// quotedFormat returns the format of the marker in a line of a Markdown quote.
func quotedFormat(text string) Format {
	text = strings.TrimLeft(text, "> ")
	switch marker, _ := envelopeMarker(text); {
	case marker != "":
		return Codex
	case isSearchMarker(text):
		return Blocks
	case strings.HasPrefix(text, gitHeader) || isHunkHeader(text) && parseRanges(text).known:
		return Unified
	}
	return ""
}
