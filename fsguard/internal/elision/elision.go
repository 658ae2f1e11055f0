// Package elision recognises the lines that a model writes in place of code that
// it does not want to repeat.
//
// Such a line says nothing else, so the whole of it, or of its comment, must fit
// one of a few sentence forms. A phrase inside a longer comment never counts.
package elision

import (
	"slices"
	"strings"
	"unicode"
)

// A Likelihood says how surely a line is a placeholder.
type Likelihood int

// The likelihoods, in rising order.
const (
	// None is an ordinary line.
	None Likelihood = iota
	// Possible is a comment that people write too, such as "..." or "unchanged".
	Possible
	// Certain is a line such as "rest of the code unchanged".
	Certain
)

// MaxLine is the length of the longest placeholder, which bounds the work for a line.
const MaxLine = 240

// Judge says whether line is a placeholder, or ends in one.
func Judge(line string) Likelihood {
	line = strings.TrimSpace(line)
	if len(line) > MaxLine {
		return None
	}
	line = strings.ToLower(ellipses.Replace(line))
	if !slices.ContainsFunc(cues, func(cue string) bool { return strings.Contains(line, cue) }) {
		return None
	}
	if start := commentOpener().FindStringIndex(line); start != nil {
		comment, _, _ := strings.Cut(line[start[1]:], "*/")
		return judgeComment(readRemark(comment))
	}
	return judgeBareLine(line)
}

// JudgeAfter is [Judge] for a line that follows previous. Within a longer comment,
// a line may fit a form only because a sentence wraps there.
func JudgeAfter(previous, line string) Likelihood {
	likelihood := Judge(line)
	if likelihood == None || !commentLine().MatchString(strings.TrimSpace(previous)) {
		return likelihood
	}
	if likelihood == Possible || sentenceEnd().MatchString(line) {
		return None
	}
	return likelihood
}

var ellipses = strings.NewReplacer("…", "...", "⋯", "...", "⋮", "...", ". . .", "...")

// A remark is the text of a comment, or a line that may be no code.
type remark struct {
	// sentence has the words alone, with single spaces.
	sentence string
	// dotted is an ellipsis at the start or the end, and bracketed a bracket at both.
	dotted, bracketed bool
	// leadingDots is an ellipsis at the start.
	leadingDots bool
}

func readRemark(text string) remark {
	text = strings.Trim(strings.TrimSuffix(text, "-->"), " \t*-=#_\"")
	words := strings.FieldsFunc(strings.ReplaceAll(text, "...", " "), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("()[]{}<>*,:;!`\"—–", r)
	})
	words = slices.DeleteFunc(words, func(word string) bool { return strings.Trim(word, ".-") == "" })
	inner := strings.Trim(text, " \t()[]{}<>*-\"")
	return remark{
		sentence:    strings.Trim(strings.Join(words, " "), " .-"),
		dotted:      strings.HasPrefix(inner, "...") || strings.HasSuffix(inner, "..."),
		leadingDots: strings.HasPrefix(inner, "..."),
		bracketed:   bracketed().MatchString(text),
	}
}

// certain reports whether r is a placeholder in its words, or in its words and marks.
func (r remark) certain() bool {
	marked := r.dotted || r.bracketed
	switch {
	case plainForms().MatchString(r.sentence):
		return true
	case marked && markedForms().MatchString(r.sentence):
		return true
	case r.dotted && dottedForms().MatchString(r.sentence):
		return true
	}
	return r.leadingDots && openings().MatchString(r.sentence)
}

func judgeComment(r remark) Likelihood {
	switch {
	case r.certain():
		return Certain
	case r.dotted && r.sentence == "", weakForms().MatchString(r.sentence):
		return Possible
	}
	return None
}

// judgeBareLine judges a line that is no comment. It must not read as code, as
// the spread in "[...existing, item]" does.
func judgeBareLine(line string) Likelihood {
	if !strings.Contains(line, " ") || strings.ContainsAny(line, ",;=\"`") {
		return None
	}
	r := readRemark(line)
	isSpread := !strings.Contains(r.sentence, " ") && !strings.Contains(line, "... ")
	switch {
	case isSpread:
		return None
	case (r.dotted || r.bracketed) && r.certain(), fullForms().MatchString(r.sentence):
		return Certain
	}
	return None
}

var (
	// commentOpener finds where a comment starts. No quote may come before it.
	commentOpener = compileOnce("^(?:[^\"'`]*?[\\s{(,;])??(?://+|/\\*+|#+|<!--|--|;+|%+|\\(\\*)|^\\s*(?:\\*|'+|\"\"\"|rem |::)")
	commentLine   = compileOnce(`^(?://|/\*|<!--|(?:#+|--|;+|%+|\*)(?:\s|$))`)
	// sentenceEnd is a comment that starts in lower case and has a full stop at its end.
	sentenceEnd = compileOnce(`^[^\w.…]*[a-z].*\w\.\s*(?:\*/)?\s*$`)
	bracketed   = compileOnce(`^(?:\([^()]*\)|\[[^\[\]]*\]|<+[^<>]*>+)$`)
)

// IsCode reports whether a trimmed line is more than a comment or punctuation.
func IsCode(line string) bool {
	return !commentLine().MatchString(line) &&
		strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}
