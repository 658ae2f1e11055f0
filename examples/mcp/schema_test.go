package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/jsonschema-go/jsonschema"
	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch/tool"
)

// The tools' schemas are tested here, so that the library needs no validator.

const envelope = `"*** Begin Patch\n*** Update File: f.txt\n@@\n-a\n+b\n*** End Patch"`

func editorCall(command, keys string) string {
	all := map[string]json.RawMessage{}
	for _, key := range []string{"view_range", "file_text", "old_str", "new_str", "insert_line", "insert_text"} {
		all[key] = nil
	}
	if err := json.Unmarshal([]byte(`{"command": "`+command+`", "path": "f.txt", `+keys+`}`), &all); err != nil {
		panic(err)
	}
	return string(must(json.Marshal(all)))
}

func decode[T any](data []byte) (v T) {
	if err := json.Unmarshal(data, &v); err != nil {
		panic(err)
	}
	return v
}

func freshTools(t *testing.T) map[string]tool.Tool {
	files := afero.NewMemMapFs()
	if err := afero.WriteFile(files, "/work/f.txt", []byte("a\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := afero.WriteFile(files, "/work/n.ipynb", nil, 0o644); err != nil {
		t.Fatal(err)
	}
	kit := must(tool.New(files, "/work", tool.ApproveAll, nil))
	tools, chat := toolsOf(kit), kit.Session("")
	for _, each := range chat.Tools() {
		tools[each.Name] = each
	}
	// This gives amend its refusal number 1.
	chat.Edit().Call(t.Context(), []byte(`{"edits": [{"path": "f.txt", "old_text": "z", "new_text": "b"}]}`))
	return tools
}

func TestTheValidatorAndTheHandlersAgree(t *testing.T) {
	cases := map[string]struct{ good, bad []string }{
		"edit": {
			good: []string{
				`{"edits": [{"path": "f.txt", "old_text": "a", "new_text": "b", "count": null, "line": null}]}`,
				`{"edits": [{"path": "f.txt", "old_text": "a", "new_text": "", "count": 1.0, "line": 1}]}`,
			},
			bad: []string{
				`{"edits": [{"path": "f.txt", "old_text": "a", "new_text": null, "count": null, "line": null}]}`,
				`{"edits": [{"path": "f.txt", "old_text": "a", "new_text": "b", "count": "1", "line": null}]}`,
				`{"edits": [{"path": "f.txt", "old_text": "a", "new_text": "b", "count": null, "line": 1.5}]}`,
				`{"edits": [{"path": "f.txt", "old_text": "a", "new_text": "b", "count": null, "line": null, "replace_all": true}]}`,
				`{"edits": [null]}`, `{"edits": {}}`,
			},
		},
		"read": {
			good: []string{`{"path": "f.txt", "offset": 1, "limit": null, "column": null}`},
			bad:  []string{`{"path": "f.txt", "offset": "1", "limit": null, "column": null}`},
		},
		"write": {
			good: []string{`{"path": "f.txt", "content": "b\n", "append": true}`, `{"path": "g.txt", "content": "", "append": null}`},
			bad:  []string{`{"path": "g.txt", "content": null, "append": null}`, `{"path": "g.txt", "content": "", "append": 1}`},
		},
		"replace_lines": {
			good: []string{`{"edits": [{"path": "f.txt", "start": 1, "end": 1, "first_line": "a", "last_line": "a", "new_text": "b"}]}`},
			bad:  []string{`{"edits": [{"path": "f.txt", "start": 1, "end": 1, "new_text": "b"}]}`},
		},
		"notebook_edit": {
			good: []string{`{"path": "n.ipynb", "cell": 0, "action": "insert", "source": "x", "cell_type": null}`},
			bad:  []string{`{"path": "n.ipynb", "cell": 0, "action": "insert", "source": "x", "cell_type": "sql"}`},
		},
		"amend": {
			good: []string{`{"changes": [{"number": 1, "action": "replace", "old_text": "a", "new_text": "b", "line": null}]}`},
			bad:  []string{`{"changes": [{"number": 1, "action": "retry", "old_text": null, "new_text": null, "line": null}]}`},
		},
		"apply_patch": {
			good: []string{`{"input": ` + envelope + `}`},
			bad:  []string{`{"input": [` + envelope + `]}`, `{"patch": ` + envelope + `}`},
		},
		"patch_operation": {
			good: []string{
				`{"type": "update_file", "path": "f.txt", "diff": "@@\n-a\n+b\n", "move_to": "g.txt"}`,
				`{"type": "create_file", "path": "g.txt", "diff": "+g\n", "move_to": null}`,
				`{"type": "delete_file", "path": "f.txt", "diff": null, "move_to": null}`,
			},
			bad: []string{`{"type": "copy_file", "path": "f.txt", "diff": null, "move_to": null}`},
		},
		"str_replace_based_edit_tool": {
			good: []string{
				editorCall("view", `"view_range": [1, -1]`),
				editorCall("create", `"path": "g.txt", "file_text": "g\n"`),
				editorCall("str_replace", `"old_str": "a", "new_str": "b"`),
				editorCall("insert", `"insert_line": 0, "insert_text": "b\n"`),
			},
			bad: []string{
				editorCall("undo_edit", `"old_str": null`),
				editorCall("view", `"view_range": ["1", "2"]`),
				editorCall("insert", `"insert_line": true, "insert_text": "b\n"`),
			},
		},
		"smart_patch": {
			good: []string{`{"relativePath": "f.txt", "patchText": ` + envelope + `}`},
			bad:  []string{`{"patchText": ` + envelope + `}`, `{"rootDirectory": "/work", "relativePath": "f.txt", "patchText": ` + envelope + `}`},
		},
		"smart_patch_in": {
			good: []string{`{"rootDirectory": "/work", "relativePath": "f.txt", "patchText": ` + envelope + `}`},
			bad:  []string{`{"rootDirectory": null, "relativePath": "f.txt", "patchText": ` + envelope + `}`},
		},
	}
	for name, each := range freshTools(t) {
		schema, c := must(decode[*jsonschema.Schema](each.Schema).Resolve(nil)), cases[name]
		if len(c.good) == 0 {
			t.Errorf("%s has no cases", name)
		}
		for i, arguments := range slices.Concat(c.good, c.bad, []string{`{}`, `[]`, `null`, `"text"`}) {
			invalid := schema.Validate(decode[any]([]byte(arguments)))
			result := freshTools(t)[name].Call(t.Context(), []byte(arguments))
			if good := i < len(c.good); good != (invalid == nil) || good != result.OK || !good && !errors.Is(result.Err, edits.Syntax) {
				t.Errorf("%s %s: want good = %v\nvalidator: %v\nhandler: %s", name, arguments, good, invalid, result.Message)
			}
		}
	}
}

// A strictSchema has only the keywords that every strict mode takes.
type strictSchema struct {
	Type                 json.RawMessage
	Description          string
	Enum, Required       []string
	Items                *strictSchema
	Properties           map[string]*strictSchema
	AdditionalProperties *bool
}

func TestSchemasAreStrict(t *testing.T) {
	var check func(name string, s *strictSchema)
	check = func(name string, s *strictSchema) {
		if s.Items != nil {
			check(name, s.Items)
		}
		if s.Properties != nil && (s.AdditionalProperties == nil || *s.AdditionalProperties) {
			t.Errorf("%s allows other keys", name)
		}
		if diff := cmp.Diff(slices.Sorted(maps.Keys(s.Properties)), slices.Sorted(slices.Values(s.Required))); diff != "" {
			t.Errorf("%s does not require every key:\n%s", name, diff)
		}
		for key, p := range s.Properties {
			check(name+"."+key, p)
		}
	}
	for name, each := range freshTools(t) {
		var s strictSchema
		decoder := json.NewDecoder(bytes.NewReader(each.Schema))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&s); err != nil || string(s.Type) != `"object"` {
			t.Errorf("%s: type %s, %v", name, s.Type, err)
		}
		// Some services take no longer description.
		if len(each.Description) > 1024 {
			t.Errorf("%s has a description of %d bytes", name, len(each.Description))
		}
		check(name, &s)
	}
}
