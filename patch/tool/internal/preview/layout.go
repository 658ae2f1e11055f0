package preview

import "github.com/patchkit/patchkit/edits"

// A layout says where a tool's arguments have their edits.
type layout struct {
	// list is the key of the list of edits, or "" if the arguments are one edit.
	list string
	// body describes the value of a key, given the edit's other values so far.
	// It returns nil for all but the key that holds the new text.
	body func(key string, others values) *body
	// takesPlainText is for a tool that also takes its body alone, with no JSON.
	takesPlainText bool
	// unsettled is a kind of refusal that a later edit of the call may lift.
	unsettled edits.Kind
}

// values are those of one edit so far.
type values struct {
	text  map[string]string // decoded, for the keys that are not null
	given map[string]bool   // null or not
}

func newValues() values { return values{map[string]string{}, map[string]bool{}} }

func (v values) has(keys ...string) bool {
	for _, key := range keys {
		if _, ok := v.text[key]; !ok {
			return false
		}
	}
	return true
}

// A body is the long text of an edit.
type body struct {
	form      form
	path, old string
	// ready says that every other value that the edit needs has come.
	ready bool
	// refusable are the kinds of refusal that hold whatever the text and any later
	// values are, besides those of the path alone.
	refusable []edits.Kind
}

// A form is how a body's text stands for a change.
type form int

const (
	inlineText form = iota // takes the place of text anywhere in a line
	wholeLines
	cellSource // is not in the file as it stands
	hunks      // diff lines for the edit's file
	newFile    // diff lines that all add
	envelope
)

var (
	// ofFile are the refusals that only the file's state causes.
	ofFile        = []edits.Kind{edits.Missing, edits.Exists, edits.Binary, edits.BadEncoding, edits.Stale}
	ofFileOrPlace = append([]edits.Kind{edits.NotFound, edits.Mismatch}, ofFile...)
)

// layoutOf returns the layout of a tool, by its original name.
func layoutOf(tool string) layout {
	switch tool {
	case "edit":
		return layout{list: "edits", body: editBody}
	case "replace_lines":
		return layout{list: "edits", body: replaceLinesBody, unsettled: edits.Ambiguous}
	case "amend":
		return layout{list: "changes", body: amendBody}
	case "write":
		return layout{body: writeBody}
	case "notebook_edit":
		return layout{body: notebookBody}
	case "str_replace_based_edit_tool":
		return layout{body: editorBody}
	case "patch_operation":
		return layout{body: operationBody}
	case "apply_patch":
		// A file may take the place of a folder that a later section empties.
		return layout{body: envelopeBody("input"), takesPlainText: true, unsettled: edits.NotRegular}
	case "smart_patch":
		return layout{body: envelopeBody("patchText", "relativePath")}
	case "smart_patch_in":
		return layout{body: envelopeBody("patchText", "rootDirectory", "relativePath")}
	}
	return layout{body: func(string, values) *body { return nil }}
}

func editBody(key string, v values) *body {
	if key != "new_text" {
		return nil
	}
	// Not ambiguous, which a count or a line may yet settle.
	return &body{form: inlineText, path: v.text["path"], old: v.text["old_text"], ready: v.has("path", "old_text"), refusable: ofFileOrPlace}
}

func replaceLinesBody(key string, v values) *body {
	if key != "new_text" {
		return nil
	}
	return &body{form: wholeLines, path: v.text["path"], ready: v.has("path", "start", "end", "first_line", "last_line"), refusable: ofFileOrPlace}
}

func amendBody(key string, v values) *body {
	if key != "new_text" {
		return nil
	}
	return &body{form: inlineText, old: v.text["old_text"]}
}

func writeBody(key string, v values) *body {
	if key != "content" {
		return nil
	}
	b := &body{form: wholeLines, path: v.text["path"], ready: v.has("path")}
	// A file that may not be replaced can still be appended to.
	if v.given["append"] {
		b.refusable = ofFile
	}
	return b
}

func notebookBody(key string, v values) *body {
	if key != "source" {
		return nil
	}
	return &body{form: cellSource, path: v.text["path"], ready: v.has("path", "cell", "action"), refusable: ofFileOrPlace}
}

func editorBody(key string, v values) *body {
	b := &body{form: wholeLines, path: v.text["path"], refusable: ofFileOrPlace}
	mayBe := func(command string) bool { return v.text["command"] == command || !v.has("command") }
	switch {
	case key == "file_text" && mayBe("create"):
		b.ready = v.has("command", "path")
	case key == "new_str" && mayBe("str_replace"):
		b.form, b.old, b.ready = inlineText, v.text["old_str"], v.has("command", "path", "old_str")
		b.refusable = append([]edits.Kind{edits.Ambiguous}, ofFileOrPlace...)
	case (key == "insert_text" || key == "new_str") && mayBe("insert"):
		b.ready = v.has("command", "path", "insert_line")
	default:
		return nil
	}
	return b
}

func operationBody(key string, v values) *body {
	if key != "diff" || v.text["type"] == "delete_file" {
		return nil
	}
	b := &body{form: hunks, path: v.text["path"], ready: v.has("type", "path")}
	if v.text["type"] == "create_file" {
		b.form = newFile
	}
	return b
}

func envelopeBody(bodyKey string, needs ...string) func(string, values) *body {
	return func(key string, v values) *body {
		// Plain text has no key.
		if key != bodyKey && key != "" {
			return nil
		}
		return &body{form: envelope, ready: v.has(needs...)}
	}
}
