package fsguard

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/afero"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// A Workspace is a tree of files that the host reaches in a way of its own: in a
// container, on a server, in an editor. [Over] guards one, and package
// workspacetest tests one. Its methods may be called concurrently.
//
// Names are clean, relative and slash-separated. The guard follows links itself,
// so it asks only about names whose folders it has found to be folders.
//
// Two further methods are used if they are there:
//
//	// Paths returns the absolute paths of the top folder, the one without links last.
//	// Without it, a model cannot use absolute paths, nor a link an absolute target.
//	Paths() []string
//
//	// RemoveEmpty removes dir if it is an empty folder, and else does nothing.
//	// Without it, an undo leaves the folders that the commit made.
//	RemoveEmpty(dir string) error
type Workspace interface {
	// Load returns what is at name: Exists, Mode and, for a file, Data. That nothing
	// is there is no error. A folder has [fs.ModeDir]. A symbolic link is never
	// followed: it has [fs.ModeSymlink], and its text as Data. A workspace that
	// keeps no permissions leaves them zero. For a file of over limit bytes, Load
	// may return [edits.TooLarge] in place of reading it.
	Load(name string, limit int64) (edits.File, error)

	// List returns what is in the folder dir, in any order. The top folder is ".".
	List(dir string) ([]DirEntry, error)

	// Replace turns each Before into its After, which has the same Path, and makes
	// missing folders. If any file is not as its Before says, in existence, content
	// or a mode that the workspace keeps, it changes nothing and returns
	// [edits.Stale]. After any other error each file must be whole, in either
	// version; the guard then restores the old ones.
	Replace(ctx context.Context, changes []edits.Change) error
}

// A DirEntry is one name in a folder of a [Workspace].
type DirEntry struct {
	Name string
	// Mode is the one that Load gives, and Size the length of a regular file.
	Mode fs.FileMode
	Size int64
}

// Over guards ws. The options may be nil. Closing the root does not close ws.
//
// The lock, the journal and the history stay on the host, and ws holds only its
// own files. They are in memory, unless [History.Dir] names an absolute folder,
// which Over makes. Workspaces may share that folder if their Paths differ.
//
// To spare requests, [Root.DryRun] compares a plan with the files as the root last
// loaded them, so a later change is only found by [Root.Commit]. Steps get no
// folder, so [Command] cannot serve as one.
func Over(ws Workspace, o *Options) (*Root, error) {
	if ws == nil {
		return nil, forCaller(errors.New("the workspace is nil"))
	}
	opts, err := o.withDefaults()
	if err != nil {
		return nil, forCaller(err)
	}
	home, err := workspaceHome(ws, opts.History)
	if err != nil {
		return nil, forCaller(err)
	}
	s := newWorkspaceStorage(ws, home, opts.MaxFileBytes)
	r := &Root{tree: s.tree, storage: s, home: home, shared: &shared{}}
	if err := r.configure(o, nil); err != nil {
		return nil, forCaller(errors.Join(err, home.Close()))
	}
	return r, nil
}

// workspaceHome returns the host's folder for the lock and the journal of ws.
func workspaceHome(ws Workspace, h *History) (*tree.Tree, error) {
	if h == nil || h.Dir == "" {
		return tree.New(afero.NewMemMapFs(), "/")
	}
	if !filepath.IsAbs(h.Dir) {
		return nil, fmt.Errorf("the history of a workspace is kept on the host, so its folder %q must be absolute", h.Dir)
	}
	var top string
	if paths := pathsOf(ws); len(paths) > 0 {
		top = paths[len(paths)-1]
	}
	sum := sha256.Sum256([]byte(top))
	dir := filepath.Join(h.Dir, fmt.Sprintf("workspace-%x", sum[:8]))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	return tree.Open(dir)
}

func pathsOf(ws Workspace) []string {
	if named, ok := ws.(interface{ Paths() []string }); ok {
		return named.Paths()
	}
	return nil
}

func removeEmpty(ws Workspace, dir string) error {
	if remover, ok := ws.(interface{ RemoveEmpty(dir string) error }); ok {
		return remover.RemoveEmpty(dir)
	}
	return nil
}
