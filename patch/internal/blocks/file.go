package blocks

import (
	"path"
	"slices"
	"strings"

	"github.com/patchkit/patchkit/internal/pathname"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch/internal/lines"
	"github.com/patchkit/patchkit/patch/internal/reply"
)

// A block with no path goes to the file before, where its lines may match by
// chance. So it inherits that file only if no prose since could name another.

// unknownFile stands for a name that may be in prose which is not remembered.
const unknownFile = "another file"

func (g *grammar) previousFile() string {
	if len(g.files) == 0 {
		return ""
	}
	return g.files[len(g.files)-1]
}

// fileOfBlock returns the file of the block that starts here, if any. If that is
// inherited, and the prose could name another, it returns the other too.
func (g *grammar) fileOfBlock() (file givenPath, other string) {
	recent := g.Prose.Recent
	if named := pathIn(lineAbove(recent)); named.name != "" {
		return named, ""
	}
	if name := fencePath(g.Prose.Fence.Info); name != "" && slices.ContainsFunc(recent, opensFence) {
		return givenPath{name, true}, ""
	}
	file = givenPath{g.previousFile(), true}
	if file.name == "" {
		file.name = g.Path
	}
	if file.name == "" {
		return file, ""
	}
	for _, t := range slices.Backward(recent) {
		for _, name := range slices.Backward(filesIn(t.Text, path.Ext(file.name))) {
			if pathname.Tidy(name) != pathname.Tidy(file.name) {
				return file, name
			}
		}
	}
	if g.Prose.Forgot {
		return file, unknownFile
	}
	return file, ""
}

// countWords returns how many of the lines are not fences.
func countWords(recent []reply.Text) int {
	n := 0
	for _, t := range recent {
		if t.Kind == reply.Words {
			n++
		}
	}
	return n
}

func opensFence(t reply.Text) bool { return t.Kind == reply.OpenFence }

// lineAbove returns the last line of prose that could be a path, passing over
// fences and tags.
func lineAbove(recent []reply.Text) string {
	inClosedFence := false
	for _, t := range slices.Backward(recent) {
		switch {
		case t.Kind == reply.Fragment:
			return ""
		case t.Kind != reply.Words:
			inClosedFence = inClosedFence || t.Kind == reply.CloseFence
		case isWrapper(t.Text):
		// A path may have a fence to itself, but a command is no path.
		case inClosedFence && (!hasPathSigns(t.Text) || strings.Contains(t.Text, " ")):
			return ""
		default:
			return t.Text
		}
	}
	return ""
}

// checkPath refuses a block whose file is missing or in doubt.
func (g *grammar) checkPath(b *block, file givenPath, other string, creates bool) error {
	const advice = "Put its file's name alone on the line above it, in backticks if it has spaces."
	switch {
	case other != "":
		return g.In.Syntax(b.first, "starts a block that may be meant for "+quote.Path(other)+" or "+quote.Path(file.name), advice)
	case file.name == "":
		return g.In.Syntax(b.first, "starts a block with no file name alone on the line above it", form)
	case creates && !file.marked && !isSurelyPath(file.name, countWords(g.Prose.Recent) == 1):
		return g.In.Syntax(b.first, "starts a new file, but the line above it may be more than its name",
			"Put the file's name alone on the line above the block, in backticks.")
	}
	return nil
}

// isSurelyPath reports whether a line that is name cannot as well be a word or a
// phrase. Any name can be created, so nothing later would catch that. A plain word
// will do if it is the only prose, unless it is the language of a lost fence.
func isSurelyPath(name string, onlyProse bool) bool {
	words := strings.Fields(name)
	if strings.ContainsAny(name, ":=") {
		return false // it may have a label, or a line number
	}
	if strings.HasPrefix(name, "a/") || strings.HasPrefix(name, "b/") {
		return false // the folder may be a diff's prefix
	}
	if len(words) == 1 {
		plainWord := !isCapitalized(name) && !lines.IsAmong(name, languages) && !lines.IsAmong(name, usualExtensions)
		return hasPathSigns(name) || isBareFileName(name) || onlyProse && plainWord
	}
	// "docs/Read me.md" is a path, and "docs/a.md and b.md" is not.
	return strings.Contains(words[0], "/") && !slices.ContainsFunc(words[:len(words)-1], hasExtension)
}

// filesIn returns the words of a sentence that could be names of files.
func filesIn(sentence, ext string) (names []string) {
	// A line that is nothing but a word with a dot or a slash needs no known extension.
	if name := pathIn(sentence).name; hasPathSigns(name) && !strings.ContainsAny(name, " (=") {
		return []string{name}
	}
	for word := range strings.FieldsSeq(sentence) {
		if strings.Contains(word, "://") {
			continue
		}
		for name := range strings.FieldsFuncSeq(word, func(r rune) bool { return strings.ContainsRune("`*\"',:;<>=", r) }) {
			name, _, _ = strings.Cut(name, "](")
			name = strings.TrimRight(strings.TrimLeft(name, "(["), ")].!?")
			pathInCode := strings.Contains(word, "`"+name+"`") && strings.Contains(name, "/") && strings.ContainsFunc(name, isAlphanumeric)
			if pathInCode || isFileName(name, ext) {
				names = append(names, name)
			}
		}
	}
	return names
}

const languages = "csharp diff golang javascript kotlin markdown perl plaintext python ruby rust shell text typescript"

const usualExtensions = "adoc astro bash bat bzl c cc cfg cjs clj cmake conf cpp cs csproj css csv cxx dart el elm erl ex exs fs go gql " +
	"gradle graphql groovy h hcl hh hpp hs htm html ini ipynb java jl js json jsonc jsx kt kts less lock lua md mdx mjs mk ml mod mts nim nix " +
	"php pl plist pm prisma properties proto ps1 py pyi rb rs rst sass scala scss sh sol sql svelte svg swift tex tf tmpl toml ts tsx " +
	"txt vim vue xml yaml yml zig zsh"

// isFileName reports whether a word of prose is the name of a file. One with an
// extension counts if that is ext or a usual one, or if it has a folder: "os.Exit"
// is no file.
func isFileName(name, ext string) bool {
	own := path.Ext(name)
	switch {
	case lines.IsAmong(name, "Next.js Node.js Vue.js"):
		return false
	case isCapitalized(name) && isBareFileName(name):
		return true
	case own == name:
		isSettings := strings.HasSuffix(name, "ignore") || strings.HasSuffix(name, "rc") || strings.HasSuffix(name, "config")
		return name == ".env" || hasExtension(name) && isSettings
	case !hasExtension(name):
		return false
	}
	hasKnownExtension := own == ext || lines.IsAmong(own[1:], usualExtensions)
	return hasKnownExtension || strings.Contains(name, "/") || strings.HasPrefix(name, ".env.")
}
