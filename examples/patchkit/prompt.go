package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
)

var errNoTerminal = errors.New("there is no terminal to ask on, and --yes was not given")

// A prompt is the questions of one run, which may come to more than one plan.
type prompt struct {
	*terminal
	answers *bufio.Scanner
}

// approve is the kit's approver, which asks on the terminal.
func (c *command) approve(ctx context.Context, plan *edits.Plan) (*edits.Plan, error) {
	if c.prompt != nil {
		c.prompt.out.line("\nThe files have changed since, and with them the result.\n")
	} else if err := c.openPrompt(ctx); err != nil {
		return nil, err
	}
	p := c.prompt
	p.out.preview(plan)
	p.out.raw("\n")
	notes, _ := c.kit.Root().DryRunNotes(plan) // The plan has just passed, and the commit checks again.
	p.out.notes(append(notes, c.notesOf(plan)...))
	if len(c.argv) > 0 {
		p.out.line("It stays only if this passes: " + strings.Join(c.argv, " "))
	}
	question, choices := "Apply? [y]es, [n]o", []string{"yes", "no"}
	// A stream is approved whole.
	if c.verb.name == "apply" && parts(plan) > 1 {
		question, choices = question+", [h]unk by hunk", append(choices, "hunk")
	}
	switch answer, reason := p.ask(question, choices); answer {
	case "yes":
		return plan, nil
	case "hunk":
		return p.choose(plan)
	default:
		return nil, reason
	}
}

func (c *command) openPrompt(ctx context.Context) error {
	t, err := c.terminal()
	if err != nil {
		return errNoTerminal
	}
	c.prompt = &prompt{t, bufio.NewScanner(interruptible{ctx, t.in})}
	return nil
}

func parts(plan *edits.Plan) (total int) {
	_, _ = diffgen.Select(plan, func(p diffgen.Part) bool { // keeps nothing, and says so
		total = p.Total
		return false
	}, nil)
	return total
}

// choose asks about each part of the plan.
func (p *prompt) choose(plan *edits.Plan) (*edits.Plan, error) {
	var answer string
	var reason error
	kept, err := diffgen.Select(plan, func(part diffgen.Part) bool {
		if answer != "all" && answer != "drop" && answer != "quit" {
			p.out.raw("\n" + part.Preview())
			answer, reason = p.ask(
				fmt.Sprintf("(%d/%d) Keep? [y]es, [n]o, [a]ll the rest, [d]rop the rest, [q]uit", part.Number, part.Total),
				[]string{"yes", "no", "all", "drop", "quit"})
		}
		return answer == "yes" || answer == "all"
	}, p.out.style())
	if answer == "quit" {
		return nil, reason
	}
	return kept, err
}

// ask returns one of choices, which the user gives by its first letters, or
// "quit" if there can be no answer. Words after a no or a quit are its reason.
func (p *prompt) ask(question string, choices []string) (answer string, reason error) {
	for {
		p.out.raw(question + ": ")
		// What could not be shown cannot be approved.
		if p.out.failure != nil || !p.answers.Scan() {
			p.out.raw("\n")
			return "quit", nil
		}
		word, rest, _ := strings.Cut(strings.TrimSpace(p.answers.Text()), " ")
		word, rest = strings.ToLower(strings.TrimRight(word, ",:.")), strings.TrimSpace(rest)
		for _, choice := range choices {
			switch {
			case word == "" || !strings.HasPrefix(choice, word):
			case rest == "":
				return choice, nil
			case choice == "no" || choice == "quit":
				return choice, errors.New(rest)
			}
		}
		p.out.line(`Type one of the letters in brackets. To tell the model why not: "n, your reason".`)
	}
}
