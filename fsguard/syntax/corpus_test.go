package syntax

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var (
	corpus = flag.String("corpus", "", "measure the checkers on the files in this list of folders")
	only   = flag.String("language", "", "measure only the languages whose name starts with this")
	oracle = flag.String("oracle", "", "a command that reads paths, one a line, and prints those that the language's own parser rejects")
)

// The most files of one language that are judged, and that are damaged.
const maxFiles, maxDamaged = 3000, 1000

// TestCorpus measures false alarms on real files, and catches on damaged copies.
func TestCorpus(t *testing.T) {
	if *corpus == "" {
		t.Skip("needs -corpus")
	}
	files := filesByLanguage(t)
	for _, lang := range slices.Sorted(maps.Keys(files)) {
		if strings.HasPrefix(string(lang), *only) {
			t.Run(string(lang), func(t *testing.T) { measure(t, parsers()[lang], files[lang]) })
		}
	}
}

// filesByLanguage lists the corpus, with each content once.
func filesByLanguage(t *testing.T) map[language][]string {
	files, seen := map[language][]string{}, map[string]bool{}
	for _, dir := range filepath.SplitList(*corpus) {
		err := filepath.WalkDir(dir, func(name string, d fs.DirEntry, err error) error {
			if err == nil && d.IsDir() && d.Name() == "testdata" {
				return fs.SkipDir // parsers keep broken files there
			}
			if err != nil || !d.Type().IsRegular() {
				return err
			}
			lang := languageOf(filepath.ToSlash(name), "")
			if lang == unknown || !strings.HasPrefix(string(lang), *only) {
				return nil
			}
			text := readText(t, name)
			if text != "" && !seen[text] && languageOf(filepath.ToSlash(name), text) == lang {
				files[lang], seen[text] = append(files[lang], name), true
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return files
}

func measure(t *testing.T, p parser, names []string) {
	random := rand.New(rand.NewPCG(1, 1))
	random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	names = names[:min(len(names), maxFiles)]
	invalid, dir := rejected(t, names), t.TempDir()
	var valid, passedOver, alarms int
	var copies []string
	for _, name := range names {
		if invalid[name] {
			continue
		}
		valid++
		text := readText(t, name)
		switch err := p(text); {
		case errors.Is(err, errors.ErrUnsupported):
			passedOver++
		case err != nil:
			alarms++
			t.Logf("alarm: %s: %v", name, err)
		case len(copies) < maxDamaged:
			damaged := filepath.Join(dir, fmt.Sprintf("f%d_%s", len(copies), filepath.Base(name)))
			if err := os.WriteFile(damaged, []byte(damage(text, random)), 0o600); err != nil {
				t.Fatal(err)
			}
			copies = append(copies, damaged)
		}
	}
	broken := rejected(t, copies)
	var caught, extra int
	for _, name := range copies {
		switch err := p(readText(t, name)); {
		case err == nil || errors.Is(err, errors.ErrUnsupported):
		case broken[name] || *oracle == "":
			caught++
		default:
			extra++
			t.Logf("only here: %s: %v", filepath.Base(name), err)
		}
	}
	t.Logf("RESULT %s: %d files, %d passed over, %d alarms; %d damaged, %d rejected by the oracle, %d caught, %d reported only here",
		t.Name(), valid, passedOver, alarms, len(copies), len(broken), caught, extra)
}

// damage drops, doubles or indents a line that is not blank.
func damage(text string, random *rand.Rand) string {
	lines := strings.SplitAfter(text, "\n")
	i := random.IntN(len(lines))
	for tries := 0; strings.TrimSpace(lines[i]) == "" && tries < 100; tries++ {
		i = random.IntN(len(lines))
	}
	lines[i] = []string{"", lines[i] + lines[i], "  " + lines[i]}[random.IntN(3)]
	return strings.Join(lines, "")
}

func rejected(t *testing.T, names []string) map[string]bool {
	argv := strings.Fields(*oracle)
	if len(argv) == 0 {
		return nil
	}
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(strings.Join(names, "\n")+"\n"), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	set := map[string]bool{}
	for line := range strings.Lines(string(out)) {
		set[strings.TrimSpace(line)] = true
	}
	return set
}

func readText(t *testing.T, name string) string {
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimPrefix(string(data), "\uFEFF")
}
