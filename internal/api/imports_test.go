package api

import (
	"os/exec"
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
