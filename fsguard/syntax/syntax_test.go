package syntax

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/parse"
)

// samples have the line of their error, or 0 if they have none.
var samples = []struct {
	name, text string
	line       int
}{
	{"a.go", "package a\nvar = 1\n", 2},
	{"package.json", "{\n// c\n}\n", 2},
	{"tsconfig.json", "{\n// c\n}\n", 0},
	{"a.js", "const a = <b>{/[)]/.test(`${c}`)}</b>;\n", 0},
	{"a.cjs", "if (a) return;\nlet b = (;\n", 2},
	{"a.js", "// @flow\nconst a: T = 1;\n", 0},
	{"a.ts", "@d class A { constructor(@i private b: B) {} }\nconst c = <T>d;\n", 0},
	{"a.ts", "let a = 1;\nlet a = 2;\n", 2},
	{"a.d.ts", "export const a: number;\nexport { B };\n", 0},
	{"a.d.ts", "export const a: number;\ninterface B {{}\n", 2},
	{"a.tsx", "const a = (\n<p>hi</b>);\n", 2},
	{"a.yaml", "a: &x !Ref b\nc:\n  <<: *x\n  <<: *x\n---\na: 1\n", 0},
	{"a.yml", "a: 1\n---\nb:\n  c: 1\n  d: 2\n e: 3\n\n# f\ng: 4\n", 6},
	{"a.yaml", "a: 1\nb: 'x\nc: 2\nd: 3\ne: 4\n", 2},
	{"a.yaml", "a: 1\nb: 2\na: 3\n", 3},
	{"a.yaml", "a: 1\nb: *c\n", 2},
	{"a.yaml", "{{- if .Values.a }}\na: 1\n{{- end }}\n", 0},
	{"a.yaml", "%YAML 1.2\n---\na: 1\n", 0},
	{"a.toml", "[a]\nb = 1\nb = 2\n", 3},
	{"a.toml", strings.Repeat("[[a]]\nb = 1\n", 2000) + "c = \n", 4001},
	{"a.toml", strings.Repeat("[[a]]\nb = 1\n", 2000) + "c = [1", 4001},
	{"a.sh", "a=(1 2)\ncase $a in b) cat <<E\n)\nE\n;; esac\n", 0},
	{"run", "#!/usr/bin/env -S bash -e\na\nfi\n", 3},
	{"a.sh", "#!/bin/zsh\nfi\n", 0},
	{"run", "#!/usr/bin/python3.12\n a\n", 2},
	{"a.py", "@d\nasync def f(a={1:\n2}): # :\n\ttry: pass\n\n  # c\n\texcept E:\n\t\tb = r'\\'' \\\n '''\n)'''\n\telse: c[1:]\n", 0},
	{"a.py", "a = f\"{b[\"c\"]!r:#x} {{ {d:'>{w}} \\N{BULLET}\" if\"(\" else rf'\\{{'\nmatch a:\n  case 1:\n    pass\nmatch = 1\n", 0},
	{"a.py", "if a:\nb\n", 2},
	{"a.py", "a\nif a:\n", 2},
	{"a.py", "if a:\n    b\n  c\n", 3},
	{"a.py", "if a:\n    b\n\tc\n", 3},
	{"a.py", "a\ndef f()\n", 2},
	{"a.py", "if a:\n  b\nc\nelse:\n  d\n", 4},
	{"a.py", "def f():\n  try:\n    a\nb\n", 4},
	{"a.py", "a\n@d\nb = 1\n", 2},
	{"a.py", "a\nb = (1,\nc = 2\n", 2},
	{"a.py", "a\nb = 'c\nd'\n", 2},
	{"a.py", "a\nb = 1\\nc = 2\n", 2},
	{"a.py", "a\n=======\nb\n", 2},
	{"a.rs", "fn f<'a>(s: &'a str) { 'l: loop { /* /* } */ } */ g('}', '\\'', b'{', 'é', r#\"\"}\"#, r#fn, \"\n}\"); } }\n", 0},
	{"a.rs", "fn f() {\n  g(1];\n}\n", 2},
	{"a.java", "class A { char c = '}'; String s = \"\"\"\n  \"} \\\"\"\"\n\"\"\"; }\n", 0},
	{"a.java", "class A {}\n/* a\n", 2},
	{"a.c", "#define B { \\\n (\n#error don't\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n}\n#if 0\nit's {\n#endif\n", 0},
	{"a.cpp", "int a = 1'000; auto s = R\"x()\" {\n)x\"; auto c = L'(';\n", 0},
	{"a.h", "int a;\n#ifdef A\n", 2},
	{"a.c", "int a;\n#endif\n", 2},
	{"a.cs", "#region it's\nvar a = @\"\\\"\"(\n\" + $\"{b(\"}\")} {{ {c:0'}\" + \"\"\" \"( \"\"\" + @if;\n", 0},
	{"a.kt", "fun `it's`() = \"${a(\"}\")}\" + \"\"\"\\\"(\"\"\"\"\n", 0},
	{"a.swift", "let a = \"\\(b(\")\")) '\" + #\"\\(\"# + \"\"\"\n(\n\"\"\"\n", 0},
	{"a.proto", "message A {\n}\n}\n", 3},
	{"a.txt", "(\n", 0},
}

