package patch

import (
	"cmp"
	"strings"

	"github.com/patchkit/patchkit/edits"
)

// surroundings is what the parser remembers of the prose that it has passed.
type surroundings struct {
	begun bool // something other than white space has been consumed
	first line // the first line of prose, to quote if no edit follows
	last  line // the last line of prose that was not blank, if no patch follows it
	fence fence
	lead
	// doubts holds, by format, the first prose that looks like a broken edit.
	// Beside edits of another format it is more likely a sample of code, so it
	// is refused only beside its own, or alone. The empty format is for alone.
	doubts map[Format]*edits.Refusal
	// wreck is set from a malformed frame to the next, to report it once.
	wreck bool
	// emptyList is set by a line "[]", which is the answer if nothing else is.
	emptyList bool
}

// passed notes that a patch or a JSON value was consumed.
func (s *surroundings) passed() { s.begun, s.lead, s.last = true, lead{}, line{} }

// A fence is the opening line of a Markdown code block.
type fence struct{ indent, mark, info string }

func parseFence(text string) (fence, bool) {
	rest := strings.TrimSpace(text)
	if !strings.HasPrefix(rest, "```") && !strings.HasPrefix(rest, "~~~") {
		return fence{}, false
	}
	info := strings.TrimLeft(rest, rest[:1])
	f := fence{indentation(text), rest[:len(rest)-len(info)], strings.TrimSpace(info)}
	return f, !strings.Contains(info, "`")
}

func (f fence) open() bool { return f.mark != "" }

// holdsCode reports whether the fence is for a language that no frame is in.
func (f fence) holdsCode() bool {
	return f.info != "" && !strings.Contains(strings.ToLower(f.info), "json") && !isAmong(f.info, "frames text txt")
}

func (f fence) closedBy(text string) bool {
	end, ok := parseFence(text)
	return ok && f.open() && end.info == "" && strings.HasPrefix(end.mark, f.mark)
}

// prose consumes the rest of the line, or else up to the end of JSON in it.
// It holds no more than the head of a line.
func (p *parser) prose() error {
	in := p.in
	long := false
	for i := 0; ; i++ {
		if i >= maxHead {
			in.skip(i)
			i, long = 0, true
		}
		i += plainPrefix(in.text[i:min(len(in.text), maxHead)])
		c, ok := in.at(i)
		switch {
		case (!ok || c == '\n') && long:
			in.skip(min(i+1, len(in.text)))
			p.passed()
			return nil
		case !ok || c == '\n':
			l := line{text: in.text[:i], number: in.number, size: min(i+1, len(in.text)), ended: ok}
			in.skip(l.size)
			return p.note(l)
		case c == '{' || c == '[':
			if leads := !long && strings.TrimRight(in.text[:i], " \t") == ""; p.opensJSON(i, leads) {
				in.skip(i)
				return p.json(leads)
			}
		case c == '"' || c == '\'':
			if err := p.strayKey(i); err != nil {
				return err
			}
		}
	}
}

// proseStops are the bytes that end a line, or may start JSON or a key.
var proseStops = [256]bool{'\n': true, '{': true, '[': true, '"': true, '\'': true}

// plainPrefix counts the leading bytes of s that prose need not look at.
func plainPrefix(s string) int {
	for i := range len(s) {
		if proseStops[s[i]] {
			return i
		}
	}
	return len(s)
}

// note takes in a line of prose.
func (p *parser) note(l line) error {
	text := l.trimmed()
	if text == "" {
		return nil
	}
	if p.first.number == 0 {
		p.first = l
	}
	previous := p.last
	p.begun, p.last = true, l
	if f, ok := parseFence(l.text); ok {
		if p.fence.closedBy(l.text) {
			f = fence{}
			// A path may have a fence to itself, but a command is no path.
			if !hasPathSigns(p.above) || strings.Contains(p.above, " ") {
				p.above = ""
			}
		}
		p.fence, p.label = f, f.info
		return nil
	}
	if !isWrapper(text) {
		p.above = text
	}
	if !p.fence.open() {
		p.remember(text)
	}
	return p.remnant(l, previous)
}

// doubt records prose that may be a broken edit in the given format.
func (p *parser) doubt(format Format, refuse func() error) error {
	if p.doubts[format] != nil || format == Frames && p.wreck {
		return nil
	}
	if p.doubts == nil {
		p.doubts = map[Format]*edits.Refusal{}
	}
	p.doubts[format] = asRefusal(refuse())
	return p.raiseDoubt()
}

func (p *parser) raiseDoubt() error {
	refusal := p.doubts[p.format]
	if refusal == nil || p.format == "" {
		return nil
	}
	if p.format == Frames {
		delete(p.doubts, Frames)
		return p.refuseFrame(refusal)
	}
	return refusal
}

// finish judges the input once all of it has been read.
func (p *parser) finish() error {
	p.file = ""
	if err := p.in.failure(); err != nil {
		return err
	}
	if p.stopsInOpener() {
		return p.truncated(p.last, p.format.noun(), "Send it whole.")
	}
	if p.found {
		return nil
	}
	if p.format == "" || p.format == Edits {
		if refusal := cmp.Or(p.doubts[Edits], p.doubts[""]); refusal != nil {
			return refusal
		}
		if p.emptyList {
			return nil
		}
	}
	for _, format := range [...]Format{Codex, SmartPatch, Blocks, Unified} {
		if refusal := p.doubts[format]; refusal != nil && p.format == "" {
			return refusal
		}
	}
	advice := p.format.form()
	switch text := p.first.trimmed(); {
	case !p.begun:
		return &edits.Refusal{Kind: edits.Syntax, Line: 1, Message: "Your input is empty.\n" + advice}
	case strings.Contains(text, "\x00"):
		advice = "It has NUL bytes: send UTF-8, or UTF-16 with a byte order mark."
	case strings.Contains(text, "\r"):
		advice = "Its lines end in CR alone: end them with LF or CRLF."
	}
	p.first.number = max(p.first.number, 1)
	return p.syntax(p.first, "is not the start of "+p.format.noun()+", and none follows", advice)
}

// stopsInOpener reports whether the input ends as another patch was beginning.
func (p *parser) stopsInOpener() bool {
	text := p.last.trimmed()
	if p.found && p.announcesPatch(text) {
		return true
	}
	// A few of these signs are also a rule in Markdown, and so are more on a whole line.
	if text == "" || p.found && (text == "---" || text == "***") || p.last.ended && (!p.found || len(text) < 5 || isRule(text)) {
		return false
	}
	begins := func(format Format, opener string) bool {
		return (p.format == "" || p.format == format) && isStartOf(text, opener)
	}
	return begins(Codex, beginPatch) || begins(SmartPatch, beginPatch) ||
		begins(Unified, "diff --git") || begins(Unified, "@@ -") ||
		begins(Blocks, "<<<<<<< SEARCH") || begins(Blocks, "------- SEARCH")
}

// announcesPatch reports whether text, the last line of prose, is one that only
// comes right before a patch.
func (p *parser) announcesPatch(text string) bool {
	f, isFence := parseFence(text)
	switch {
	case isFence && (f.info != "" || !p.fence.open()):
		return f.info != ""
	case p.format == Codex:
		return strings.Contains(text, "apply_patch <<")
	case p.format == Unified:
		return strings.HasPrefix(text, "diff -")
	}
	// After other prose, a path may be an item of a summary.
	name := pathIn(p.above)
	return p.format == Blocks && !strings.Contains(name, " ") && len(filesIn(name, "")) > 0 && (p.fence.open() || p.earlier[1] == "")
}
