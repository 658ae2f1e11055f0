package outline

import (
	"slices"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/internal/text"
)

const (
	python = "class Cart:\n    def total(self):\n        if x:\n            HERE\n        else:\n            THERE\n    def other(self):\n        pass\n"
	c      = "static int\nrun(int a,\n    int b)\n{\n\tHERE;\n}\n"
	golang = "func a(\n\tx int,\n) {\n\tdone()\n\tHERE\n}\n\n// b is next.\nfunc b() {\n\tTHERE\n}\n"
	prose  = "# Title\n\n## Install\n\nHERE\n\n### Detail\n\nmore\n\n## Use\n```\n# comment\n```\nTHERE\n"
)

func nameOf(file string) string {
	if file == prose {
		return "a.md"
	}
	return "a"
}

func TestEnclosing(t *testing.T) {
	for _, c := range []struct {
		file, word string
		want       []int
	}{
		{python, "HERE", []int{1, 2}},
		{python, "THERE", []int{1, 2}},
		{c, "HERE", []int{2}},
		{golang, "HERE", []int{1}},
		{golang, "THERE", []int{9}},
		{prose, "THERE", []int{11}},
		{"[dev]\nHERE = 1\n", "HERE", []int{1}},
		{"# Copyright\nHERE\n", "HERE", nil},
	} {
		if got := Enclosing(nameOf(c.file), text.New(c.file, text.Codec{}), strings.Index(c.file, c.word)); !slices.Equal(got, c.want) {
			t.Errorf("%s in %q: lines %v, want %v", c.word, c.file, got, c.want)
		}
	}
}

func TestBlockReaches(t *testing.T) {
	for _, c := range []struct {
		file, head, word string
		want             bool
	}{
		{python, "def total", "THERE", true},
		{python, "def total", "pass", false},
		{python, "class", "pass", true},
		{golang, "func a", "HERE", true},
		{golang, "func a", "THERE", false},
		{golang, "done()", "HERE", true},
		{golang, "done()", "THERE", false},
		{prose, "## Install", "more", true},
		{prose, "## Install", "THERE", false},
	} {
		d := text.New(c.file, text.Codec{})
		if got := BlockOf(d, d.LineAround(strings.Index(c.file, c.head))).Reaches(strings.Index(c.file, c.word)); got != c.want {
			t.Errorf("the block of %q reaches %s: %v", c.head, c.word, got)
		}
	}
}

func TestOf(t *testing.T) {
	for file, want := range map[string][]int{python: {1, 2, 7}, golang: {1, 9}, prose: {1, 3, 7, 11}} {
		if got := Of(nameOf(file), text.New(file, text.Codec{})); !slices.Equal(got, want) {
			t.Errorf("%q: lines %v, want %v", file, got, want)
		}
	}
}

func TestOpensString(t *testing.T) {
	for line, want := range map[string]bool{
		"x := `a": true, `s = """`: true, "cat <<'EOF'": true, "awk '": true, `let s = "one`: true,
		"x := `a`": false, `c == '"'`: false, `say("a \" b")`: false, "# it's `odd": false, "a << b": false, "don't": false,
	} {
		if got := OpensString(line); got != want {
			t.Errorf("%s: %v", line, got)
		}
	}
}

func TestOdditiesPreferRegularIndentation(t *testing.T) {
	for regular, odd := range map[string]string{
		"if a {\n\tb()\n}\n":                  "if a {\n\t\tb()\n}\n",
		"a: 1,\nb: 2,\n":                      "a: 1,\n\tb: 2,\n",
		"if a:\n    b()\n":                    "if a:\nb()\n",
		"        return 1\n\n    def b(x):\n": "        return 1\n\n        def b(x):\n",
	} {
		if Oddities(regular) >= Oddities(odd) {
			t.Errorf("%q has %d, and %q %d", regular, Oddities(regular), odd, Oddities(odd))
		}
	}
}
