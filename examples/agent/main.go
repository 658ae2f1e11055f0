// Agent is the whole loop of a coding agent: the model reads, is refused, amends
// its call, the user approves, and the result is verified. The model is a script
// and the project is in memory, so it runs offline and touches no file.
package main

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"log"
	"os"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/patch/tool"
)

func main() {
	files, err := project()
	if err == nil {
		err = run(context.Background(), files, forgetful(), os.Stdout)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, files afero.Fs, model Model, out io.Writer) error {
	// A real host waits for its user here, and returns an error to say no, and why.
	approve := func(_ context.Context, plan *edits.Plan) (*edits.Plan, error) {
		_, err := fmt.Fprintf(out, "== user approves\n%s\n", diffgen.Preview(plan, nil))
		return plan, err
	}
	// On disk: tool.Open, and fsguard.Command(time.Minute, "go", "test", "./...").
	guard := fsguard.Options{Allow: []string{"*.go"}, Verify: []fsguard.Step{typeCheck(files)}}
	kit, err := tool.New(files, "/", approve, &tool.Options{Guard: guard})
	if err != nil {
		return err
	}
	defer kit.Close()
	// A session is one conversation: it remembers what the model saw and sent.
	return work(ctx, model, kit.Session("chat-1").Tools(), "Rename total to sum.", out)
}

func project() (afero.Fs, error) {
	files := afero.NewMemMapFs()
	for name, text := range map[string]string{
		"/price.go": "package shop\n\nfunc total(cents []int) (n int) {\n\tfor _, c := range cents {\n\t\tn += c\n\t}\n\treturn n\n}\n",
		"/cart.go":  "package shop\n\nfunc ShipsFree(cart []int) bool { return total(cart) >= 5000 }\n",
	} {
		if err := afero.WriteFile(files, name, []byte(text), 0o644); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// typeCheck verifies that the package still compiles.
func typeCheck(files afero.Fs) fsguard.Step {
	return func(context.Context, string, []string) error {
		names, err := afero.Glob(files, "/*.go")
		if err != nil {
			return err
		}
		positions := token.NewFileSet()
		parsed := make([]*ast.File, len(names))
		for i, name := range names {
			source, err := afero.ReadFile(files, name)
			if err != nil {
				return err
			}
			parsed[i], err = parser.ParseFile(positions, name[1:], source, 0)
			if err != nil {
				return err
			}
		}
		_, err = new(types.Config).Check("shop", positions, parsed, nil)
		return err
	}
}
