package api

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// imports returns what each package of the module imports from outside the
// standard library. The module's own packages go by their folders.
func imports(t *testing.T) map[string][]string {
	t.Helper()
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}}/ {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	graph := make(map[string][]string)
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		name := strings.TrimSuffix(strings.TrimPrefix(fields[0], module), "/")
		graph[name] = nil
		for _, imported := range fields[1:] {
			if host, _, _ := strings.Cut(imported, "/"); strings.Contains(host, ".") {
				graph[name] = append(graph[name], strings.TrimPrefix(imported, module))
			}
		}
	}
	return graph
}

// shared are the small packages that any other may import.
const shared = "internal/align internal/pathname internal/quote internal/links internal/text golang.org/x/text/... golang.org/x/sys/..."

// A rule says what the packages that match a pattern may import beside the shared ones.
type rule struct{ packages, mayImport string }

// rules is the design of docs/architecture.md. The first that matches a package counts.
func rules() []rule {
	const (
		json    = " github.com/go-json-experiment/json/..."
		difflib = " github.com/pmezard/go-difflib/..."
		afero   = " github.com/spf13/afero/..."
		grammar = "edits patch/internal/lines patch/internal/reply patch/internal/newname"
	)
	return []rule{
		{"internal/text", "internal/rope internal/search"},
		{"internal/nearmiss", "internal/outline internal/search" + difflib},
		{"internal/threeway", "edits"},
		{"internal/...", ""},

		{"edits/internal/overlay", difflib},
		{"edits/internal/newtext", "internal/nearmiss internal/outline"},
		{"edits/internal/place", "edits/internal/newtext internal/nearmiss internal/outline internal/rope"},
		{"edits/internal/explain", "edits/internal/... internal/listing internal/nearmiss internal/outline"},
		{"edits", "edits/internal/... internal/rope"},
		{"edits/merge", "edits internal/threeway"},
		{"edits/lsp", "edits"},

		{"diffgen/...", "edits" + difflib},

		{"fsguard/syntax/...", "edits fsguard fsguard/internal/parse fsguard/syntax/... github.com/evanw/esbuild/... github.com/pelletier/go-toml/... go.yaml.in/yaml/... mvdan.cc/sh/..."},
		{"fsguard/sftpspace", "edits fsguard github.com/pkg/sftp"},
		{"fsguard/workspacetest", "edits fsguard"},
		{"fsguard/...", "edits fsguard/internal/... internal/threeway github.com/bmatcuk/doublestar/..." + afero},

		{"patch/internal/jsonedit", grammar + " patch/internal/codex patch/internal/jsonread" + json},
		{"patch/internal/jsonread", "patch/internal/lines" + json},
		{"patch/internal/...", grammar},
		{"patch", "edits patch/internal/..."},
		{"patch/stream/...", "diffgen edits fsguard patch patch/internal/... internal/listing"},
		{"patch/tool/internal/...", "diffgen edits patch/internal/... patch/tool/internal/... internal/listing" + json},
		{"patch/tool", "diffgen edits fsguard patch patch/internal/... patch/stream patch/tool/internal/..." + afero + json},
	}
}

// matchesAny reports whether name is one of the patterns, in which "x/..." is x and all below it.
func matchesAny(patterns, name string) bool {
	return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool {
		folder, below := strings.CutSuffix(pattern, "/...")
		return name == folder || below && strings.HasPrefix(name, folder+"/")
	})
}

// The rules hold for every step, so they also keep the heavy dependencies of the
// optional packages and of the command out of the library.
func TestPackagesKeepToTheirImports(t *testing.T) {
	for name, imported := range imports(t) {
		if len(imported) == 0 || strings.HasPrefix(name, "examples/") {
			continue
		}
		i := slices.IndexFunc(rules(), func(r rule) bool { return matchesAny(r.packages, name) })
		if i < 0 {
			t.Errorf("%s has no rule", name)
			continue
		}
		for _, other := range imported {
			if !matchesAny(shared+" "+rules()[i].mayImport, other) {
				t.Errorf("%s may not import %s", name, other)
			}
		}
	}
}
