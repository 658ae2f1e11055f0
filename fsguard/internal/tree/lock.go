package tree

import (
	"context"
	"path/filepath"
	"reflect"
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

// held has a key for each in-memory filesystem that is locked now. It is global
// because two trees on one filesystem have nothing else in common: MemMapFs has
// no lock to lend, and its exclusive create is not atomic.
var held sync.Map

func processLock(fsys afero.Fs) func() (unlock func(), err error) {
	var key any = reflect.TypeOf(fsys)
	if reflect.ValueOf(fsys).Comparable() {
		key = fsys
	}
	// The top folder's data is the same through any wrapper.
	if info, err := fsys.Stat(string(filepath.Separator)); err == nil {
		if top, ok := info.(*mem.FileInfo); ok {
			key = top.FileData
		}
	}
	return func() (func(), error) {
		if _, taken := held.LoadOrStore(key, true); taken {
			return nil, nil
		}
		return func() { held.Delete(key) }, nil
	}
}
