package newtext

import (
	"strings"

	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/outline"
)

// maxBeside is the most bytes of a line that are read on either side of a match.
const maxBeside = 256

// before returns the text from the start of the match's line up to the match.
func (e Edit) before() string {
	if e.Doc.StartsLine(e.At.Start) {
		return ""
	}
	s := e.Doc.Shown(max(e.At.Start-maxBeside, 0), e.At.Start)
	return s[strings.LastIndexByte(s, '\n')+1:]
}

// after returns the text from the match to the end of that line.
func (e Edit) after() string {
	s, _, _ := strings.Cut(e.Doc.Shown(e.At.End, min(e.At.End+maxBeside, e.Doc.Len())), "\n")
	return s
}

// joinsLines finds an edit that takes away a newline at its edge, so that a line
// which it does not mention runs into another.
func (e Edit) joinsLines() *Slip {
	dropsLast := strings.HasSuffix(e.Old, "\n") && !strings.HasSuffix(strings.TrimRight(e.New, " \t"), "\n")
	dropsFirst := strings.HasPrefix(e.Old, "\n") && !strings.HasPrefix(strings.TrimLeft(e.New, " \t"), "\n")
	if !dropsLast && !dropsFirst || e.onlyJoins() {
		return nil
	}
	before, after := e.before(), e.after()
	firstNew, _, _ := strings.Cut(e.New+after, "\n")
	switch {
	case dropsLast && !align.IsBlank(after) && before+e.New != "":
		slip := &Slip{Kind: JoinsLines, Sample: after, Fix: new(e.New + "\n")}
		if dropsFirst || align.IsBlank(before+e.New) {
			slip.Fix = nil // one more newline would not be the whole cure
		}
		return slip
	case dropsFirst && !align.IsBlank(before) && !align.IsBlank(firstNew):
		return &Slip{Kind: JoinsLines, Sample: before, Fix: new("\n" + e.New)}
	}
	return nil
}

// onlyJoins reports whether the edit does nothing but put a space, or a separator
// and a space, in the place of a newline. Joining lines is then all that it can be for.
func (e Edit) onlyJoins() bool {
	const separators = " \t\n,;\\"
	kept := strings.Trim(e.Old, separators)
	if kept != strings.Trim(e.New, separators) {
		return false
	}
	if strings.HasSuffix(e.Old, "\n") {
		return kept == "" || strings.HasSuffix(e.New, " ")
	}
	return kept == "" || strings.ContainsAny(e.New[:1], ",;") || outline.Indent(e.New) == " "
}

// repeated finds an edit that adds text to a line, where the line has just that
// text already: the edit was sent before.
func (e Edit) repeated() *Slip {
	if len(e.New) <= len(e.Old) || len(e.New)-len(e.Old) > maxBeside {
		return nil
	}
	for from := 0; ; from++ {
		i := strings.Index(e.New[from:], e.Old)
		if i < 0 {
			return nil
		}
		from += i
		prefix, suffix := e.New[:from], e.New[from+len(e.Old):]
		// More brackets or more indentation are often meant.
		mayRepeat := strings.Trim(prefix+suffix, " \t()[]{}") == ""
		if !mayRepeat && strings.HasSuffix(e.before(), prefix) && strings.HasPrefix(e.after(), suffix) {
			return &Slip{Kind: Repeated}
		}
	}
}

// shallow finds one old line that matches inside its indentation, with new lines
// that are written as if the line had only the indentation that was sent.
func (e Edit) shallow() *Slip {
	first, rest, _ := strings.Cut(e.New, "\n")
	if align.IsBlank(rest) || align.IsBlank(first) || strings.Contains(strings.TrimSpace(e.Old), "\n") {
		return nil
	}
	missing, sent := e.before(), outline.Indent(e.Old)
	if missing == "" || !align.IsBlank(missing) || outline.Indent(first) != sent || outline.OpensString(first) {
		return nil
	}
	second, afterBlank := firstText(rest)
	// A new function starts with a blank line and no indentation, and a preprocessor's line has none.
	isDirective := strings.HasPrefix(second, "#") && !strings.HasPrefix(second, "# ")
	if outline.Closes(second) || isDirective || afterBlank && sent == "" {
		return nil
	}
	depth, realDepth := len(outline.Indent(second)), len(missing+sent)
	asIfShort := depth <= len(sent) || outline.Opens(first) && len(sent) < depth && depth < realDepth
	if !asIfShort && !e.closesAsIfShort(rest) {
		return nil
	}
	slip := &Slip{Kind: Shallow, Sample: second}
	// With no indentation sent, a block that follows may be meant to stand at the left edge.
	mayBeOutermost := sent == "" && depth == 0 && outline.Opens(second)
	if !mayBeOutermost && !anyLine(rest, outline.OpensString) {
		slip.Fix = new(first + "\n" + indented(rest, missing))
	}
	return slip
}

// doubled finds one old line that matches inside its indentation, with new text
// that has all of that indentation, and so would have it twice.
func (e Edit) doubled() *Slip {
	indent := outline.Indent(e.New)
	// More old lines would show that the model knows how deep the code is.
	if len(indent) <= len(outline.Indent(e.Old)) || strings.Contains(strings.TrimSpace(e.Old), "\n") {
		return nil
	}
	first, _, _ := strings.Cut(e.New, "\n")
	onlyIndents := strings.TrimSpace(e.New) == strings.TrimSpace(e.Old)
	if align.IsBlank(first) || onlyIndents || indent != e.before()+outline.Indent(e.Old) {
		return nil
	}
	return &Slip{Kind: Doubled, Sample: first}
}

// closesAsIfShort reports whether the new text opens a block, indents its body
// no further than the line really is, and closes it at the depth that was sent.
func (e Edit) closesAsIfShort(rest string) bool {
	first, _, _ := strings.Cut(e.New, "\n")
	body, _ := firstText(rest)
	opensNewBlock := outline.Opens(first) && !outline.Opens(e.Old)
	if !opensNewBlock || len(outline.Indent(body)) > len(e.before()+outline.Indent(e.Old)) {
		return false
	}
	return strings.HasSuffix(strings.TrimSpace(first), ":") || anyLine(rest, func(line string) bool {
		return outline.Closes(line) && outline.Indent(line) == outline.Indent(e.Old)
	})
}

// firstText returns the first line that is not blank, and whether one that is comes before it.
func firstText(lines string) (line string, afterBlank bool) {
	for line := range strings.SplitSeq(lines, "\n") {
		if !align.IsBlank(line) {
			return line, afterBlank
		}
		afterBlank = true
	}
	return "", afterBlank
}

func indented(lines, indent string) string {
	var b strings.Builder
	for line := range strings.Lines(lines) {
		if !align.IsBlank(line) {
			b.WriteString(indent)
		}
		b.WriteString(line)
	}
	return b.String()
}
