package newtext

import (
	"errors"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/nearmiss"
	"github.com/patchkit/patchkit/internal/text"
)

func (e Edit) nul() *Slip {
	at := strings.IndexByte(e.New, 0)
	if at < 0 {
		return nil
	}
	// A diff may hold the bytes of a new UTF-16 file.
	if _, _, err := text.Decode(e.New, nil); !errors.Is(err, text.ErrBinary) && e.Old == "" {
		return nil
	}
	sample, _, _ := strings.Cut(e.New[strings.LastIndexByte(e.New[:at], '\n')+1:], "\n")
	return &Slip{Kind: NUL, Sample: sample}
}

// isCallTag reports whether models wrap tool calls or their arguments in a tag of this name.
func isCallTag(name string) bool {
	switch name[strings.IndexByte(name, ':')+1:] {
	case "invoke", "parameter", "function", "function_calls", "tool_call", "tool_calls", "tool_use", "arg_value", "arguments",
		"content", "file_text", "insert_text", "new_str", "new_string", "new_text", "newText", "newString",
		"write_to_file", "replace_in_file", "apply_diff", "diff":
		return true
	}
	return false
}

// callTags finds closing tags at the end of the new text that nothing in it or in the file opens.
func (e Edit) callTags() *Slip {
	// The unchanged lines that end a hunk come after the tags.
	context := e.New[len(e.New)-align.Suffix(e.Old, e.New):]
	_, context, _ = strings.Cut(context, "\n")
	kept, tags := e.New[:len(e.New)-len(context)], ""
	// The next argument of the call may have run on.
	if at := strings.Index(kept, "</parameter>\n<parameter name="); at >= 0 {
		kept = kept[:at+len("</parameter>")]
	}
	const mostTags = 8
	for range mostTags {
		body, closes := strings.CutSuffix(strings.TrimRight(kept, " \t\n"), ">")
		start := strings.LastIndex(body[max(len(body)-40, 0):], "</")
		if !closes || start < 0 {
			break
		}
		start += max(len(body)-40, 0)
		name := body[start+len("</"):]
		if !isCallTag(name) || e.hasElement(name, body[:start]) {
			break
		}
		kept, tags = body[:start], body[start:]+">"+tags
	}
	if tags == "" {
		return nil
	}
	if e.WholeLines || context != "" || strings.HasSuffix(e.Old, "\n") {
		kept = text.Terminated(kept) + context
	} else if e.Old != "" {
		kept = strings.TrimSuffix(kept, "\n")
	}
	return &Slip{Kind: CallTags, Sample: tags, Fix: &kept}
}

// hasElement reports whether a tag is opened in the new text before its closer, or is in the file.
func (e Edit) hasElement(name, before string) bool {
	isNear := func(s string) bool { return strings.Contains(s, "<"+name) || strings.Contains(s, "</"+name+">") }
	if strings.Contains(before, "<"+name) || isNear(e.nearby()) {
		return true
	}
	return e.Doc.Contains(text.Pattern{Text: "<" + name}) ||
		e.Doc.Contains(text.Pattern{Text: "</" + name + ">"})
}

// lineNumbers finds new text in which every line is either the old text's or has
// the next number of a series, and a viewer's separator.
func (e Edit) lineNumbers() *Slip {
	if !anyLine(e.New, startsWithNumber) {
		return nil
	}
	old := lineSet(e.Old)
	var plain strings.Builder
	var sample, separator string
	first, last, count := 0, 0, 0
	padded := true // whether a space follows each separator that the line's own indentation does not explain
	for line := range strings.Lines(e.New) {
		content := strings.TrimSuffix(line, "\n")
		if align.IsBlank(content) || old[content] {
			plain.WriteString(line)
			continue
		}
		number, sep, rest, ok := nearmiss.CutNumber(content)
		if count == 0 {
			first, sample, separator = number, content, sep
		}
		// A model numbers the lines that it adds as it likes, but never backwards.
		inSeries := count == 0 || number == last || number == last+1
		if !ok || !inSeries || sep != "" && sep != separator {
			return nil
		}
		last, count = number, count+1
		padded = padded && (rest == "" || (len(rest)-len(strings.TrimLeft(rest, " ")))%2 == 1)
		plain.WriteString(rest + line[len(content):])
	}
	if separator == "" || e.numbersMayBeData(separator, sample, first, last) {
		return nil
	}
	slip := &Slip{Kind: LineNumbers, Sample: sample}
	// A space after each separator may be the viewer's or the line's.
	if !padded {
		slip.Fix = new(plain.String())
	}
	return slip
}

