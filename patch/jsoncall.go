package patch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/quote"
)

// A call checks the fields of one object, and keeps the first fault.
type call struct {
	*object
	p   *parser
	err error
}

func (c *call) fail(f field, problem string) {
	if c.err != nil {
		return
	}
	l := line{number: f.line}
	switch f.kind {
	case stringValue:
		l.text = fmt.Sprintf("%q: %q", f.key, quote.Clip(f.text, maxQuote))
	case literalValue:
		l.text = fmt.Sprintf("%q: %s", f.key, f.text)
	}
	// A whole list may be on one line.
	if n := c.p.count; n > 0 && !c.frame {
		problem += fmt.Sprintf(", in edit %d", n+1)
	}
	advice := c.tool().form()
	if c.frame {
		advice = Frames.form()
	}
	c.err = c.p.syntax(l, problem, advice)
}

// only refuses any key that has none of the given roles.
func (c *call) only(roles ...role) {
	if c.repeated.key != "" {
		c.fail(c.repeated, "gives "+quoted(c.repeated.key)+" twice, or under two names")
	}
	if c.unknown.kind != absent {
		c.fail(c.unknown, "has the unknown key "+quoted(c.unknown.key)+", which cannot be obeyed")
	}
	for _, f := range c.fields {
		switch {
		case f.kind == absent || slices.Contains(roles, f.role):
		case f.role != dryRunKey:
			c.fail(f, "has the key "+quoted(f.key)+", which does not go with the others")
		case c.flag(dryRunKey):
			c.fail(f, "sets "+quoted(f.key)+", but there is no dry run here: leave it out to make the change")
		}
	}
}

// required returns the field with role r, which is called name if it is missing.
func (c *call) required(r role, name string) field {
	f := c.get(r)
	if f.kind == absent {
		problem := "has an object in which " + quoted(cmp.Or(f.key, name)) + " is missing or null"
		if r == newKey {
			problem += ` (to delete the old text, set it to "")`
		}
		c.fail(f, problem)
	}
	return f
}

func (c *call) text(r role, name string) string {
	f := c.required(r, name)
	if f.kind != stringValue {
		c.fail(f, "has a value for "+quoted(f.key)+" that is not a string")
	}
	return f.text
}

// number returns the value for r, or 0 if there is none.
func (c *call) number(r role, least int) int {
	f := c.get(r)
	if f.kind == absent {
		return 0
	}
	n, ok := f.integer()
	if !ok || n < least {
		c.fail(f, fmt.Sprintf("has a value for %s that is not a whole number from %d up", quoted(f.key), least))
	}
	return n
}

func (c *call) flag(r role) bool {
	f := c.get(r)
	if f.kind != absent && (f.kind != literalValue || f.text != "true" && f.text != "false") {
		c.fail(f, "has a value for "+quoted(f.key)+" that is not true or false")
	}
	return f.text == "true"
}

func (c *call) lines(r role, name string) []string {
	f := c.required(r, name)
	if f.kind != stringsValue {
		c.fail(f, "has a value for "+quoted(name)+" that is not a list of strings")
	}
	if slices.ContainsFunc(f.lines, func(text string) bool { return strings.Contains(text, "\n") }) {
		c.fail(f, `has a \n inside `+quoted(name)+": give each line as a string of its own, without its ending")
	}
	return f.lines
}
