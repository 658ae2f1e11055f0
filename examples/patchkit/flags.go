package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch"
	"github.com/patchkit/patchkit/patch/tool"
)

// settings are what the command line says.
type settings struct {
	verb    verb
	operand string // FILE, ID or LABEL
	argv    []string
	dir     string
	since   string
	tools   string
	timeout time.Duration
	patch   patch.Options
	options tool.Options

	help, version, json, yes, staged bool
}

func (s *settings) parse(args []string) error {
	hasArgv := false
	if i := slices.Index(args, "--"); i >= 0 {
		args, s.argv, hasArgv = args[:i], args[i+1:], true
	}
	err := s.parseWords(args)
	if err == nil && !s.help && !s.version {
		err = s.validate(hasArgv)
	}
	if err != nil {
		s.json = s.json || slices.ContainsFunc(args, asksForJSON)
		return fmt.Errorf("%w; see patchkit --help", err)
	}
	return nil
}

// validate reports settings that do not go together.
func (s *settings) validate(hasArgv bool) error {
	switch {
	case hasArgv && !s.verb.argv:
		return fmt.Errorf("%s runs no command: only apply, stream and mcp take one after --", s.verb.name)
	case hasArgv && len(s.argv) == 0:
		return errors.New("a command must follow --")
	case s.timeout <= 0:
		return errors.New("--timeout must be more than zero")
	case s.patch.Format == patch.SmartPatch && s.patch.Path == "":
		return errors.New("--format smartpatch needs --path")
	case s.options.Guard.StrictSyntax && s.options.NoDefaultChecks:
		return errors.New("--strict-syntax needs the checks that --no-check turns off")
	case s.verb.name == "rewind" && s.operand == "":
		return errors.New("rewind needs the ID of a commit or a mark, as log lists them")
	case s.since != "" && s.operand != "":
		return errors.New("show takes an ID or --since, not both")
	}
	return nil
}

// asksForJSON spots --json where a fault kept the parser from reaching it.
func asksForJSON(arg string) bool {
	name, value, hasValue := strings.Cut(arg, "=")
	on, _ := strconv.ParseBool(value)
	return (name == "--json" || name == "-json") && (on || !hasValue)
}

// parseWords reads the verb, its operand and the flags, which may be anywhere.
func (s *settings) parseWords(args []string) error {
	flags := s.flagSet()
	var words []string
	for len(args) > 0 {
		if err := flags.Parse(args); err != nil {
			return err
		}
		args = flags.Args()
		if len(args) > 0 {
			words, args = append(words, args[0]), args[1:]
		}
	}
	name := ""
	if len(words) > 0 {
		name, words = words[0], words[1:]
	}
	s.help, s.version = s.help || name == "help", s.version || name == "version"
	var known bool
	s.verb, known = verbNamed(name)
	switch {
	case s.help || s.version:
		return nil
	case name == "":
		return errors.New("name a command: " + verbNames())
	case !known:
		return fmt.Errorf("unknown command %q: want %s", name, verbNames())
	case len(words) == 1 && s.verb.operand && words[0] != "":
		s.operand = words[0]
	case len(words) > 0:
		return fmt.Errorf("unexpected argument %q", words[len(words)-1])
	}
	var err error
	flags.Visit(func(f *flag.Flag) {
		if !s.verb.takes(f.Name) {
			err = fmt.Errorf("%s has no flag --%s", name, f.Name)
		}
	})
	return err
}

// flagSet defines the flags. Their descriptions are in the usage text.
func (s *settings) flagSet() *flag.FlagSet {
	f := flag.NewFlagSet("patchkit", flag.ContinueOnError)
	f.SetOutput(io.Discard)
	guard, matching := &s.options.Guard, &s.options.Edits
	guard.History = &fsguard.History{}
	for name, value := range map[string]*bool{
		"h": &s.help, "help": &s.help, "version": &s.version,
		"json": &s.json, "yes": &s.yes, "staged": &s.staged, "absolute": &s.options.Absolute,
		"accept-fixes": &matching.AcceptFixes, "first-match": &matching.FirstMatch, "overwrite": &matching.Overwrite,
		"no-check": &s.options.NoDefaultChecks, "no-sync": &guard.NoSync,
		"strict-syntax": &guard.StrictSyntax, "no-confirm": &s.options.NoConfirm,
	} {
		f.BoolVar(value, name, false, "")
	}
	for name, globs := range map[string]*[]string{
		"allow": &guard.Allow, "deny": &guard.Deny, "ignore": &guard.Ignore, "allow-read": &s.options.ReadAllow,
	} {
		f.Func(name, "", func(glob string) error {
			*globs = append(*globs, glob)
			return nil
		})
	}
	f.StringVar(&s.dir, "C", ".", "")
	f.StringVar(&s.patch.Path, "path", "", "")
	f.StringVar(&guard.History.Session, "session", "", "")
	f.StringVar(&s.since, "since", "", "")
	f.StringVar(&s.tools, "tools", "", "")
	f.DurationVar(&s.timeout, "timeout", 10*time.Minute, "")
	f.Func("format", "", s.setFormat)
	f.Func("encoding", "", s.setEncoding)
	return f
}

func (s *settings) setFormat(name string) error {
	s.patch.Format = patch.Format(name)
	if name == "detect" {
		s.patch.Format = ""
	}
	// The parser knows its formats: an unknown one is its only error that is no refusal.
	_, err := patch.Parse("", &s.patch)
	if _, refused := errors.AsType[*edits.Error](err); refused {
		return nil
	}
	return err
}

func (s *settings) setEncoding(name string) error {
	// IANA comes first, since on the web "latin1" means Windows-1252.
	e, err := ianaindex.IANA.Encoding(name)
	if err != nil || e == nil {
		e, err = htmlindex.Get(name)
	}
	if err != nil {
		return errors.New("want a name such as windows-1252, latin1 or shift_jis")
	}
	s.options.Edits.Encoding = func(string) encoding.Encoding { return e }
	return nil
}