func TestNewFiles(t *testing.T) {
	check := Checks()[0]
	for _, s := range samples {
		for _, text := range []string{s.text, "\uFEFF" + strings.ReplaceAll(s.text, "\n", "\r\n")} {
			if strings.HasPrefix(text, "\uFEFF#!") {
				continue // with a mark, that is no interpreter line
			}
			err := check(edits.Change{Before: edits.File{Path: s.name}, After: edits.File{Path: s.name, Exists: true, Data: text}})
			if (err == nil) != (s.line == 0) || err != nil && !strings.Contains(err.Error(), fmt.Sprintf("parse: line %d:", s.line)) {
				t.Errorf("%s, %.200q: got %v, want line %d", s.name, text, err, s.line)
			}
		}
	}
}

func TestEditsOfGoAreLeftToTheDefaultChecks(t *testing.T) {
	c := edits.Change{Before: edits.File{Path: "a.go", Exists: true, Data: "package a"}, After: edits.File{Path: "a.go", Exists: true, Data: "pack"}}
	if err := Checks()[0](c); err != nil {
		t.Error(err)
	}
}

// No parser may panic, or name a line that the text lacks, wherever a text is cut or spliced.
func TestScrambledTexts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	all := parsers()
	for _, s := range samples {
		p := all[languageOf(s.name, s.text)]
		if p == nil || len(s.text) > 1000 {
			continue
		}
		for cut := range len(s.text) {
			for _, text := range []string{s.text[:cut], s.text[:cut] + s.text[random.IntN(len(s.text)):]} {
				fault, ok := errors.AsType[*parse.Error](p(text))
				if ok && (fault.Line < 1 || fault.Line > strings.Count(text, "\n")+1) {
					t.Errorf("%s, %q: %v", s.name, text, fault)
				}
			}
		}
	}
}

func TestDeepAndHugeTextsArePassedOver(t *testing.T) {
	all := parsers()
	for _, c := range []struct {
		lang       language
		head, unit string
		count      int
	}{
		{golang, "package a; var b = ", "!", 200_000}, {golang, "", "a", 9 << 20}, {json, "", "[", 20_000},
		{javascript, "", "(", 1000}, {javascript, "", "a=", 500_000}, {javascript, "", `[")",`, 300_000}, {tsx, "", "<a>", 500_000},
		{typescript, "", "a ? (b) : c => ", 40},
		{yaml, "", "- ", 20_000}, {yaml, "", "[", 1000}, {toml, "a=", "[", 1000}, {shell, "", "a|", 20_000},
		{python, "", "f'{", 5000}, {rust, "", "(", 5000}, {cFamily, "", "#if A\n", 5000}, {swift, "", `"\(`, 5000},
	} {
		if err := all[c.lang](c.head + strings.Repeat(c.unit, c.count)); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("%s, %q: got %v", c.lang, c.unit, err)
		}
	}
}

func TestSlowParser(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		broken := errors.New("broken")
		p := bounded(func(text string) error {
			if text == "slow" {
				time.Sleep(time.Minute)
			}
			return broken
		}, 10)
		for _, text := range []string{"slow", "while that one runs"} {
			if err := p(text); !errors.Is(err, errors.ErrUnsupported) {
				t.Errorf("%s: got %v", text, err)
			}
		}
		time.Sleep(time.Minute)
		if err := p("afterwards"); !errors.Is(err, broken) {
			t.Errorf("afterwards: got %v", err)
		}
	})
}

// BenchmarkScale reports how much longer ten times the text takes.
func BenchmarkScale(b *testing.B) {
	for _, c := range []struct {
		lang       language
		head, unit string
		count      int
	}{
		{golang, "package a\n", "func f%d(a int) int { return g(a, \"b\") }\n", 1000},
		{jsonc, "[", "{\"a\": %d}, // b\n", 1000},
		{typescript, "", "function f%d(a: number) { return g(a, 'b'); }\n", 300},
		{yaml, "", "key%d:\n  - a: b\n", 1000},
		{toml, "", "key%d = 'a'\n", 3000},
		{shell, "", "if [ -f a%d ]; then echo \"$b\"; fi\n", 1000},
		{python, "", "def f%d(a):\n    return g(a, f'{b}')\n", 5000},
		{cFamily, "", "#if A\nint f%d(int a) { return g(a, \"b\"); }\n#endif\n", 5000},
	} {
		b.Run(string(c.lang), func(b *testing.B) {
			p := parsers()[c.lang]
			var texts [2]string
			for i, count := range []int{c.count, 10 * c.count} {
				var text strings.Builder
				for n := range count {
					fmt.Fprintf(&text, c.unit, n)
				}
				texts[i] = c.head + text.String()
				if c.head == "[" {
					texts[i] += "]"
				}
			}
			best := [2]time.Duration{time.Hour, time.Hour}
			for b.Loop() {
				for i, text := range texts {
					start := time.Now()
					// Equal bytes on both sides, so that both pay for the garbage collector.
					runs := []int{10, 1}[i]
					for range runs {
						if err := p(text); err != nil {
							b.Fatal(err)
						}
					}
					best[i] = min(best[i], time.Since(start)/time.Duration(runs))
				}
			}
			b.ReportMetric(float64(best[1])/float64(best[0]), "times")
			b.ReportMetric(float64(len(texts[1]))/1e6/best[1].Seconds(), "MB/s")
		})
	}
}
