// Mcp serves a kit's edit tools to an MCP client, with each result also as JSON.
// For a model's whole set of file tools, use "patchkit mcp". See README.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/patchkit/patchkit/examples/internal/mcpserver"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch/tool"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("patchkit-mcp: ")
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	guard := fsguard.Options{History: &fsguard.History{}}
	if i := slices.Index(args, "--"); i >= 0 {
		if i == len(args)-1 {
			return errors.New("a command must follow --")
		}
		args, guard.Verify = args[:i], []fsguard.Step{fsguard.Command(0, args[i+1:]...)}
	}
	flags := flag.NewFlagSet("patchkit-mcp [flags] [-- ARGV]", flag.ExitOnError)
	dir := flags.String("C", ".", "the `folder` to serve")
	names := flags.String("tools", "edit,apply_patch,str_replace_based_edit_tool", "the tools' `names`, with commas")
	flags.StringVar(&guard.History.Session, "session", "", "the `name` that commits have in the history")
	flags.Func("allow", "touch only the files of this `glob` (repeatable)", appendTo(&guard.Allow))
	flags.Func("deny", "never touch the files of this `glob` (repeatable)", appendTo(&guard.Deny))
	if err := flags.Parse(args); err != nil || flags.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q: a command to verify with goes after --", flags.Arg(0))
	}

	// In MCP it is the client that asks its user before a call.
	kit, err := tool.Open(*dir, tool.ApproveAll, &tool.Options{Guard: guard})
	if err != nil {
		return err
	}
	defer kit.Close()
	server := mcpserver.Server{Version: "1", Structured: true, OnFault: func(name string, err error) { log.Printf("%s: %v", name, err) }}
	tools := toolsOf(kit)
	for name := range strings.SplitSeq(*names, ",") {
		t, ok := tools[name]
		if !ok {
			return fmt.Errorf("unknown tool %q: want %s", name, strings.Join(slices.Sorted(maps.Keys(tools)), ", "))
		}
		server.Tools = append(server.Tools, t)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	return server.Serve(ctx, os.Stdin, os.Stdout)
}

func toolsOf(kit *tool.Kit) map[string]tool.Tool {
	byName := map[string]tool.Tool{}
	for _, t := range []tool.Tool{kit.Edit(), kit.ApplyPatch(), kit.PatchOperation(), kit.TextEditor(), kit.SmartPatch(), tool.SmartPatchIn(kit)} {
		byName[t.Name] = t
	}
	return byName
}

func appendTo(list *[]string) func(string) error {
	return func(s string) error {
		*list = append(*list, s)
		return nil
	}
}
