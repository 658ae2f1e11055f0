package elision

import (
	"regexp"
	"strings"
	"sync"
)

// Parts of the sentence forms.
const (
	word = `(?:\S+ )`
	// source names a part of a file.
	source = `(?:code|content|implementation|logic|function|method|class|component|module|body|import|test|case|` +
		`field|propert(?:y|ie)|prop|route|handler|style|rule|config|configuration|setting|definition|declaration|` +
		`line|section|member|helper|script|document|template|markup|struct|interface|entr(?:y|ie)|dependenc(?:y|ie)|stuff|` +
		`step|part|block|endpoint|export|variable|constant|job|service|html|jsx|css|readme|chapter|paragraph)(?:e?s)?`
	rest    = `(?:the )?(?:rest|remainder)(?: of)?`
	restOf  = `(?:the )?(?:rest|remainder) of `
	earlier = `(?:(?:all |the |your )*(?:existing|previous|original|remaining|other|unchanged|same))`
	verb    = `(?:(?:is|are|remains?|stays?|kept|left|should (?:remain|stay)) )?(?:exactly )?`
	same    = verb + `(?:unchanged|unmodified|untouched|(?:the )?same(?: as (?:before|above|previously|(?:the )?original))?|` +
		`as before|as[ -]is|as (?:it was|they were))`
	skipped   = verb + `(?:omitted|elided|truncated|skipped|not shown)`
	here      = `(?:(?:goes|go|continues?|remains?) )?here`
	fate      = `(?:` + same + `|` + skipped + `|` + here + `)`
	tail      = `(?: (?:here|below|above|for brevity))?`
	noChanges = `no (?:other |further )?changes?(?: needed| required)?` +
		`(?: (?:in|to|for) (?:this|these|the rest of|the remaining|the other) ` + word + `{0,2}` + source + `)?` + tail
	subject = `(?:` + rest + `|` + earlier + `) ` + word + `{0,3}` + source + ` ` + word + `{0,3}`
)

var (
	// fullForms are placeholders wherever they stand, even outside a comment.
	fullForms = anyOf(
		restOf+word+`{0,3}(?:`+source+`|file) `+same+tail,
		`(?:existing|remaining|previous) code `+fate+tail,
	)
	// plainForms are placeholders as a comment, with no further mark.
	plainForms = anyOf(
		subject+fate+tail,
		restOf+word+`{0,2}(?:file|function|method|class|component)(?: `+word+`{0,2}`+fate+`)?`+tail,
		`(?:`+rest+`|everything (?:else|below|above)|all else) `+same+tail,
		restOf+`your `+word+`{0,3}`+source+`(?: `+word+`{0,4}\S+)?`,
		rest+` `+word+`{0,2}(?:code|implementation)`+tail,
		`(?:the |your )?(?:existing|unchanged) (?:code|implementation)`+tail,
		`(?:code|implementation|body) `+same+tail,
		`keep (?:`+rest+`|`+earlier+`) `+word+`{0,2}(?:code|implementation|imports|methods)(?: `+word+`{0,8}\S+)?`,
		`(?:keep|leave) (?:the rest|everything else) `+same,
		`(?:insert|paste|copy) (?:`+rest+`|`+earlier+`) `+word+`{0,2}`+source+` here`,
		word+`{0,5}`+skipped+` (?:for brevity|to save space)`,
		`lines \d+(?:-| to )\d+ (?:`+same+`|`+skipped+`)`,
	)
	// markedForms are placeholders in brackets or next to an ellipsis.
	markedForms = anyOf(
		`(?:keep )?(?:`+restOf+`|(?:all |the |your )*(?:existing|remaining|unchanged) )`+word+`{0,2}`+source+tail,
		`(?:previous|original) (?:code|content|implementation|logic)`+tail,
		word+`{0,2}`+source+` (?:`+same+`|`+skipped+`)`+tail,
		`\d+ (?:more |unchanged )?lines(?: `+fate+`)?`,
		noChanges,
	)
	// dottedForms are placeholders next to an ellipsis.
	dottedForms = anyOf(
		`(?:and |keep )?(?:`+rest+`|`+earlier+`) `+word+`{0,3}`+source+`(?: `+word+`{0,5}\S+)?`,
		`(?:keep )?(?:`+restOf+`|existing )`+word+`{0,3}\S+`,
		word+`{0,5}`+same+tail,
		source+` `+here+tail,
		`more `+source+tail,
		`(?:code|implementation) continues`+tail,
	)
	// openings make a placeholder of whatever follows them, after an ellipsis.
	openings = anyOf(
		`(?:rest of|existing|previous|remaining|unchanged|same as|keep(?:ing)? (?:all |the |your |this )*(?:existing|original|previous)) .*`,
		`keep(?:ing)? .* `+same,
	)
	// weakForms are comments that may be placeholders.
	weakForms = anyOf(
		same+tail,
		skipped,
		noChanges,
		`snip(?:ped)?|etc|(?:and )?so on|(?:and )?the rest`,
		restOf+word+`{0,2}`+source+tail,
		word+`{0,2}`+source+` `+same+tail,
	)
)

// cues are words of which every form has one. They spare most lines the regular expressions.
var cues = []string{
	"...", "rest", "remain", "existing", "previous", "original", "other ", "same", "every", "all else",
	"unchanged", "unmodified", "untouched", "as before", "as is", "as-is", "as it was", "as they were",
	"omitted", "elided", "truncated", "skipped", "not shown", "change", " lines", "snip", "etc", "so on",
}

func anyOf(forms ...string) func() *regexp.Regexp {
	return compileOnce(`^(?:` + strings.Join(forms, "|") + `)$`)
}

// compileOnce compiles on first use. The forms take milliseconds, which every
// program that imports fsguard would otherwise pay at its start.
func compileOnce(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
