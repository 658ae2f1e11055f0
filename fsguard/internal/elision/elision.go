// Package elision recognises the comments that a model writes in place of code
// that it does not want to repeat.
//
// Such a comment says nothing else, so a whole comment must fit one of a few
// sentence forms. A phrase inside a longer comment never counts.
package elision

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

// maxLine bounds the work for a line. Placeholders are short.
const maxLine = 240

// Parts of the sentence forms.
const (
	word   = `(?:[\pL\pN_.'/-]+ )`
	source = `(?:code|content|implementation|logic|function|method|class|component|module|body|import|test|case|` +
		`field|propert(?:y|ie)|prop|route|handler|style|rule|config|configuration|setting|definition|declaration|` +
		`line|section|member|helper|script|document|template|markup|struct|interface|entr(?:y|ie)|dependenc(?:y|ie)|stuff)(?:e?s)?`
	rest    = `(?:the )?(?:rest|remainder)(?: of)?`
	restOf  = `(?:the )?(?:rest|remainder) of `
	earlier = `(?:(?:all |the |your )*(?:existing|previous|original|remaining|other|unchanged|same))`
	verb    = `(?:(?:is|are|remains?|stays?|kept|left|should (?:remain|stay)) )?`
	same    = verb + `(?:unchanged|unmodified|untouched|(?:the )?same(?: as (?:before|above|(?:the )?original))?|as before|as[ -]is|as (?:it was|they were))`
	skipped = verb + `(?:omitted|elided|truncated|skipped|not shown)`
	here    = `(?:(?:goes|go|continues?|remains?) )?here`
	fate    = `(?:` + same + `|` + skipped + `|` + here + `)`
	tail    = `(?: (?:here|below|above|for brevity))?`
)

// anyOf compiles on first use: these take milliseconds, which every program that
// imports fsguard would pay at its start.
func anyOf(forms ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + strings.Join(forms, "|") + `)$`) })
}

var (
	// plain are the forms that are placeholders as they stand.
	plain = anyOf(
		`(?:`+rest+`|`+earlier+`) `+word+`{0,3}`+source+` `+word+`{0,3}`+fate+tail,
		restOf+word+`{0,2}(?:file|function|method|class|component)(?: `+word+`{0,2}`+fate+`)?`+tail,
		`(?:`+rest+`|everything else|all else) `+same+tail,
		rest+` `+word+`{0,2}(?:code|implementation)`+tail,
		`(?:the |your )?(?:existing|unchanged) (?:code|implementation)`+tail,
		`(?:code|implementation|body) `+same+tail,
		`keep (?:`+rest+`|`+earlier+`) `+word+`{0,2}(?:code|implementation|imports|methods)(?: `+word+`{0,8}\S+)?`,
		word+`{0,5}`+skipped+` for brevity`,
	)
	// dotted are the forms that are placeholders next to an ellipsis.
	dotted = anyOf(
		`(?:keep )?(?:`+rest+`|`+earlier+`) `+word+`{0,3}`+source+`(?: `+word+`{0,5}\S+)?`,
		`(?:keep )?(?:`+restOf+`|existing )`+word+`{0,3}\S+`,
		word+`{0,5}`+same+tail,
		source+` (?:`+skipped+`|`+here+`)`+tail,
		`no changes?`+tail,
	)
	// opener finds where a comment starts. No quote may come before it.
	opener = regexp.MustCompile("^(?:[^\"'`]*?[\\s{(,;])??(?://+|/\\*+|#+|<!--|--|;+|%+|\\(\\*)|^\\s*(?:\\*|'|\"\"\")")
)

// Is reports whether line is a placeholder, or ends in one.
func Is(line string) bool {
	if line = strings.TrimSpace(line); len(line) > maxLine {
		return false
	}
	line = strings.ToLower(strings.ReplaceAll(line, "…", "..."))
	if !slices.ContainsFunc(cues, func(cue string) bool { return strings.Contains(line, cue) }) {
		return false
	}
	if start := opener.FindStringIndex(line); start != nil {
		line = line[start[1]:]
	} else if !strings.HasPrefix(strings.TrimLeft(line, "[("), "... ") {
		return false
	}
	line, _, _ = strings.Cut(line, "*/")
	words := strings.FieldsFunc(strings.ReplaceAll(line, "...", " "), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("()[]{}<>*,:!`\"", r)
	})
	sentence := strings.Trim(strings.Join(words, " "), " .-")
	bare := strings.Trim(line, " \t()[]{}<>*-\"")
	hasDots := strings.HasPrefix(bare, "...") || strings.HasSuffix(bare, "...")
	return plain().MatchString(sentence) || hasDots && dotted().MatchString(sentence)
}

// cues are words of which every form has one. They spare most lines the regular expressions.
var cues = []string{
	"...", "rest ", "remain", "existing ", "previous ", "original ", "other ", "unchanged", "same ", " else ",
	"code ", "implementation ", "body ", "brevity",
}

var commentLine = regexp.MustCompile(`^(?://|/\*|<!--|(?:#+|--|;+|%+|\*)(?:\s|$))`)

// IsCode reports whether a trimmed line is more than a comment or punctuation.
func IsCode(line string) bool {
	return !commentLine.MatchString(line) &&
		strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}
