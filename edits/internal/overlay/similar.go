package overlay

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/pmezard/go-difflib/difflib"
)

// maxListed bounds the walk for similar paths, which goes breadth first.
const maxListed = 50_000

// SimilarPaths returns the few files of fsys whose paths are most like name.
// The tree is walked once, on the first call.
func (t *Tree) SimilarPaths(fsys fs.FS, name string) []string {
	if t.listed == nil {
		t.listed = listFiles(fsys)
	}
	type scored struct {
		name  string
		score float64
	}
	var best []scored
	wanted := strings.ToLower(name)
	bases := difflib.NewMatcherWithJunk(nil, strings.Split(path.Base(wanted), ""), false, nil)
	for _, other := range slices.Concat(t.listed, listFolder(fsys, path.Dir(name))) {
		if score := likeness(wanted, strings.ToLower(other), bases); score > 0 && other != name {
			best = append(best, scored{other, score})
		}
	}
	slices.SortFunc(best, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.name, b.name)) })
	var names []string
	best = slices.Compact(best)
	for _, s := range best[:min(len(best), 20)] {
		// Only the source knows what it would refuse.
		if f, err := t.Host.Load(s.name); err == nil && f.Exists {
			names = append(names, s.name)
		}
		if len(names) == 3 {
			break
		}
	}
	return names
}

// likeness is 0 for unlike names. The base name counts most, then the folders in common.
func likeness(wanted, name string, bases *difflib.SequenceMatcher) float64 {
	a, b := path.Base(wanted), path.Base(name)
	sameDir := path.Dir(wanted) == path.Dir(name)
	var score float64
	switch {
	case a == b:
		score = 1
	case sameDir && strings.TrimSuffix(a, path.Ext(a)) == strings.TrimSuffix(b, path.Ext(b)):
		score = 0.9
	case sameDir || a[0] == b[0]:
		score = spelledAlike(a, b, bases)
	}
	if score == 0 {
		return 0
	}
	shared := 0
	for dir := range strings.SplitSeq(path.Dir(wanted), "/") {
		if strings.Contains("/"+path.Dir(name)+"/", "/"+dir+"/") {
			shared++
		}
	}
	return score + float64(shared)/float64(2+strings.Count(wanted, "/")+strings.Count(name, "/"))
}

// spelledAlike rates two base names, of which matcher has a. It is 0 unless b could be a typo of a.
func spelledAlike(a, b string, matcher *difflib.SequenceMatcher) float64 {
	const least = 0.8
	if max(len(a), len(b)) > min(len(a), len(b))+4 || len(a) > 255 {
		return 0
	}
	matcher.SetSeq1(strings.Split(b, ""))
	if matcher.QuickRatio() < least || matcher.Ratio() < least {
		return 0
	}
	return matcher.Ratio()
}

func listFiles(fsys fs.FS) []string {
	files := []string{}
	for queue, seen := []string{"."}, 0; len(queue) > 0 && seen < maxListed; queue = queue[1:] {
		entries, _ := fs.ReadDir(fsys, queue[0]) // what cannot be listed is not suggested
		for _, e := range entries {
			seen++
			if name := path.Join(queue[0], e.Name()); !e.IsDir() {
				files = append(files, name)
			} else if e.Name() != ".git" && e.Name() != "node_modules" {
				queue = append(queue, name)
			}
		}
	}
	return files
}

// listFolder covers the likeliest place, which a bounded walk may not reach.
func listFolder(fsys fs.FS, dir string) (files []string) {
	entries, _ := fs.ReadDir(fsys, dir)
	for _, e := range entries[:min(len(entries), maxListed)] {
		if !e.IsDir() {
			files = append(files, path.Join(dir, e.Name()))
		}
	}
	return files
}
