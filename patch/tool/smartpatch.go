package tool

import (
	"context"
	"slices"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/pathname"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch"
)

const smartDescription = `Change lines of one existing file. It is backed up first, and the result names the backup. The form of patchText:

*** Begin Patch
*** Update File: src/Job.cs
@@ void Start()
     {
-        Log(1);
+        Log(2);
*** End Patch

There is exactly one section, and its path is relativePath. Each hunk starts with a line "@@", has no line numbers, and changes something. ` + hunkRules +
	`An unchanged empty line is one space. This tool cannot add, delete or move a file. A refusal writes nothing and says what to correct.`

func patchText() *schema {
	return text("patchText", `The patch, from "*** Begin Patch" to "*** End Patch".`)
}

// SmartPatch returns the tool "smart_patch", which updates one file with a
// [patch.SmartPatch] envelope: {"relativePath", "patchText"}.
func (k *Kit) SmartPatch() Tool {
	arguments := object(text("relativePath", "The file, relative to the project root."), patchText())
	return newTool("smart_patch", smartDescription, arguments, k.maxBytes, func(ctx context.Context, c call) *Result {
		list, err := k.parse(c.text("patchText"), patch.SmartPatch, c.text("relativePath"))
		if err != nil {
			return Report(nil, err)
		}
		return k.Apply(ctx, list)
	})
}

// SmartPatchIn returns the tool "smart_patch_in", which is [Kit.SmartPatch] with
// a "rootDirectory" as well: an absolute path at or under the folder of one of
// the kits. The innermost kit that holds the file guards it, and the paths of
// the result count from that kit's folder. The limit on arguments is first's.
func SmartPatchIn(first *Kit, more ...*Kit) Tool {
	kits := slices.Concat([]*Kit{first}, more)
	var names []string
	for _, k := range kits {
		names = append(names, k.folder())
	}
	allowed := "an absolute path at or under " + quote.List(names, 20)
	arguments := object(
		text("rootDirectory", "The folder that relativePath starts from: "+allowed),
		text("relativePath", "The file, relative to rootDirectory."),
		patchText(),
	)
	return newTool("smart_patch_in", smartDescription, arguments, first.maxBytes, func(ctx context.Context, c call) *Result {
		dir, given := c.text("rootDirectory"), c.text("relativePath")
		name, err := pathname.Clean(given)
		if err != nil {
			return refuse(edits.BadPath, given, `"relativePath" `+err.Error()+`. Give the file's path from "rootDirectory".`)
		}
		holder, _ := innermost(kits, dir)
		k, inKit := innermost(kits, dir+"/"+name)
		if holder == nil || k == nil {
			return refuse(edits.BadPath, given, `"rootDirectory" must be `+allowed+`, not "`+quote.Path(dir)+`".`)
		}
		list, err := k.parse(c.text("patchText"), patch.SmartPatch, given)
		if err != nil {
			return Report(nil, err)
		}
		for i, e := range list {
			if update, ok := e.(edits.Update); ok {
				update.Path = inKit
				list[i] = update
			}
		}
		r := k.Apply(ctx, list)
		if inKit != name {
			r.Message += "\nThe paths above count from " + quote.Path(k.folder()) + `, not from "rootDirectory".`
		}
		return r
	})
}

func (k *Kit) folder() string { return k.root.Paths()[0] }

// innermost returns the kit with the deepest folder that holds the absolute path
// name, or nil, and the path within it. It goes by the text alone. Links are for
// that kit's root to judge, which is why the model's folder is never opened as one.
func innermost(kits []*Kit, name string) (found *Kit, within string) {
	if _, err := pathname.Clean(name); err == nil {
		return nil, "" // relative
	}
	for _, k := range kits {
		rest, err := pathname.Clean(name, k.root.Paths()...)
		if err == nil && (found == nil || len(rest) < len(within)) {
			found, within = k, rest
		}
	}
	return found, within
}
