package fsguard_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing/fstest"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard"
	"github.com/patchkit/patchkit/fsguard/workspacetest"
)

// A mapSpace is a workspace in a map. A real one would call its container or server.
type mapSpace struct {
	mu    sync.Mutex
	files fstest.MapFS
}

func (m *mapSpace) Load(name string, _ int64) (edits.File, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if f := m.files[name]; f != nil {
		return edits.File{Exists: true, Mode: f.Mode, Data: string(f.Data)}, nil
	}
	if _, err := m.files.Stat(name); err == nil {
		return edits.File{Exists: true, Mode: fs.ModeDir}, nil
	}
	return edits.File{}, nil
}

func (m *mapSpace) List(dir string) (list []fsguard.DirEntry, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	entries, err := m.files.ReadDir(dir)
	for _, e := range entries {
		info, _ := e.Info()
		list = append(list, fsguard.DirEntry{Name: e.Name(), Mode: info.Mode(), Size: info.Size()})
	}
	return list, err
}

func (m *mapSpace) Replace(_ context.Context, changes []edits.Change) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, c := range changes {
		f, exists := m.files[c.Before.Path]
		if exists != c.Before.Exists || exists && (string(f.Data) != c.Before.Data || f.Mode != c.Before.Mode) {
			return edits.Stale
		}
	}
	for _, c := range changes {
		delete(m.files, c.Before.Path)
		if c.After.Exists {
			m.files[c.After.Path] = &fstest.MapFile{Data: []byte(c.After.Data), Mode: c.After.Mode}
		}
	}
	return nil
}

func ExampleWorkspace() {
	ws := &mapSpace{files: fstest.MapFS{"src/a.txt": {Data: []byte("hello\n"), Mode: 0o644}}}
	fmt.Println("breaches:", workspacetest.TestWorkspace(ws))

	root, err := fsguard.Over(ws, &fsguard.Options{History: &fsguard.History{}})
	if err != nil {
		panic(err)
	}
	defer root.Close()
	ctx := context.Background()
	if _, err := root.Apply(ctx, []edits.Edit{edits.Replace{Path: "src/a.txt", Old: "hello", New: "hi"}}, nil); err != nil {
		panic(err)
	}
	fmt.Printf("%s", ws.files["src/a.txt"].Data)
	if _, err := root.Undo(ctx, ""); err != nil {
		panic(err)
	}
	fmt.Printf("%s", ws.files["src/a.txt"].Data)
	// Output:
	// breaches: <nil>
	// hi
	// hello
}

func ExampleBuffers() {
	dir, err := os.MkdirTemp("", "project")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	name := filepath.Join(dir, "a.txt")
	if err := os.WriteFile(name, []byte("saved"), 0o644); err != nil {
		panic(err)
	}

	disk, err := fsguard.OpenDisk(dir)
	if err != nil {
		panic(err)
	}
	defer disk.Close()
	buffers, err := fsguard.NewBuffers(disk, func(c edits.Change) { fmt.Println("the editor shows:", c.After.Data) })
	if err != nil {
		panic(err)
	}
	root, err := fsguard.Over(buffers, nil)
	if err != nil {
		panic(err)
	}
	defer root.Close()

	if err := buffers.Set(name, "typed, not saved"); err != nil {
		panic(err)
	}
	if _, err := root.Apply(context.Background(), []edits.Edit{edits.Replace{Path: "a.txt", Old: "typed", New: "edited"}}, nil); err != nil {
		panic(err)
	}
	data, _ := os.ReadFile(name)
	fmt.Println("the disk has:", string(data))
	// Output:
	// the editor shows: edited, not saved
	// the disk has: saved
}
