package tool

import (
	"context"
	"slices"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/internal/pathname"
	"github.com/patchkit/patchkit/internal/quote"
	"github.com/patchkit/patchkit/patch"
	"github.com/patchkit/patchkit/patch/tool/internal/call"
	"github.com/patchkit/patchkit/patch/tool/internal/schema"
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

func patchText() *schema.Schema {
	return schema.String("patchText", `The patch, from "*** Begin Patch" to "*** End Patch".`)
}

// SmartPatch returns the tool "smart_patch", which updates one file with a
// [patch.SmartPatch] envelope: {"relativePath", "patchText"}.
func (k *Kit) SmartPatch() Tool { return k.conversation.smartPatch() }

func (conv *conversation) smartPatch() Tool {
	return conv.newTool(toolSpec{
		name: "smart_patch", description: smartDescription,
		arguments: schema.Object(schema.String("relativePath", "The file, relative to the project root."), patchText()),
		changes:   conv.smartCall,
	})
}

func (conv *conversation) smartCall(v schema.Value) (*call.Call, error) {
	c, err := conv.parse(v.Text("patchText"), patch.Options{Format: patch.SmartPatch, Path: v.Text("relativePath")})
	if err != nil {
		return nil, err
	}
	c.Wording = call.WithBackups
	return c, nil
}

// SmartPatchIn returns the tool "smart_patch_in", which is [Kit.SmartPatch] with
// a "rootDirectory" as well: an absolute path at or under the folder of one of
// the kits. The innermost kit that holds the file guards it, and the paths of
// the result count from that kit's folder. The limit on arguments is first's.
func SmartPatchIn(first *Kit, more ...*Kit) Tool {
	kits := kitList(slices.Concat([]*Kit{first}, more))
	spec := toolSpec{
		name: "smart_patch_in", description: smartDescription,
		arguments: schema.Object(
			schema.String("rootDirectory", "The folder that relativePath starts from: "+kits.allowed()),
			schema.String("relativePath", "The file, relative to rootDirectory."),
			patchText(),
		),
		answers: func(ctx context.Context, v schema.Value) *Result {
			k, c, err := kits.route(v)
			if err != nil {
				return Report(nil, err)
			}
			r := k.conversation.run(ctx, c)
			if _, within := innermost([]*Kit{k}, v.Text("rootDirectory")); within != "." {
				r.Message += "\nThe paths above count from " + quote.Path(k.folder()) + `, not from "rootDirectory".`
			}
			return r
		},
	}
	t := first.conversation.newTool(spec)
	t.rehearse = func(ctx context.Context, arguments []byte) (*edits.Plan, error) {
		v, _, err := first.conversation.decode(spec, arguments)
		if err != nil {
			return nil, err
		}
		k, c, err := kits.route(v)
		if err != nil {
			return nil, err
		}
		return k.conversation.rehearse(ctx, c)
	}
	return t
}

type kitList []*Kit

// allowed says what "rootDirectory" may be.
func (kits kitList) allowed() string {
	var names []string
	for _, k := range kits {
		names = append(names, k.folder())
	}
	return "an absolute path at or under " + quote.List(names, 20)
}

// route returns the kit that guards the file, and the call with that kit's path for it.
func (kits kitList) route(v schema.Value) (*Kit, *call.Call, error) {
	dir, given := v.Text("rootDirectory"), v.Text("relativePath")
	name, err := pathname.Clean(given)
	if err != nil {
		return nil, nil, refusal(edits.BadPath, given, `"relativePath" `+err.Error()+`. Give the file's path from "rootDirectory".`)
	}
	holder, _ := innermost(kits, dir)
	k, inKit := innermost(kits, dir+"/"+name)
	if holder == nil || k == nil {
		return nil, nil, refusal(edits.BadPath, given, `"rootDirectory" must be `+kits.allowed()+`, not "`+quote.Path(dir)+`".`)
	}
	c, err := k.conversation.smartCall(v)
	if err != nil {
		return nil, nil, err
	}
	for i, it := range c.Items {
		if update, ok := it.Edit.(edits.Update); ok {
			update.Path = inKit
			c.Items[i].Edit = update
		}
	}
	return k, c, nil
}

// folder returns the kit's absolute path. A workspace may have none.
func (k *Kit) folder() string {
	if paths := k.Root().Paths(); len(paths) > 0 {
		return paths[0]
	}
	return ""
}

// innermost returns the kit with the deepest folder that holds the absolute path
// name, or nil, and the path within it. It goes by the text alone. Links are for
// that kit's root to judge, which is why the model's folder is never opened as one.
func innermost(kits []*Kit, name string) (found *Kit, within string) {
	if _, err := pathname.Clean(name); err == nil {
		return nil, "" // relative
	}
	for _, k := range kits {
		rest, err := pathname.Clean(name, k.Root().Paths()...)
		if err == nil && (found == nil || len(rest) < len(within)) {
			found, within = k, rest
		}
	}
	return found, within
}
