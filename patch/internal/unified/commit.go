package unified

import (
	"iter"
	"regexp"
	"strings"

	"github.com/patchkit/patchkit/patch/internal/lines"
)

// A commit's message may quote anything, an edit too, and none of it is meant.

// A style is a way in which git writes a commit.
type style int

const (
	noCommit   style = iota
	mail             // format-patch, and the formats email and mboxrd
	indented         // the formats short, medium, full, fuller and raw
	oneLine          // the formats oneline and reference
	annotation       // notes, or a comparison with an earlier version of a mail
)

var (
	mailStart       = regexp.MustCompile(`^From [0-9a-f]+ Mon Sep 17 00:00:00 2001$`)
	mailSubject     = regexp.MustCompile(`^Subject: \[[^\]]*\bPATCH`)
	logStart        = regexp.MustCompile(`^commit [0-9a-f]{4,64}\b`)
	oneLineStart    = regexp.MustCompile(`^[0-9a-f]{7,64} `)
	annotationStart = regexp.MustCompile(`^(Notes( \(.*\))?|(Interdiff|Range-diff)( against .*)?):$`)
	logField        = regexp.MustCompile(`^((Merge|Author|Commit|Date|AuthorDate|CommitDate|Reflog|Reflog message|gpg): |` +
		`(tree|parent|author|committer|encoding|gpgsig|gpgsig-sha256|mergetag) )`)
	diffstatEnd = regexp.MustCompile(`^ \d+ files? changed`)
)

// commitStyle returns the style of the commit that l starts, if any.
func (g *grammar) commitStyle(l lines.Line) style {
	text := strings.TrimSuffix(l.Text, "\r")
	if text == "" {
		return noCommit
	}
	switch c := text[0]; {
	case c == 'F' && mailStart.MatchString(text), c == 'S' && mailSubject.MatchString(text):
		return mail
	case c == 'c' && logStart.MatchString(text):
		if len(text) >= len("commit ")+40 || logField.MatchString(g.In.After(l).Text) {
			return indented
		}
	case strings.IndexByte(hexDigits, c) >= 0 && oneLineStart.MatchString(text):
		if g.leadsToGitDiff(l) {
			return oneLine
		}
	case g.log.current != nil && annotationStart.MatchString(text):
		return annotation
	}
	return noCommit
}

// leadsToGitDiff reports whether what follows l is what git puts under a commit on one line.
func (g *grammar) leadsToGitDiff(l lines.Line) bool {
	next := g.In.After(l)
	if lines.IsEmpty(next.Text) || next.Trimmed() == "---" {
		next = g.In.After(next)
	}
	isStat := strings.HasPrefix(next.Text, " ") && strings.Contains(next.Text, " | ")
	return isStat || strings.HasPrefix(next.Text, gitHeader) || oneLineStart.MatchString(next.Text)
}

// readCommit consumes the header and the message of the commit that starts here,
// and reports whether there is one.
func (g *grammar) readCommit() (bool, error) {
	in := g.In
	// JSON may follow on this line, and must not wait for its end.
	mayStart := in.Has(0, "From ") || in.Has(0, "Subject: [") || in.Has(0, "commit ") || in.Span(0, hexDigits) >= 7 ||
		g.log.current != nil && (in.Has(0, "Notes") || in.Has(0, "Interdiff") || in.Has(0, "Range-diff"))
	if !mayStart {
		return false, nil
	}
	first := in.Head()
	style := g.commitStyle(first)
	if style == noCommit {
		return false, nil
	}
	if err := g.endTreeDiff(); err != nil {
		return true, err
	}
	if style != annotation {
		g.log.start(style != mail)
	}
	if style == mail {
		return true, g.skipMailMessage(first)
	}
	in.SkipLine(first)
	if style != oneLine {
		g.skipIndentedMessage()
	}
	return true, nil
}

// skipIndentedMessage consumes the fields of a commit, and a message that is indented.
func (g *grammar) skipIndentedMessage() {
	for l := g.In.Head(); !l.EOF(); l = g.In.Head() {
		switch {
		case logField.MatchString(l.Text):
			g.log.noteField(l.Trimmed())
		case !lines.IsEmpty(l.Text) && l.Text[0] != ' ':
			return
		}
		g.In.SkipLine(l)
	}
}

// skipMailMessage consumes the lines from first, which opens a mail, up to its diff.
func (g *grammar) skipMailMessage(first lines.Line) error {
	in := g.In
	separator, err := g.findSeparator(first)
	if err != nil {
		return err
	}
	inHeader := true
	for l := first; ; {
		inHeader = inHeader && l.Trimmed() != ""
		if inHeader {
			g.log.noteField(l.Trimmed())
		}
		in.SkipLine(l)
		l = in.Head()
		text := strings.TrimSuffix(l.Text, "\r")
		switch {
		case l.EOF():
			return in.Truncated(first, "a mail", "Send it whole, with its diff.")
		case l.Number < separator:
		case text == "---", text == "-- ", mailStart.MatchString(text), g.opensUnindented(l):
			return nil
		}
	}
}

func (g *grammar) opensUnindented(l lines.Line) bool {
	return lines.Indentation(l.Text) == "" && g.opensFile(l)
}

// findSeparator returns the number of the line "---" that ends the message of the
// mail at first, or zero if there is none. A message may have such a line too, and
// a diff. So the separator is the one before the diffstat, or else the last one
// between prose and a diff.
func (g *grammar) findSeparator(first lines.Line) (int, error) {
	var (
		rule, separator int        // the last "---" since any diff, and the best so far
		ruleInHunk      bool       // that line may be the removal of "--"
		firstDiff       lines.Line // the first since the separator
		mixed           bool       // a diff of git's follows it, and it is none
		previous        string
	)
	for l := range g.mailLines(first) {
		switch {
		case strings.TrimSuffix(l.Text, "\r") == "---":
			rule, ruleInHunk = l.Number, firstDiff.Number > 0 && !lines.IsEmpty(previous) && lines.IsBody(previous)
		case rule > 0 && diffstatEnd.MatchString(l.Text):
			return rule, nil
		case g.opensUnindented(l):
			if rule > 0 && !ruleInHunk {
				separator, firstDiff, mixed = rule, l, false
			} else if firstDiff.Number == 0 {
				firstDiff = l
			}
			mixed = mixed || strings.HasPrefix(l.Text, gitHeader) && !strings.HasPrefix(firstDiff.Text, gitHeader)
			rule = 0
		}
		previous = l.Text
	}
	if mixed {
		return 0, g.In.Syntax(firstDiff, "starts a diff that may be only a part of the commit's message", "Send the diff without the message.")
	}
	return separator, nil
}

// mailLines yields the lines of the mail at first, consuming nothing.
func (g *grammar) mailLines(first lines.Line) iter.Seq[lines.Line] {
	return func(yield func(lines.Line) bool) {
		subjects := 0
		for l := range g.In.Ahead(first) {
			text := strings.TrimSuffix(l.Text, "\r")
			if strings.HasPrefix(text, "Subject: ") && mailSubject.MatchString(text) {
				subjects++
			}
			signed := text == "-- " && gitVersion.MatchString(g.In.After(l).Text)
			nextMail := subjects > 1 || l.Start > 0 && strings.HasPrefix(text, "From ") && mailStart.MatchString(text)
			if signed || nextMail || !yield(l) {
				return
			}
		}
	}
}
