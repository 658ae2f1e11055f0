package tree

import (
	"context"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/spf13/afero"
	"github.com/spf13/afero/mem"
)

// Lock waits for the tree's lock, until ctx ends. It polls, because a wait in
// the kernel cannot be cancelled.
func (t *Tree) Lock(ctx context.Context) (unlock func(), err error) {
	select {
	case t.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	release, err := t.poll(ctx)
	if err != nil {
		<-t.turn
		return nil, err
	}
	return func() { release(); <-t.turn }, nil
}

func (t *Tree) poll(ctx context.Context) (unlock func(), err error) {
	for pause := 100 * time.Microsecond; ctx.Err() == nil; pause = min(2*pause, 10*time.Millisecond) {
		if unlock, err := t.tryLock(); unlock != nil || err != nil {
			return unlock, Fault("lock", ".", err)
		}
		time.Sleep(pause)
	}
	return nil, ctx.Err()
}

// held has the filesystems, other than the disk, that are locked now. It is global
// because two trees on one filesystem have nothing else in common: MemMapFs has
// no lock to offer, and its exclusive create is not atomic.
var held struct {
	sync.Mutex
	list []*lockable
}

// A lockable is a filesystem as the lock sees it.
type lockable struct {
	fs afero.Fs
	// key is equal for two that are the same.
	key any
	// top is its top folder if that is in memory, and is the same through any wrapper.
	top *mem.FileData
}

func processLock(fsys afero.Fs) func() (unlock func(), err error) {
	l := &lockable{fs: fsys, key: reflect.TypeOf(fsys), top: memoryData(fsys, "")}
	switch {
	case l.top != nil:
		l.key = l.top
	case reflect.ValueOf(fsys).Comparable():
		l.key = fsys
	}
	return l.tryLock
}

func memoryData(fsys afero.Fs, name string) *mem.FileData {
	info, _ := fsys.Stat(string(filepath.Separator) + name)
	if info, ok := info.(*mem.FileInfo); ok {
		return info.FileData
	}
	return nil
}

func (l *lockable) tryLock() (unlock func(), err error) {
	held.Lock()
	defer held.Unlock()
	for _, other := range held.list {
		if l.key == other.key || l.contains(other) || other.contains(l) {
			return nil, nil
		}
	}
	held.list = append(held.list, l)
	return l.unlock, nil
}

func (l *lockable) unlock() {
	held.Lock()
	defer held.Unlock()
	held.list = slices.DeleteFunc(held.list, func(other *lockable) bool { return other == l })
}

// contains reports whether inner is a view of one of l's folders, as a BasePathFs is.
func (l *lockable) contains(inner *lockable) bool {
	if l.top == nil || inner.top == nil {
		return false
	}
	below, err := filepath.Rel(l.top.Name(), inner.top.Name())
	return err == nil && filepath.IsLocal(below) && memoryData(l.fs, below) == inner.top
}
