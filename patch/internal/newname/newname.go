// Package newname refuses names that a model cannot have meant for a new file.
//
// A slip in the name of a file that exists is refused as missing. But any name
// can be created, so nothing later would catch one in the name of a new file.
package newname

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
)

// The SHA-1 and the git blob id of empty content.
const (
	emptySHA1 = "da39a3ee5e6b4b0d3255bfef95601890afd80709"
	emptyBlob = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
)

// slips are the forms that are refused. Each problem completes "the name ...".
var slips = [...]struct {
	form    *regexp.Regexp
	problem string
}{
	{regexp.MustCompile("^[`\"'“‘]|[`\"”]$|`|\\.\\w+['’]$"), "has quotes, which would become part of it"},
	{regexp.MustCompile(`^\*|\*$|\*\*`), "has stars, which would become part of it"},
	{regexp.MustCompile(`^\s|\s$`), "starts or ends with a space"},
	// A remark comes after the extension, which "Read me (draft).md" has last.
	{regexp.MustCompile(`\.[a-zA-Z]\w*\s+(\(.*\)|\[.*\]|(#|//|--?|—|<-|->|=>)\s.*)$|(?i:\s[(\[](new|create|add)[\w ]*[)\]]$)`), "has a remark after it"},
	{regexp.MustCompile(`\.\w+(:\d+)*:\d*$`), "ends in a colon or a line number"},
	{regexp.MustCompile(`\.[a-zA-Z]\w*[)\]>,;.!]$`), "ends in a bracket or in punctuation"},
	{regexp.MustCompile(`^~[\w-]*[/\\]`), "starts with a home folder, which only a shell would expand"},
	// Routers name files $slug.tsx, and folders $id, in small letters.
	{regexp.MustCompile(`^\$([A-Z_][A-Z\d_]+|env:\w+)[/\\]|\$[{(]|^%\w+%[/\\]`), "has a variable, which only a shell would expand"},
	{regexp.MustCompile(`^[a-zA-Z][\w+.-]+://|^file:/`), "is a URL"},
	{regexp.MustCompile(`[/\\]$`), "ends in a slash, as a folder's does"},
}

// Check returns a refusal if edit would make a file under such a name.
func Check(edit edits.Edit) error { return CheckAt(edit, 0) }

// CheckAt is Check for an edit at the given line of the input.
func CheckAt(edit edits.Edit, line int) error {
	name := Of(edit)
	problem := problemOf(name)
	if problem == "" {
		return nil
	}
	return &edits.Refusal{
		Kind: edits.BadPath, Path: name, Line: line,
		Message: quote.Path(name) + ": the name of this new file " + problem +
			".\nGive the file's path from the project root, with nothing around it.",
	}
}

// Of returns the name of the file that edit would make, or "".
func Of(edit edits.Edit) string {
	switch e := edit.(type) {
	case edits.Create:
		return e.Path
	case edits.Rename:
		return e.To
	case edits.Copy:
		return e.To
	case edits.Update:
		if e.OrCreate && e.MoveTo == "" {
			return e.Path
		}
		return e.MoveTo
	case edits.Replace:
		if e.Old == "" {
			return e.Path
		}
	case edits.Frame:
		if strings.EqualFold(e.Base, emptySHA1) || strings.EqualFold(e.Base, emptyBlob) {
			return e.Path
		}
	}
	return ""
}

func problemOf(name string) string {
	// Nearly every name is plain, and is spared the patterns.
	if !strings.ContainsFunc(name, isUnusual) && !strings.HasSuffix(name, "/") && !strings.HasSuffix(name, ".") {
		return ""
	}
	if strings.ContainsFunc(name, unicode.IsControl) {
		return "has a control character"
	}
	for _, slip := range slips {
		if slip.form.MatchString(name) {
			return slip.problem
		}
	}
	return ""
}

func isUnusual(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-", r)
}
