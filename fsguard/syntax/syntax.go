// Package syntax checks that an edit leaves a file's syntax whole, in the common
// languages. It is apart from package fsguard because its parsers add about 7 MB
// to a program.
//
// JavaScript, TypeScript, JSX, YAML, TOML and shell scripts are parsed. Python,
// Rust, Java, C, C++, Objective-C, C#, Kotlin, Swift and Protocol Buffers are only
// lexed: for strings, comments, brackets and, in Python, the structure of blocks.
//
// A file that is too large or too deeply nested to judge in bounded time and
// memory is passed over.
package syntax

import (
	"path"
	"strings"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/fsguard/internal/parse"
)

// Checks returns the checks for [fsguard.Options]. They behave as
// [fsguard.CheckSyntax] says: a break is a note unless StrictSyntax is set.
//
// Of Go and JSON files they judge only new ones, and leave the others to
// [fsguard.DefaultChecks].
func Checks() []fsguard.Check {
	// One check that looks the language up costs less than a glob for each.
	byLanguage := map[language]fsguard.Check{}
	for lang, parser := range parsers() {
		byLanguage[lang] = fsguard.CheckSyntax("*", parser)
	}
	return []fsguard.Check{func(c edits.Change) error {
		lang := languageOf(c.After.Path, c.After.Data)
		hasDefaultCheck := lang == golang || lang == json || lang == jsonc
		if lang == unknown || hasDefaultCheck && c.Before.Data != "" {
			return nil
		}
		return byLanguage[lang](c)
	}}
}

// languageOf goes by a file's name, and for a script by its first line.
func languageOf(name, data string) language {
	base := strings.ToLower(path.Base(name))
	ext := path.Ext(base)
	switch {
	case parse.IsJSON(name) && parse.AllowsComments(name):
		return jsonc
	case parse.IsJSON(name):
		return json
	case strings.HasSuffix(strings.TrimSuffix(base, ext), ".d") && languageByExtension(ext) == typescript:
		return declarations
	case base == ".bashrc" || base == ".bash_profile" || base == ".profile" || base == ".envrc":
		return shell
	case base == "pipfile" || base == "cargo.lock":
		return toml
	}
	program := interpreter(data)
	if ext == "" || ext == ".sh" && program != "" {
		return languageByInterpreter(program)
	}
	return languageByExtension(ext)
}

// interpreter returns the program that a "#!" line names, without its version.
func interpreter(data string) string {
	const maxLine = 256
	line, _, _ := strings.Cut(data[:min(len(data), maxLine)], "\n")
	command, found := strings.CutPrefix(line, "#!")
	if !found {
		return ""
	}
	for word := range strings.FieldsSeq(command) {
		program := path.Base(word)
		if program != "env" && !strings.HasPrefix(word, "-") {
			return strings.TrimRight(program, "0123456789.")
		}
	}
	return ""
}
