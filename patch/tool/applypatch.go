package tool

import (
	"bytes"
	"fmt"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/patch"
	"github.com/patchkit/patchkit/patch/internal/codex"
	"github.com/patchkit/patchkit/patch/tool/internal/call"
	"github.com/patchkit/patchkit/patch/tool/internal/schema"
)

const hunkRules = `Each line of a hunk starts with a space (unchanged), "-" (removed) or "+" (added). ` +
	`Copy the unchanged and removed lines exactly from the file, with enough of them to fit one place only. ` +
	`Where that is not enough, follow "@@" with a line from further up, such as the function's first. `

// ApplyPatch returns the tool "apply_patch", which takes a "*** Begin Patch"
// envelope as {"input"}, or bare, as a freeform tool sends it. Paths under the
// root may be absolute. Success has the wording that Codex's models expect.
func (k *Kit) ApplyPatch() Tool { return k.conversation.applyPatch() }

func (conv *conversation) applyPatch() Tool {
	const description = `Edit, add, delete or move files with one patch, which is written whole or not at all. Its form:

*** Begin Patch
*** Update File: src/old.py
*** Move to: src/new.py
@@ def total(items):
     result = 0
-    for item in items[1:]:
+    for item in items:
*** Add File: notes.txt
+every line of the new file
*** Delete File: unused.txt
*** End Patch

Use only the sections that you need; "*** Move to" is optional. Each hunk starts with a line "@@". ` + hunkRules +
		`Paths are relative to the project root. ` + afterRefusal
	parse := func(envelope string) (*call.Call, error) {
		return forCodex(conv.parse(envelope, patch.Options{Format: patch.Codex}))
	}
	return conv.newTool(toolSpec{
		name: "apply_patch", description: description,
		arguments: schema.Object(schema.String("input", `The patch, from "*** Begin Patch" to "*** End Patch".`)),
		bare: func(arguments []byte) (*call.Call, error) {
			if !isBareEnvelope(arguments) {
				return nil, nil
			}
			return parse(string(arguments))
		},
		changes: func(v schema.Value) (*call.Call, error) { return parse(v.Text("input")) },
	})
}

func isBareEnvelope(arguments []byte) bool {
	return bytes.Contains(arguments, []byte("*** Begin Patch")) && !bytes.ContainsAny(bytes.TrimSpace(arguments)[:1], `{["`)
}

// forCodex gives a call what Codex's models expect.
func forCodex(c *call.Call, err error) (*call.Call, error) {
	if err != nil {
		return nil, err
	}
	c.Absolute, c.Wording = true, call.Codex
	return c, nil
}

// PatchOperation returns the tool "patch_operation", which takes the operation of
// an apply_patch_call in OpenAI's Responses API: {"type", "path", "diff", "move_to"}.
// Otherwise it is like [Kit.ApplyPatch].
func (k *Kit) PatchOperation() Tool { return k.conversation.patchOperation() }

func (conv *conversation) patchOperation() Tool {
	const description = `Create, update or delete one file. For create_file, diff is the file's lines, each after a "+". ` +
		`For update_file, diff is hunks with no file header, each starting with a line "@@". ` + hunkRules + afterRefusal
	return conv.newTool(toolSpec{
		name: "patch_operation", description: description,
		arguments: schema.Object(
			schema.String("type", "What to do.", "create_file", "update_file", "delete_file"),
			schema.String("path", "The file, relative to the project root."),
			schema.Optional(schema.String("diff", "The new lines or the hunks. Null for delete_file.")),
			schema.Optional(schema.String("move_to", "For update_file, a new path for the file. Otherwise null.")),
		),
		changes: func(v schema.Value) (*call.Call, error) {
			e, err := operation(v)
			if err != nil {
				return nil, err
			}
			return forCodex(callOf(e))
		},
	})
}

// operation returns the edit that an operation stands for. An empty string counts
// as null where a key does not apply: under a strict schema, models send either.
func operation(v schema.Value) (edits.Edit, error) {
	kind, path, diff, moveTo := v.Text("type"), v.Text("path"), v.Text("diff"), v.Text("move_to")
	switch {
	case kind != "update_file" && moveTo != "":
		return nil, strayKey(path, kind, "move_to")
	case kind == "delete_file" && diff != "":
		return nil, strayKey(path, kind, "diff")
	case kind == "delete_file":
		return codex.DeleteFile(path), nil
	case !v.Has("diff") && moveTo == "":
		return nil, missingKey(path, kind, "diff")
	case kind == "create_file":
		return codex.CreateFile(path, diff)
	}
	return codex.UpdateFile(path, moveTo, diff, true)
}

func strayKey(path, command, key string) error {
	return refusal(edits.Syntax, path, fmt.Sprintf("The command %s does not take %q. Leave it out, or set it to null.", command, key))
}

func missingKey(path, command, key string) error {
	return refusal(edits.Syntax, path, fmt.Sprintf("The command %s needs %q, which is missing or null.", command, key))
}
