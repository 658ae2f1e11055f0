package tool

import (
	"bytes"
	"context"

	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch"
)

const hunkRules = `Each line of a hunk starts with a space (unchanged), "-" (removed) or "+" (added). ` +
	`Copy the unchanged and removed lines exactly from the file, with enough of them to fit one place only. ` +
	`Where that is not enough, follow "@@" with a line from further up, such as the function's first. `

// ApplyPatch returns the tool "apply_patch", which takes a "*** Begin Patch"
// envelope as {"input"}, or bare, as a freeform tool sends it. Paths under the
// root may be absolute. Success has the wording that Codex's models expect.
func (k *Kit) ApplyPatch() Tool {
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
		`Paths are relative to the project root. A refusal shows the file's real lines: correct the patch and send all of it again.`
	apply := func(ctx context.Context, envelope string) *Result {
		return inCodexWords(k.applyText(ctx, envelope, patch.Codex, k.absolute()))
	}
	t := newTool("apply_patch", description, object(text("input", `The patch, from "*** Begin Patch" to "*** End Patch".`)), k.maxBytes,
		func(ctx context.Context, c call) *Result { return apply(ctx, c.text("input")) })
	asJSON := t.Call
	t.Call = func(ctx context.Context, arguments []byte) *Result {
		if isBareEnvelope(arguments) && !exceeds(arguments, k.maxBytes) {
			return apply(ctx, string(arguments))
		}
		return asJSON(ctx, arguments)
	}
	return t
}

func isBareEnvelope(arguments []byte) bool {
	return bytes.Contains(arguments, []byte("*** Begin Patch")) && !bytes.ContainsAny(bytes.TrimSpace(arguments)[:1], `{["`)
}

// PatchOperation returns the tool "patch_operation", which takes the operation of
// an apply_patch_call in OpenAI's Responses API: {"type", "path", "diff", "move_to"}.
// Otherwise it is like [Kit.ApplyPatch].
func (k *Kit) PatchOperation() Tool {
	const description = `Create, update or delete one file. For create_file, diff is the file's lines, each after a "+". ` +
		`For update_file, diff is hunks with no file header, each starting with a line "@@". ` + hunkRules +
		`A refusal writes nothing and shows the file's real lines: correct the call and send it again.`
	arguments := object(
		text("type", "What to do.", "create_file", "update_file", "delete_file"),
		text("path", "The file, relative to the project root."),
		optional(text("diff", "The new lines or the hunks. Null for delete_file.")),
		optional(text("move_to", "For update_file, a new path for the file. Otherwise null.")),
	)
	return newTool("patch_operation", description, arguments, k.maxBytes, func(ctx context.Context, c call) *Result {
		return inCodexWords(k.applyText(ctx, string(c.raw), patch.Edits, k.absolute()))
	})
}

func inCodexWords(r *Result) *Result {
	if !r.OK {
		return r
	}
	var lines []string
	for _, letter := range []string{"A", "M", "D"} {
		for _, f := range r.Files {
			if f.Action.letter() == letter {
				lines = append(lines, letter+" "+quote.Path(f.Path))
			}
		}
	}
	r.Message = withNotes("Success. Updated the following files:\n"+bounded(lines, "files"), r.Notes) + "\n"
	return r
}

func (a Action) letter() string {
	switch a {
	case Created:
		return "A"
	case Deleted:
		return "D"
	}
	return "M"
}
