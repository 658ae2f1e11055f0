package parse

import (
	"bytes"
	"encoding/json"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// JSON parses JSON as its standard has it.
func JSON(text string) error {
	data := tree.Bytes(text)
	if json.Valid(data) {
		return nil
	}
	err := json.Unmarshal(data, new(struct{}))
	fault, ok := errors.AsType[*json.SyntaxError](err)
	switch {
	case !ok:
		return err
	case strings.HasSuffix(fault.Error(), "exceeded max depth"):
		return errors.ErrUnsupported
	}
	return ErrorAt(text, int(fault.Offset)-1, fault.Error())
}

// JSONC parses JSON that may have comments and trailing commas, or comments alone.
func JSONC(text string) error {
	data := []byte(text)
	comma := -1   // the offset of a comma that follows a value, if that was the last token
	var last byte // the first byte of the last token
	for i := 0; i < len(data); {
		c, end := data[i], i+1
		switch {
		case c == ' ' || c == '\t' || c == '\r' || c == '\n':
			i = end
			continue
		case strings.HasPrefix(text[i:], "//") || strings.HasPrefix(text[i:], "/*"):
			end = commentEnd(text, i)
			if end < 0 {
				return ErrorAt(text, i, "this comment is never closed")
			}
			blank(data[i:end])
			i = end
			continue
		case c == '"':
			end = stringEnd(text, i)
		case (c == ']' || c == '}') && comma >= 0:
			data[comma] = ' '
		}
		comma = -1
		if c == ',' && last != '[' && last != '{' {
			comma = i
		}
		last, i = c, end
	}
	if last == 0 && len(bytes.TrimSpace(data)) == 0 && strings.TrimSpace(text) != "" {
		return nil
	}
	return JSON(string(data))
}

// commentEnd returns the end of the comment at start, or -1 if it has none.
func commentEnd(text string, start int) int {
	body := text[start+2:]
	if text[start+1] == '/' {
		n := strings.IndexAny(body, "\r\n")
		if n < 0 {
			return len(text)
		}
		return start + 2 + n
	}
	n := strings.Index(body, "*/")
	if n < 0 {
		return -1
	}
	return start + 2 + n + 2
}

func stringEnd(text string, start int) int {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}

// blank turns data into spaces, and keeps its lines so that an error has the right number.
func blank(data []byte) {
	for i, c := range data {
		if c != '\n' {
			data[i] = ' '
		}
	}
}

// commentedNames are the files whose programs read comments, in lower case.
var commentedNames = []string{
	"*.jsonc", "*.code-workspace", "*.code-snippets",
	"tsconfig*.json", "*.tsconfig.json", "jsconfig*.json", "tsdoc.json", "tslint.json", "typedoc.json", "api-extractor*.json",
	".eslintrc.json", ".oxlintrc.json", ".babelrc.json", ".markdownlint.json", ".mocharc.json", "cspell.json", ".cspell.json",
	"deno.json", "turbo.json", "nx.json", "rush.json", "angular.json", "wrangler.json", "renovate.json", "pyrightconfig.json",
	"devcontainer.json", ".devcontainer.json", "devcontainer-feature.json", "*language-configuration.json", "*color-theme.json",
	"appsettings*.json", "launchsettings.json", "global.json",
}

// commentedFolders hold editors' settings, all of which may have comments.
var commentedFolders = []string{".vscode", ".zed"}

// IsJSON reports whether the file of that name holds JSON, with comments or without.
func IsJSON(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".json", ".ipynb", ".jsonc", ".code-workspace", ".code-snippets":
		return true
	}
	return false
}

// AllowsComments reports whether the JSON file of that name may have comments.
func AllowsComments(name string) bool {
	name = strings.ToLower(name)
	if slices.Contains(commentedFolders, path.Base(path.Dir(name))) {
		return true
	}
	return slices.ContainsFunc(commentedNames, func(glob string) bool {
		matched, _ := path.Match(glob, path.Base(name)) // the globs are well formed
		return matched
	})
}
