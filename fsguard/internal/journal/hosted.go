package journal

import (
	"context"
	"errors"
	"io/fs"
	"math"

	"github.com/patchkit/patchkit/edits"
	"github.com/patchkit/patchkit/fsguard/internal/record"
	"github.com/patchkit/patchkit/fsguard/internal/tree"
)

// A Host holds files that are not in the journal's own tree.
type Host interface {
	// Present returns the file at name, as it is now.
	Present(name string) (tree.File, error)
	// Write makes writes, each only over its Before, and removes those of folders
	// that are then empty. Reached is false if it is certain that no file changed.
	Write(ctx context.Context, writes []record.Write, folders []string) (reached bool, err error)
}

// A Hosted is a journal whose files are a [Host]'s. It has copies of the old
// versions, so it can roll back a write that a lost connection cut short.
type Hosted struct {
	*record.Record
	own     *Journal // for storing the record, and never for the files
	host    Host
	reached bool
}

// BeginHosted records b in home. It changes none of b's files.
func BeginHosted(home *tree.Tree, host Host, h record.Header, b *record.Batch) (*Hosted, error) {
	j, err := begin(home, h, b, false)
	if err != nil {
		return nil, err
	}
	return &Hosted{Record: j.Record, own: j, host: host}, nil
}

// FindHosted is [Find] for the files of host.
func FindHosted(home *tree.Tree, host Host) (*Hosted, error) {
	j, err := Find(home)
	if j == nil || err != nil {
		return nil, err
	}
	j.hosted = true
	return &Hosted{Record: j.Record, own: j, host: host, reached: true}, nil
}

// Apply makes the writes, and sets each After.Mode to what the file really has.
// If it fails, the caller rolls back.
func (j *Hosted) Apply(ctx context.Context) (err error) {
	writes := j.own.batch.Writes
	j.reached, err = j.host.Write(ctx, writes, j.folders(true))
	if err != nil {
		return err
	}
	for i := range writes {
		after := &writes[i].After
		after.Umask = false
		if !after.Exists || writes[i].Before.Exists && writes[i].Before.Mode == after.Mode {
			continue
		}
		// The host may have a umask, or keep no modes at all.
		now, err := j.host.Present(after.Path)
		if err != nil {
			return err
		}
		if now.Exists && now.Mode.Type() == after.Mode.Type() {
			after.Mode = now.Mode
		}
	}
	return nil
}

// folders returns those that the batch removes, or else those that it makes.
func (j *Hosted) folders(removed bool) (dirs []string) {
	for dir, mode := range j.Folders {
		if wasThere := mode != 0; wasThere == removed {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// Retire does nothing: the history cannot link to a host's file.
func (j *Hosted) Retire() {}

// Commit makes the batch count. If it fails, the caller rolls back.
func (j *Hosted) Commit() error { return j.own.Commit() }

// Rollback puts back every file that still holds what the batch wrote. It can be
// stopped at any point and run again.
func (j *Hosted) Rollback() (*Report, error) {
	report := &Report{Kept: map[string]string{}}
	if !j.reached {
		return report, j.Commit()
	}
	spared, err := j.restore(report)
	if err != nil {
		return nil, err
	}
	for _, i := range spared {
		if err := j.own.spare(i, report); err != nil {
			return nil, err
		}
	}
	return report, j.Commit()
}

// restore takes back the writes that are in effect, and returns the files to spare.
func (j *Hosted) restore(report *Report) (spared []int, err error) {
	blocked := map[string]bool{}
	for {
		written, spared, err := j.survey(blocked)
		if err != nil {
			return nil, err
		}
		report.Undone = written
		if j.own.afterCrash() {
			if err := j.own.keepWritten(written, report); err != nil {
				return nil, err
			}
		}
		var back []record.Write
		report.Restored = nil
		for _, w := range written {
			back = append(back, record.Write{Before: w.After, After: w.Before})
			report.Restored = append(report.Restored, w.After.Path)
		}
		_, err = j.host.Write(context.Background(), back, j.folders(false))
		// Someone's file or folder may be in the way of one. The others can still go back.
		name := refusedPath(err)
		if name == "" || blocked[name] {
			return spared, err
		}
		blocked[name] = true
	}
}

func refusedPath(err error) string {
	if stale, ok := errors.AsType[*StaleError](err); ok {
		return stale.Path
	}
	if refusal, ok := errors.AsType[*edits.Refusal](err); ok {
		return refusal.Path
	}
	return ""
}

// survey returns the writes that are in effect, and the files that someone else
// has changed or blocked.
func (j *Hosted) survey(blocked map[string]bool) (written []record.Write, spared []int, err error) {
	for i, f := range j.Files {
		now, err := j.host.Present(f.Path)
		unreadable := errors.Is(err, tree.ErrTooLarge) || errors.Is(err, fs.ErrPermission)
		verdict := f.Judge(record.StateOf(now))
		switch {
		case err != nil && !unreadable:
			return nil, nil, err
		case !unreadable && verdict == record.AsBefore:
			continue
		case unreadable || blocked[f.Path] || verdict == record.Changed:
			spared = append(spared, i)
			continue
		}
		original, err := j.Original(f, math.MaxInt64)
		if err == nil {
			err = f.Verify(original)
		}
		if err != nil {
			return nil, nil, err
		}
		written = append(written, record.Write{Before: original, After: now, From: f.From})
	}
	return written, spared, nil
}
