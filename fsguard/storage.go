package fsguard

import (
	"context"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/journal"
	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// A storage writes the files that a [Root] guards. It knows nothing of scope,
// budgets, checks or history. Its caller holds the lock.
type storage interface {
	// begin prepares to write batch, and changes none of its files.
	begin(h record.Header, batch *record.Batch) (pendingWrite, error)
	// unfinished returns the write that a crash left, with its record, or nils.
	unfinished() (pendingWrite, *record.Record, error)
	// setAside moves a file that cannot be read out of the way, and says where to.
	setAside(name string) (string, error)
	// expecting returns the tree in which to check that changes can be made. It may
	// answer from memory, since Apply compares each file again.
	expecting(changes []edits.Change) *tree.Tree
}

// A pendingWrite is a batch that does not count yet. After an error from any
// other method, the caller calls Rollback.
type pendingWrite interface {
	// Apply makes the writes, and sets each After.Mode to what the file really has.
	// If a file is no longer as its Before, that is a [*journal.StaleError].
	Apply(ctx context.Context) error
	// Append notes what steps have made of the files since.
	Append(batch *record.Batch) error
	// Retire may set Retired in the writes, which spares the history a copy.
	Retire()
	// Commit makes the batch count.
	Commit() error
	// Rollback restores every file that nobody else has changed.
	Rollback() (*journal.Report, error)
}

// A treeStorage is a folder on disk or in an afero filesystem, written through a journal.
type treeStorage struct{ tree *tree.Tree }

func (s treeStorage) begin(h record.Header, batch *record.Batch) (pendingWrite, error) {
	j, err := journal.Begin(s.tree, h, batch)
	if err != nil {
		return nil, err
	}
	return j, nil
}

func (s treeStorage) unfinished() (pendingWrite, *record.Record, error) {
	j, err := journal.Find(s.tree)
	if j == nil || err != nil {
		return nil, nil, err
	}
	return j, j.Record, nil
}

func (s treeStorage) setAside(name string) (string, error) { return journal.SetAside(s.tree, name) }

func (s treeStorage) expecting([]edits.Change) *tree.Tree { return s.tree }
