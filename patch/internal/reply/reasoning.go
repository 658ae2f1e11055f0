package reply

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/internal/lines"
)

// Models draft edits while they reason, and drop them. Reasoning is between two
// tags, or before a lone closing tag where the host's prompt had the opening one.

// reasoningTags are the names of the tags, each with its last bracket.
var reasoningTags = [...]string{"think>", "thinking>", "thought>", "reasoning>"}

// tagState is what a scan remembers of such tags.
type tagState struct {
	reasoned bool // some reasoning was passed over
	// opened is set once an opening tag was seen, if only in a sentence or a code
	// fence. patchesBefore is Scan.Patches at the last one.
	opened        bool
	patchesBefore int
}

// A tag is a reasoning tag in the window.
type tag struct {
	name    string
	closing bool
	end     int // the offset after it
}

// tagAt returns the reasoning tag at offset i, where there is a "<". A tag in
// quotes is spoken of, and is none.
func tagAt(in *lines.Reader, i int) (tag, bool) {
	t := tag{closing: in.Has(i+1, "/"), end: i + 1}
	if t.closing {
		t.end++
	}
	for _, name := range reasoningTags {
		if !in.Has(t.end, name) {
			continue
		}
		t.name, t.end = name, t.end+len(name)
		before := in.Window()[:i]
		inCode := strings.Count(before, "`")%2 == 1 && !strings.HasSuffix(before, "```")
		inQuotes := i > 0 && strings.IndexByte(`"'`, before[i-1]) >= 0 && in.Has(t.end, before[i-1:])
		return t, !inCode && !inQuotes
	}
	return tag{}, false
}

// followsWord reports whether a tag after before is in a sentence: "strip the <think> tag".
func followsWord(before string) bool {
	words := strings.TrimRight(before, " ")
	last, _ := utf8.DecodeLastRuneInString(words)
	return words != before && (unicode.IsLetter(last) || last == ',')
}

// readTag consumes the reasoning that the tag at offset i opens or closes, and
// reports whether there is any.
func (s *Scan) readTag(i int) (bool, error) {
	in := s.In
	t, ok := tagAt(in, i)
	if !ok {
		return false, nil
	}
	spokenOf := followsWord(in.Window()[:i])
	if !t.closing {
		s.tags.opened, s.tags.patchesBefore = true, s.Patches
		if spokenOf || s.Prose.Fence.Open() {
			return false, nil
		}
		return true, s.skipReasoning(i, t)
	}
	next, more := in.At(in.Span(t.end, " \t\r"))
	inSentence := spokenOf && more && next != '\n'
	closesNothing := s.tags.opened && s.tags.patchesBefore == s.Patches
	if inSentence || closesNothing {
		return false, nil
	}
	inDoubt := spokenOf || s.tags.opened || s.Prose.Fence.Open()
	hasDrafts := s.Patches > 0 || s.Count > 0
	if hasDrafts && (inDoubt || s.RetractAll == nil) {
		return true, in.Syntax(in.Head(), "ends reasoning that has edits in it, which may be drafts",
			"Send the edits that you mean again, with no reasoning tag after them.")
	}
	if s.Count > 0 {
		s.RetractAll()
	}
	in.Skip(t.end)
	in.StartLine()
	s.restart()
	s.tags.reasoned = true
	return true, nil
}

// skipReasoning consumes up to the end of the reasoning that open starts at offset i.
func (s *Scan) skipReasoning(i int, open tag) error {
	in := s.In
	first := lines.Line{Text: "<" + open.name, Number: in.Number()}
	if strings.TrimSpace(in.Window()[:i]) != "" {
		s.Prose.Interrupt(in.Window()[:i], in.Number())
	}
	in.Skip(open.end)
	if !skipToClosingTag(in, func(t tag, _ string) bool { return t.name == open.name }) {
		return in.Truncated(first, "reasoning", `End it with "</`+open.name+`", and send the edits after that.`)
	}
	s.tags.reasoned = true
	return nil
}

// skipToClosingTag consumes up to the end of the first closing tag that is wanted,
// given the start of its line. It reports false at the end of the input.
// A tag on a changed line or in a JSON string is the content of a draft.
func skipToClosingTag(in *lines.Reader, wanted func(t tag, before string) bool) bool {
	for i := 0; ; i++ {
		c, ok := in.At(i)
		switch {
		case !ok:
			in.Skip(i)
			return false
		case c == '\n' || i >= lines.MaxHead && c != '<':
			in.Skip(i + 1)
			i = -1
		case c == '<':
			t, ok := tagAt(in, i)
			before := in.Window()[:i]
			inDraft := lines.IsChange(before) && !in.MidLine() || strings.HasSuffix(before, `\n`)
			if ok && t.closing && !inDraft && wanted(t, before) {
				in.Skip(t.end)
				in.StartLine()
				return true
			}
		}
	}
}

// skipToLoneTag looks for a closing tag which shows that the faulty text that err
// refuses was a draft. It reports whether the scan goes on from there.
func (s *Scan) skipToLoneTag(err error) bool {
	in, refusal := s.In, lines.AsRefusal(err)
	if s.RetractAll == nil || s.tags.opened || refusal == nil || refusal.Kind == edits.TooLarge {
		return false
	}
	in.EndPatch()
	// The rest of the faulty patch is still to come, and may have the tag as content.
	found := skipToClosingTag(in, func(_ tag, before string) bool {
		mayBeContent := before != "" && lines.IsBody(before) || strings.Contains(before, `":`)
		return in.Number() > refusal.Line && !mayBeContent && !followsWord(before)
	})
	if !found {
		return false
	}
	next := in.After(in.Head()).Text
	moreOfHunk := !lines.IsEmpty(next) && lines.IsBody(next) && !lines.IsFileLine(next) || lines.IsHunkHeader(next)
	return !moreOfHunk
}

// mayBeDraft reports whether a closing tag lies ahead, which would make a draft
// of what is being read.
func (s *Scan) mayBeDraft() bool {
	for l := range s.In.Ahead(s.In.Head()) {
		for _, name := range reasoningTags {
			if strings.Contains(l.Text, "</"+name) {
				return true
			}
		}
	}
	return false
}
