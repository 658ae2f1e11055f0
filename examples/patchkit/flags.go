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
	verb    string
	operand string // FILE, or undo's ID
	argv    []string
	dir     string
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
	switch {
	case err != nil || s.help || s.version:
	case hasArgv && s.verb != "apply" && s.verb != "stream":
		err = fmt.Errorf("%s runs no command: only apply and stream take one after --", s.verb)
	case hasArgv && len(s.argv) == 0:
		err = errors.New("a command must follow --")
	case s.timeout <= 0:
		err = errors.New("--timeout must be more than zero")
	case s.patch.Format == patch.SmartPatch && s.patch.Path == "":
		err = errors.New("--format smartpatch needs --path")
	case hasArgv:
		s.options.Guard.Verify = []fsguard.Step{fsguard.Command(s.timeout, s.argv...)}
	}
	if err != nil {
		s.json = s.json || slices.ContainsFunc(args, asksForJSON)
		return fmt.Errorf("%w; see patchkit --help", err)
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
		if args = flags.Args(); len(args) > 0 {
			words, args = append(words, args[0]), args[1:]
		}
	}
	if len(words) > 0 {
		s.verb, words = words[0], words[1:]
	}
	s.help, s.version = s.help || s.verb == "help", s.version || s.verb == "version"
	switch {
	case s.help || s.version:
		return nil
	case s.verb == "":
		return errors.New("name a command: diff, apply, stream, undo or log")
	case !slices.Contains([]string{"diff", "apply", "stream", "undo", "log"}, s.verb):
		return fmt.Errorf("unknown command %q: want diff, apply, stream, undo or log", s.verb)
	case len(words) > 1 || len(words) == 1 && (s.verb == "log" || words[0] == ""):
		return fmt.Errorf("unexpected argument %q", words[len(words)-1])
	case len(words) == 1:
		s.operand = words[0]
	}
	var err error
	flags.Visit(func(f *flag.Flag) {
		if !takes(s.verb, f.Name) {
			err = fmt.Errorf("%s has no flag --%s", s.verb, f.Name)
		}
	})
	return err
}

// takes reports whether a verb has a flag. Diff has all of apply's, so that one
// word turns a command into its dry run.
func takes(verb, name string) bool {
	switch name {
	case "C", "json", "session", "allow", "deny":
		return true
	case "yes", "no-sync":
		return verb != "log"
	case "staged":
		return verb == "stream"
	}
	return verb != "undo" && verb != "log"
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
	} {
		f.BoolVar(value, name, false, "")
	}
	for name, globs := range map[string]*[]string{"allow": &guard.Allow, "deny": &guard.Deny, "ignore": &guard.Ignore} {
		f.Func(name, "", func(glob string) error {
			*globs = append(*globs, glob)
			return nil
		})
	}
	f.StringVar(&s.dir, "C", ".", "")
	f.StringVar(&s.patch.Path, "path", "", "")
	f.StringVar(&guard.History.Session, "session", "", "")
	f.DurationVar(&s.timeout, "timeout", 10*time.Minute, "")
	f.Func("format", "", s.setFormat)
	f.Func("encoding", "", s.setEncoding)
	return f
}

func (s *settings) setFormat(name string) error {
	if s.patch.Format = patch.Format(name); name == "detect" {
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
		if e, err = htmlindex.Get(name); err != nil {
			return errors.New("want a name such as windows-1252, latin1 or shift_jis")
		}
	}
	s.options.Edits.Encoding = func(string) encoding.Encoding { return e }
	return nil
}
