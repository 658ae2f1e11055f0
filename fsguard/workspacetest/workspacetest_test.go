package workspacetest_test

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/fsguard/workspacetest"
)

// A space is a workspace in memory that has one flaw, or none.
type space struct {
	flaw  string
	mu    sync.Mutex
	files map[string]edits.File
	// Under "compares without a lock", no racing writer writes until two have compared.
	racers   int
	compared chan struct{}
}

func newSpace(flaw string) *space {
	return &space{flaw: flaw, compared: make(chan struct{}), files: map[string]edits.File{
		"target": {Exists: true, Mode: 0o644, Data: "x"},
		"link":   {Exists: true, Mode: fs.ModeSymlink, Data: "target"},
	}}
}

func (s *space) Load(name string, limit int64) (edits.File, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f := s.files[name]
	switch {
	case s.flaw == "follows links" && f.Mode == fs.ModeSymlink:
		return s.files[f.Data], nil
	case s.flaw == "cuts at the limit":
		f.Data = f.Data[:min(int64(len(f.Data)), limit)]
	case s.flaw == "refuses at the limit" && int64(len(f.Data)) >= limit:
		return edits.File{}, edits.TooLarge
	case s.flaw == "keeps no modes":
		f.Mode &^= fs.ModePerm
	}
	if s.flaw != "has no folders" && len(s.list(name)) > 0 {
		return edits.File{Exists: true, Mode: fs.ModeDir}, nil
	}
	if s.flaw == "fails on a missing file" && !f.Exists {
		return f, errors.New("404")
	}
	return f, nil
}

func (s *space) List(dir string) ([]fsguard.DirEntry, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	entries := s.list(dir)
	for i := range entries {
		switch s.flaw {
		case "lists whole paths":
			entries[i].Name = path.Join(dir, entries[i].Name)
		case "lists no sizes":
			entries[i].Size = 0
		case "lists links as files":
			entries[i].Mode &^= fs.ModeSymlink
		}
	}
	return entries, nil
}

func (s *space) list(dir string) []fsguard.DirEntry {
	entries := map[string]fsguard.DirEntry{}
	for name, f := range s.files {
		if rest, ok := strings.CutPrefix(name, dir+"/"); ok || dir == "." {
			first, _, deeper := strings.Cut(rest, "/")
			if deeper {
				f.Mode = fs.ModeDir
			}
			entries[first] = fsguard.DirEntry{Name: first, Mode: f.Mode, Size: int64(len(f.Data))}
		}
	}
	return slices.Collect(maps.Values(entries))
}

func (s *space) Replace(_ context.Context, changes []edits.Change) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range changes {
		switch {
		case s.holds(c.Before) && s.flaw == "writes as it compares":
			s.write(c.After)
		case s.holds(c.Before):
		case s.flaw == "has its own stale error":
			return errors.New("conflict")
		default:
			return edits.Stale
		}
	}
	if racing := len(changes[0].Before.Data) == 1<<16 && changes[0].After.Exists; racing && s.flaw == "compares without a lock" {
		s.racers++
		if s.racers == 2 {
			close(s.compared)
		}
		s.mu.Unlock()
		<-s.compared
		s.mu.Lock()
	}
	for _, c := range changes {
		s.write(c.After)
	}
	return nil
}

func (s *space) holds(want edits.File) bool {
	f := s.files[want.Path]
	switch s.flaw {
	case "never compares":
		return true
	case "compares sizes":
		return f.Exists == want.Exists && len(f.Data) == len(want.Data)
	case "takes empty for missing":
		return f.Data == want.Data
	case "compares no modes", "keeps no modes":
		return f.Exists == want.Exists && f.Data == want.Data
	}
	return f.Exists == want.Exists && f.Data == want.Data && f.Mode == want.Mode
}

func (s *space) write(f edits.File) {
	old := s.files[f.Path]
	switch s.flaw {
	case "converts line endings":
		f.Data = strings.ReplaceAll(f.Data, "\r\n", "\n")
	case "spoils binary content":
		f.Data = strings.ToValidUTF8(f.Data, "?")
	case "does not truncate":
		f.Data += old.Data[min(len(f.Data), len(old.Data)):]
	case "splits names at spaces":
		f.Path, _, _ = strings.Cut(f.Path, " ")
	case "empties in place of deleting":
		f.Exists = true
	}
	s.files[f.Path] = f
	if !f.Exists {
		delete(s.files, f.Path)
	}
}

// A careless space removes a folder whatever is in it.
type careless struct{ *space }

func (s careless) RemoveEmpty(dir string) error {
	maps.DeleteFunc(s.files, func(name string, _ edits.File) bool { return strings.HasPrefix(name, dir+"/") })
	return nil
}

func TestASoundWorkspacePassesAndIsLeftAsItWas(t *testing.T) {
	for _, flaw := range []string{"", "keeps no modes"} {
		s := newSpace(flaw)
		if err := workspacetest.TestWorkspace(s, "link"); err != nil {
			t.Errorf("%q: %v", flaw, err)
		}
		if len(s.files) != 2 {
			t.Errorf("%q: files are left: %v", flaw, slices.Collect(maps.Keys(s.files)))
		}
	}
}

func TestEachFlawIsFound(t *testing.T) {
	expect := func(flaw string, ws fsguard.Workspace, check string) {
		err := workspacetest.TestWorkspace(ws, "link")
		if err == nil || !strings.Contains(err.Error(), "workspacetest: "+check+": ") {
			t.Errorf("a workspace that %s should fail the check of %s; got %v", flaw, check, err)
		}
	}
	expect("removes full folders", careless{newSpace("")}, "folders")
	for flaw, check := range map[string]string{
		"fails on a missing file":      "missing file",
		"converts line endings":        "content",
		"spoils binary content":        "content",
		"does not truncate":            "content",
		"splits names at spaces":       "names",
		"empties in place of deleting": "deletion",
		"has no folders":               "folders",
		"lists whole paths":            "listing",
		"lists no sizes":               "listing",
		"never compares":               "stale files",
		"compares sizes":               "stale files",
		"takes empty for missing":      "stale files",
		"writes as it compares":        "stale files",
		"has its own stale error":      "stale files",
		"compares no modes":            "modes",
		"cuts at the limit":            "size limit",
		"refuses at the limit":         "size limit",
		"follows links":                "links",
		"lists links as files":         "links",
		"compares without a lock":      "concurrent use",
	} {
		expect(flaw, newSpace(flaw), check)
	}
}
