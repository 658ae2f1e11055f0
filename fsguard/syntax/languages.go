package syntax

import (
	"github.com/evanw/esbuild/pkg/api"

	"github.com/patchkit/patchkit/fsguard/internal/parse"
	"github.com/patchkit/patchkit/fsguard/syntax/internal/lexer"
)

type language string

const (
	unknown      language = ""
	golang       language = "Go"
	json         language = "JSON"
	jsonc        language = "JSON with comments"
	javascript   language = "JavaScript"
	typescript   language = "TypeScript"
	declarations language = "TypeScript declarations"
	tsx          language = "TSX"
	yaml         language = "YAML"
	toml         language = "TOML"
	shell        language = "shell"
	python       language = "Python"
	rust         language = "Rust"
	java         language = "Java"
	cFamily      language = "C, C++ and Objective-C"
	csharp       language = "C#"
	kotlin       language = "Kotlin"
	swift        language = "Swift"
	protobuf     language = "Protocol Buffers"
)

// A parser returns a text's first syntax error, or [errors.ErrUnsupported].
type parser = func(text string) error

func parsers() map[language]parser {
	return map[language]parser{
		golang:       parse.Go,
		json:         parse.JSON,
		jsonc:        parse.JSONC,
		javascript:   bounded(script{loader: api.LoaderJSX}.parse, scriptTokens),
		typescript:   bounded(script{loader: api.LoaderTS}.parse, scriptTokens),
		declarations: bounded(script{loader: api.LoaderTS, ambient: true}.parse, scriptTokens),
		tsx:          bounded(script{loader: api.LoaderTSX}.parse, scriptTokens),
		yaml:         bounded(parseYAML, otherTokens),
		toml:         bounded(parseTOML, otherTokens),
		shell:        bounded(parseShell, otherTokens),
		python:       lexer.Python,
		rust:         lexer.Rust,
		java:         lexer.Java,
		cFamily:      lexer.C,
		csharp:       lexer.CSharp,
		kotlin:       lexer.Kotlin,
		swift:        lexer.Swift,
		protobuf:     lexer.Protobuf,
	}
}

func languageByExtension(ext string) language {
	switch ext {
	case ".go":
		return golang
	case ".js", ".mjs", ".cjs", ".jsx":
		return javascript
	case ".ts", ".mts", ".cts":
		return typescript
	case ".tsx":
		return tsx
	case ".yaml", ".yml":
		return yaml
	case ".toml":
		return toml
	case ".sh", ".bash":
		return shell
	case ".py", ".pyi", ".pyw":
		return python
	case ".rs":
		return rust
	case ".java":
		return java
	case ".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx", ".cu", ".mm":
		return cFamily // not .m, which is MATLAB's too
	case ".cs":
		return csharp
	case ".kt", ".kts":
		return kotlin
	case ".swift":
		return swift
	case ".proto":
		return protobuf
	}
	return unknown
}

func languageByInterpreter(program string) language {
	switch program {
	case "sh", "bash", "dash":
		return shell
	case "python":
		return python
	case "node":
		return javascript
	}
	return unknown
}
