package nearmiss

import (
	"encoding/json"
	"strings"
	"unicode/utf8"
)

// escapes undoes one level of escaping. It returns the characters that followed
// a backslash, and false if some backslash starts no escape.
func escapes(s string) (plain, used string, ok bool) {
	var b strings.Builder
	ok = true
	for {
		before, after, found := strings.Cut(s, `\`)
		b.WriteString(before)
		if !found {
			return b.String(), used, ok
		}
		text, size := escape(after)
		if size == 0 {
			text, ok = `\`, false
		} else if letter := strings.Replace(after[:1], "r", "n", 1); !strings.Contains(used, letter) {
			used += letter
		}
		b.WriteString(text)
		s = after[size:]
	}
}

// escape reads the escape whose backslash came before s. Its size is 0 if it is none.
func escape(s string) (text string, size int) {
	if s == "" {
		return "", 0
	}
	if strings.HasPrefix(s, `r\n`) {
		return "\n", 3
	}
	if i := strings.IndexByte("nt\"'`\\/$", s[0]); i >= 0 {
		return "\n\t\"'`\\/$"[i:][:1], 1
	}
	// A character outside the basic plane is a pair of escapes.
	for _, size := range []int{5, 11} {
		if s[0] != 'u' || len(s) < size {
			break
		}
		err := json.Unmarshal([]byte(`"\`+s[:size]+`"`), &text)
		if err == nil && !strings.Contains(text, "\ufffd") {
			return text, size
		}
	}
	return "", 0
}

// unescaped returns r with one level of escaping taken off, or nil if it has none.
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
	switch {
	case raw && !strings.ContainsAny(usedNew, used):
		updated = sent // only the old text has the slip
	case raw || !ok || mayMeanEscapes(sent, usedNew, used):
		r.doubtful = true
	}
	whole := func(s string) string {
		if s == "" || strings.HasSuffix(s, end) {
			return s
		}
		return s + end
	}
	r.old = whole(old)
	if r.new != "" {
		r.new = updated + end
		if strings.HasSuffix(old, end) {
			r.new = whole(updated)
		}
	}
	r.causes |= Escaping
	return &r
}

// mayMeanEscapes reports whether some of the escapes that new text has may be its
// own, given those that the old text shows to be a slip.
func mayMeanEscapes(text, has, shown string) bool {
	// Bare quotes show that not all of the text was escaped.
	if strings.ContainsAny(shown, "nt") && escapesInQuotes(text, false) {
		return true
	}
	bare := strings.Contains(strings.NewReplacer(`\\`, "", `\"`, "").Replace(text), `"`)
	return strings.ContainsFunc(has, func(r rune) bool {
		isSpace := r == 'n' || r == 't'
		switch {
		case strings.ContainsRune(shown, r):
			return false
		case r == '/' || r == '$' || bare && !isSpace:
			return true
		case strings.Contains(shown, "n"):
			return false // text whose newlines are escaped is escaped throughout
		case !isSpace:
			return true
		}
		// A single old line cannot show escaped newlines, but the new text can have no other.
		allNewlinesEscaped := strings.Contains(has, "n") && !strings.Contains(text, "\n")
		return !allNewlinesEscaped || escapesInQuotes(text, true)
	})
}

// escapesInQuotes reports whether s has an escaped newline or tab between two
// quotes, where it may be a literal's own. Double quotes are escaped or bare.
func escapesInQuotes(s string, escaped bool) bool {
	s = strings.NewReplacer(`\\`, "", `"""`, "", "'''", "").Replace(s)
	for _, mark := range []byte(`"'`) {
		open := -1
		for i := range len(s) {
			if s[i] != mark || strings.HasSuffix(s[:i], `\`) != (escaped && mark == '"') {
				continue
			}
			before, _ := utf8.DecodeLastRuneInString(s[:i])
			after, _ := utf8.DecodeRuneInString(s[i+1:])
			switch {
			case open < 0 && mark == '\'' && isWord(before) && isWord(after): // an apostrophe
			case open < 0:
				open = i
			case strings.Contains(s[open:i], `\n`) || strings.Contains(s[open:i], `\t`):
				return true
			default:
				open = -1
			}
		}
	}
	return false
}
