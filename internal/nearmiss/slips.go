package nearmiss

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/patchkit/patchkit/internal/align"
	"github.com/patchkit/patchkit/internal/outline"
)

// slips is what the bodies of the old lines show of how the model miscopies.
type slips struct {
	causes   Causes
	trailing bool              // it adds trailing space
	fancy    string            // the typographic characters that it writes for plain ones
	plain    bool              // it writes plain ones for typographic
	inCode   bool              // it did so in a line of code, or in a comment
	form     *norm.Form        // the file's, where it used the other
	gaps     map[string]string // what the file has for runs of space inside lines
}

// units splits text into runs of white space and single characters, each with its accents.
func units(s string) (list []string) {
	for s != "" {
		n := len(s) - len(strings.TrimLeftFunc(s, unicode.IsSpace))
		if n == 0 {
			n = max(norm.NFC.NextBoundaryInString(s, true), 1)
		}
		n = len(s) - len(strings.TrimLeftFunc(s[n:], zeroWidth))
		if r, _ := utf8.DecodeRuneInString(s); zeroWidth(r) && n < len(s) {
			n += max(norm.NFC.NextBoundaryInString(s[n:], true), 1)
		}
		list, s = append(list, s[:n]), s[n:]
	}
	return list
}

func plainText(s string) string {
	return strings.Map(func(r rune) rune {
		if zeroWidth(r) {
			return -1
		}
		return plain(r)
	}, s)
}

// compare reports whether two bodies differ only mechanically.
func (s *slips) compare(sent, has string) bool {
	a, b := units(sent), units(has)
	if len(a) != len(b) {
		return false
	}
	for i, x := range a {
		switch y := b[i]; {
		case x == y:
		case plainText(x) == plainText(y):
			s.causes |= Typography
			s.noteTypography(x, y, has)
		case norm.NFC.String(x) == norm.NFC.String(y):
			s.causes |= Normalization
			s.form = new(norm.NFD)
			if norm.NFC.IsNormalString(y) {
				*s.form = norm.NFC
			}
		case align.IsBlank(x) && align.IsBlank(y) && strings.Contains(x+y, "\t"):
			s.causes |= Tabs
			if s.gaps == nil {
				s.gaps = make(map[string]string)
			}
			if known, ok := s.gaps[x]; ok && known != y || x == " " {
				y = "" // it stands for several things
			}
			s.gaps[x] = y
		default:
			return false
		}
	}
	return true
}

// noteTypography records that the model wrote one unit where the file's line has another.
func (s *slips) noteTypography(sent, has, line string) {
	if sent == plainText(sent) {
		hasComment := outline.IsComment(line) || strings.Contains(line, " // ") || strings.Contains(line, " # ")
		s.plain, s.inCode = true, s.inCode || hasComment || looksLikeCode(line)
	}
	if has == plainText(has) && !strings.Contains(s.fancy, sent) {
		s.fancy += sent
	}
}

// mergeBody makes in has the change that turns sent into wanted, all of them bodies.
func (m *merger) mergeBody(sent, wanted, has string) string {
	if sent == wanted {
		return has
	}
	a, b, own := units(sent), units(wanted), units(has)
	if len(a) != len(own) {
		return m.doubt()
	}
	// By words, so that chance letters do not split the change.
	wordsA, endsA := words(a)
	wordsB, endsB := words(b)
	var out strings.Builder
	done := 0
	for _, s := range align.Tokens(wordsA, wordsB) {
		out.WriteString(strings.Join(own[done:endsA[s.OldStart]], ""))
		out.WriteString(m.cleanUnits(b, endsB[s.NewStart], endsB[s.NewEnd]))
		done = endsA[s.OldEnd]
	}
	return out.String() + strings.Join(own[done:], "")
}

// words joins units into words; starts[i] is the unit at which word i starts.
func words(units []string) (list []string, starts []int) {
	for i := 0; i < len(units); {
		start := i
		for i++; i < len(units) && startsWord(units[start]) && startsWord(units[i]); {
			i++
		}
		list, starts = append(list, strings.Join(units[start:i], "")), append(starts, start)
	}
	return list, append(starts, len(units))
}

func startsWord(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return isWord(r)
}

func (m *merger) cleanBody(body string) string {
	if m.slips.causes == 0 {
		return body
	}
	list := units(body)
	return m.cleanUnits(list, 0, len(list))
}

// cleanUnits takes the old text's slips off list[from:to], which is new text.
func (m *merger) cleanUnits(list []string, from, to int) string {
	out := slices.Clone(list[from:to])
	for i, unit := range out {
		ascii := plainText(unit)
		switch gap, known := m.slips.gaps[unit]; {
		case known && gap != "":
			out[i] = gap
		case known || m.slips.gaps != nil && align.IsBlank(unit) && unit != " ":
			m.doubt()
		case ascii != unit && m.slips.fancy != "":
			const quotes = "‘’“”"
			seen := strings.Contains(m.slips.fancy, unit) || strings.Contains(quotes, unit) && strings.ContainsAny(m.slips.fancy, quotes)
			out[i] = ascii
			if !seen || m.uses(unit) {
				m.doubt() // this one may be meant
			}
		case m.slips.plain && m.nearbyKin(unit) && m.isProse(list):
			out[i] = m.typeset(list, from+i)
		case m.slips.form != nil:
			out[i] = m.slips.form.String(unit)
		}
	}
	return strings.Join(out, "")
}

// uses reports whether the file has a character of its own accord.
func (m *merger) uses(unit string) bool {
	used, known := m.used[unit]
	if !known {
		used = strings.Contains(m.far, unit)
		m.used[unit] = used
	}
	return used
}

// isProse reports whether a new line is words rather than code, in which plain
// quotes are meant. Where the slip shows only in comments, it must be one too.
func (m *merger) isProse(units []string) bool {
	line := strings.Join(units, "")
	return !looksLikeCode(line) && (outline.IsComment(line) || !m.slips.inCode)
}

func looksLikeCode(line string) bool {
	quoteInBrackets := slices.ContainsFunc([]string{`("`, "('", `["`, "['"}, func(s string) bool { return strings.Contains(line, s) })
	return quoteInBrackets || strings.ContainsAny(line, "={}<>_\\") || strings.HasSuffix(line, ";")
}

// nearbyKin reports whether unit is a quote or hyphen, and the file has its
// typographic kin nearby.
func (m *merger) nearbyKin(unit string) bool {
	kin, ok := map[string]string{"'": "‘’", `"`: "“”", "-": "‐‑‒–—―−"}[unit]
	return ok && strings.ContainsAny(m.nearby, kin)
}

// typeset returns the quote or hyphen list[i] as the file would have it.
func (m *merger) typeset(list []string, i int) string {
	unit := list[i]
	opens := i == 0 || align.IsBlank(list[i-1]) || strings.ContainsAny(list[i-1], `([{"'-=`)
	closes := i == len(list)-1 || !startsWord(list[i+1])
	standsAlone := i > 0 && opens && (i == len(list)-1 || align.IsBlank(list[i+1]))
	switch {
	case unit == "-" && !standsAlone:
		return unit // a bullet, a hyphen or a minus
	case unit == "-" || m.uses(unit) || opens && closes:
		return m.doubt()
	case unit == `"` && opens:
		return "“"
	case unit == `"`:
		return "”"
	case opens && strings.Contains(m.nearby, "‘"):
		return "‘"
	case opens:
		return m.doubt()
	}
	return "’"
}
