package nearmiss

import (
	"encoding/json"
	"strconv"
	"strings"
)

// A reading is an edit with any slip taken off that wraps the whole of it.
type reading struct {
	old, new   string
	causes     Causes
	startsLine bool
	nextIndent string // the start of the line after, which both texts had
	doubtful   bool   // the old text is clear, but not what the new text means
	sent       string // the old text as it was sent
}

// unwrap returns the edit as it is, then without pasted line numbers or a level
// of escaping, if it may have them.
func unwrap(e Edit) []*reading {
	readings := []*reading{{old: e.Old, new: e.New, startsLine: e.WholeLines, sent: e.Old}}
	if r := unescaped(*readings[0], e.WholeLines); r != nil {
		readings = append(readings, r)
	}
	for _, r := range readings {
		if r = unnumbered(*r); r != nil {
			readings = append(readings, r)
			if r.causes == LineNumbers {
				// A tab after the number looks unescaped, so this order differs.
				if r = unescaped(*r, e.WholeLines); r != nil {
					readings = append(readings, r)
				}
			}
		}
	}
	for _, r := range readings {
		r.trimEdges()
	}
	return readings
}

// trimEdges drops the parts of neighbouring lines that both texts have.
func (r *reading) trimEdges() {
	if !r.startsLine && strings.HasPrefix(r.old, "\n") {
		if strings.HasPrefix(r.new, "\n") {
			r.old, r.new, r.startsLine = r.old[1:], r.new[1:], true
		} else if r.new == "" && !strings.HasSuffix(r.old, "\n") {
			r.old, r.startsLine = r.old[1:]+"\n", true
		}
	}
	if i := strings.LastIndexByte(r.old, '\n'); i >= 0 && i+1 < len(r.old) && blank(r.old[i:]) {
		indent := r.old[i+1:]
		r.doubtful = r.doubtful || !strings.HasSuffix(r.new, "\n"+indent)
		r.old, r.new, r.nextIndent = r.old[:i+1], strings.TrimSuffix(r.new, indent), indent
	}
}

// cutNumber splits a line such as "  12\ttext" or "12 | text". The separator is
// empty if the line ends after the number.
func cutNumber(line string) (number int, separator, rest string, ok bool) {
	digits := strings.TrimLeft(line, " ")
	rest = strings.TrimLeft(digits, "0123456789")
	number, err := strconv.Atoi(digits[:len(digits)-len(rest)])
	if err != nil {
		return 0, "", line, false
	}
	for _, separator := range []string{"\t", "→", "|", " |", ":", "│", " │"} {
		if after, ok := strings.CutPrefix(rest, separator); ok {
			return number, separator, after, true
		}
	}
	return number, "", "", blank(rest)
}

func unnumbered(r reading) *reading {
	old := strings.Split(r.old, "\n")
	separator, last, padded := "", -1, true
	for i, line := range old {
		if blank(line) {
			continue
		}
		number, sep, rest, ok := cutNumber(line)
		if !ok || number <= last || sep != "" && separator != "" && sep != separator {
			return nil
		}
		if last, old[i] = number, rest; sep != "" {
			separator = sep
		}
		padded = padded && (rest == "" || rest[0] == ' ')
	}
	if separator == "" {
		return nil
	}
	pad := ""
	if padded && separator != "\t" && separator != "→" {
		pad = " "
	}
	for i, line := range old {
		old[i] = strings.TrimPrefix(line, pad)
	}
	updated := strings.Split(r.new, "\n")
	numbered, bare := 0, 0
	for i, line := range updated {
		if _, sep, rest, ok := cutNumber(line); ok && (sep == separator || sep == "") {
			updated[i] = strings.TrimPrefix(rest, pad)
			numbered++
		} else if !blank(line) {
			bare++
			// A gutter with no number in it cannot be told from indentation.
			rest := strings.TrimLeft(line, " +")
			r.doubtful = r.doubtful || rest != line && strings.HasPrefix(rest, strings.TrimSpace(separator)) && (separator != "\t" || strings.HasPrefix(rest, "\t"))
		}
	}
	r.doubtful = r.doubtful || numbered > 0 && bare > 0 && numbered < min(len(old)/2, bare)
	r.old, r.new = strings.Join(old, "\n"), strings.Join(updated, "\n")
	r.causes, r.startsLine = r.causes|LineNumbers, true
	return &r
}

// escapes undoes one level of escaping. It returns the characters that followed
// a backslash, and false if some backslash starts no escape.
func escapes(s string) (plain, used string, ok bool) {
	var b strings.Builder
	ok = true
	for {
		before, after, found := strings.Cut(s, `\`)
		if b.WriteString(before); !found {
			return b.String(), used, ok
		}
		text, size := escape(after)
		if size == 0 {
			text, ok = `\`, false
		} else if !strings.Contains(used, after[:1]) {
			used += after[:1]
		}
		b.WriteString(text)
		s = after[size:]
	}
}

func escape(s string) (text string, size int) {
	if s == "" {
		return "", 0
	}
	if i := strings.IndexByte("nt\"'`\\", s[0]); i >= 0 {
		return "\n\t\"'`\\"[i:][:1], 1
	}
	// A character outside the basic plane is a pair of escapes.
	for _, size := range []int{5, 11} {
		if s[0] == 'u' && len(s) >= size && json.Unmarshal([]byte(`"\`+s[:size]+`"`), &text) == nil && !strings.Contains(text, "\ufffd") {
			return text, size
		}
	}
	return "", 0
}

func unescaped(r reading, wholeLines bool) *reading {
	// The newline that ends a block or hunk is the format's, not the text's.
	end := ""
	if wholeLines {
		end = "\n"
	}
	sent := strings.TrimSuffix(r.new, end)
	old, used, ok := escapes(strings.TrimSuffix(r.old, end))
	if !ok || used == "" {
		return nil
	}
	updated, usedNew, ok := escapes(sent)
	// What the old text shows to be escaped must be so throughout the new text.
	raw := false
	for _, c := range []byte(used) {
		if text, _ := escape(string(c)); c != '\\' && text != "" {
			raw = raw || strings.Count(updated, text) > strings.Count(strings.ReplaceAll(sent, `\\`, ""), `\`+string(c))
		}
	}
	unproven := strings.Trim(usedNew, used) != "" && !strings.Contains(used, "n")
	switch {
	case raw && !strings.ContainsAny(usedNew, used):
		updated = sent // only the old text has the slip
	case raw || !ok || unproven:
		r.doubtful = true
	}
	whole := func(s string) string {
		if s == "" || strings.HasSuffix(s, end) {
			return s
		}
		return s + end
	}
	if r.old = whole(old); r.new != "" {
		r.new = updated + end
		if strings.HasSuffix(old, end) {
			r.new = whole(updated)
		}
	}
	r.causes |= Escaping
	return &r
}
