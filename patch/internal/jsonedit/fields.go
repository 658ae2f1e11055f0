package jsonedit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch/internal/lines"
)

// A checker checks the fields of one object, and keeps the first fault.
type checker struct {
	*object
	v   *value
	err error
}

func (c *checker) fail(f field, problem string) {
	if c.err != nil {
		return
	}
	advice := frameForm
	if !c.frame {
		advice = c.shape().form()
	}
	// A whole list may be on one line.
	if n := c.v.Count; n > 0 && !c.frame {
		problem += fmt.Sprintf(", in edit %d", n+1)
	}
	c.err = c.v.in.Syntax(f.asLine(), problem, advice)
}

// asLine returns the field as a refusal quotes it.
func (f field) asLine() lines.Line {
	l := lines.Line{Number: f.line}
	switch f.kind {
	case stringValue:
		l.Text = fmt.Sprintf("%q: %q", f.key, quote.Clip(f.text, lines.MaxQuote))
	case literalValue:
		l.Text = fmt.Sprintf("%q: %s", f.key, f.text)
	}
	return l
}

// only refuses any key that has none of the given roles, and a call that is not whole.
func (c *checker) only(roles ...role) {
	if c.unfinished != nil && c.err == nil {
		c.err = c.v.in.Refuse(edits.Truncated, c.unfinished.asLine(), "says that the call is not finished, so its edit may be cut off", "Send it whole.")
	}
	if c.repeated != nil {
		c.fail(*c.repeated, "gives "+lines.Quoted(c.repeated.key)+" twice, or under two names")
	}
	if c.unknown != nil {
		c.fail(field{line: c.unknown.line}, "has the unknown key "+lines.Quoted(c.unknown.key)+", which cannot be obeyed")
	}
	for _, f := range c.fields {
		switch {
		case f.kind == absent || slices.Contains(roles, f.role):
		case f.role != dryRunKey:
			c.fail(f, "has the key "+lines.Quoted(f.key)+", which does not go with the others")
		case c.flag(dryRunKey):
			c.fail(f, "sets "+lines.Quoted(f.key)+", but there is no dry run here: leave it out to make the change")
		}
	}
}

// required returns the field with role r, which is called name if it is missing.
func (c *checker) required(r role, name string) field {
	f := c.get(r)
	if f.kind == absent {
		problem := "has an object in which " + lines.Quoted(cmp.Or(f.key, name)) + " is missing or null"
		if r == newKey {
			problem += ` (to delete the old text, set it to "")`
		}
		c.fail(f, problem)
	}
	return f
}

func (c *checker) text(r role, name string) string {
	f := c.required(r, name)
	if f.kind != stringValue {
		c.fail(f, "has a value for "+lines.Quoted(f.key)+" that is not a string")
	}
	return f.text
}

// optionalText returns the string for r, or "" if there is none.
func (c *checker) optionalText(r role) string {
	if !c.has(r) {
		return ""
	}
	return c.text(r, "")
}

// number returns the value for r, or 0 if there is none.
func (c *checker) number(r role, least int) int {
	f := c.get(r)
	if f.kind == absent {
		return 0
	}
	n, ok := f.integer()
	if !ok || n < least {
		c.fail(f, fmt.Sprintf("has a value for %s that is not a whole number from %d up", lines.Quoted(f.key), least))
	}
	return n
}

func (c *checker) flag(r role) bool {
	f := c.get(r)
	isFlag := f.kind == literalValue && (f.text == "true" || f.text == "false")
	if f.kind != absent && !isFlag {
		c.fail(f, "has a value for "+lines.Quoted(f.key)+" that is not true or false")
	}
	return f.text == "true"
}

func (c *checker) lines(r role, name string) []string {
	switch f := c.required(r, name); {
	case f.kind == brokenLines:
		c.fail(f, `has a \n inside `+lines.Quoted(name)+": give each line as a string of its own, without its ending")
	case f.kind != linesValue:
		c.fail(f, "has a value for "+lines.Quoted(name)+" that is not a list of strings")
	case f.text != "":
		return strings.Split(f.text[:len(f.text)-1], "\n")
	}
	return nil
}
