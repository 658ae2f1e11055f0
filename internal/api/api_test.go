package api

import (
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "add what is new to api.txt")

const module = "github.com/patchkit/patchkit/"

func TestAPIIsAsRecorded(t *testing.T) {
	var exported []string
	for _, pkg := range publicPackages(t) {
		names, _ := filepath.Glob(filepath.Join("../..", pkg, "*.go"))
		for _, name := range slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(name, "_test.go") }) {
			file, err := parser.ParseFile(token.NewFileSet(), name, nil, 0)
			if err != nil {
				t.Fatal(err)
			}
			ast.FileExports(file)
			for _, decl := range file.Decls {
				for _, line := range describe(decl) {
					exported = append(exported, pkg+": "+line+"\n")
				}
			}
		}
	}
	data, err := os.ReadFile("api.txt")
	if err != nil {
		t.Fatal(err)
	}
	recorded := slices.Collect(strings.Lines(string(data)))
	for _, line := range recorded {
		if !slices.Contains(exported, line) {
			t.Errorf("gone or changed, which breaks users: %s", line)
		}
	}
	for _, line := range exported {
		if !slices.Contains(recorded, line) {
			if recorded = append(recorded, line); !*update {
				t.Errorf("new; record it with -update: %s", line)
			}
		}
	}
	if slices.Sort(recorded); *update {
		if err := os.WriteFile("api.txt", []byte(strings.Join(recorded, "")), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

// publicPackages returns the folders of the packages that users can import.
func publicPackages(t *testing.T) (folders []string) {
	t.Helper()
	for name := range imports(t) {
		if name != "" && !strings.Contains("/"+name+"/", "/internal/") && !strings.HasPrefix(name, "examples/") {
			folders = append(folders, name)
		}
	}
	return folders
}

// describe gives a line for each thing in a declaration that a user can depend on.
func describe(decl ast.Decl) (lines []string) {
	if f, ok := decl.(*ast.FuncDecl); ok {
		if f.Recv == nil {
			return []string{"func " + f.Name.Name + strings.TrimPrefix(typeOf(f.Type), "func")}
		}
		if receiver := typeOf(f.Recv.List[0].Type); token.IsExported(strings.TrimPrefix(receiver, "*")) {
			return []string{"method (" + receiver + ") " + f.Name.Name + strings.TrimPrefix(typeOf(f.Type), "func")}
		}
		return nil
	}
	group := decl.(*ast.GenDecl)
	for _, spec := range group.Specs {
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			for i, name := range spec.Names {
				line := strings.TrimSpace(fmt.Sprint(group.Tok, " ", name.Name, " ", typeOf(spec.Type)))
				if group.Tok == token.CONST && i < len(spec.Values) {
					line += " = " + types.ExprString(spec.Values[i])
				}
				lines = append(lines, line)
			}
		case *ast.TypeSpec:
			fields, ok := spec.Type.(*ast.StructType)
			if !ok {
				lines = append(lines, "type "+spec.Name.Name+" "+typeOf(spec.Type))
				continue
			}
			lines = append(lines, "type "+spec.Name.Name+" struct")
			for _, field := range fields.Fields.List {
				tag := ""
				if field.Tag != nil {
					tag = " " + field.Tag.Value
				}
				for _, name := range field.Names {
					lines = append(lines, "type "+spec.Name.Name+" struct, "+name.Name+" "+typeOf(field.Type)+tag)
				}
			}
		}
	}
	return lines
}

// typeOf prints a type without the names of parameters, which are free to change.
func typeOf(expr ast.Expr) string {
	if expr == nil {
		return ""
	}
	ast.Inspect(expr, func(n ast.Node) bool {
		if f, ok := n.(*ast.FuncType); ok {
			f.Params, f.Results = unnamed(f.Params), unnamed(f.Results)
		}
		return true
	})
	return types.ExprString(expr)
}

func unnamed(fields *ast.FieldList) *ast.FieldList {
	list := &ast.FieldList{}
	for i := 0; fields != nil && i < len(fields.List); i++ {
		for range max(len(fields.List[i].Names), 1) {
			list.List = append(list.List, &ast.Field{Type: fields.List[i].Type})
		}
	}
	return list
}
