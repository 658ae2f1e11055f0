package diffgen_test

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/charmap"

	"github.com/patchkit/patchkit/diffgen"
	"github.com/patchkit/patchkit/edits"
)

// utf16 encodes text, which has no surrogates, as little-endian with a mark.
func utf16(text string) string {
	var b []byte
	for _, r := range "\uFEFF" + text {
		b = append(b, byte(r), byte(r>>8))
	}
	return string(b)
}

func TestPreview(t *testing.T) {
	const one, unended = "edit f  +1 -1\n@@ -1 +1 @@\n", "\\ No newline at end of file\n"
	latin := edit("caf\xE9\n", "th\xE9\n")
	latin.Encoding = charmap.Windows1252
	wide := strings.Repeat("wide ", 5000)
	for name, c := range map[string]struct {
		change edits.Change
		want   string
	}{
		"CRLF":            {edit("a\r\nb\r\n", "a\r\nc\r\n"), "edit f (CRLF)  +1 -1\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n"},
		"CR alone":        {edit("a\rb\r", "a\rc\r"), "edit f (CR line endings)  +1 -1\n@@ -1,2 +1,2 @@\n a\n-b\n+c\n"},
		"CRLF to LF":      {edit("a\r\n", "a\n"), one + "-a<CR>\n+a\n"},
		"CR to LF":        {edit("a\r", "a\n"), one + "-a<CR>\n" + unended + "+a\n"},
		"CRLF among LF":   {edit("a\n", "a\nb\r\n"), "edit f  +1 -0\n@@ -1 +1,2 @@\n a\n+b<CR>\n"},
		"stray CR":        {edit("a\r\n", "a\r\r\n"), "edit f (CRLF)  +1 -1\n@@ -1 +1 @@\n-a\n+a<CR>\n"},
		"final newline":   {edit("a\n", "a"), one + "-a\n+a\n" + unended},
		"mark that stays": {edit("\uFEFFa\n", "\uFEFFb\n"), one + "-a\n+b\n"},
		"mark that goes":  {edit("\uFEFFa\n", "a\n"), one + "-<U+FEFF>a\n+a\n"},
		"escapes":         {edit("a\n", "\x1b[2J\u202E\u009B\xFF\tb\n"), one + "-a\n+<U+001B>[2J<U+202E><U+009B><0xFF>\tb\n"},
		"wide line":       {edit("a\n", wide+"\n"), one + "-a\n+" + wide + "\n"},
		"named encoding":  {latin, one + "-café\n+thé\n"},
		"UTF-16":          {edit(utf16("a\n"), utf16("é\n")), one + "-a\n+é\n"},
		"broken UTF-16":   {edit(utf16("a")+"\x00\xD8", utf16("a")+"\x01\xD8"), "edit f (binary, 6 bytes)\n"},
		"binary":          {edit("\x00a", "\x00ab"), "edit f (binary, 2 -> 3 bytes)\n"},
		"binary to text":  {edit("\x00", "a\n"), "edit f (binary, 1 -> 2 bytes)  +1 -0\n@@ -0,0 +1 @@\n+a\n"},
		"binary moved":    {change(file("f", "\x00"), file("g", "\x00")), "rename f -> g (binary, same content)\n"},
		"odd path":        {remove(file("a\n\t\u202E (b)", "")), `delete "a<U+000A><U+0009><U+202E> (b)" (empty)` + "\n"},
		"executable":      {create(withMode(file("f", "a\n"), 0o755)), "create f (executable)  +1 -0\n@@ -0,0 +1 @@\n+a\n"},
		"mode":            {change(file("f", "a"), withMode(file("f", "a"), 0o600)), "edit f (mode -rw-r--r-- -> -rw-------)\n"},
		"link to file":    {change(link("f", "t"), file("f", "a\n")), "edit f (symbolic link -> file)  +1 -1\n@@ -1 +1 @@\n-t\n+a\n"},
		"link moved":      {change(link("f", "t"), link("g", "t")), "rename f -> g (symbolic link)\n"},
	} {
		if diff := cmp.Diff(c.want, diffgen.Preview(planOf(t, c.change), nil)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

var (
	inColor = &diffgen.Options{Color: true}
	styles  = regexp.MustCompile("\x1b\\[(0|1|2|7|27|31|32|36)m")
)

func TestHighlights(t *testing.T) {
	t.Setenv("NO_COLOR", "")
	many := strings.Repeat("x, ", 500)
	for name, c := range map[string]struct{ before, after, want string }{
		"whole words":   {"return total(a, b)\n", "return totals(a, c)\n", "-return [total](a, [b])\n+return [totals](a, [c])\n"},
		"last space":    {"done\r\n", "done \r\n", "-done\n+done[ ]\n"},
		"line ending":   {"done\r\n", "done\n", "-done[<CR>]\n+done\n"},
		"line by line":  {"let a = 1\nlet b = 2\n", "let a = 3\nlet c = 2\n", "-let a = [1]\n-let [b] = 2\n+let a = [3]\n+let [c] = 2\n"},
		"a line broken": {"call(one, two)\n", "call(one,\n\tthree)\n", "-call(one,[ two])\n+call(one,\n+[\tthree])\n"},
		"unlike":        {"import os\n", "fmt.Println()\n", "-import os\n+fmt.Println()\n"},
		"wide":          {many + "old" + "," + many + "\n", many + "new" + "," + many + "\n", "-" + many + "[old]," + many + "\n+" + many + "[new]," + many + "\n"},
	} {
		got := diffgen.Preview(planOf(t, edit(c.before, c.after)), inColor)
		got = styles.ReplaceAllString(strings.NewReplacer("\x1b[7m", "[", "\x1b[27m", "]").Replace(got), "")
		_, got, _ = strings.Cut(got, " @@\n")
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestNoColor(t *testing.T) {
	plan := planOf(t, edit("", "b\n"))
	for value, want := range map[string]bool{"": true, "1": false, "0": false} {
		t.Setenv("NO_COLOR", value)
		if got := strings.Contains(diffgen.Preview(plan, inColor), "\x1b[32m+b\x1b[0m\n"); got != want {
			t.Errorf("NO_COLOR=%q: colour is %v", value, got)
		}
	}
}

func TestPreviewIsSafeAndHidesNothing(t *testing.T) {
	t.Setenv("NO_COLOR", "")
	r := rand.New(rand.NewPCG(3, 3))
	unsafe := func(r rune) bool { return r != '\n' && r != '\t' && !unicode.IsPrint(r) }
	for range 3000 {
		c := randomChange(r, 0)
		plan, err := edits.NewPlan(c)
		if err != nil {
			continue // an empty file emptied
		}
		plain := diffgen.Preview(plan, nil)
		if !utf8.ValidString(plain) || strings.ContainsFunc(plain, unsafe) {
			t.Fatalf("unsafe preview %q", plain)
		}
		if c.Before.Data != c.After.Data && !strings.Contains(plain, "\n@@ ") && !strings.Contains(plain, "binary") {
			t.Fatalf("%q hides %#v", plain, c)
		}
		if diff := cmp.Diff(plain, styles.ReplaceAllString(diffgen.Preview(plan, inColor), "")); diff != "" {
			t.Fatalf("colour changes the text:\n%s", diff)
		}
	}
}