func startsWithNumber(line string) bool {
	rest := strings.TrimLeft(line, " ")
	return rest != "" && '0' <= rest[0] && rest[0] <= '9'
}

// numbersMayBeData reports whether lines numbered first to last may be the file's own.
func (e Edit) numbersMayBeData(separator, sample string, first, last int) bool {
	hasNumber := func(line string) bool {
		_, sep, _, _ := nearmiss.CutNumber(line)
		return sep == separator
	}
	if anyLine(e.nearby(), hasNumber) {
		return true
	}
	onlyViewersWrite := separator == "→" || separator == "\t" && strings.HasPrefix(sample, "   ")
	if onlyViewersWrite {
		return false
	}
	if e.hasExtension(".csv", ".tsv", ".psv", ".tab", ".tbl", ".dat", ".data", ".log", ".out", ".golden", ".snap", ".sql") {
		return true
	}
	// Otherwise the numbers must be about those that a viewer would show there.
	line := e.Doc.Number(e.At.Start)
	switch {
	case e.Old == "" && e.At.Start == 0:
		mayBeTable := separator == "\t" && e.hasExtension(".txt", "")
		return mayBeTable || separator == ":" || first != 1 || last < 3
	case separator == ":":
		return first != line || sample[0] == ' '
	case separator == "|" && first < last:
		return false // this is how refusals and the read tool number lines, also lines that have moved since
	}
	return first < line || first > line+strings.Count(e.New, "\n")
}

// diffSigns finds new text that is a diff: every line is the old text's, or has a sign.
func (e Edit) diffSigns() *Slip {
	if !anyLine(e.New, hasPlus) || e.hasExtension(".diff", ".patch", ".rej", ".txtar", ".golden", ".snap") {
		return nil
	}
	old := lineSet(e.Old)
	var result strings.Builder
	sample, signed, removals := "", 0, 0
	for line := range strings.Lines(e.New) {
		content := strings.TrimSuffix(line, "\n")
		switch {
		case align.IsBlank(content) || old[content]:
			result.WriteString(line)
		case content[0] == ' ' && old[content[1:]]:
			result.WriteString(line[1:])
		case content[0] == '-' && old[content[1:]]:
			removals++
		case content[0] == '+':
			result.WriteString(line[1:])
			if hasPlus(content) {
				sample, signed = content, signed+1
			}
		default:
			return nil
		}
	}
	if signed == 0 || removals == 0 && e.plusMayBeText(sample, signed) || e.isAmongDiffLines() {
		return nil
	}
	fix := result.String()
	if !strings.HasSuffix(e.New, "\n") {
		fix = strings.TrimSuffix(fix, "\n")
	}
	return &Slip{Kind: DiffSigns, Sample: sample, Fix: &fix}
}

// hasPlus reports whether a line starts with a "+" that may be a diff's. It is not
// before a digit, or as a part of "++" or of a table's border.
func hasPlus(line string) bool {
	rest, ok := strings.CutPrefix(line, "+")
	return ok && rest != "" && !strings.ContainsAny(rest[:1], "+-=0123456789")
}

// plusMayBeText reports whether so many lines like sample may be a list, or a lone line may be meant.
func (e Edit) plusMayBeText(sample string, count int) bool {
	// As a diff's line it would be indented by one space, so it is a list's item or the like.
	if strings.HasPrefix(sample, "+ ") && !strings.HasPrefix(sample, "+  ") || e.hasExtension(".pug", ".jade", ".sass") {
		return true
	}
	continuesLine := !e.Doc.StartsLine(e.At.Start) && !anyLine(e.New[1:], hasPlus) // as in a sum
	isWholeFile := e.Old == "" && e.Doc.Empty()
	return continuesLine || isWholeFile && count == 1
}

func (e Edit) isAmongDiffLines() bool {
	return anyLine(e.nearby(), func(line string) bool {
		return slices.ContainsFunc([]string{"+", "@@", "```diff", "```patch"}, func(s string) bool { return strings.HasPrefix(line, s) })
	})
}
