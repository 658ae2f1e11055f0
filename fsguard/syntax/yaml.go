package syntax

import (
	"errors"
	"fmt"
	"io"
	"sort"
	"strings"

	goyaml "go.yaml.in/yaml/v3"

	"github.com/patchkit/patchkit/fsguard/internal/parse"
)

// parseYAML parses every document of text.
func parseYAML(text string) error {
	err := decodeYAML(text)
	if err == nil {
		return nil
	}
	if isTemplate(text) || strings.Contains(err.Error(), "exceeded max depth") {
		return errors.ErrUnsupported
	}
	if _, located := errors.AsType[*parse.Error](err); located {
		return err
	}
	reason := strings.TrimPrefix(err.Error(), "yaml: ")
	if strings.HasPrefix(reason, "line ") {
		_, reason, _ = strings.Cut(reason, ": ")
	}
	return &parse.Error{Line: firstFailingLine(text, err), Reason: reason}
}

// decodeYAML decodes to nodes, in which aliases are not expanded and any tag is allowed.
func decodeYAML(text string) error {
	decoder := goyaml.NewDecoder(strings.NewReader(text))
	for {
		var document goyaml.Node
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		if err := repeatedKey(&document); err != nil {
			return err
		}
	}
}

// repeatedKey finds a key that a mapping has twice, which YAML forbids.
func repeatedKey(node *goyaml.Node) error {
	type key struct{ tag, value string }
	lines := map[key]int{}
	for i, child := range node.Content {
		isKey := node.Kind == goyaml.MappingNode && i%2 == 0
		if isKey && child.Kind == goyaml.ScalarNode && child.Tag != "!!merge" {
			k := key{child.Tag, child.Value}
			if first, seen := lines[k]; seen {
				return &parse.Error{Line: child.Line, Reason: fmt.Sprintf("the key %q is on line %d already", child.Value, first)}
			}
			lines[k] = child.Line
		}
		if err := repeatedKey(child); err != nil {
			return err
		}
	}
	return nil
}

// firstFailingLine returns how many lines of text it takes to get err. The
// library's own number is where the enclosing block starts, often far above.
func firstFailingLine(text string, err error) int {
	var ends []int
	end := 0
	for line := range strings.Lines(text) {
		end += len(line)
		ends = append(ends, end)
	}
	return 1 + sort.Search(len(ends)-1, func(i int) bool {
		got := decodeYAML(text[:ends[i]])
		return got != nil && got.Error() == err.Error()
	})
}

// isTemplate reports whether text has a directive of Helm or Jinja, and so is YAML
// only once it is rendered.
func isTemplate(text string) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "{{") || strings.HasPrefix(line, "{%") {
			return true
		}
	}
	return strings.Contains(text, "{{ .") || strings.Contains(text, "{{- ") || strings.Contains(text, "{{ include ")
}
