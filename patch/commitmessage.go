package patch

import (
	"regexp"
	"strings"
)

// A commit's message may quote anything, an edit too, and none of it is meant.

const mailSubject = "Subject: [PATCH"

var (
	mailStart = regexp.MustCompile(`^From [0-9a-f]+ Mon Sep 17 00:00:00 2001$`)
	logStart  = regexp.MustCompile(`^commit [0-9a-f]{40}`)
	logField  = regexp.MustCompile(`^(Merge|Author|Commit|Date|AuthorDate|CommitDate): `)
)

// opensCommit reports whether text starts a commit as git prints or mails it.
func opensCommit(text string) bool {
	return strings.HasPrefix(text, mailSubject) ||
		strings.HasPrefix(text, "From ") && mailStart.MatchString(strings.TrimSuffix(text, "\r")) ||
		strings.HasPrefix(text, "commit ") && logStart.MatchString(text)
}

// commitMessage consumes the lines from first, which opens a commit, up to its diff.
func (p *parser) commitMessage(first line) error {
	mail := !strings.HasPrefix(first.text, "commit ")
	p.passed()
	for l := first; ; {
		p.in.skipLine(l)
		l = p.in.head()
		text := strings.TrimSuffix(l.text, "\r")
		switch {
		case !mail:
			// The log indents a message.
			if l.eof() || text != "" && !strings.HasPrefix(text, "    ") && !logField.MatchString(text) {
				return nil
			}
		case l.eof():
			return p.truncated(first, "a mail", "Send it whole, with its diff.")
		case text == "---" || text == "-- " || indentation(text) == "" && p.opensDiff(l):
			return nil
		}
	}
}
