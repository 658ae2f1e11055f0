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
	source := &lineReader{text: text}
	err := decodeYAML(source)
	if err == nil {
		return nil
	}
	if isTemplate(text) || isBeyondLibrary(text, err) {
		return errors.ErrUnsupported
	}
	if _, located := errors.AsType[*parse.Error](err); located {
		return err
	}
	reason := strings.TrimPrefix(err.Error(), "yaml: ")
	if strings.HasPrefix(reason, "line ") {
		_, reason, _ = strings.Cut(reason, ": ")
	}
	return &parse.Error{Line: firstFailingLine(text[:source.offset], err), Reason: reason}
}

// decodeYAML decodes to nodes, in which aliases are not expanded and any tag is allowed.
func decodeYAML(source io.Reader) error {
	decoder := goyaml.NewDecoder(source)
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

// A lineReader gives a line at a time, so that its offset shows how far a parser got.
type lineReader struct {
	text   string
	offset int
}

func (r *lineReader) Read(p []byte) (int, error) {
	for line := range strings.Lines(r.text[r.offset:min(r.offset+len(p), len(r.text))]) {
		r.offset += len(line)
		return copy(p, line), nil
	}
	return 0, io.EOF
}

// firstFailingLine returns how many lines of text it takes to get err. The
// library's own number is where the enclosing block starts, often far above.
func firstFailingLine(text string, err error) int {
	ends := []int{0}
	for line := range strings.Lines(text) {
		ends = append(ends, ends[len(ends)-1]+len(line))
	}
	fails := func(lines int) bool {
		got := decodeYAML(strings.NewReader(text[:ends[lines]]))
		return got != nil && got.Error() == err.Error()
	}
	// The parser reads little past an error, so search back from the end.
	last, step := len(ends)-1, 1
	for step < last && fails(last-step) {
		last -= step
		step *= 2
	}
	first := max(last-step, 0) + 1
	return first + sort.Search(last-first, func(i int) bool { return fails(first + i) })
}

// isBeyondLibrary reports whether err comes of a limit of the library, which
// reads YAML 1.1, and not of a fault in text.
func isBeyondLibrary(text string, err error) bool {
	message := err.Error()
	return strings.Contains(message, "exceeded max depth") ||
		strings.Contains(message, "incompatible YAML document") ||
		strings.Contains(message, "unknown escape character") && strings.Contains(text, `\/`)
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
