package fsguard_test

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/internal/align"
)

var versions = flag.String("versions", "", "pairs of folders, each two releases of a project, to try the placeholder check on")

// TestPlaceholdersBetweenVersions counts alarms on real changes. It takes each
// pair both ways, since the way back removes more code.
func TestPlaceholdersBetweenVersions(t *testing.T) {
	dirs := filepath.SplitList(*versions)
	if len(dirs) == 0 || len(dirs)%2 != 0 {
		t.Skip("needs -versions")
	}
	var files, hunks, alarms int
	for i, dir := range dirs {
		from, to := os.DirFS(dir), os.DirFS(dirs[i^1])
		err := fs.WalkDir(from, ".", func(name string, d fs.DirEntry, err error) error {
			if err != nil || !d.Type().IsRegular() {
				return err
			}
			// A file that only one release has is no edit.
			old, _ := fs.ReadFile(from, name)
			changed, _ := fs.ReadFile(to, name)
			before, after := string(old), string(changed)
			if before == after || after == "" || strings.Contains(before, "\x00") {
				return nil
			}
			files++
			hunks += len(align.AppendLines(nil, before, after))
			if err := fsguard.CheckPlaceholders(change(name, before, after)); err != nil {
				alarms++
				t.Logf("%s: %v", filepath.Join(dirs[i^1], name), err)
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	t.Logf("%d alarms in %d changed files, with %d hunks", alarms, files, hunks)
	if files == 0 || alarms > files/1000 {
		t.Error("no changed file, or more than one alarm in a thousand")
	}
}
