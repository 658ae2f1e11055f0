//go:build unix

package links

import (
	"errors"
	"io/fs"
	"strconv"
	"testing"
	"testing/fstest"
)

func link(text string) *fstest.MapFile {
	return &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(text)}
}

func TestWalker(t *testing.T) {
	tree := FS(fstest.MapFS{
		"d/e/f": {}, "in": link("d/e"), "d/up": link("../in"), "abs": link("/work/root/d"), "round": link("../root/d"),
		"out": link("../other"), "loop": link("loop"), "sly": link("none/../out"), "back": link("in/.."),
	})
	file := Place{Path: "d/e/f", Folder: "d/e"}
	for _, c := range []struct {
		name       string
		want       Place
		err        error
		needsRoots bool
	}{
		{name: "d/e/f", want: file},
		{name: "d/up/f", want: file},
		{name: "back/e/f", want: file},
		{name: "abs/e/f", want: file, needsRoots: true},
		{name: "round/e/f", want: file, needsRoots: true},
		{name: "in", want: Place{Path: "in", Folder: "."}},
		{name: "in/x/y", want: Place{Path: "d/e/x/y", Folder: "d/e"}},
		{name: "in/f/y", want: Place{Path: "d/e/f/y", Folder: "d/e", Blocker: "d/e/f"}},
		{name: "out/f", err: ErrOutside},
		{name: "sly/f", err: ErrOutside},
		{name: "loop/f", err: ErrLoop},
	} {
		got, err := Walker{tree, []string{"/work/root"}}.Resolve(c.name)
		if got != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s: got %v, %v; want %v, %v", c.name, got, err, c.want, c.err)
		}
		_, err = Walker{Tree: tree}.Resolve(c.name)
		if c.needsRoots && !errors.Is(err, ErrOutside) {
			t.Errorf("%s with no roots: got %v", c.name, err)
		}
	}
	got, err := Walker{Tree: tree}.Target("d/l", "up/f")
	if got != file || err != nil {
		t.Errorf("Target: got %v, %v", got, err)
	}
}

func TestFollow(t *testing.T) {
	// The name n is a link to n-1, down to the file 0. A negative one leads outside.
	load := func(name string) (int, Hop, error) {
		n, err := strconv.Atoi(name)
		if n < 0 {
			return n, Hop{IsLink: true}, err
		}
		return n, Hop{IsLink: n > 0, Target: strconv.Itoa(n - 1)}, err
	}
	for name, want := range map[string]error{"0": nil, "40": nil, "41": ErrLoop, "-1": ErrOutside, "x": strconv.ErrSyntax} {
		last, err := Follow(name, load)
		if !errors.Is(err, want) || err == nil && last != 0 {
			t.Errorf("%s: got %d, %v; want %v", name, last, err, want)
		}
	}
}
