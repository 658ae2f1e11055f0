package edits_test

import (
	"errors"
	"fmt"
	"testing/fstest"

	"github.com/patchkit/patchkit/edits"
)

func ExampleApply() {
	// The edit has LF, as a model writes it. The text keeps its CRLF.
	text, err := edits.Apply("one\r\ntwo\r\n", edits.Replace{Old: "one\ntwo", New: "one\nand a half\ntwo"})
	fmt.Printf("%q %v\n", text, err)
	// Output: "one\r\nand a half\r\ntwo\r\n" <nil>
}

func ExampleResolve() {
	tree := fstest.MapFS{"app.ini": {Data: []byte("[dev]\nport = 80\n[prod]\nport = 80\n")}}
	plan, err := edits.Resolve(edits.FS(tree), []edits.Edit{
		edits.Replace{Path: "app.ini", Old: "port = 80", New: "port = 443", Line: 4},
		edits.Rename{From: "app.ini", To: "conf/app.ini"},
	}, nil)
	if err != nil {
		fmt.Println(err)
	}
	for _, c := range plan.Changes() {
		fmt.Printf("%s -> %s\n%s", c.Before.Path, c.After.Path, c.After.Data)
	}
	// Output:
	// app.ini -> conf/app.ini
	// [dev]
	// port = 80
	// [prod]
	// port = 443
}

func ExampleRefusal() {
	const text = "if ok {\n\trun()\n}\n"
	_, err := edits.Apply(text, edits.Replace{Old: "    run()\n", New: "    run()\n    stop()\n"})
	fmt.Println(errors.Is(err, edits.NotFound))

	if refusal, ok := errors.AsType[*edits.Refusal](err); ok && refusal.Fix != nil {
		fixed, _ := edits.Apply(text, refusal.Fix)
		fmt.Printf("%q\n", fixed)
	}
	// Output:
	// true
	// "if ok {\n\trun()\n\tstop()\n}\n"
}

// A host that decodes its own tool's arguments gets advice in that tool's words.
func ExampleDialect() {
	dialect := &edits.Dialect{Old: "find", New: "put", All: "everywhere"}
	_, err := edits.Apply("f(x, x)\n", edits.Replace{Old: "x", New: "y", Dialect: dialect})
	fmt.Println(err)
	// Output:
	// Nothing was written.
	//
	// Edit 1 (text): find occurs 2 times, at line 1.
	// At line 1, the rest of the line sets it apart:
	// 1|f(x, x)
	// (end of the file)
	// Add the surrounding text of the one that you mean to both find and put. To change them all, set everywhere to true.
	//
	// Correct this and send everything again, including the changes that were not refused.
}

func ExampleResolver() {
	resolver := edits.NewResolver(edits.FS(fstest.MapFS{"f": {Data: []byte("a\nb\n")}}), nil)
	for _, old := range []string{"a", "z", "b"} {
		_, err := resolver.Add(edits.Replace{Path: "f", Old: old, New: old + old})
		fmt.Println(old, err == nil)
	}
	plan, _ := resolver.Flush()
	fmt.Printf("%q\n", plan.Changes()[0].After.Data)
	// Output:
	// a true
	// z false
	// b true
	// "aa\nbb\n"
}

func ExampleRead() {
	tree := fstest.MapFS{"run.ps1": {Data: []byte("\xff\xfel\x00s\x00\r\x00\n\x00")}}
	text, err := edits.Read(edits.FS(tree), "run.ps1", nil)
	fmt.Printf("%q %v\n", text, err)
	// Output: "ls\n" <nil>
}

func ExampleCopy() {
	tree := fstest.MapFS{"dev.ini": {Data: []byte("port = 80\n")}}
	plan, _ := edits.Resolve(edits.FS(tree), []edits.Edit{
		edits.Copy{From: "dev.ini", To: "prod.ini"},
		edits.Replace{Path: "prod.ini", Old: "80", New: "443"},
	}, nil)
	for _, c := range plan.Changes() {
		fmt.Printf("%s: %q\n", c.After.Path, c.After.Data)
	}
	// Output: prod.ini: "port = 443\n"
}

func ExampleSwap() {
	tree := fstest.MapFS{"a": {Data: []byte("first")}, "b": {Data: []byte("second")}}
	plan, _ := edits.Resolve(edits.FS(tree), []edits.Edit{edits.Swap{A: "a", B: "b"}}, nil)
	for _, c := range plan.Changes() {
		fmt.Println(c.After.Path, c.After.Data)
	}
	// Unordered output:
	// a second
	// b first
}

// The new text lacks the old text's newline, which would join two settings.
func ExampleOptions_checkNewText() {
	tree := edits.FS(fstest.MapFS{".env": {Data: []byte("PORT=1\nUSER=x\n")}})
	opts := &edits.Options{CheckNewText: true}
	edit := edits.Replace{Path: ".env", Old: "PORT=1\n", New: "PORT=2"}

	_, err := edits.Resolve(tree, []edits.Edit{edit}, opts)
	if refused, ok := errors.AsType[*edits.Error](err); ok {
		refusal := refused.Refusals[0]
		fmt.Printf("%s, fix %q, confirmable %v\n", refusal.Kind, refusal.Fix.New, refusal.Confirmable)
	}

	edit.Confirmed = true // the model says that it meant it
	plan, _ := edits.Resolve(tree, []edits.Edit{edit}, opts)
	fmt.Printf("%q\n", plan.Changes()[0].After.Data)
	// Output:
	// check, fix "PORT=2\n", confirmable true
	// "PORT=2USER=x\n"
}
