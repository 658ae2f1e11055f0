// Mcp serves patchkit's edit tools to an MCP client, on standard input and output.
// See README.md for the client's configuration.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/modelcontextprotocol/go-sdk/mcp"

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
	server, err := newServer(kit, strings.Split(*names, ","))
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := server.Run(ctx, &mcp.StdioTransport{}); ctx.Err() == nil {
		return err
	}
	return nil
}

func appendTo(list *[]string) func(string) error {
	return func(s string) error {
		*list = append(*list, s)
		return nil
	}
}
